"""The cheapest levels of attributes that settle every conflict, by branch and bound."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from math import ceil, fsum, inf, remainder

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes
from rsbench.kernels.exact import relaxation
from rsbench.kernels.exact.relaxation import ROUNDING, Levels
from rsbench.reducers.exact.conflicts import Conflicts
from rsbench.reducers.exact.fees import Fees

_HEAP_BYTES = 200_000_000


@dataclass(order=True, slots=True)
class Branch:
    """The selections with levels from `low` to `high`. None that beats the best is cheaper than `bound`.

    The `rewards` of `pairs` gave the bound, and the next relaxation starts from them.
    """

    bound: float
    low: Levels = field(compare=False)
    high: Levels = field(compare=False)
    pairs: Indexes = field(compare=False)
    rewards: Floats = field(compare=False)


class Frontier:
    """The open branches: a dive goes on until it closes, and the next starts from the lowest bound.

    That raises the overall bound fastest, but piles up branches. Past a cap the search goes depth first.
    """

    def __init__(self, root: Branch) -> None:
        self._dive = [root]
        self._heap: list[Branch] = []
        self._capacity = _HEAP_BYTES // (2000 + 2 * root.low.nbytes)

    def current(self, ceiling: float) -> Branch | None:
        """The branch to work on, among those whose bound is within the ceiling."""
        while self._dive and self._dive[-1].bound > ceiling:
            self._dive.pop()
        if not self._dive and self._heap and self._heap[0].bound <= ceiling:
            self._dive.append(heapq.heappop(self._heap))
        return self._dive[-1] if self._dive else None

    def postpone(self, branch: Branch) -> None:
        if len(self._heap) < self._capacity:
            heapq.heappush(self._heap, branch)
        else:
            self._dive.insert(-1, branch)

    def bound(self) -> float:
        return float(min(self._dive + self._heap[:1]).bound)


class CoverSearch:
    """One search tree, which learns a conflict only when a selection that it reaches fails on it.

    A bound on some of the conflicts holds for all of them, so nothing is searched twice.

    Parameters
    ----------
    prices : `prices[attribute, level]` is 0 at level 0 and never falls as the level rises.
    fees : the shared costs. They are the last attributes of `conflicts` and `prices`.
    floor : the least level of each attribute.
    starts : one or more selections. They need not be covers; the answer is no dearer than any that is.

    Attributes
    ----------
    best : the cheapest cover found. No attribute of it can be dropped or lowered.
    """

    def __init__(
        self, conflicts: Conflicts, prices: Floats, fees: Fees, floor: Levels, starts: Iterable[Levels]
    ) -> None:
        self._conflicts, self._prices, self._fees = conflicts, prices, fees
        self._floor = fees.charged(floor)
        self._unit = _common_unit(prices)
        # A cheaper cover is cheaper by a whole unit. The hundredth allows for rounding.
        self._saving = 0.99 * self._unit
        self._work = 0
        covers = (self._completed(fees.charged(np.maximum(start, floor))) for start in starts)
        self._accept(min(covers, key=self._price))

    def run(self, work_limit: float) -> float | None:
        """Improve `best` for about `work_limit` simple operations.

        Returns None if it is proven the cheapest, and else a price that no cover can undercut.
        """
        # Whatever costs nothing more is taken at once. If it is of no use, `_accept` drops it.
        low = (self._prices <= self._paid(self._floor)[:, None]).sum(axis=1, dtype=np.int16) - 1
        owing = np.flatnonzero(self._fees.required.any(axis=1))
        low[owing] = self._floor[owing]
        high = np.full_like(low, self._prices.shape[1] - 1)
        work_limit += self._conflicts.work  # or a tall table would spend it all on checking the starts
        frontier = Frontier(Branch(self._price(low), low, high, np.empty(0, np.int64), np.empty(0)))
        while branch := frontier.current(self._ceiling):
            if self._work + self._conflicts.work >= work_limit:
                bound = frontier.bound() * (1 - ROUNDING)
                return ceil(bound / self._unit - 0.01) * self._unit if self._unit else bound
            self._descend(branch, frontier)
        return None

    def _descend(self, branch: Branch, frontier: Frontier) -> None:
        """Tighten the branch, and take one step down it. What it no longer holds joins the frontier."""
        needs, prices = self._conflicts.needs, self._prices
        low, high, lacking = branch.low, branch.high, np.empty_like(self._conflicts.demands)
        room = self._propagate(low, high, lacking)
        if not room:
            branch.bound = inf
            return
        pairs, undecided = lacking.nonzero()[0], (low < high).nonzero()[0]
        if not len(pairs):
            if not len(self._conflicts.unmet(low)):
                self._accept(min(low, self.best, key=self._price))
                branch.bound = inf
            return
        rewards = np.zeros(len(needs))
        rewards[branch.pairs] = branch.rewards
        rewards = rewards[pairs]
        by_pair = np.empty((len(pairs), len(undecided)), np.int16)
        by_attribute = np.empty((len(undecided), len(pairs)), np.int16)
        extra, regret, favour = np.zeros((3, len(undecided), prices.shape[1]))
        relaxation.remainder(needs, prices, low, high, pairs, undecided, by_pair, by_attribute, extra)
        rounds = 20 if len(branch.pairs) else 300
        rest, work = relaxation.ascend(
            by_pair, by_attribute, extra, lacking[pairs], rewards, room, rounds, regret, favour
        )
        self._work += work + 2 * by_pair.size
        if rest > room:
            branch.bound = inf
            return
        branch.bound = max(branch.bound, self._paid(low).sum() + rest)
        offered = rewards.nonzero()
        branch.pairs, branch.rewards = pairs[offered], rewards[offered]
        attribute, level = relaxation.narrow(undecided, extra, regret, favour, low, high, room - rest)
        if level:
            # The relaxation knows nothing of a fee until it is paid or refused, so that is decided first.
            if len(self._fees) and len(unpaid := self._fees.unpaid(attribute, low)):
                attribute, level = unpaid[0], 1
            below = replace(branch, low=low.copy(), high=high.copy())
            below.high[attribute], low[attribute] = level - 1, level
            frontier.postpone(below)

    def _propagate(self, low: Levels, high: Levels, lacking: Indexes) -> float:
        """As `relaxation.propagate`, with the fees that attributes require."""
        needs, demands, prices = self._conflicts.needs, self._conflicts.demands, self._prices
        self._fees.tighten(low, high)
        while not (len(self._fees) and (low > high).any()):
            self._work += 40_000 + 20 * prices.size + needs.size // 2
            room = relaxation.propagate(needs, demands, prices, low, high, self.best, self._saving, lacking)
            if not room or not self._fees.tighten(low, high):
                return room
        return 0.0

    def _completed(self, levels: Levels) -> Levels:
        """Raise levels to a cover, each time by the step that serves unmet pairs most cheaply."""
        while len(needs := self._conflicts.unmet(levels)):
            served = np.array(
                [((levels < needs) & (needs <= level)).sum(axis=0) for level in range(self._prices.shape[1])]
            ).T
            extra = self._prices - self._paid(levels)[:, None]
            each = np.divide(extra, served, out=np.full_like(extra, inf), where=served > 0)
            attribute, level = np.unravel_index(each.argmin(), each.shape)
            levels[attribute] = level
        return self._fees.charged(levels)

    def _accept(self, cover: Levels) -> None:
        """Make a cover the best, once attributes are dropped and then lowered, the dearest and last first."""
        levels = cover.copy()
        order = np.argsort(self._paid(levels), kind="stable")[::-1]
        for dropping in (True, False):
            for attribute in order[levels[order] > self._floor[order]]:
                while (level := levels[attribute]) > self._floor[attribute]:
                    levels[attribute] = self._floor[attribute] if dropping else level - 1
                    if len(self._conflicts.unmet(levels)):
                        levels[attribute] = level
                        break
        self.best = self._fees.charged(levels)
        self._ceiling = self._price(self.best) * (1 + ROUNDING) - self._saving

    def _paid(self, levels: Levels) -> Floats:
        return self._prices[np.arange(len(levels)), levels]

    def _price(self, levels: Levels) -> float:
        return fsum(self._paid(levels).tolist())


def _common_unit(prices: Floats) -> float:
    """The greatest common divisor of the prices, or 0 if they have none that rounding leaves clear."""
    distinct, unit = np.unique(prices[prices > 0]).tolist(), 0.0
    for price in distinct:
        while price > 1e-6 * distinct[0]:
            unit, price = price, abs(remainder(unit, price))
    clear = all(price < 1e300 * unit and abs(remainder(price, unit)) <= 1e-7 * unit for price in distinct)
    return unit if clear else 0.0
