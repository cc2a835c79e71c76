"""The classical reducers of discrete tables. Numeric attributes take part as their bins at scale 1."""

from dataclasses import replace

import numpy as np

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.partitions.coarse_cover import cover_pairs
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.partitions.partition import indispensable, pruned
from rsbench.reducers.partitions.system import DecisionSystem
from rsbench.reducers.reduct import Reduct
from rsbench.reducers.search import forward_search, keeping


class QuickReduct(MultiScaleReducer):
    """Greedy growth of the positive region, on discrete values.

    The dependency γ is the share of rows in blocks of one class. Each step adds the attribute of largest γ,
    until γ is that of all attributes. Ties go to the lowest index. A step takes O(n·m) time.

    Examples
    --------
    >>> QuickReduct().fit([[0, 0], [1, 0], [0, 1], [1, 1]], list("aabb")).selected_
    array([1])
    """

    name = "quickreduct"
    source = "Chouchoulas and Shen (2001)"
    departure = (
        "If no attribute raises the dependency, it takes the one that leaves the fewest pairs of rows of "
        "different classes in a block."
    )

    def reduce(self, problem: Problem) -> Reduct:
        system = self.system(problem, depth=1)
        goal = 1 - len(system.residue.rows) / problem.n_rows
        reduct = forward_search(
            _Dependency(system),
            problem.n_attributes,
            enough=lambda value: value >= goal - SLACK,
            empty_value=0.0,
        )
        return with_coverage(system, reduct)


@with_parameters
class EntropyReduct(MultiScaleReducer):
    """Greedy descent of the conditional entropy, on discrete values.

    From the core, each step adds the attribute of lowest entropy, also at no gain, until the entropy is that
    of all attributes. Ties go to the lowest index. A step takes O(n·m) time, and the core O(n·m·log m).

    Parameters
    ----------
    core : whether to start from the attributes that cannot be left out, or from none.
    prune : whether to go back through the picks, from the last, and drop those that are no longer needed.

    Examples
    --------
    >>> EntropyReduct().fit([[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]], list("abba")).selected_
    array([0, 1])
    """

    name = "entropy_reduct"
    source = "Wang, Yu and Yang (2002)"

    core: bool = True
    prune: bool = False

    def reduce(self, problem: Problem) -> Reduct:
        system = self.system(problem, depth=1)
        goal = system.residue.entropy()
        reduct = forward_search(
            _Entropy(system),
            problem.n_attributes,
            enough=lambda entropy: entropy <= goal + SLACK,
            core=indispensable(system.by_distribution, np.arange(problem.n_attributes)) if self.core else (),
            empty_value=system.by_class.entropy(),
        )
        if self.prune:
            reduct = keeping(reduct, pruned(system.by_distribution, reduct.selected[::-1]))
        return with_coverage(system, reduct)


class Johnson(MultiScaleReducer):
    """A greedy cover of the discernibility matrix, on discrete values.

    Each step adds the attribute that separates the most remaining pairs of rows of different classes. Ties go
    to the lowest index. The matrix is never built: a step takes O(n·m) time.

    Examples
    --------
    >>> Johnson().fit([[0, 0], [1, 0], [0, 1], [1, 1]], list("aabb")).selected_
    array([1])
    """

    name = "johnson"
    source = "Johnson (1974), on the matrix of Skowron and Rauszer"

    def reduce(self, problem: Problem) -> Reduct:
        reduct = cover_pairs(self.system(problem, depth=1))
        return replace(reduct, scales=None, steps=tuple(replace(step, scale=None) for step in reduct.steps))


def with_coverage(system: DecisionSystem, reduct: Reduct) -> Reduct:
    """A reduct of a system of depth 1, with its coverage."""
    return replace(reduct, coverage=system.coverage(reduct.selected), stop=system.stop(reduct.stop))


class _Blocks:
    def __init__(self, system: DecisionSystem) -> None:
        self.system, self.partition = system, system.by_class

    def add(self, attribute: int) -> None:
        self.partition = self.partition.refined([attribute])


class _Dependency(_Blocks):
    name = "dependency"
    lower_is_better = False

    def scores(self, candidates: Indexes) -> Floats:
        mixed = self.system.outside_after(self.partition, pure=True)[candidates]
        dependency = 1 - mixed / self.system.n_rows
        if mixed.min() < len(self.partition.rows):
            return dependency
        return np.array([dependency, self.partition.pairs_after()[candidates]])


class _Entropy(_Blocks):
    name = "conditional entropy"
    lower_is_better = True

    def scores(self, candidates: Indexes) -> Floats:
        if len(candidates) == 1:
            return np.array([self.partition.refined(candidates).entropy()])
        return np.where(self.system.coded.useful, self.partition.entropy_after(), np.inf)[candidates]
