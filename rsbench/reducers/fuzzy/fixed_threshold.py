"""Multi-granulation fuzzy dependency with one threshold for all attributes."""

from dataclasses import replace

import numpy as np
from pydantic import NonNegativeFloat

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.kernels.fuzzy.self_information import gains_in_set, hold, sum_losses
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.fuzzy.columns import Thresholds
from rsbench.reducers.fuzzy.model import Approximations, approximate_in_batches, as_depths, fuzzy_decision
from rsbench.reducers.reduct import INSEPARABLE, Reduct
from rsbench.reducers.search import forward_search


@with_parameters
class FixedThresholdMG(Reducer):
    """Keeps the `fsiar` model's dependency, with one threshold for everything.

    Our own construction, in place of a method that the `fsiar` paper compares with. A row's certainty is
    its largest lower approximation over the classes and the chosen attributes, with σ = 1, and dependency
    is the mean certainty. The search adds the attribute of largest dependency until it is within
    `epsilon` of that of all attributes. Ties go to the lowest index.

    The fuzzy decision takes O(n²·m) at worst, and each step O(n·m).

    Parameters
    ----------
    delta : the largest scaled distance at which two values are similar.
    epsilon : by how much dependency may fall short of that of all attributes.

    Examples
    --------
    >>> X = [[5, 0.0], [7, 0.1], [5, 0.9], [7, 1.0]]
    >>> FixedThresholdMG().fit(X, ["a", "a", "b", "b"]).selected_.tolist()
    [1]
    """

    name = "fixed_threshold_mg"
    source = "rsbench's own, on the model of the fsiar paper"
    stands_in_for = "the fsiar paper's multi-granulation rival, [5]"
    usual_grid = {"delta": "0.05:0.3:0.05"}

    delta: NonNegativeFloat = 0.1
    epsilon: NonNegativeFloat = 0.001

    def reduce(self, problem: Problem) -> Reduct:
        certainty, of_all, of_a_constant = problem.shared(_certainties, self.delta)
        return forward_search(
            _Dependency(certainty),
            problem.n_attributes,
            enough=lambda dependency: of_all - dependency <= self.epsilon + SLACK,
            empty_value=0.0,
            reached=f"{INSEPARABLE} at this delta: no attribute beats a constant one"
            if of_all - of_a_constant <= SLACK
            else "dependency is within epsilon of that of all attributes",
        )


def _certainties(problem: Problem, delta: float) -> tuple[Approximations, float, float]:
    """Each attribute's certainties, as one set; the dependency of all attributes; and that of a constant."""
    thresholds = Thresholds.at(problem, delta)
    decision = fuzzy_decision(problem, thresholds, 1.0).copy()
    of_a_constant = decision.min(axis=1).max()
    singles, largest = [(a,) for a in range(problem.n_attributes)], np.zeros((1, 1))
    for cells in approximate_in_batches(problem, thresholds, 1.0, as_depths(decision, 1.0), singles):
        largest = np.maximum(largest, cells.lower.max(axis=0))
    totals, _ = sum_losses(largest, cells.offsets, cells.codes)
    return replace(cells, lower=largest), totals[0] / problem.n_rows, of_a_constant


class _Dependency:
    name = "dependency"
    lower_is_better = False

    def __init__(self, certainty: Approximations) -> None:
        self.certainty = certainty
        self.constant = np.diff(certainty.offsets) == 1
        self.held = np.zeros((1, certainty.codes.shape[1]))

    def scores(self, candidates: Indexes) -> Floats:
        cells, held = self.certainty, self.held[0]
        gains = gains_in_set(cells.lower[0], cells.offsets, cells.codes, held, candidates)
        return np.array([(held.sum() + gains) / len(held), self.constant[candidates]])

    def add(self, attribute: int) -> None:
        cells = self.certainty
        hold(cells.lower, cells.offsets[attribute], cells.codes[attribute], self.held)
