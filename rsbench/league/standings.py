"""Who stands where: ranks and tests over data sets, on accuracy averaged over the classifiers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2
from typing import NamedTuple, Self

import pandas as pd

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.report import Cell, statistics

ALL_ATTRIBUTES, RANDOM_SUBSET = "all_attributes", "random_subset"
ANCHORS = (ALL_ATTRIBUTES, RANDOM_SUBSET)
KINDS = ("numeric", "mixed", "nominal", "wide")


class Duel(NamedTuple):
    """One algorithm against another. `p` is that of Wilcoxon's test, after Holm's correction."""

    wins: int
    ties: int
    losses: int
    p: float
    leads: bool

    @property
    def is_won(self) -> bool:
        return self.p < statistics.ALPHA and self.leads

    @property
    def is_lost(self) -> bool:
        return self.p < statistics.ALPHA and not self.leads

    @property
    def record(self) -> str:
        return f"{self.wins}/{self.ties}/{self.losses}"

    def reversed(self) -> "Duel":
        return Duel(self.losses, self.ties, self.wins, self.p, not self.leads)

    def cells(self) -> list[Cell]:
        """Under the headings of `DUEL`."""
        if self.is_won:
            verdict = Cell("better", verdict="yes")
        elif self.is_lost:
            verdict = Cell("worse", verdict="no")
        else:
            verdict = Cell("not significant", verdict="unclear")
        p = Cell(f"{self.p:.3f}" if self.p >= 0.001 else "<0.001", self.p)
        return [Cell(self.record), p, verdict]


DUEL = ["Win/tie/loss", "Holm p", "Difference"]


@dataclass(frozen=True)
class Standings:
    """`summary` holds the rows of one protocol, on sets that every algorithm finished."""

    summary: pd.DataFrame

    def of_kind(self, kind: str) -> Self:
        return type(self)(self.summary[[CATALOGUE[name].kind == kind for name in self.summary.dataset]])

    def of_classifier(self, classifier: str) -> Self:
        return type(self)(self.summary[self.summary.classifier == classifier])

    def by_set(self, column: str) -> pd.DataFrame:
        """A row for each data set and a column for each algorithm."""
        return self.summary.groupby(["dataset", "algorithm"])[column].mean().unstack()

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        return self.by_set("accuracy")

    @cached_property
    def means(self) -> pd.DataFrame:
        """A row for each algorithm, the best first. Shares are in percent."""
        ranks = statistics.ranks(self.accuracy.to_numpy()).mean(axis=0).round(statistics.DECIMALS)
        means = pd.DataFrame(
            {
                "rank": pd.Series(ranks, self.accuracy.columns),
                "accuracy": 100 * self.accuracy.mean(),
                "kept": 100 * self.by_set("reduction_ratio").mean(),
                "size": self.by_set("n_attributes").median(),
                "stability": self.by_set("nogueira").mean(),
            }
        )
        return means.assign(place=means["rank"].rank(method="min").astype(int)).sort_values(
            "rank", kind="stable"
        )

    @property
    def order(self) -> list[str]:
        return list(self.means.index)

    @property
    def sets_needed(self) -> int:
        """For any duel to be significant: n sets give a p of 2 / 2ⁿ or more, which Holm multiplies."""
        return int(log2(2 * (len(self.order) - 1) / statistics.ALPHA)) + 1

    def duels(self, control: str) -> dict[str, Duel]:
        """The control against each other algorithm, in their order."""
        own = self.accuracy[control].to_numpy()
        rivals = {label: self.accuracy[label].to_numpy() for label in self.order if label != control}
        corrected = statistics.holm([statistics.wilcoxon(own, rival) for rival in rivals.values()])
        return {
            label: Duel(*statistics.win_tie_loss(own, rival), p, statistics.leads(own, rival))
            for (label, rival), p in zip(rivals.items(), corrected, strict=True)
        }

    def unbeaten(self) -> list[str]:
        """Those for which no other is more accurate while it keeps no more, the smallest first."""
        means = self.means.sort_values(["kept", "accuracy"], ascending=[True, False])
        return list(means.index[means.accuracy > means.accuracy.cummax().shift(fill_value=-1)])

    def cells(self, label: str) -> list[Cell]:
        """Under the headings of `STANDING`, after the label."""
        row = self.means.loc[label]
        return [number(row.place, 0), number(row["rank"]), number(row.accuracy), number(row.kept, 0)]


STANDING = ["Place", "Rank", "Accuracy (%)", "Kept (%)"]
MEANING = (
    "On each data set the algorithms are ranked by nested accuracy, averaged over the classifiers; 1 is "
    "best. Rank is the mean of those ranks. Kept is the mean share of the attributes, which ranks ignore."
)
TESTS = "The tests are Wilcoxon's over the data sets, with Holm's correction, at the 5% level."


def label_cell(name: str, method: str) -> Cell:
    """`method` is the published one that the reducer stands in for, if any."""
    return Cell(name, notes=(f"{name} stands in for {method}; it is not that method.",) if method else ())


def number(value: float, digits: int = 1, sign: str = "") -> Cell:
    return Cell("–") if pd.isna(value) else Cell(f"{value:{sign}z.{digits}f}", float(value))


def names(labels: Sequence[str]) -> str:
    return ", ".join(labels) or "none"
