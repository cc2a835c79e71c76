"""Approximate reducts."""

from typing import Annotated

from pydantic import Field

from rsbench.kernels.compiling import SLACK
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.partitions.discrete import with_coverage
from rsbench.reducers.partitions.impurity import Impurity, ImpurityName
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.reduct import Reduct
from rsbench.reducers.search import forward_search

Epsilon = Annotated[float, Field(ge=0, lt=1)]


@with_parameters
class ApproximateReduct(MultiScaleReducer):
    """Gives up a share of the purity for fewer attributes, on discrete values.

    With Q the impurity of the classes in the blocks, the limit is Q(all) + ε·(Q(none) − Q(all)). Each step
    adds the attribute of lowest Q, until the limit is met. Then each attribute that is not needed for that is
    dropped, the last added first. Ties go to the lowest index. A step takes O(n·m) time.

    Parameters
    ----------
    epsilon : the share of the fall in impurity that may be given up; 0 gives an exact reduct.
    impurity : `gini` or `entropy`.

    Examples
    --------
    >>> X, y = [[0, 0]] * 5 + [[1, 0]] * 4 + [[0, 1]], list("aaaaabbbbb")
    >>> [ApproximateReduct(epsilon=epsilon).fit(X, y).selected_.tolist() for epsilon in (0, 0.4)]
    [[0, 1], [0]]
    """

    name = "approximate_reduct"
    source = "Ślęzak (2002)"
    usual_grid = {"epsilon": "0:0.4:0.05"}

    epsilon: Epsilon = 0.05
    impurity: ImpurityName = "gini"

    def reduce(self, problem: Problem) -> Reduct:
        system = self.system(problem, depth=1)
        reduct = approximate_reduct(Impurity(system.by_class, self.impurity), self.epsilon)
        return with_coverage(system, reduct)


def approximate_reduct(impurity: Impurity, epsilon: float) -> Reduct:
    highest, lowest = impurity.of([]), impurity.of(range(impurity.n_attributes))
    limit = lowest + epsilon * (highest - lowest)
    reduct = forward_search(
        impurity,
        impurity.n_attributes,
        enough=lambda value: value <= limit + SLACK,
        empty_value=highest,
        reached=f"the impurity is within a share of {epsilon:g} of that of all attributes",
    )
    return impurity.pruned(reduct, limit)
