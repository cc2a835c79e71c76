"""The report of a comparison: the usual one, led by the place of the user's algorithm."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rsbench.errors import listing
from rsbench.league.budget import BUDGET
from rsbench.league.standings import (
    ANCHORS,
    DUEL,
    KINDS,
    MEANING,
    STANDING,
    TESTS,
    Standings,
    label_cell,
    names,
    number,
)
from rsbench.report import Cell, Options, Report, Section, Table, build_report, write_report
from rsbench.results.folder import MANIFEST, locked
from rsbench.results.manifest import Manifest
from rsbench.results.reading import Results

TITLE = "{} in the league"
# Opens the notices that a reader must see beside the place.
CAUTION = "Caution: "
# Notices that belong in a paper's account of its methods.
ON_RANKINGS = (
    f"Of the values of k listed for a ranking, each data set used {BUDGET}, by its number of attributes."
)
ON_RIVALS = "The rivals' results are those of rsbench's league, on the same folds."
_LEADERS = 5


def comparison_again(path: Path, options: Options) -> Report | None:
    """Write the report of a comparison's folder again. Any other folder is left alone."""
    if not (path / MANIFEST).is_file():
        return None
    results = Results(path, more_metrics=options.metrics)
    if results.manifest["name"] != TITLE.format(results.manifest["config"].get("control")):
        return None
    with locked(path) as folder:
        write_report(report := comparison_report(results, options), folder)
    return report


def comparison_report(results: Results, options: Options | None = None) -> Report:
    general = build_report(results, options)
    summary, guest = results.summary, results.manifest["config"]["control"]
    failed = summary[summary.status != "ok"]
    standings = Standings(summary[~summary.dataset.isin(failed.dataset)])
    verdicts: list[str] = []
    tables: list[Table] = []
    if len(standings.summary):
        verdicts += _verdicts(standings, guest)
        tables += [_table(standings, guest, results.manifest), _by_kind(standings, guest)]
    if len(failed):
        verdicts.append(
            f"{CAUTION}{listing(failed.algorithm.unique())} failed on {listing(failed.dataset.unique())}, "
            f"which the places leave out. The first reason: {failed.reason.iloc[0]}"
        )
    notices = results.manifest["notices"]
    verdicts += [notice for notice in notices if notice.startswith(CAUTION)]
    methods = " ".join(notice for notice in notices if notice.startswith((CAUTION, ON_RANKINGS, ON_RIVALS)))
    return replace(
        general,
        sections=[Section("Place in the league", [*verdicts, *tables], name="place"), *general.sections],
        main_tables=[_excerpt(standings, guest)] if tables else [],
        verdicts=verdicts,
        setup=f"{general.setup}\n\n{methods}".strip(),
        for_paper=general.for_paper and [*(table.name for table in tables), *general.for_paper],
    )


def _verdicts(standings: Standings, guest: str) -> Iterator[str]:
    own, duels = standings.means.loc[guest], standings.duels(guest)
    sets, algorithms = standings.accuracy.shape
    where = f"{sets} data sets" if sets > 1 else standings.accuracy.index[0]
    yield (
        f"{guest} takes place {own.place:.0f} of {algorithms} on {where}, with "
        f"a mean accuracy of {own.accuracy:.1f}% from {own.kept:.0f}% of the attributes."
    )
    if sets < (needed := standings.sets_needed):
        yield f"No difference can be significant: against so many rivals that needs {needed} data sets."
        return
    beaten = [label for label, duel in duels.items() if duel.is_won]
    better = [label for label, duel in duels.items() if duel.is_lost]
    yield f"It is significantly more accurate than: {names(beaten)}."
    yield f"It is significantly less accurate than: {names(better)}."


def _table(standings: Standings, guest: str, manifest: Manifest) -> Table:
    methods = {facts["label"]: facts["stands_in_for"] for facts in manifest["algorithms"]}
    duels = standings.duels(guest)
    rows = [
        [
            Cell(label, bold=True) if label == guest else label_cell(label, methods[label]),
            *standings.cells(label),
            *(duels[label].cells() if label in duels else [Cell("–")] * len(DUEL)),
        ]
        for label in standings.order
    ]
    own = ["Algorithm", *STANDING]
    header = [[""] * len(own) + [f"{guest} against it"] * len(DUEL), [*own, *DUEL]]
    return Table("league", TITLE.format(guest), header, rows, notes=[MEANING, TESTS])


def _excerpt(standings: Standings, guest: str) -> Table:
    """For a terminal: the leaders, the anchors, and the guest between its neighbours."""
    order, place = standings.order, standings.order.index(guest)
    shown = {*order[:_LEADERS], *order[max(0, place - 1) : place + 2], *ANCHORS}
    records = {label: duel.record for label, duel in standings.duels(guest).items()}
    rows = [
        [Cell(label, bold=label == guest), *standings.cells(label), Cell(records.get(label, "–"))]
        for label in order
        if label in shown
    ]
    advice = [f"W/T/L are the wins, ties and losses of {guest}. The page has the whole table."]
    return Table("league", TITLE.format(guest), [["Algorithm", *STANDING, "W/T/L"]], rows, advice=advice)


def _by_kind(standings: Standings, guest: str) -> Table:
    parts = {f"{kind} sets": standings.of_kind(kind) for kind in KINDS}
    parts |= {name: standings.of_classifier(name) for name in standings.summary.classifier.unique()}
    rows = [
        [Cell(name), number(len(part.accuracy), 0), *part.cells(guest)]
        for name, part in parts.items()
        if len(part.summary)
    ]
    caption = f"The place of {guest} by kind of table and by classifier"
    return Table("league_by_kind", caption, [["Only", "Data sets", *STANDING]], rows)
