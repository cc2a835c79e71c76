"""The provably cheapest attributes and scales."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveInt

from rsbench.kernels.compiling import Flags, Floats, Indexes
from rsbench.kernels.exact.relaxation import Levels
from rsbench.kernels.partitions.binning import Bins
from rsbench.model.problem import Problem
from rsbench.model.rows import distinct_rows, row_ranks
from rsbench.model.scales.fitted import Coded
from rsbench.reducers.base import with_parameters
from rsbench.reducers.constraints import included_and_allowed
from rsbench.reducers.exact.conflicts import Conflicts
from rsbench.reducers.exact.fees import Fees
from rsbench.reducers.exact.fewest import FewestSearch
from rsbench.reducers.exact.set_cover import CoverSearch
from rsbench.reducers.partitions.coarse_cover import cover_pairs
from rsbench.reducers.partitions.msds import MSDS
from rsbench.reducers.partitions.multiscale import CostSensitiveReducer
from rsbench.reducers.partitions.system import INSEPARABLE_AT_SCALES, DecisionSystem
from rsbench.reducers.reduct import Reduct, Step

# The usual grid of `msds`.
_DELTAS = np.linspace(-4, 0, 9).tolist()


@with_parameters
class MinCost(CostSensitiveReducer):
    """The cheapest attributes and scales that keep full coverage.

    Two rows conflict when all attributes together leave them different sets of possible classes. The answer
    keeps every such pair apart for the least bill, in which a cost that tests share counts once. That is a
    weighted set cover, solved by branch and bound with Lagrangian bounds. Where all tests cost the same, each
    size is ruled out in turn instead, beside a local search. Pairs are looked up only when a selection fails
    on them, so memory is linear in n. Time can grow exponentially in m, so past `work_limit` the best found
    is returned with its gap. The search starts from the answers of `msds` at δ = −4, −3.5, …, 0, and is never
    dearer than one of them that meets the constraints.

    No attribute is kept that could be dropped, even a free one, but at least one is chosen. Of identical,
    equally priced columns the first is taken, and of equally priced scales the finest. Other ties are broken
    in a fixed way that does not depend on the order of the rows.

    Parameters
    ----------
    redundancy : how many attributes must tell each conflicting pair apart, or as many as can.
    include : names or indexes of attributes that must be chosen, at whatever scale.
    exclude : attributes that must not be chosen. Pairs that only they tell apart lower the coverage.
    work_limit : the simple operations after which the search stops. The default takes some seconds.

    Attributes
    ----------
    optimal_ : whether it is proven that no selection is cheaper.
    lower_bound_ : no selection costs less than this.
    gap_ : the share of `ttc_` by which it exceeds that bound.

    Examples
    --------
    >>> X, y = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], ["a", "b", "b", "a"]
    >>> tests = MinCost(costs=[2, 3, 9]).fit(X, y)
    >>> tests.selected_, tests.ttc_, tests.optimal_
    (array([0, 1]), 5.0, True)
    """

    name = "min_cost"
    source = "rsbench's own, for the problem of the msds paper"

    redundancy: PositiveInt = 1
    include: Sequence[str | int] = ()
    exclude: Sequence[str | int] = ()
    work_limit: NonNegativeFloat = 1e10

    def reduce(self, problem: Problem) -> Reduct:
        system, tariff = self.system(problem), self.tariff(problem)
        coded = system.coded
        included, allowed = included_and_allowed(self.name, self.include, self.exclude, problem.schema)
        tests, bound = self._search(problem, included, allowed)
        if not len(tests):
            offers = _offers(coded, tariff.full)[allowed, 0]
            tests = offers[np.lexsort((tariff.full[offers], ~coded.useful[offers]))[:1]]
            stop, bound = INSEPARABLE_AT_SCALES, None
            if not system.by_decision.settled:
                stop += " without the excluded attributes"
        elif bound is None:
            stop = "it is proven that no cheaper selection keeps the conflicting rows apart"
            if not allowed.all():
                stop += ", as far as the exclusions allow"
        else:
            stop = (
                f"the work limit was reached, so a cheaper selection may exist, though none below {bound:g}; "
                "raise work_limit to search further"
            )
        ttc, steps = tariff.total(tests), _steps(system, tests, included)
        lower_bound = ttc if bound is None else min(bound, ttc)
        return Reduct(
            selected=tuple(step.attribute for step in steps),
            stop=stop,
            measure="coverage",
            steps=steps,
            scales=tuple(coded.scale[tests].tolist()),
            coverage=steps[-1].value,
            ttc=ttc,
            details={
                "lower_bound": lower_bound,
                "gap": 1 - lower_bound / ttc if ttc else 0.0,
                "optimal": bound is None,
            },
        )

    def _search(self, problem: Problem, included: Flags, allowed: Flags) -> tuple[Indexes, float | None]:
        """The cheapest tests found, and a lower bound on the bill unless they are proven the cheapest."""
        system, tariff = self.system(problem), self.tariff(problem)
        offers = _offers(system.coded, tariff.full)[allowed]
        # Where a price holds at every scale, all levels offer the finest, and one level will do.
        distinct = np.diff(offers, axis=1, prepend=-1).any(axis=0)
        offers, level_of_scale = offers[:, distinct], np.append(0, distinct.cumsum()[::-1]).astype(np.int16)
        fees = Fees(tariff.group[offers[:, 0]], tariff.shared[offers[:, 0]])
        codes, own = system.coded.codes.take(offers.T, axis=1), tariff.own[offers]
        prices = np.vstack([own, fees.amounts[:, None].repeat(own.shape[1], axis=1)])
        floor = included[allowed].astype(np.int16)
        by_count = self.redundancy == 1 and own.shape[1] == 1 and not fees and own.min() == own.max() > 0

        starts = level_of_scale[self._greedy_scales(problem, by_count)]
        starts = starts[distinct_rows(starts)[0]][:, allowed]
        with_fees = np.pad(codes, ((0, 0), (0, 0), (0, len(fees)))) if fees else codes
        conflicts = Conflicts(with_fees, _decisions(system), self.redundancy)
        search = CoverSearch(conflicts, np.pad(prices, ((0, 0), (1, 0))), fees, floor, starts)
        if by_count:
            fewest = FewestSearch(conflicts, floor, search.best)
            size = fewest.run(self.work_limit)
            best, bound = fewest.best, None if size is None else size * float(own.min())
        else:
            bound = search.run(self.work_limit)
            best = search.best[: len(floor)]
        levels = _first_twins(best, codes, np.column_stack([own, floor, fees.required]))
        return offers[levels > 0, levels[levels > 0] - 1], bound

    def _greedy_scales(self, problem: Problem, by_count: bool) -> Indexes:
        """Selections to start from, a row each: every attribute's scale, or 0."""
        settings: dict[str, Any] = {"costs": self.costs, "lambda_": self.lambda_, "scales": self.scales}
        if by_count:  # then δ changes nothing, and Johnson's cover is often the smaller
            reducts = [
                MSDS(**settings).reduce(problem),
                cover_pairs(DecisionSystem(problem, self.scaling, 1)),
            ]
        else:
            reducts = [MSDS(delta=delta, **settings).reduce(problem) for delta in _DELTAS]
        scales = np.zeros((len(reducts), problem.n_attributes), dtype=np.int64)
        for row, reduct in zip(scales, reducts, strict=True):
            row[list(reduct.selected)] = reduct.scales or ()
        return scales


def _offers(coded: Coded, prices: Floats) -> Indexes:
    """`offers[attribute, level - 1]`: the cheapest test that is at least as fine as the level.

    Levels count up from the coarsest scale, so an offer's price never falls as the level rises.
    """
    finest, counts = coded.starts[:-1], np.diff(coded.starts)
    offers = [finest]
    for coarser in range(1, counts.max()):
        tests = finest + np.minimum(coarser, counts - 1)
        offers.append(np.where(prices[tests] < prices[offers[-1]], tests, offers[-1]))
    return np.column_stack(offers[::-1])


def _decisions(system: DecisionSystem) -> Indexes:
    """Each row's generalised decision, numbered so that the order of the rows does not matter."""
    kinds, coded = system.by_decision.kinds, system.coded
    numbers = np.full(kinds.max() + 1, len(kinds))
    np.minimum.at(numbers, kinds, row_ranks(coded.codes[:, coded.starts[:-1]]))
    return numbers[kinds]


def _first_twins(levels: Levels, codes: Bins, terms: Floats) -> Levels:
    """Among attributes with the same codes and the same `terms`, give the highest levels to the first."""
    twins = row_ranks(np.column_stack([row_ranks(codes.T), terms]))
    settled = np.empty_like(levels)
    settled[np.argsort(twins, kind="stable")] = levels[np.lexsort((-levels, twins))]
    return settled


def _steps(system: DecisionSystem, tests: Indexes, included: Flags) -> tuple[Step, ...]:
    """The coverage as the tests are added in turn."""
    partition, before, steps = system.by_decision, 0, []
    for test in tests:
        partition, attribute = partition.refined([test]), int(system.coded.attribute[test])
        inside, note = system.n_rows - system.outside(partition), "included" if included[attribute] else ""
        coverage, gain = inside / system.n_rows, (inside - before) / system.n_rows
        steps.append(Step(attribute, coverage, gain, int(system.coded.scale[test]), note))
        before = inside
    return tuple(steps)
