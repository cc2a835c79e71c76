"""Grows and shortens one rule of LEM2. A condition has a number, and a set of rows has a bit for each row."""

from typing import NamedTuple

import numpy as np

from rsbench.kernels.compiling import Codes, Indexes, compiled
from rsbench.kernels.simd import count_lanes, first_lane


class Conditions(NamedTuple):
    """Which rows meet which conditions.

    Attributes
    ----------
    attributes : the attribute of each condition.
    met : `met[attribute, row]` is the condition that the row meets.
    sets, places : `sets[places[condition]]` are a condition's rows.
    wide : the attributes with too many conditions to keep a set for each. The places of those are -1.
    """

    attributes: Indexes
    met: Codes
    sets: Indexes
    places: Indexes
    wide: Indexes


@compiled
def fill_sets(conditions: Conditions) -> None:
    """Put the rows into the `sets`, which are empty at first."""
    _, met, sets, places, _ = conditions
    for column in met:
        for row in range(len(column) if places[column[0]] >= 0 else 0):
            sets[places[column[row]], row // 64] |= 1 << row % 64


@compiled
def next_rule(
    conditions: Conditions, preferred: Indexes, target: Indexes, outside: Indexes, goal: Indexes
) -> tuple[Indexes, Indexes]:
    """Conditions that cover some rows of `goal` and none `outside` the `target`, and the rows they cover.

    Only those in `preferred` are used; the first wins a tie.
    """
    attributes, width = conditions.attributes, len(conditions.met)
    rule, meeting, size = np.empty(width, np.int64), np.empty((width, len(goal)), np.int64), 0
    used, counts = np.zeros(width, np.bool_), np.empty(len(attributes), np.int64)
    goal, intruders = goal.copy(), outside.copy()
    while count_common(intruders, outside):
        _count_meeting(conditions, goal, counts)
        best, most = -1, 0
        for condition in preferred:
            if counts[condition] > most and not used[attributes[condition]]:
                best, most = condition, counts[condition]
        rule[size], used[attributes[best]] = best, True
        _find_meeting(conditions, best, meeting[size])
        _keep(goal, meeting[size])
        _keep(intruders, meeting[size])
        size += 1
    return _shortened(rule[:size], meeting, target, outside)


@compiled
def _shortened(rule: Indexes, meeting: Indexes, target: Indexes, outside: Indexes) -> tuple[Indexes, Indexes]:
    """Drop each condition that is not needed, from the first on. `meeting[i]` are the rows of `rule[i]`."""
    # The rows outside that meet all conditions after each.
    later = np.empty((len(rule), len(outside)), np.int64)
    for i in range(len(rule) - 1, -1, -1):
        if i == len(rule) - 1:
            _copy(outside, later[i])
        else:
            for word in range(len(outside)):
                later[i, word] = later[i + 1, word] & meeting[i + 1, word]
    covered, kept = target | outside, 0
    for i in range(len(rule)):
        if count_common(covered, later[i]):
            _keep(covered, meeting[i])
            rule[kept] = rule[i]
            kept += 1
    return rule[:kept].copy(), covered


@compiled
def _copy(rows: Indexes, copy: Indexes) -> None:
    for word in range(len(rows)):
        copy[word] = rows[word]


@compiled
def _keep(rows: Indexes, others: Indexes) -> None:
    for word in range(len(rows)):
        rows[word] &= others[word]


@compiled
def count_common(rows: Indexes, others: Indexes) -> int:
    count = 0
    for word in range(len(rows)):
        count += count_lanes(rows[word] & others[word])
    return count


@compiled
def _count_meeting(conditions: Conditions, rows: Indexes, counts: Indexes) -> None:
    """How many of the `rows`, of which there are some, meet each condition."""
    _, met, sets, places, wide = conditions
    start, stop = 0, len(rows)
    while not rows[start]:
        start += 1
    while not rows[stop - 1]:
        stop -= 1
    for condition in range(len(places)):
        place = places[condition]
        counts[condition] = count_common(rows[start:stop], sets[place, start:stop]) if place >= 0 else 0
    for word in range(start, stop if len(wide) else start):
        left = rows[word]
        while left:
            row, left = np.uint64(64 * word + first_lane(left)), left & (left - 1)
            for attribute in wide:
                counts[np.uint32(met[np.uint64(attribute), row])] += 1


@compiled
def _find_meeting(conditions: Conditions, condition: int, rows: Indexes) -> None:
    attributes, met, sets, places, _ = conditions
    if places[condition] >= 0:
        _copy(sets[places[condition]], rows)
        return
    column = met[attributes[condition]]
    for word in range(len(rows)):
        bits = 0
        for bit in range(min(64, len(column) - 64 * word)):
            bits |= (column[np.uint64(64 * word + bit)] == condition) << bit
        rows[word] = bits
