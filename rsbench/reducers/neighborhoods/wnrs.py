"""Reduction by weighted neighbourhoods."""

from dataclasses import replace

import numpy as np

from rsbench.kernels.compiling import Floats
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.neighborhoods.measures import NO_POSITIVE_ROW, Dependency
from rsbench.reducers.neighborhoods.rivals import WithinRadius, until_no_gain
from rsbench.reducers.reduct import Reduct


def regression_weights(problem: Problem) -> Floats:
    """The sizes of the class's regression coefficients, scaled to a mean of 1. A nominal attribute has 1."""
    weights, numeric = np.ones(problem.n_attributes), ~problem.nominal
    if problem.constant[numeric].all():
        return weights
    # Through the singular values, a wide table needs no m × m matrix.
    left, singular, right = np.linalg.svd(problem.values[numeric], full_matrices=False)
    rank = np.sum(singular**2 > singular[0] ** 2 * len(left) * np.finfo(float).eps)
    ridge = 1 if rank < len(left) else 0
    sizes = abs(left @ (singular / (singular**2 + ridge) * (right @ (problem.labels + 1))))
    weights[numeric] = sizes / sizes.mean()
    return weights


def _weighted(problem: Problem) -> Problem:
    weighted = Problem(problem.table, problem.labels)
    weighted.values = problem.values * regression_weights(problem)[:, None]
    return weighted


@with_parameters
class WNRS(WithinRadius):
    """Adds by neighbourhood dependency, on attributes weighted by regression.

    The classes, numbered from 1 as their names sort, are regressed on the attributes with no intercept, and
    with a ridge of 1 if the system is singular. Each attribute is multiplied by the size of its coefficient,
    scaled to a mean of 1. So the answer depends on the order of the classes. Each step adds the attribute
    that leaves the most rows with neighbours of their own class only, until none gains a row. The lowest
    index wins a tie, and the first pick is always kept. The cost is that of `NeighborhoodDependency`.

    Parameters
    ----------
    radius : the size of a neighbourhood, on the weighted attributes; below 1.

    Examples
    --------
    >>> WNRS().fit([[0, 0], [1, 1], [0, 8], [1, 9]], list("aabb")).selected_.tolist()
    [1]
    """

    name = "wnrs"
    source = (
        "Hu, Tsang, Guo et al. (2021), Knowledge-Based Systems 220, 106908; "
        "from a recalled definition, not checked against its authors' code"
    )
    departure = "Nominal attributes stay out of the regression, and have weight 1."
    usual_grid = {"radius": "0.05:0.5:0.05"}
    ordered_classes = True

    def reduce(self, problem: Problem) -> Reduct:
        reduct = until_no_gain(Dependency(problem.shared(_weighted), self.radius), epsilon=0)
        return reduct if reduct.steps[-1].value else replace(reduct, stop=NO_POSITIVE_ROW)
