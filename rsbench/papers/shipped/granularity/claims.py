"""The paper's claims. Its own protocol is nested."""

from collections.abc import Iterator

import pandas as pd

from rsbench.papers.claims import DOES_NOT_HOLD, HOLDS, TIE, Claim, counted, is_highest, untested
from rsbench.papers.run import NESTED, Run, by_case

SEARCHES = ["greedy", "global", "local"]
FAIRLY = 0.01
FAIRLY_RULE = (
    f'The paper\'s "fairly good" and "fairly high" are read as within {FAIRLY} of the best of the three '
    "searches. Our copy names three of its twelve sets; the other nine are our choice."
)
MANY_CLASSES = 5
WIDE = 60
SETTING = ["classifier", "measure"]
_SETTINGS = "settings (classifier and measure)"


def claims(run: Run) -> Iterator[Claim]:
    accuracy, stability = _by_search(run, "accuracy"), _by_search(run, "stability")
    many = [name for name in run.loaded if run.datasets[name]["classes"] >= MANY_CLASSES]
    wide = [name for name in run.loaded if run.datasets[name]["attributes"] >= WIDE]
    yield _on_average("Local is fairly accurate on average", accuracy).shown_in("granularity_table_5")
    yield _on_sets("Local is fairly accurate where classes are many", accuracy, many, "granularity_table_4")
    yield _ordering("On Cardiotocography, accuracy", accuracy, ("cardiotocography", "knn", "ndi"))
    yield _more_stable_than_greedy(stability).shown_in("granularity_table_6")
    yield _on_average("Local's stability is fairly high on average", stability).shown_in(
        "granularity_table_7"
    )
    yield _ordering("On Heart, stability", stability, ("heart", "svm", "si"))
    words = "Local is the most stable on wide data"
    if "drivface" in run.loaded:
        yield _on_sets(words, stability, ["drivface"], "granularity_table_6", margin=0)
    else:
        claim = _on_sets(words, stability, wide, "granularity_table_6", margin=0)
        yield claim.untestable("The paper shows this on DrivFace, which this run lacks.")


def _by_search(run: Run, figure: str) -> pd.DataFrame:
    summary = run.summary(NESTED)
    parts = summary.algorithm.str.partition("_")
    named = summary.assign(search=parts[0], measure=parts[2])
    return by_case(named, ["dataset", *SETTING], "search", figure, SEARCHES)


def _on_average(words: str, figures: pd.DataFrame) -> Claim:
    means = figures.groupby(level=SETTING).mean()
    what = f"{_SETTINGS} have its mean within {FAIRLY} of the best"
    more = f"It is the best in {is_highest(means, 'local').sum()}. {_means(figures)}"
    return counted(words, NESTED, is_highest(means, "local", FAIRLY), what, more=more)


def _on_sets(
    words: str, figures: pd.DataFrame, datasets: list[str], table: str, margin: float = FAIRLY
) -> Claim:
    own = figures[figures.index.get_level_values("dataset").isin(datasets)]
    standing = f"within {margin} of the best" if margin else "best"
    what = f"cases (set, classifier and measure) on {', '.join(datasets)} have it {standing}"
    return counted(words, NESTED, is_highest(own, "local", margin), what, more=_means(own)).shown_in(table)


def _more_stable_than_greedy(stability: pd.DataFrame) -> Claim:
    def both_ahead(figures: pd.DataFrame) -> pd.Series:
        return figures[["global", "local"]].min(axis=1) > figures["greedy"] + TIE

    cases = both_ahead(stability)
    return counted(
        "Global and local are both more stable than greedy",
        NESTED,
        both_ahead(stability.groupby(level=SETTING).mean()),
        f"{_SETTINGS} have both means above greedy's",
        more=f"So do {cases.sum()} of {len(cases)} single cases. {_means(stability)}",
    )


def _ordering(subject: str, figures: pd.DataFrame, case: tuple[str, str, str]) -> Claim:
    """The paper quotes these three figures, on a set that we have."""
    words = f"{subject} rises from greedy to global to local"
    if case not in figures.index:
        return untested(words, NESTED)
    ours = figures.loc[case]
    verdict = HOLDS if (ours.diff().dropna() > TIE).all() else DOES_NOT_HOLD
    values = ", ".join(f"{search} {value:.4f}" for search, value in ours.items())
    evidence = (
        f"With {case[1].upper()} and {case[2].upper()}, as quoted: {values}. This is one shuffle of the "
        "folds, and another could reverse a small difference."
    )
    return Claim(words, NESTED, verdict, evidence, "granularity_quoted", needs_most_sets=False)


def _means(figures: pd.DataFrame) -> str:
    return f"Means: {', '.join(f'{search} {mean:.4f}' for search, mean in figures.mean().items())}."
