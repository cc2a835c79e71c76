"""Bounds one branch of the search for the cheapest cover, by Lagrangian relaxation.

A cover gives each attribute a level from `low` to `high`, and pays `prices[attribute, level]`, which never
falls as the level rises. An attribute serves a pair from the level `needs[pair, attribute]` upwards, and a
pair asks for `demands[pair]` attributes.

The kernels fill the arrays that they are given. If one returned several, numba would turn a Ctrl-C that is
pending by then into a SystemError.
"""

import numpy as np
from numpy.typing import NDArray

from rsbench.kernels.compiling import Floats, Indexes, compiled, vectorised

Levels = NDArray[np.int16]

# Rounding moves a sum of prices, or a bound, by less than this share of it.
ROUNDING = 1e-12


@compiled
def propagate(
    needs: Levels,
    demands: Indexes,
    prices: Floats,
    low: Levels,
    high: Levels,
    best: Levels,
    saving: float,
    lacking: Indexes,
) -> float:
    """Lower `high` to what is affordable, and raise `low` where a pair has no choice.

    Fills in how many attributes each pair lacks at `low`. Returns what may be spent beyond `low` while
    undercutting `best` by `saving`, or 0 if the branch holds no such cover.
    """
    room, forced = 0.0, True
    while forced:
        room, forced = 0.0, False
        # Summing differences keeps a huge price that both pay from drowning the small ones.
        for attribute in range(len(low)):
            room += prices[attribute, best[attribute]] - prices[attribute, low[attribute]]
        room = room * (1 + ROUNDING) - saving
        if room <= 0:
            return 0.0
        for attribute in range(len(low)):
            while prices[attribute, high[attribute]] - prices[attribute, low[attribute]] > room:
                high[attribute] -= 1
        for pair in range(len(needs)):
            served = possible = 0
            for attribute in range(len(low)):
                served += needs[pair, attribute] <= low[attribute]
            lacking[pair] = max(demands[pair] - served, 0)
            if not lacking[pair]:
                continue
            for attribute in range(len(low)):
                possible += needs[pair, attribute] <= high[attribute]
            if possible < demands[pair]:
                return 0.0
            if possible == demands[pair]:
                forced = True
                for attribute in range(len(low)):
                    if low[attribute] < needs[pair, attribute] <= high[attribute]:
                        low[attribute] = needs[pair, attribute]
    return room


@compiled
def remainder(
    needs: Levels,
    prices: Floats,
    low: Levels,
    high: Levels,
    pairs: Indexes,
    undecided: Indexes,
    by_pair: Levels,
    by_attribute: Levels,
    extra: Floats,
) -> None:
    """Fill in what is left to decide: the needs by pair and by attribute, and each level's extra price.

    A need that is met, or out of reach, becomes the level past the last.
    """
    for j, attribute in enumerate(undecided):
        bottom, top = low[attribute], high[attribute]
        for level in range(prices.shape[1]):
            extra[j, level] = prices[attribute, min(max(level, bottom), top)] - prices[attribute, bottom]
        for i, pair in enumerate(pairs):
            need = needs[pair, attribute]
            by_pair[i, j] = by_attribute[j, i] = need if bottom < need <= top else prices.shape[1]


@vectorised
def ascend(
    by_pair: Levels,
    by_attribute: Levels,
    extra: Floats,
    lacking: Indexes,
    rewards: Floats,
    room: float,
    rounds: int,
    best_regret: Floats,
    favour: Floats,
) -> tuple[float, int]:
    """Raise a lower bound on the remainder's price towards `room`, by deflected subgradient steps.

    Each pair offers a reward for being served, and each attribute takes the level that pays it best. Any
    rewards give a valid bound; the best found stay in `rewards`. Returns that bound and the work done.
    `best_regret` gets its rise if an attribute were held at a level, and `favour`, which starts at 0, how
    much each level or a higher one was in favour.
    """
    count, (width, levels) = len(lacking), extra.shape
    trial, slope, direction = rewards.copy(), np.empty(count), np.zeros(count)
    regret = np.empty((width, levels + 1))
    best, work = -np.inf, 0
    for turn in range(rounds):
        regret.fill(0.0)
        bound = 0.0
        for pair in range(count):
            slope[pair] = lacking[pair]
            if trial[pair] > 0:
                bound += trial[pair] * lacking[pair]
                work += width
                for attribute in range(width):
                    regret[attribute, by_pair[pair, attribute]] += trial[pair]
        for attribute in range(width):
            earned, least, chosen = 0.0, 0.0, 0
            for level in range(1, levels):
                earned += regret[attribute, level]
                regret[attribute, level] = extra[attribute, level] - earned
                if regret[attribute, level] < least:
                    least, chosen = regret[attribute, level], level
            if chosen:
                bound += least
                work += count // 4
                for level in range(levels):
                    regret[attribute, level] -= least
                    favour[attribute, level] += turn * (level <= chosen)
                for pair in range(count):
                    slope[pair] -= by_attribute[attribute, pair] <= chosen
        work += 3 * (count + extra.size)
        if bound > best:
            best = bound
            for attribute in range(width):
                for level in range(levels):
                    best_regret[attribute, level] = regret[attribute, level]
            for pair in range(count):
                rewards[pair] = trial[pair]
        norm = 0.0
        for pair in range(count):
            turned = 0.7 * direction[pair] + slope[pair]
            direction[pair] = turned if trial[pair] > 0 or turned > 0 else 0.0
            norm += direction[pair] ** 2
        if best > room or norm < 0.01:
            break
        step = 0.99**turn * (1.05 * room - bound) / norm
        for pair in range(count):
            trial[pair] = max(0.0, trial[pair] + step * direction[pair])
    return best, work


@compiled
def narrow(
    undecided: Indexes, extra: Floats, regret: Floats, favour: Floats, low: Levels, high: Levels, room: float
) -> tuple[int, int]:
    """Rule out the outer levels whose regret exceeds `room`, and say where to split the branch.

    That is the attribute and level on which the relaxation spent most, or level 0 if nothing is undecided.
    """
    most, split = -1.0, (0, 0)
    for j, attribute in enumerate(undecided):
        while high[attribute] > low[attribute] and regret[j, high[attribute]] > room:
            high[attribute] -= 1
        while high[attribute] > low[attribute] and regret[j, low[attribute]] > room:
            low[attribute] += 1
        for level in range(low[attribute] + 1, high[attribute] + 1):
            spending = (favour[j, level] + 1e-3) * extra[j, level]
            if spending > most:
                most, split = spending, (attribute, level)
    return split
