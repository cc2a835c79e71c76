"""The algorithms side by side over data sets, in one quantity: their ranks, and the tests of them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rsbench.report import statistics
from rsbench.report.pivot import Quantity
from rsbench.report.view import View, complete, has, is_tuned

# Friedman's test needs this many algorithms, and this many data sets.
FRIEDMAN_NEEDS = 3
# Beside a rival's figure: the control is significantly better, or worse.
BETTER, WORSE = "•", "◦"


@dataclass(frozen=True)
class Comparison:
    """The algorithms' scores, higher being better, on the data sets that all of them finished.

    `name` is that of the judge, or `size` or `ttc`. `rows` are the headlines of the quantity, ranked or not.
    """

    view: View
    name: str
    subject: str
    quantity: Quantity
    rows: pd.DataFrame
    scores: pd.DataFrame
    notes: list[str]

    @property
    def alpha(self) -> float:
        return self.view.settings.alpha

    @property
    def is_tested(self) -> bool:
        return min(self.scores.shape) > 1

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        return dict(
            zip(self.scores, statistics.ranks(self.scores.to_numpy()).mean(axis=0).tolist(), strict=True)
        )

    @cached_property
    def friedman(self) -> statistics.Friedman | None:
        return (
            statistics.friedman(self.scores.to_numpy()) if min(self.scores.shape) >= FRIEDMAN_NEEDS else None
        )

    @property
    def critical_f(self) -> float:
        return statistics.critical_f(len(self.mean_ranks), len(self.scores), self.alpha)

    @property
    def critical_difference(self) -> float:
        return statistics.critical_difference(len(self.mean_ranks), len(self.scores), self.alpha)

    @property
    def dunn_difference(self) -> float:
        return statistics.dunn_difference(len(self.mean_ranks), len(self.scores), self.alpha)

    @cached_property
    def dunn_p_values(self) -> dict[str, float]:
        p_values = statistics.bonferroni_dunn(self.scores.to_numpy(), list(self.scores).index(self.control))
        return dict(zip(self.scores, p_values.tolist(), strict=True))

    @cached_property
    def control(self) -> str:
        return self.view.control if self.view.control in self.scores else self.scores.columns[0]

    @cached_property
    def pairs(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """The control's scores beside each rival's."""
        control = self.scores[self.control].to_numpy()
        return {
            label: (control, own.to_numpy()) for label, own in self.scores.items() if label != self.control
        }

    @cached_property
    def p_values(self) -> dict[str, tuple[float, float]]:
        """Each rival's p in Wilcoxon's test against the control, as it is and after Holm's correction."""
        plain = [statistics.wilcoxon(*pair) for pair in self.pairs.values()]
        return dict(zip(self.pairs, zip(plain, statistics.holm(plain), strict=True), strict=True))

    @cached_property
    def signs(self) -> dict[str, str]:
        """The rivals that differ from the control by Wilcoxon-Holm."""
        return {
            label: BETTER if statistics.leads(*self.pairs[label]) else WORSE
            for label, (_, adjusted) in self.p_values.items()
            if adjusted < self.alpha
        }

    @property
    def sets_needed(self) -> int:
        """The least p that n data sets can give is 2 / 2ⁿ, and Holm multiplies it by the number of rivals."""
        return int(np.log2(2 * len(self.pairs) / self.alpha)) + 1

    @property
    def can_differ(self) -> bool:
        return len(self.scores) >= self.sets_needed


def comparisons(view: View) -> list[Comparison]:
    """Each judge's leading metric, then size, then cost: those that have results."""
    say, shown, summary = view.say, view.shown, view.summary
    found = []
    for name, rows in summary.groupby("classifier", sort=False):
        metric = view.metric_of(name)
        subject = say(
            "{quantity} of {classifier}", quantity=view.metric_title(metric.column), classifier=name
        )
        notes = [view.optimism_of(metric, name)]
        if tuned := [
            label for label in view.optimistic_clusterings(name) if is_tuned(view.algorithms[label])
        ]:
            notes.append(
                say("Optimistic for {names}: the classes chose the grid point.", names=say.series(tuned))
            )
        found.append(_compare(view, name, subject, rows, metric, notes))
    mean = [say("Sizes and costs are means over the classifiers.")] if len(view.classifiers) > 1 else []
    dictated = [*view.size_of, *view.labels_of("all_attributes")]
    unranked = say("Not ranked, since their size is dictated: {names}.", names=say.list(dictated))
    notes = [*mean, unranked] if dictated else mean
    found.append(_compare(view, "size", say("Reduct size"), summary, shown.size, notes, dictated))
    if view.about_costs and has(summary, shown.ttc):
        notes = [*mean, view.cost_note, say("These ranks take no account of coverage.")]
        found.append(_compare(view, "ttc", say("Total test cost"), summary, shown.ttc, notes))
    return [comparison for comparison in found if not comparison.scores.empty]


def _compare(
    view: View,
    name: str,
    subject: str,
    rows: pd.DataFrame,
    quantity: Quantity,
    notes: list[str],
    unranked: Collection[str] = (),
) -> Comparison:
    say, frame = view.say, rows[~rows.algorithm.isin(unranked)]
    # An algorithm with results on one of several data sets would leave none to test the others on.
    counts = frame[frame[quantity.column].notna()].groupby("algorithm").dataset.nunique()
    present = frame[frame.algorithm.isin(counts.index[counts >= min(2, counts.max())])]
    scores = means_by_dataset(complete(present, ["algorithm", "classifier"]), quantity)
    scores = scores.reindex(columns=present.algorithm.unique()).dropna()
    left_out = [name for name in frame.dataset.unique() if name not in scores.index]
    left_out += [label for label in frame.algorithm.unique() if label not in scores]
    if left_out:
        notes = [*notes, say("Left out for missing results: {names}.", names=say.list(left_out))]
    return Comparison(view, name, subject, quantity, rows, scores if quantity.best is max else -scores, notes)


def means_by_dataset(rows: pd.DataFrame, quantity: Quantity) -> pd.DataFrame:
    """Data sets against algorithms, each the mean over the judges."""
    return rows.groupby(["dataset", "algorithm"])[quantity.column].mean().unstack().astype(float)
