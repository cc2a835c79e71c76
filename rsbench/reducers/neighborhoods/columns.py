"""Views of the columns that the reducers on distances share."""

from typing import NamedTuple

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes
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
