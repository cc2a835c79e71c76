"""Views of the columns that the reducers on distances share."""

from math import ceil
from typing import NamedTuple

import numpy as np

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.kernels.neighborhoods.neighbor_counts import fill_panels
from rsbench.kernels.simd import LANES, empty_lanes
from rsbench.model.problem import Problem


class SparseColumns(NamedTuple):
    """Attribute a is `usual[a]` but in `rows[starts[a]:starts[a + 1]]`, which are sorted by value."""

    usual: Floats
    starts: Indexes
    rows: Indexes


def sorted_columns(problem: Problem) -> tuple[Floats, Indexes]:
    """Each attribute's values in ascending order, and their rows."""
    order = problem.values.argsort(axis=1)
    return np.take_along_axis(problem.values, order, axis=1), order


def sparse_columns(problem: Problem) -> SparseColumns:
    columns, order = problem.shared(sorted_columns)
    # A value that most rows have is the median.
    usual = columns[:, problem.n_rows // 2].copy()
    unusual = columns != usual[:, None]
    return SparseColumns(usual, np.r_[0, unusual.sum(axis=1).cumsum()], order[unusual])


def logs_of_sizes(problem: Problem) -> Floats:
    return np.log2(np.arange(1, problem.n_rows + 1))


def panels_of(problem: Problem, candidates: Indexes, order: Indexes) -> Floats:
    """The candidates side by side, as `panels[panel, row, lane]`, with the rows in the given order."""
    panels = empty_lanes(ceil(len(candidates) / LANES), len(order))
    fill_panels(problem.values, candidates, order, panels)
    return panels


def limit_of(radius: float) -> float:
    """The largest squared distance between neighbours."""
    return (radius + SLACK) ** 2


def near_rows_together(problem: Problem, attributes: list[int], radius: float) -> Indexes:
    """The rows in the order of a grid's cells. A few attributes already leave a cell with very few rows."""
    cells = np.floor(problem.values[attributes[:5]] / max(radius / 2, SLACK))
    return np.lexsort(cells[::-1])
