"""Dynamically adjusted approximate reducts."""

import numpy as np
from pydantic import NonNegativeInt

from rsbench.kernels.compiling import SLACK
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.partitions.discrete import with_coverage
from rsbench.reducers.partitions.impurity import Impurity, ImpurityName
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.reduct import Reduct, Step
from rsbench.reducers.search import lowest

_LEAST_SHUFFLES = 100


@with_parameters
class DAAR(MultiScaleReducer):
    """Adds attributes while they beat their own shuffles, on discrete values.

    Each step takes the attribute that leaves the lowest impurity, and shuffles its column P = max(m, 100)
    times. If it is strictly better than w of the shuffles, it is accepted when (w + 1) / (P + 2) ≥ 1 − 1/m.
    The first refusal ends the search. Then each attribute that is not needed for the impurity reached is
    dropped, the last added first. Ties go to the lowest index. A step takes O(n·P) time.

    Parameters
    ----------
    impurity : `gini` or `entropy`.
    random_state : the seed of the shuffles.

    Examples
    --------
    >>> DAAR().fit([[0, 0], [1, 0], [0, 1], [1, 1]] * 5, list("aabb") * 5).selected_
    array([1])
    """

    name = "daar"
    source = "Janusz and Ślęzak (2015)"
    usual_grid = {"impurity": "gini,entropy"}
    departure = "If even the first attribute is refused, it is kept, so that the reduct is never empty."

    impurity: ImpurityName = "gini"
    random_state: NonNegativeInt = 0

    def reduce(self, problem: Problem) -> Reduct:
        system = self.system(problem, depth=1)
        random = np.random.default_rng(self.random_state)
        return with_coverage(system, adjusted_reduct(Impurity(system.by_class, self.impurity), random))


def adjusted_reduct(impurity: Impurity, random: np.random.Generator) -> Reduct:
    remaining = np.flatnonzero(impurity.whole.coded.useful)
    steps: list[Step] = []
    value, stop = impurity.of([]), "no attribute is left"
    while len(remaining):
        scores = impurity.scores(remaining)
        best = lowest(scores)
        attribute, score = int(remaining[best]), float(scores[best])
        accepted = _beats_its_shuffles(impurity, attribute, score, random)
        if accepted or not steps:
            steps.append(Step(attribute, score, value - score))
            value = score
        if not accepted:
            stop = "no further attribute is better than its own shuffles"
            break
        impurity.add(attribute)
        if impurity.partition.settled:
            stop = "every block holds one class"
            break
        remaining = np.delete(remaining, best)
    reduct = Reduct(tuple(step.attribute for step in steps), stop, impurity.name, tuple(steps))
    return impurity.pruned(reduct, value)


def _beats_its_shuffles(
    impurity: Impurity, attribute: int, score: float, random: np.random.Generator
) -> bool:
    coded, count = impurity.whole.coded, max(impurity.n_attributes, _LEAST_SHUFFLES)
    # NumPy shuffles machine words far quicker than bytes.
    columns = np.tile(coded.codes[:, attribute].astype(np.intp), (count, 1))
    shuffles = random.permuted(columns, axis=1, out=columns).astype(coded.codes.dtype)
    by_chance = impurity.after(
        impurity.partition.with_tests(shuffles.T, np.full(count, coded.widths[attribute]))
    )
    wins = int(np.count_nonzero(by_chance > score + SLACK))
    return (wins + 1) / (count + 2) >= 1 - 1 / impurity.n_attributes - SLACK
