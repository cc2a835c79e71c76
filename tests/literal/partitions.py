"""The partition-based reducers, word for word from their definitions. Every table is rebuilt from scratch.

A multi-scale table is `table[attribute][scale − 1][row]`, and a selection is {attribute: scale}.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, pairwise
from math import ceil, floor, fsum, inf, isclose, isnan, log2, sqrt
from statistics import fmean, stdev

import numpy as np

from tests.literal.scales import binned

SLACK = 1e-9


def column_scales(column, method="nested_width", bins=4, count=3):
    present = [value for value in column if not isnan(value)] or [0.0]
    low, high = min(present), max(present)
    mean = fmean(present)
    scaled = [((mean if isnan(v) else v) - low) / (high - low) if high > low else 0.0 for v in column]
    if len(set(present)) <= 2:
        return [scaled]
    if method == "nested_width":
        cuts = [
            {
                Fraction(i, parts)
                for parts in range(bins, bins + 2 * (count - scale) + 1, 2)
                for i in range(1, parts)
            }
            for scale in range(1, count + 1)
        ]
        scales = [
            [sum(v > cut + SLACK for cut in own) for v in scaled]
            for own in (list(map(float, c)) for c in cuts)
        ]
    else:
        deviation = stdev(scaled)
        scales = [[floor((v + SLACK) / deviation) for v in scaled]]
        while len(scales) < count:
            values = sorted(set(scales[-1]))
            scales.append([max(v, values[1]) for v in scales[-1]] if len(values) > 2 else scales[-1])
    if len(distinct := sorted({(v - low) / (high - low) for v in present})) <= bins:
        bin_of = dict(zip(scaled, scales[0], strict=True))
        middles = [(a + b) / 2 for a, b in pairwise(distinct) if bin_of[a] == bin_of[b]]
        scales[0] = [(bin_of[v], sum(v > middle + SLACK for middle in middles)) for v in scaled]
    return scales


def multi_scale(X, nominal=(), **scaling):
    columns = np.asarray(X, dtype=float).T.tolist()
    return [
        [column] if a in nominal else binned(column, lambda own: column_scales(own, **scaling))
        for a, column in enumerate(columns)
    ]


def blocks(table, selection):
    found = defaultdict(list)
    for row in range(len(table[0][0])):
        found[tuple(table[a][scale - 1][row] for a, scale in selection.items())].append(row)
    return list(found.values())


def finest(attributes):
    return dict.fromkeys(attributes, 1)


def decisions(table, y, selection):
    found = {}
    for block in blocks(table, selection):
        found |= dict.fromkeys(block, frozenset(y[row] for row in block))
    return [found[row] for row in range(len(y))]


def full_decisions(table, y):
    return decisions(table, y, finest(range(len(table))))


def positive(table, y, selection, full):
    if not selection:
        return 0
    return sum(own <= best for own, best in zip(decisions(table, y, selection), full, strict=True))


def coverage(table, y, selection):
    return positive(table, y, selection, full_decisions(table, y)) / len(y)


def certain(table, y, attributes):
    return sum(len(own) == 1 for own in decisions(table, y, finest(attributes)))


def pairs(table, kinds, selection):
    return (
        sum(
            len(block) ** 2 - sum(count**2 for count in Counter(kinds[row] for row in block).values())
            for block in blocks(table, selection)
        )
        // 2
    )


def entropy(table, kinds, attributes):
    return -sum(
        count / len(kinds) * log2(count / len(block))
        for block in blocks(table, finest(attributes))
        for count in Counter(kinds[row] for row in block).values()
    )


def first_best(scores):
    """The first key whose score is within the slack of the largest."""
    most = max(scores.values())
    return next(key for key, score in scores.items() if score >= most - SLACK)


def best_buy(gains, prices, exponent):
    gains = {key: gain for key, gain in gains.items() if gain > SLACK}
    if not gains:
        return None
    free = {key: gain for key, gain in gains.items() if exponent and prices[key] == 0}
    worth = free or {key: gain * prices[key] ** exponent for key, gain in gains.items()}
    most = max(worth.values())
    return next(key for key, value in worth.items() if isclose(value, most, rel_tol=SLACK))


def varying_tests(table):
    tests = [(a, scale) for a, scales in enumerate(table) for scale in range(1, len(scales) + 1)]
    return [(a, scale) for a, scale in tests if len(set(table[a][scale - 1])) > 1] or tests


def varying(table):
    return [a for a, scale in varying_tests(table) if scale == 1]


def price_list(table, costs, lambda_=None):
    """For each attribute and scale: its price alone, its group, and the discount in that group."""
    prices = {}
    for a, entry in enumerate([1] * len(table) if costs is None else costs):
        cost, group, discount = entry, None, 0
        if isinstance(entry, dict):
            cost, group = entry["price"], entry["group"]
            discount = np.ravel(cost)[0] - entry["discounted"]
        for scale in range(1, len(table[a]) + 1):
            if np.ndim(cost):
                price = cost[scale - 1]
            elif lambda_ and scale > 1:
                price = discount + (cost - discount) * lambda_ / scale
            else:
                price = cost
            prices[a, scale] = price, group, discount
    return prices


def bill(prices, chosen):
    """Every test is discounted, but for the one with the largest discount of each group."""
    discounts = {}
    for _, group, discount in map(prices.get, chosen.items()):
        discounts.setdefault(group, []).append(discount)
    waived = [-discount for own in discounts.values() for discount in sorted(own)[:-1]]
    return fsum([*(prices[test][0] for test in chosen.items()), *waived])


def extra_price(prices, chosen, a, scale=1):
    return max(bill(prices, chosen | {a: scale}) - bill(prices, chosen), 0)


def greedy(table, y, prices, delta, tests, complete):
    full, chosen = full_decisions(table, y), {}
    while (covered := positive(table, y, chosen, full)) < len(y):
        gains = {
            (a, s): positive(table, y, chosen | {a: s}, full) - covered for a, s in tests if a not in chosen
        }
        extra = {(a, s): extra_price(prices, chosen, a, s) for a, s in tests}
        best = best_buy(gains, extra, delta)
        if best is None and complete:
            conflicts = pairs(table, full, chosen)
            steps = [(a, s) for a, s in tests if s < chosen.get(a, inf)]
            gains = {(a, s): conflicts - pairs(table, full, chosen | {a: s}) for a, s in steps}
            best = best_buy(gains, extra, delta)
        if best is None:
            break
        chosen[best[0]] = best[1]
    return chosen


def msds(X, y, delta=-1, complete=True, costs=None, lambda_=None, **scaling):
    """Like the next three, it returns {attribute: scale} in the order chosen."""
    table = multi_scale(X, **scaling)
    return greedy(table, y, price_list(table, costs, lambda_), delta, varying_tests(table), complete)


def common_scale(X, y, delta=-1, costs=None, lambda_=None, **scaling):
    table = multi_scale(X, **scaling)
    prices, runs = price_list(table, costs, lambda_), []
    for scale in range(max(map(len, table)), 0, -1):
        offered = [
            next(test for test in prices if test[0] == a and prices[test] == prices[a, min(scale, len(own))])
            for a, own in enumerate(table)
        ]
        tests = [test for test in varying_tests(table) if test in offered]
        runs.append(greedy(table, y, prices, delta, tests, complete=False))
    return min(runs, key=lambda run: (-coverage(table, y, run), round(bill(prices, run), 9)))


def stepwise_scale(X, y, **scaling):
    table = multi_scale(X, **scaling)
    full = full_decisions(table, y)
    chosen = finest(sorted(range(len(table)), key=lambda a: -pairs(table, y, {a: 1})))
    for a in list(chosen):
        without = {b: scale for b, scale in chosen.items() if b != a}
        options = [without, *(chosen | {a: scale} for scale in range(len(table[a]), 0, -1))]
        chosen = next(option for option in options if decisions(table, y, option) == full)
    return {table.index(table[a]): scale for a, scale in chosen.items()}


def coarse_cover(X, y, **scaling):
    table, chosen = multi_scale(X, **scaling), {}
    while True:
        left, gains = pairs(table, y, chosen), {}
        for a, scales in enumerate(table):
            before = left
            for scale in range(min(len(scales), chosen.get(a, inf) - 1), 0, -1):
                after = pairs(table, y, chosen | {a: scale})
                gains[a, scale], before = before - after, after
        if not any(gains.values()):
            return chosen
        a, scale = max(gains, key=lambda test: (gains[test], test[1] - len(table[test[0]]), -test[0]))
        chosen[a] = scale


def quickreduct(X, y, **scaling):
    table, chosen = multi_scale(X, **scaling), []
    goal = certain(table, y, range(len(table)))
    while not chosen or certain(table, y, chosen) < goal:
        scores = {a: certain(table, y, [*chosen, a]) for a in range(len(table)) if a not in chosen}
        if max(scores.values()) == certain(table, y, chosen):
            scores = {a: -pairs(table, y, finest([*chosen, a])) for a in scores}
        chosen.append(first_best(scores))
    return chosen


def without(attributes, dropped):
    return [a for a in attributes if a != dropped]


def entropy_reduct(X, y, core=True, prune=False, **scaling):
    table = multi_scale(X, **scaling)
    everything = range(len(table))
    goal = entropy(table, y, everything) + SLACK
    chosen = [a for a in everything if core and entropy(table, y, without(everything, a)) > goal]
    while not chosen or entropy(table, y, chosen) > goal:
        chosen.append(
            first_best({a: -entropy(table, y, [*chosen, a]) for a in varying(table) if a not in chosen})
        )
    for a in chosen[::-1] if prune else ():
        if entropy(table, y, without(chosen, a)) <= goal:
            chosen = without(chosen, a)
    return chosen


def johnson(X, y, **scaling):
    rows = list(zip(*(scales[0] for scales in multi_scale(X, **scaling)), strict=True))
    matrix = [
        {a for a, value in enumerate(rows[i]) if value != rows[j][a]}
        for i, j in combinations(range(len(y)), 2)
        if y[i] != y[j]
    ]
    chosen = []
    while counts := Counter(a for entry in matrix for a in entry):
        chosen.append(first_best(dict(sorted(counts.items()))))
        matrix = [entry for entry in matrix if chosen[-1] not in entry]
    return chosen


def lambda_weighted(X, y, lambda_=-1, costs=None, **scaling):
    table = multi_scale(X, **scaling)
    everything, prices = range(len(table)), price_list(table, costs)
    goal = certain(table, y, everything)
    chosen = [a for a in everything if certain(table, y, without(everything, a)) < goal]
    while certain(table, y, chosen) < goal:
        now = entropy(table, y, chosen)
        gains = {a: now - entropy(table, y, [*chosen, a]) for a in varying(table) if a not in chosen}
        extra = {a: extra_price(prices, finest(chosen), a) for a in gains}
        best = best_buy(gains, extra, lambda_)
        chosen.append(min(gains, key=extra.get) if best is None else best)
    for a in sorted(chosen, key=lambda a: (-extra_price(prices, finest(without(chosen, a)), a), a)):
        if certain(table, y, without(chosen, a)) == goal:
            chosen = without(chosen, a)
    return chosen


def mrmr(X, y, k=None, **scaling):
    table, chosen = multi_scale(X, **scaling), []

    def information(a, kinds):
        return entropy(table, kinds, []) - entropy(table, kinds, [a])

    while len(chosen) < min(ceil(sqrt(len(table))) if k is None else k, len(table)):
        candidates = [a for a in varying(table) if a not in chosen] or [
            a for a in range(len(table)) if a not in chosen
        ]
        scores = {
            a: information(a, y) - sum(information(a, table[b][0]) for b in chosen) / max(len(chosen), 1)
            for a in candidates
        }
        chosen.append(first_best(scores))
    return chosen
