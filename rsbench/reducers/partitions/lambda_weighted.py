"""Information gain weighted by price, at one scale."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from rsbench.kernels.compiling import SLACK, Floats
from rsbench.model.costs import Costs, Prices, best_buy
from rsbench.model.problem import Problem
from rsbench.model.scales.settings import Scaling
from rsbench.reducers.base import with_parameters
from rsbench.reducers.partitions.discrete import keeping, with_coverage
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.partitions.partition import indispensable, pruned
from rsbench.reducers.partitions.system import DecisionSystem
from rsbench.reducers.reduct import Reduct, Step


@with_parameters
class LambdaWeighted(MultiScaleReducer):
    """Cheap attributes by information gain for the price, on bins.

    From the core, each step adds the attribute of largest (fall in conditional entropy) · price^λ, until as
    many rows lie in blocks of one class as under all attributes. Then each attribute that is not needed for
    that is dropped, the dearest first. Ties go to the lowest index. A step takes O(n·m) time. The authors'
    competition form is the cheapest result over the usual grid.

    If no attribute gains, we add the cheapest. Under a negative λ, free tests go first. A test's price is
    what it adds to the bill.

    Parameters
    ----------
    lambda_ : how much prices count; 0 ignores them.
    costs : for each attribute, in order or by name, its price. Only that of scale 1 counts.

    Examples
    --------
    >>> LambdaWeighted(costs=[40, 6]).fit([[0, 0], [0, 0], [1, 1], [1, 1]], list("aabb")).selected_
    array([1])
    """

    name = "lambda_weighted"
    source = "Min, He, Qian and Zhu (2011)"
    usual_grid = {"lambda": "-2:0:0.25"}
    cost_sensitive = True

    lambda_: Annotated[float, Field(le=0)] = -1.0
    costs: Costs = None

    def reduce(self, problem: Problem) -> Reduct:
        system, prices = self.system(problem, depth=1), Prices.of(self.costs, problem.schema)
        prices.check(system.scales)
        steps = problem.shared(_Search, self.scaling).steps(prices, self.lambda_)
        added = tuple(step.attribute for step in steps)
        stop = "as many rows are certain of their class as with all attributes"
        saving = {one: prices.marginal([other for other in added if other != one])[one] for one in added}
        needed = pruned(
            system.by_certainty, sorted(added, key=lambda attribute: (-saving[attribute], attribute))
        )
        reduct = keeping(Reduct(added, stop, "conditional entropy", steps), needed)
        return replace(with_coverage(system, reduct), ttc=prices.total(reduct.selected))


class _Search:
    """The growing phase. Values of λ share the core, and the gains of the selections that they both reach."""

    def __init__(self, problem: Problem, scaling: Scaling) -> None:
        self._system = system = problem.shared(DecisionSystem, scaling, 1)
        self._core = indispensable(system.by_certainty, np.arange(problem.n_attributes))
        self._start = system.by_class.refined(self._core)
        self._start_entropy = self._start.entropy()
        self._entropies: dict[frozenset[int], Floats] = {}

    def steps(self, prices: Prices, exponent: float) -> tuple[Step, ...]:
        steps = [Step(attribute, note="core") for attribute in self._core]
        partition, entropy, unchosen = self._start, self._start_entropy, self._system.coded.useful.copy()
        unchosen[self._core] = False
        while len(partition.rows) > len(self._system.residue.rows):
            if (chosen := frozenset(step.attribute for step in steps)) not in self._entropies:
                self._entropies[chosen] = partition.entropy_after()
            after = self._entropies[chosen]
            gains = np.where(unchosen & (entropy - after > SLACK), entropy - after, 0)
            extra = prices.marginal(list(chosen))
            if (best := best_buy(gains, extra, exponent)) is None:
                best = int(np.where(unchosen, extra, np.inf).argmin())
            partition, entropy, unchosen[best] = partition.refined([best]), float(after[best]), False
            steps.append(Step(best, entropy, float(gains[best])))
        return tuple(steps)
