"""The search in which a row that was once positive stays so."""

from dataclasses import replace

import numpy as np

from rsbench.kernels.compiling import Flags, Floats, Indexes
from rsbench.kernels.simd import LANES
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.neighborhoods.columns import panels_of
from rsbench.reducers.neighborhoods.measures import NO_POSITIVE_ROW
from rsbench.reducers.reduct import ALL_CONSTANT, Reduct
from rsbench.reducers.search import forward_search


class SettledRows:
    """Counts the rows that were positive at any step. They are not tested again, but remain neighbours.

    A subclass writes `mark`, and sees the rows sorted by class, as `kernels.positive_rows` takes them.
    """

    name = "the number of positive rows"
    lower_is_better = False

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._order = problem.labels.argsort(kind="stable")
        self.labels = problem.labels[self._order]
        self.class_starts = self.labels.searchsorted(np.arange(problem.n_classes + 1))
        self.chosen: list[int] = []
        self._unsettled = np.arange(problem.n_rows)

    def mark(self, columns: Floats, panels: Floats, rows: Indexes, positive: Flags) -> None:
        """Set `positive[i, panel, lane]` where `rows[i]` is positive with that candidate added."""
        raise NotImplementedError

    def scores(self, candidates: Indexes) -> Floats:
        problem, rows = self.problem, self._unsettled
        self.candidates = candidates
        columns = problem.values[self.chosen].take(self._order, axis=1)
        panels = panels_of(problem, candidates, self._order)
        positive = np.zeros((len(rows), len(panels), LANES), bool)
        in_slices(
            lambda start, stop: self.mark(columns, panels, rows[start:stop], positive[start:stop]),
            len(rows),
            len(rows) * problem.n_rows * (len(panels) + len(columns) / 8),
        )
        self._positive = positive.reshape(len(rows), len(panels) * LANES)[:, : len(candidates)]
        settled = problem.n_rows - len(rows) + self._positive.sum(axis=0)
        return np.where(problem.idle[candidates], -np.inf, settled)

    def add(self, attribute: int) -> None:
        self.chosen.append(attribute)
        self._unsettled = self._unsettled[~self._positive[:, self.candidates.searchsorted(attribute)]]

    def search(self, too_few: int) -> Reduct:
        """Add attributes until the best would settle `too_few` rows or fewer."""
        reduct = forward_search(self, self.problem.n_attributes, least_gain=too_few, empty_value=0)
        if self.problem.constant.all():
            return replace(reduct, stop=ALL_CONSTANT)
        if not reduct.steps[-1].value:
            return replace(reduct, stop=NO_POSITIVE_ROW)
        return reduct
