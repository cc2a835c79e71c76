"""Grows and shortens one rule of LEM2.

A condition has a number. `by_row[row, attribute]` is the one that the row meets on that attribute, and
`by_attribute` is its transpose.
"""

import numpy as np

from rsbench.kernels.compiling import Codes, Flags, Indexes, compiled


@compiled
def next_rule(
    by_row: Codes, by_attribute: Codes, attributes: Indexes, preferred: Indexes, outside: Flags, goal: Indexes
) -> tuple[Indexes, Flags]:
    """Conditions that cover some rows of `goal` and none that is `outside`, and the rows that they cover.

    `attributes` has each condition's attribute. Only those in `preferred` are used; the first wins a tie.
    """
    rule, size = np.empty(len(by_attribute), np.int64), 0
    used, counts = np.zeros(len(by_attribute), np.bool_), np.empty(len(attributes), np.int32)
    unmet = np.zeros(len(by_row), np.int32)
    goal, intruders = goal.copy(), outside.sum()
    while intruders:
        counts[:] = 0
        for row in goal:
            for condition in by_row[row]:
                counts[np.uint32(condition)] += 1
        best, most = -1, 0
        for condition in preferred:
            if counts[condition] > most and not used[attributes[condition]]:
                best, most = condition, counts[condition]
        rule[size], used[attributes[best]] = best, True
        size += 1
        column, left = by_attribute[attributes[best]], 0
        for row in goal:
            goal[left] = row
            left += column[row] == best
        goal = goal[:left]
        intruders = _count_unmet(unmet, column, best, 1, outside)
    kept = 0
    for index in range(size):
        condition = rule[index]
        column = by_attribute[attributes[condition]]
        if _count_unmet(unmet, column, condition, -1, outside):
            _count_unmet(unmet, column, condition, 1, outside)
            rule[kept] = condition
            kept += 1
    return rule[:kept].copy(), unmet == 0


@compiled
def _count_unmet(unmet: Codes, column: Codes, condition: int, change: int, outside: Flags) -> int:
    """Add `change` to the count of each row that fails `condition`. Return how many `outside` fail none."""
    intruders = 0
    for row in range(len(unmet)):
        unmet[row] += change if column[row] != condition else 0
        intruders += outside[row] & (unmet[row] == 0)
    return intruders
