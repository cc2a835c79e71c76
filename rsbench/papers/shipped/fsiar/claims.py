"""The paper's claims, under its own protocol and under nested validation."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rsbench.papers.claims import HOLDS, Claim, counted, is_highest
from rsbench.papers.review import Review
from rsbench.papers.run import LEAK_FREE, WHOLE_TABLE, Run, by_case

STAND_IN_RULE = (
    "Three of the rivals are stand-ins, so a count is taken against the real ones, FRUAR and all attributes. "
    "More rivals could only lower it. Where it holds, but not with the stand-ins, the claim cannot be "
    "tested. When nested, FRUAR is not tuned."
)
POSITIONS = [f"fsiar_m_{step / 10:g}" for step in range(11)]
REAL = ["fsiar", "fruar", "all_attributes"]
# In points of accuracy. The paper's own Table 2 varies by up to 0.83.
HARDLY = 1.0
# Of the paper's ten sets.
MOST_ACCURATE = {"cart": 9, "knn": 10}
FEWEST = {"cart": 5, "knn": 6}
ACCURACY_TABLES = {"cart": "fsiar_table_5", "knn": "fsiar_table_6"}


def claims(review: Review) -> Iterator[Claim]:
    run, methods = review.run, review.paper.facts.compared
    for judge in run.judges:
        for protocol in run.protocols_with_leak_free:
            claim = review.control_beats("all_attributes", judge, protocol)
            table = claim.table if protocol == LEAK_FREE else "fsiar_gain"
            yield replace(claim, claim=f"FSIAR beats all attributes with {judge.upper()}", table=table)
    for judge, count in MOST_ACCURATE.items():
        words = f"FSIAR is the most accurate with {judge.upper()} on {count} of 10 sets"
        for protocol in run.protocols:
            accuracy = _by_set(run, protocol, judge, "accuracy", methods)
            means = ", ".join(f"{review.method_title(name)} {accuracy[name].mean():.1%}" for name in REAL)
            claim = best_on(words, protocol, accuracy, count, f"Mean accuracy: {means}.")
            yield claim.shown_in(ACCURACY_TABLES[judge])
    for judge, count in FEWEST.items():
        words = f"FSIAR keeps the fewest attributes with {judge.upper()} on {count} of 10 sets"
        for protocol in run.protocols:
            size = _by_set(run, protocol, judge, "n_attributes", methods)
            means = ", ".join(f"{review.method_title(name)} {size[name].mean():.1f}" for name in REAL)
            yield best_on(words, protocol, -size, count, f"Mean size: {means}.").shown_in("fsiar_table_4")
    yield _position(run).shown_in("fsiar_table_2")


def _by_set(run: Run, protocol: str, judge: str, figure: str, methods: list[str]) -> pd.DataFrame:
    summary = run.summary(protocol)
    return by_case(summary[summary.classifier == judge], ["dataset"], "algorithm", figure, methods)


def best_on(words: str, protocol: str, scores: pd.DataFrame, count: int, means: str) -> Claim:
    among_all = is_highest(scores, "fsiar")
    claim = counted(
        words,
        protocol,
        is_highest(scores[REAL], "fsiar"),
        "sets against FRUAR and all attributes",
        claimed=count / 10,
        more=f"With the three stand-ins too, it is {among_all.sum()}. {means}",
    )
    if claim.verdict == HOLDS and counted(words, protocol, among_all, "", count / 10).verdict != HOLDS:
        return claim.untestable("It turns on the three rivals for which we have only stand-ins.")
    return claim


def _position(run: Run) -> Claim:
    by_m = 100 * by_case(
        run.summary(WHOLE_TABLE), ["dataset", "classifier"], "algorithm", "accuracy", POSITIONS
    )
    span = by_m.max(axis=1) - by_m.min(axis=1)
    claim = counted(
        "The position m hardly matters",
        WHOLE_TABLE,
        span <= HARDLY,
        f"cases (set and classifier) vary by at most {HARDLY:g} point of accuracy over m",
        more=f"The largest range is {span.max():.2f} points.",
    )
    return replace(claim, needs_most_sets=False)
