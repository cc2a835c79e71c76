"""Variable precision rough sets."""

from typing import Annotated

import numpy as np
from pydantic import Field

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.partitions.discrete import with_coverage
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.partitions.partition import Partition, Tests
from rsbench.reducers.reduct import Reduct
from rsbench.reducers.search import backward_pass, forward_search


@with_parameters
class VPRS(MultiScaleReducer):
    """Greedy growth of a positive region that allows errors, on discrete values.

    The β-dependency is the share of rows in blocks whose largest class has a share of at least β. It is not
    monotone. Each step adds the attribute of largest β-dependency, until that of all attributes is reached.
    Then each attribute that is not needed for that is dropped, the last added first. Ties go to the lowest
    index. A step takes O(n·m) time.

    Parameters
    ----------
    beta : the precision, above 0.5 and at most 1. Ziarko's own parameter is the error, 1 − β.

    Examples
    --------
    >>> X, y = [[0, 0]] * 5 + [[1, 0]] * 4 + [[0, 1]], list("aaaaabbbbb")
    >>> [VPRS(beta=beta).fit(X, y).selected_.tolist() for beta in (1, 0.8)]
    [[0, 1], [0]]
    """

    name = "vprs"
    source = "Ziarko (1993); not checked against its authors' code"
    usual_grid = {"beta": "0.6:1:0.05"}
    departure = "The source defines the β-positive region; the greedy search and the backward pass are ours."

    beta: Annotated[float, Field(gt=0.5, le=1)] = 0.9

    def reduce(self, problem: Problem) -> Reduct:
        system = self.system(problem, depth=1)
        dependency = BetaDependency(system.by_class, self.beta)
        goal = dependency.of(range(problem.n_attributes)) - SLACK
        reduct = forward_search(
            dependency,
            problem.n_attributes,
            enough=lambda value: value >= goal,
            empty_value=dependency.of([]),
        )
        return with_coverage(system, backward_pass(reduct, lambda rest: dependency.of(rest) >= goal))


class BetaDependency:
    name = "β-dependency"
    lower_is_better = False

    def __init__(self, whole: Partition, beta: float) -> None:
        self._whole = self._partition = whole
        self._beta, self._n_rows = beta, len(whole.kinds)

    def of(self, attributes: Tests) -> float:
        return 1 - self._whole.refined(attributes).imprecise(self._beta) / self._n_rows

    def scores(self, candidates: Indexes) -> Floats:
        dependency = 1 - self._partition.imprecise_after(self._beta) / self._n_rows
        return np.where(self._whole.coded.useful, dependency, -np.inf)[candidates]

    def add(self, attribute: int) -> None:
        self._partition = self._partition.refined([attribute])
