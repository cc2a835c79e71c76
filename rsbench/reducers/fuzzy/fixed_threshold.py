"""Multi-granulation fuzzy dependency with one threshold for all attributes."""

import numpy as np
from pydantic import NonNegativeFloat

from rsbench.kernels.compiling import SLACK, Flags, Floats, Indexes
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.fuzzy.columns import Thresholds
from rsbench.reducers.fuzzy.model import approximate_in_batches, as_depths, fuzzy_decision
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
        certainty, of_a_constant = problem.shared(_certainties, self.delta)
        of_all = certainty.max(axis=0).mean()
        return forward_search(
            _Dependency(certainty, problem.constant),
            problem.n_attributes,
            enough=lambda dependency: of_all - dependency <= self.epsilon + SLACK,
            empty_value=0.0,
            reached=f"{INSEPARABLE} at this delta: no attribute beats a constant one"
            if of_all - of_a_constant <= SLACK
            else "dependency is within epsilon of that of all attributes",
        )


def _certainties(problem: Problem, delta: float) -> tuple[Floats, float]:
    """`certainty[attribute, row]`, and what a constant attribute would give every row."""
    thresholds = Thresholds.at(problem, delta)
    decision = fuzzy_decision(problem, thresholds, 1.0)
    depths = as_depths(decision.copy(), 1.0)
    singles = [(a,) for a in range(problem.n_attributes)]
    certainty = np.zeros(problem.values.shape)
    for cells in approximate_in_batches(problem, thresholds, 1.0, depths, singles):
        np.maximum(certainty, cells.lower.max(axis=0)[cells.offsets[:-1, None] + cells.codes], out=certainty)
    return certainty, decision.min(axis=1).max()


class _Dependency:
    name = "dependency"
    lower_is_better = False

    def __init__(self, certainty: Floats, constant: Flags) -> None:
        self.certainty = certainty
        self.constant = constant
        self.held = np.zeros(certainty.shape[1])

    def scores(self, candidates: Indexes) -> Floats:
        return np.array([np.maximum(self.certainty, self.held).mean(axis=1), self.constant])[:, candidates]

    def add(self, attribute: int) -> None:
        self.held = np.maximum(self.held, self.certainty[attribute])
