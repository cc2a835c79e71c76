"""The published tables and the figures of docs/league.md are those of the shipped results."""

from pathlib import Path

import pytest

from rsbench.league.page import Page
from rsbench.league.standings import ALL_ATTRIBUTES, KINDS, RANDOM_SUBSET
from rsbench.report.formats.markdown import to_markdown

ROOT = Path(__file__).parents[2]
GUIDE = " ".join((ROOT / "docs/league.md").read_text(encoding="utf-8").split())


@pytest.fixture(scope="module")
def page(league):
    return Page(league)


def rivals(standings, anchor):
    """The anchor's duels with the reducers proper."""
    return [
        duel
        for label, duel in standings.duels(anchor).items()
        if label not in (ALL_ATTRIBUTES, RANDOM_SUBSET)
    ]


def result(standings, label):
    row = standings.means.loc[label]
    return f"{row.accuracy:.1f}% from {row.kept:.0f}%"


def guide_row(standings, kind):
    best = [label for label in standings.order if label != ALL_ATTRIBUTES][:3]
    cells = [kind.capitalize(), len(standings.accuracy), *(f"`{b}`: {result(standings, b)}" for b in best)]
    return f"| {' | '.join(map(str, cells))} | {standings.means.accuracy[ALL_ATTRIBUTES]:.1f}% |"


def test_the_published_tables_are_current(page):
    def words(text):
        return text.replace("-", "").split()

    for table in page.report().tables:
        published = (ROOT / f"results/league/tables/{table.name}.md").read_text(encoding="utf-8")
        assert words(published) == words(to_markdown(table)), "run make league-refresh"


def test_the_findings(page):
    nested, means = page.nested, page.nested.means
    duels, reducers = rivals(nested, ALL_ATTRIBUTES), means.index.drop([ALL_ATTRIBUTES, RANDOM_SUBSET])
    wide = page.whole_table.of_kind("wide").means.accuracy - nested.of_kind("wide").means.accuracy
    assert not any(duel.is_lost for duel in duels)
    for claim in (
        f"runs {len(reducers)} reducers and two anchors on {len(nested.accuracy)} bundled",
        f"and {sum(duel.is_won for duel in duels)} of the {len(reducers)} are significantly less",
        f"`{nested.order[0]}` has the best mean rank, with {result(nested, nested.order[0])}",
        f"All attributes give {means.accuracy[ALL_ATTRIBUTES]:.1f}%",
        f"Only {sum(duel.is_lost for duel in rivals(nested, RANDOM_SUBSET))} of the {len(reducers)} are",
        f"random subset, which keeps {means.kept[RANDOM_SUBSET]:.0f}%",
        f"{sum(duel.is_lost for duel in rivals(page.whole_table, ALL_ATTRIBUTES))} reducers seem",
        f"by {page.rise[reducers].median():.1f} points for the median reducer",
        f"and by {wide[reducers].median():.1f} on the wide sets",
    ):
        assert claim in GUIDE


@pytest.mark.parametrize("kind", KINDS)
def test_the_short_list(page, kind):
    standings = page.nested.of_kind(kind)
    assert guide_row(standings, kind) in GUIDE
    first, *others = [label for label in standings.order if label != ALL_ATTRIBUTES][:3]
    assert not any(standings.duels(first)[label].is_won for label in others)


def test_the_advice_on_size(page, league):
    nested = page.nested
    place = nested.means.place["keep_accuracy"]
    assert (
        f"`keep_accuracy` gives {result(nested, 'keep_accuracy')} of the attributes, in place {place}."
        in GUIDE
    )
    assert "keep_accuracy" in nested.unbeaten()
    assert "keep_accuracy" in league.tables["times"].groupby("algorithm").cpu_seconds.median().nlargest(3)
    assert f"`{nested.unbeaten()[0]}` keeps the fewest: it gives {result(nested, 'daar')}" in GUIDE
    assert nested.duels(ALL_ATTRIBUTES)["daar"].is_won
