"""Cost-sensitive greedy selection of attributes and their scales."""

from dataclasses import replace
from math import inf
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeFloat

from rsbench.kernels.compiling import SLACK, Flags, Floats, Indexes
from rsbench.model.costs import Tariff, best_buy
from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Coded
from rsbench.model.scales.settings import Scaling
from rsbench.reducers.base import with_parameters
from rsbench.reducers.partitions.multiscale import CostSensitiveReducer
from rsbench.reducers.partitions.partition import Partition
from rsbench.reducers.partitions.system import DecisionSystem
from rsbench.reducers.reduct import Reduct, Step

Delta = Annotated[float, Field(le=0)]


@with_parameters
class MSDS(CostSensitiveReducer):
    """Cheap attributes and scales, chosen by rows gained for the price.

    Each step adds the attribute and scale with the largest (rows gained by the positive region) · price^δ.
    A test's price is what it adds to the bill. Under a negative δ, free tests go first. Ties go to the lowest
    index, then the finest scale. A step takes O(n·m·scales) time, and values of δ that have made the same
    picks share it.

    As printed, the search stalls when no single test gains a row. With `complete`, it then takes the step
    that separates the most conflicting pairs of rows for its extra price, which may refine a chosen
    attribute. Unlike in the paper, a constant column is not a candidate.

    Parameters
    ----------
    delta : how much prices count; 0 ignores them.
    complete : whether to go on after a stall. The fitted `completed_` tells whether that happened.
    budget : the most to spend. Only steps that still fit are taken, so the coverage may fall short.

    Examples
    --------
    >>> X, y = [[1, 10], [2, 20], [8, 70], [9, 90]], ["a", "a", "b", "b"]
    >>> tests = MSDS(costs=[40, 6], lambda_=1.5).fit(X, y)
    >>> tests.selected_, tests.scales_, tests.ttc_
    (array([1]), array([3]), 3.0)
    """

    name = "msds"
    source = "Liao, Wu, Lu and Fan (2024), Pattern Recognition and Artificial Intelligence 37(4)"
    usual_grid = {"delta": "-4:0:0.5"}
    departure = (
        "Where no test gains a row, the printed search stops; with `complete` it takes the step that "
        "separates the most conflicting pairs for its price. Free tests that gain a row go first."
    )

    delta: Delta = -1.0
    complete: bool = True
    budget: NonNegativeFloat | None = None

    def reduce(self, problem: Problem) -> Reduct:
        gains = problem.shared(_Gains, self.scaling)
        tariff, budget = self.tariff(problem), inf if self.budget is None else self.budget
        return _greedy(gains, tariff, self.delta, gains.system.coded.useful, self.complete, budget)


@with_parameters
class CommonScale(CostSensitiveReducer):
    """The cost-sensitive greedy search with all attributes at one common scale.

    It runs the printed `msds` search once for each scale; an attribute with fewer scales stays at its
    coarsest, and one that costs the same at a finer scale is taken at that. The result of largest coverage
    wins, then the cheapest, then the coarsest. The search can stall, so read the coverage beside the cost.
    It takes O(n·m·scales) time a step.

    Parameters
    ----------
    delta : how much prices count; 0 ignores them.

    Examples
    --------
    >>> X = [[1, 10], [2, 20], [8, 70], [9, 90]]
    >>> CommonScale(costs=[40, 6], lambda_=1.5).fit(X, list("aabb")).scales_
    array([3])
    """

    name = "common_scale"
    source = "rsbench's own"
    stands_in_for = "the msds paper's rival with one scale for all attributes, [22]"
    usual_grid = {"delta": "-4:0:0.5"}

    delta: Delta = -1.0

    def reduce(self, problem: Problem) -> Reduct:
        gains, tariff = problem.shared(_Gains, self.scaling), self.tariff(problem)
        coded = gains.system.coded
        runs = [
            _greedy(gains, tariff, self.delta, coded.useful & _at_scale(coded, tariff, scale), False)
            for scale in range(coded.scale.max(), 0, -1)
        ]
        coverages, totals = np.array([(run.coverage, run.ttc) for run in runs]).T
        widest = coverages == coverages.max()
        best = (widest & (totals <= totals[widest].min() * (1 + SLACK))).argmax()
        return replace(runs[best], details={})


def _at_scale(coded: Coded, tariff: Tariff, scale: int) -> Flags:
    """For each attribute, the finest test that costs as much as the one at `scale`."""
    tests = coded.starts[:-1] + np.diff(coded.starts).clip(max=scale) - 1
    equal = np.flatnonzero(tariff.full == tariff.full[tests][coded.attribute])
    offered = np.zeros(len(coded.attribute), dtype=np.bool_)
    offered[equal[np.searchsorted(equal, coded.starts[:-1])]] = True
    return offered


class _Gains:
    """What each test would gain after some picks, remembered for the searches that make the same picks."""

    def __init__(self, problem: Problem, scaling: Scaling) -> None:
        self.system = problem.shared(DecisionSystem, scaling, None)
        self._outside: dict[frozenset[int], Indexes] = {}
        self._separated: dict[frozenset[int], Floats] = {}

    def rows_outside(self, picks: frozenset[int], partition: Partition) -> Indexes:
        if picks not in self._outside:
            self._outside[picks] = self.system.outside_after(partition)
        return self._outside[picks]

    def pairs_separated(self, picks: frozenset[int], partition: Partition) -> Floats:
        if picks not in self._separated:
            self._separated[picks] = partition.pairs() - partition.pairs_after()
        return self._separated[picks]


def _greedy(
    gains: _Gains, tariff: Tariff, delta: float, candidates: Flags, complete: bool, budget: float = inf
) -> Reduct:
    system = gains.system
    coded, n = system.coded, system.n_rows
    partition, outside = system.by_decision, n
    unchosen, spent = candidates.copy(), 0.0
    chosen: dict[int, int] = {}
    steps = []
    stop = system.stop("the positive region holds every row")
    while outside:
        picks = frozenset(chosen.values())
        outside_after = gains.rows_outside(picks, partition)
        prices = tariff.marginal(list(picks))
        affordable = prices <= budget * (1 + SLACK) - spent
        test, note = best_buy((outside - outside_after) * (unchosen & affordable), prices, delta), ""
        if test is None and complete:
            test = best_buy(gains.pairs_separated(picks, partition) * affordable, prices, delta)
            note = "no new attribute gains a row; this separates the most conflicting pairs for its price"
        if test is None:
            stop = "no further attribute adds a row to the positive region"
            if not affordable.all():
                stop += " within the budget"
            break
        attribute, gained = int(coded.attribute[test]), outside - int(outside_after[test])
        chosen[attribute], unchosen[coded.tests(attribute)] = test, False
        if budget < inf:
            spent = tariff.total(list(chosen.values()))
        partition, outside = partition.refined([test]), outside - gained
        steps.append(Step(attribute, (n - outside) / n, gained / n, int(coded.scale[test]), note))
    tests = list(chosen.values())
    return Reduct(
        selected=tuple(chosen),
        stop=stop,
        measure="coverage",
        steps=tuple(steps),
        scales=tuple(coded.scale[tests].tolist()),
        coverage=(n - outside) / n,
        ttc=tariff.total(tests),
        details={"completed": any(step.note for step in steps)},
    )
