"""The neighbourhood relation, for measures that ask only which rows have a neighbour of another class."""

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes
from rsbench.kernels.neighborhoods.first_enemy import find_impure
from rsbench.kernels.neighborhoods.neighbor_counts import IMPURE, KINDS
from rsbench.kernels.simd import LANES
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.neighborhoods.columns import limit_of, near_rows_together, panels_of


class ImpureRows:
    """A `Relation` whose counts hold IMPURE alone. It lists no pairs, and drops a row once it is pure."""

    def __init__(self, problem: Problem, radius: float) -> None:
        self.problem, self.radius = problem, radius
        self._chosen: list[int] = []
        self._rows = problem.labels.argsort(kind="stable")
        self._tried: list[int] = []

    def add(self, *attributes: int) -> None:
        self._chosen += attributes
        if attributes and attributes[0] in self._tried:
            self._rows = self._rows[self._impure[:, self._tried.index(attributes[0])]]
        self._tried = []

    def counts(self, candidates: Indexes) -> Floats:
        problem, limit = self.problem, limit_of(self.radius)
        order = near_rows_together(problem, self._chosen or candidates.tolist(), self.radius)
        rows = order.argsort()[self._rows]
        # Copies of the last row fill the last group.
        order = np.pad(order, (0, -len(order) % LANES), mode="edge")
        columns, labels = (
            problem.values[self._chosen].take(order, axis=1),
            problem.labels[order].astype(float),
        )
        groups = columns.reshape(len(columns), len(order) // LANES, LANES)
        boxes, panels = (groups.min(axis=2), groups.max(axis=2)), panels_of(problem, candidates, order)
        impure = np.empty((len(rows), len(panels), LANES), bool)
        in_slices(
            lambda i, j: find_impure(columns, *boxes, labels, panels, rows[i:j], limit, impure[i:j]),
            len(rows),
            len(rows) * problem.n_rows * (len(panels) + len(columns)) / LANES,
        )
        self._tried = candidates.tolist()
        self._impure = impure.reshape(len(rows), len(panels) * LANES)[:, : len(candidates)]
        classes, starts = np.unique(problem.labels[self._rows], return_index=True)
        counts = np.zeros((len(KINDS), problem.n_classes, len(candidates)))
        counts[IMPURE, classes] = np.add.reduceat(self._impure, starts, dtype=float)
        return counts
