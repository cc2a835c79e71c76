"""Sorted columns, from which the fuzzy reducers work in place of a matrix of pairs."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes
from rsbench.kernels.fuzzy.distinct_values import count_close_pairs, find_levels, rank_distances
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.model.rows import row_kinds


class Columns:
    """Each attribute's `sizes[a]` distinct values, `levels[a]`, and each row's level, `codes[a]`.

    `gaps[a]` is the least distance of two levels.
    """

    def __init__(self, problem: Problem) -> None:
        values = problem.values
        self.levels: Floats = np.empty(values.shape)
        self.codes: Codes = np.empty(values.shape, np.int32)
        self.sizes: Indexes = np.empty(len(values), np.int64)
        self.gaps: Floats = np.empty(len(values))
        self._ends: Codes = np.empty(values.shape, np.int32)

        def sort(i: int, j: int) -> None:
            levels = self.levels[i:j]
            levels[:] = values[i:j]
            levels.sort()
            find_levels(
                values[i:j], levels, self.codes[i:j], self._ends[i:j], self.sizes[i:j], self.gaps[i:j]
            )

        in_slices(sort, len(values), 20 * values.size)

    def ranked_distances(self, rank: int) -> Floats:
        """Two rows: each attribute's pair distance of that rank, from 1, and of the next."""
        found = np.empty((len(self.sizes), 2))
        in_slices(
            lambda i, j: rank_distances(self.levels[i:j], self._ends[i:j], self.sizes[i:j], rank, found[i:j]),
            len(found),
            40 * self.sizes.sum(),
        )
        return found.T

    def close_pairs(self, reach: Floats) -> Indexes:
        """How many pairs of rows lie within each attribute's reach."""
        pairs = np.empty_like(self.sizes)
        count_close_pairs(self.levels, self._ends, self.sizes, reach, pairs)
        return pairs


def one_of_each_kind(first: Codes | Indexes, *further: Codes | Indexes) -> tuple[Indexes, Indexes]:
    """One row of each kind, in ascending order of the `first` codes, and the kind of every row.

    Rows are of one kind if they agree on all the codes.
    """
    kinds = row_kinds([first, *further])
    rows = np.empty(kinds.max() + 1, np.int64)
    rows[kinds] = np.arange(len(kinds))
    order = first[rows].argsort(kind="stable")
    return rows[order], order.argsort()[kinds]


@dataclass(frozen=True)
class Thresholds:
    """The `reach` of each attribute's similarity. Thresholds that take in the same pairs are equal."""

    reach: Floats = field(compare=False)
    pairs: tuple[int, ...]

    @classmethod
    def at(cls, problem: Problem, delta: Floats | float) -> Self:
        reach = np.where(problem.nominal, 0.0, delta) + SLACK
        return cls(reach, tuple(problem.shared(Columns).close_pairs(reach).tolist()))
