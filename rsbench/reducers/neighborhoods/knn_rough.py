"""Reduction by k-nearest neighbourhoods."""

import numpy as np
from pydantic import PositiveInt

from rsbench.kernels.compiling import Flags, Floats, Indexes
from rsbench.kernels.neighborhoods.positive_rows import among_nearest
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.neighborhoods.settling import SettledRows
from rsbench.reducers.reduct import Reduct

# Any weight above 1 puts rows of different categories outside each other's neighbourhood.
_NOMINAL_WEIGHT = 4.0


class _Nearest(SettledRows):
    def __init__(self, problem: Problem, k: int) -> None:
        super().__init__(problem)
        self._k = min(k, problem.n_rows)
        variances = np.where(problem.constant, 1, problem.values.var(axis=1))
        self._weights = np.where(problem.nominal, _NOMINAL_WEIGHT, 1 / variances)

    def mark(self, columns: Floats, panels: Floats, rows: Indexes, positive: Flags) -> None:
        weights = self._weights[self.chosen], np.resize(self._weights[self.candidates], positive.shape[1:])
        among_nearest(columns, panels, self.labels, self.class_starts, rows, self._k, *weights, positive)


@with_parameters
class KNNRough(Reducer):
    """Adds by the rows whose `k` nearest neighbours all share their class.

    A row's neighbourhood holds the rows that are both among its `k` nearest, ties included, and within
    distance 1 once each attribute is divided by its standard deviation. The row is positive if they all have
    its class, and then stays positive. Each step adds the attribute that makes the most further rows
    positive, until those are at most 1% of all rows. The lowest index wins a tie, and the first pick is
    always kept. A pick costs O(m·n) for each row that is not yet positive, and memory is linear in n.

    Parameters
    ----------
    k : the number of nearest rows.

    Examples
    --------
    >>> KNNRough(k=1).fit([[0, 0], [1, 1], [0, 8], [1, 9]], list("aabb")).selected_.tolist()
    [1]
    """

    name = "knn_rough"
    source = (
        "Wang, Shi, Fan and Shao (2019), International Journal of Approximate Reasoning 106; "
        "from a recalled definition, not checked against its authors' code"
    )
    departure = (
        "All rows tied at the k-th distance are neighbours, and rows that differ on a nominal attribute "
        "never are."
    )
    usual_grid = {"k": "[3, 5, 10, 20]"}

    k: PositiveInt = 10

    def reduce(self, problem: Problem) -> Reduct:
        return _Nearest(problem, self.k).search(too_few=problem.n_rows // 100)
