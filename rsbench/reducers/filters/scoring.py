"""What the yardsticks share: a ranking by one score for each attribute, and a variance for either kind."""

from typing import ClassVar

import numpy as np

from rsbench.kernels.compiling import Flags, Floats
from rsbench.model.problem import Problem
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.reduct import ALL_CONSTANT, Reduct, Step
from rsbench.reducers.search import ascending


class Filter(Ranking):
    """A subclass writes `scores`. The lowest index wins a tie, and constant attributes rank last."""

    usual_grid = {"k": "1:10:1"}
    measure: ClassVar[str]
    lower_is_better: ClassVar[bool] = False

    def scores(self, problem: Problem, values: Floats, nominal: Flags) -> Floats:
        """A score for each of `values[attribute, row]`: the problem's attributes that are not constant."""
        raise NotImplementedError

    def rank(self, problem: Problem, count: int) -> Reduct:
        varying = np.flatnonzero(~problem.constant)
        steps = []
        if len(varying):
            scores = self.scores(problem, problem.values[varying], problem.nominal[varying])
            best = ascending(scores if self.lower_is_better else -scores)[:count]
            steps = list(map(Step, varying[best].tolist(), scores[best].tolist()))
        steps += [Step(attribute, note="constant") for attribute in np.flatnonzero(problem.constant).tolist()]
        stop = "every attribute is scored" if len(varying) else ALL_CONSTANT
        return Reduct(tuple(step.attribute for step in steps), stop, self.measure, tuple(steps))


def variances(values: Floats, nominal: Flags, weights: Floats | None = None) -> Floats:
    """Half the mean squared distance of two rows on each attribute. The rows may have `weights`.

    For numbers that is their variance. For categories, at distance 0 or 1, it is half the Gini impurity.
    """
    means = np.average(values, axis=1, weights=weights, keepdims=True)
    found = np.average((values - means) ** 2, axis=1, weights=weights)
    for attribute in np.flatnonzero(nominal):
        counts = np.bincount(values[attribute].astype(np.int64), weights)
        found[attribute] = (1 - ((counts / counts.sum()) ** 2).sum()) / 2
    return found
