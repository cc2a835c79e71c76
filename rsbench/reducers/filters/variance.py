"""The variance."""

from rsbench.kernels.compiling import Flags, Floats
from rsbench.model.problem import Problem
from rsbench.reducers.filters.scoring import Filter, variances


class Variance(Filter):
    """Ranks by the variance of the scaled values, without the class.

    Numbers are first scaled to [0, 1]. A nominal attribute scores half the chance that two rows differ on it,
    which for two categories is the variance of their codes 0 and 1. It takes O(n·m) time.

    Examples
    --------
    >>> Variance(k=1).fit([[0, 0], [4, 0], [5, 1], [9, 1]], list("aabb")).selected_
    array([1])
    """

    name = "variance"
    source = "As in He, Cai and Niyogi (2005)"
    supervised = False
    measure = "variance"

    def scores(self, problem: Problem, values: Floats, nominal: Flags) -> Floats:
        return variances(values, nominal)
