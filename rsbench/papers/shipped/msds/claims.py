"""The paper's claims. Those about costs rest on many draws on the whole table, and on one when nested."""

from collections.abc import Iterator

import pandas as pd

from rsbench.papers.claims import (
    DOES_NOT_HOLD,
    HOLDS,
    PARTLY,
    TIE,
    Claim,
    counted,
    is_highest,
    untested,
)
from rsbench.papers.run import NESTED, WHOLE_TABLE, Run, by_case, with_grid_columns
from rsbench.papers.shipped.msds.tables import GRID, PRINTED_SELECTION

FAR_BELOW = 0.75
SIMILAR_POINTS = 10
DELTAS = [step / 2 for step in range(-8, 1)]
CLAIMED_DELTAS = [-1.5, -1.0, -0.5]
FOUR = ["msds", "common_scale", "coarse_cover", "stepwise_scale"]
PRINTED = [PRINTED_SELECTION + method for method in ("proposed", "ref22", "ref18", "ref16")]
# The printed selections of these were made for other data.
ALTERED = ["qsar", "hill"]
_STAND_INS = "We have only stand-ins for the three other methods."
CASE = ["dataset", "draw"]


def claims(run: Run) -> Iterator[Claim]:
    results, classifier = run.results, run.judges[0]
    draws = results.cost_draws
    grid, summary, folds = (
        frame[(frame.protocol == NESTED) & (frame.classifier == classifier)].assign(draw=1)
        for frame in (results.grid, results.summary, results.folds)
    )
    chosen = draws[draws.chosen.astype(bool)]
    keys = ["protocol", "dataset", "algorithm", "parameters", "repeat", "fold"]
    reducts_of_folds = results.reducts.merge(folds.loc[folds.chosen.astype(bool), keys])
    for protocol, points, headlines, reducts in (
        (WHOLE_TABLE, draws, chosen, chosen),
        (NESTED, grid, summary, reducts_of_folds),
    ):
        basis = (
            f"Over {draws.draw.nunique()} draws of costs."
            if protocol == WHOLE_TABLE
            else "One draw of costs."
        )
        by_delta = with_grid_columns(points[points.algorithm == GRID])
        yield _far_cheaper(protocol, by_delta, basis).shown_in("msds_figure_1")
        yield _similar_ratio(protocol, by_delta, basis).shown_in("msds_figure_2")
        yield _cheapest_delta(protocol, by_delta, basis).shown_in("msds_figure_1")
        yield _coarsest(protocol, reducts[reducts.algorithm == "msds"], basis).shown_in("msds_table_4")
        yield _cheapest_method(protocol, headlines, basis).untestable(_STAND_INS).shown_in("msds_ttc")
        yield _same_accuracy(protocol, run.summary(protocol)).untestable(_STAND_INS).shown_in("msds_table_5")
    yield _same_printed_accuracy(run.summary(WHOLE_TABLE)).shown_in("msds_table_5_printed_selections")


def _far_cheaper(protocol: str, points: pd.DataFrame, basis: str) -> Claim:
    ttc = by_case(points, ["dataset"], "delta", "ttc", DELTAS)
    share = ttc[DELTAS[:-1]].mean(axis=1) / ttc[0]
    return counted(
        "TTC for δ < 0 is far below that for δ = 0",
        protocol,
        share <= FAR_BELOW,
        f"sets have a mean TTC over δ < 0 of at most {FAR_BELOW:.0%} of that at δ = 0",
        more=f"The median is {share.median():.0%}. {basis}",
    )


def _similar_ratio(protocol: str, points: pd.DataFrame, basis: str) -> Claim:
    ratio = 100 * by_case(points, ["dataset"], "delta", "reduction_ratio", DELTAS)
    growth = ratio[DELTAS[:-1]].mean(axis=1) - ratio[0]
    return counted(
        "The reduction ratio for δ < 0 is similar to that for δ = 0",
        protocol,
        growth.abs() <= SIMILAR_POINTS,
        f"sets have a mean ratio over δ < 0 within {SIMILAR_POINTS} points of that at δ = 0",
        more=f"The median difference is {growth.median():+.0f} points. {basis}",
    )


def _cheapest_delta(protocol: str, points: pd.DataFrame, basis: str) -> Claim:
    ttc = by_case(points, CASE, "delta", "ttc", DELTAS)
    excess = ttc[CLAIMED_DELTAS].min(axis=1) / ttc.min(axis=1) - 1
    return counted(
        "The cheapest δ lies in [−1.5, −0.5]",
        protocol,
        excess <= TIE,
        "cases (set and draw) have a cheapest δ there",
        more=f"Keeping to it costs {excess.mean():.1%} more on average. {basis}",
    )


def _cheapest_method(protocol: str, headlines: pd.DataFrame, basis: str) -> Claim:
    ttc, coverage = (by_case(headlines, CASE, "algorithm", figure, FOUR) for figure in ("ttc", "coverage"))
    # A selection that stalled is cheap only because it tells fewer rows apart.
    comparable = ttc.where(coverage.ge(coverage["msds"] - TIE, axis=0))
    wins = is_highest(-comparable, "msds")
    return counted(
        "msds has the lowest TTC of four methods on 10 of 12 sets",
        protocol,
        wins.groupby(level="dataset").mean() > 0.5,
        "sets have it cheapest at equal coverage in most draws",
        claimed=10 / 12,
        more=f"That is {wins.sum()} of {len(wins)} cases (set and draw). {basis}",
    )


def _same_accuracy(protocol: str, summary: pd.DataFrame) -> Claim:
    cases, methods = ["dataset", "classifier"], [*FOUR, "min_cost", "all_attributes"]
    accuracy, spread = (
        100 * by_case(summary, cases, "algorithm", f, methods) for f in ("accuracy", "accuracy_sd")
    )
    rivals, means = accuracy[FOUR[1:]].mean(axis=1), accuracy.mean()
    return counted(
        "msds is about as accurate as the other methods",
        protocol,
        (accuracy["msds"] - rivals).abs() <= spread["msds"],
        "cases (set and classifier) are within one fold sd of the three stand-ins' mean",
        more=f"Mean accuracy: msds {means['msds']:.1f}%, stand-ins {rivals.mean():.1f}%, min_cost "
        f"{means['min_cost']:.1f}%, all attributes {means['all_attributes']:.1f}%.",
    )


def _same_printed_accuracy(summary: pd.DataFrame) -> Claim:
    """The printed selections are those of the real methods, so no stand-in enters."""
    summary = summary[~summary.dataset.isin(ALTERED)]
    accuracy, spread = (
        100 * by_case(summary, ["dataset", "classifier"], "algorithm", figure, PRINTED)
        for figure in ("accuracy", "accuracy_sd")
    )
    own, rivals = accuracy[PRINTED[0]], accuracy[PRINTED[1:]].mean(axis=1)
    return counted(
        "Its printed selections are about as accurate as those of the other methods",
        WHOLE_TABLE,
        (own - rivals).abs() <= spread[PRINTED[0]],
        "cases (set and classifier) are within one fold sd of the mean of the three others",
        more=f"Mean accuracy: msds {own.mean():.1f}%, the others {rivals.mean():.1f}%.",
    )


def _coarsest(protocol: str, reducts: pd.DataFrame, basis: str) -> Claim:
    claim = "Most chosen scales are the coarsest"
    scales = reducts.set_index("dataset").scales.astype(str).str.split().explode().dropna()
    if scales.empty:
        return untested(claim, protocol)
    # Each set counts once, however many attributes its reducts have.
    shares = pd.get_dummies(scales).groupby("dataset").mean().mean().reindex(["1", "2", "3"], fill_value=0)
    verdict = HOLDS if shares["3"] > 0.5 else PARTLY if shares.idxmax() == "3" else DOES_NOT_HOLD
    evidence = f"On average over the sets, {shares['3']:.0%} are the coarsest, {shares['2']:.0%} the middle"
    return Claim(claim, protocol, verdict, f"{evidence} and {shares['1']:.0%} the finest. {basis}")
