"""Minimum redundancy, maximum relevance."""

import numpy as np

from rsbench.kernels.compiling import Floats
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.partitions.discrete import with_coverage
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.partitions.partition import Partition
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.reduct import Reduct, Step
from rsbench.reducers.search import lowest

# The order in which attributes have their turn.
_USEFUL, _CONSTANT, _CHOSEN = 0.0, 1.0, 2.0


@with_parameters
class MRMR(Ranking, MultiScaleReducer):
    """Ranks by relevance to the class less redundancy, on discrete values.

    Each step adds the attribute with the largest mutual information with the class, less its mean mutual
    information with those already chosen. Ties go to the lowest index, and constant columns come last. It
    takes O(k·n·m) time, and values of k share one ranking.

    Examples
    --------
    >>> MRMR(k=1).fit([[0, 0], [1, 0], [0, 1], [1, 1]], list("aabb")).selected_
    array([1])
    """

    name = "mrmr"
    source = "Peng, Long and Ding (2005), in the difference form"
    usual_grid = {"k": "1:10:1"}

    def rank(self, problem: Problem, count: int) -> Reduct:
        system = self.system(problem, depth=1)
        coded, relevance = system.coded, _mutual_information(system.by_class)
        redundancy = np.zeros(problem.n_attributes)
        turn = np.where(coded.useful, _USEFUL, _CONSTANT)
        steps: list[Step] = []
        while len(steps) < count:
            if steps:
                values = coded.codes[:, steps[-1].attribute].astype(np.int32)
                redundancy += _mutual_information(Partition.whole(coded, values))
            scores = relevance - redundancy / max(len(steps), 1)
            best = lowest(turn, -scores)
            turn[best] = _CHOSEN
            steps.append(Step(best, float(scores[best])))
        order = tuple(step.attribute for step in steps)
        return Reduct(order, "enough are ranked", "relevance less redundancy", tuple(steps))

    def cut(self, problem: Problem, ranking: Reduct) -> Reduct:
        return with_coverage(self.system(problem, depth=1), super().cut(problem, ranking))


def _mutual_information(whole: Partition) -> Floats:
    """Between each attribute and the kinds."""
    return whole.entropy() - whole.entropy_after()
