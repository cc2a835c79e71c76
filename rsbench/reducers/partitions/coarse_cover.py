"""A cost-blind greedy cover that prefers coarse scales."""

import numpy as np

from rsbench.model.problem import Problem
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.partitions.system import DecisionSystem
from rsbench.reducers.reduct import Reduct, Step
from rsbench.reducers.search import lowest


class CoarseCover(MultiScaleReducer):
    """A greedy cover of conflicting pairs that prefers coarse scales.

    A pair of rows of different classes counts for an attribute at the coarsest scale that separates it. Each
    step takes the attribute and scale with the most remaining pairs, and may refine a chosen attribute. Ties
    go to the scale nearest to its attribute's coarsest, then to the lowest index. The result has full
    coverage, and prices play no part. A step takes O(n·m·scales) time.

    Examples
    --------
    >>> tests = CoarseCover().fit([[1, 10], [9, 20], [2, 70], [8, 90]], list("aabb"))
    >>> tests.selected_, tests.scales_
    (array([1]), array([3]))
    """

    name = "coarse_cover"
    source = "rsbench's own"
    stands_in_for = "the msds paper's rival that ignores costs, [18]"

    def reduce(self, problem: Problem) -> Reduct:
        return cover_pairs(self.system(problem))


def cover_pairs(system: DecisionSystem) -> Reduct:
    """Take tests until every pair of rows of different classes that can be separated is."""
    coded, partition = system.coded, system.by_class
    coarser_scales = np.diff(coded.starts)[coded.attribute] - coded.scale.astype(np.float64)
    pairs, inseparable = partition.pairs(), system.residue.pairs()
    chosen: dict[int, int] = {}
    steps = []
    while pairs > inseparable:
        after = partition.pairs_after()
        gains = np.where(coarser_scales, np.append(after[1:], pairs), pairs) - after
        test = lowest(-gains, coarser_scales)
        attribute, scale = int(coded.attribute[test]), int(coded.scale[test])
        chosen[attribute] = scale
        steps.append(Step(attribute, float(after[test]), pairs - float(after[test]), scale))
        partition, pairs = partition.refined([test]), float(after[test])
    return Reduct(
        selected=tuple(chosen),
        stop=system.stop("every pair of rows of different classes that can be told apart is"),
        measure="pairs left",
        steps=tuple(steps),
        scales=tuple(chosen.values()),
        coverage=float(bool(chosen)),
    )
