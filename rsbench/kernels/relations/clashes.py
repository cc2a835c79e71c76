"""Which rows an attribute would free of their last clashes with rows of other classes.

An attribute tells two rows apart if both values are known and differ. If it is `ordered`, the row of the
higher class must have the larger one. Rows of different classes clash while no attribute tells them apart.
"""

import numpy as np

from rsbench.kernels.compiling import Flags, Floats, Indexes, compiled

# Rows are compared in runs this long: long enough for SIMD, and short enough to be given up early.
_RUN = 128


@compiled
def _bounds(value: float, ordered: bool, others_are_higher: bool) -> tuple[float, float]:
    """Another row is told apart if its value lies outside these. With a NaN on either side it never does."""
    if not ordered:
        return value, value
    if others_are_higher:
        return -np.inf, value
    return value, np.inf


@compiled
def _clashing(
    values: Floats, ordered: Flags, chosen: Indexes, row: int, start: int, stop: int, found: Indexes
) -> int:
    """Write to `found` the rows from `start` to `stop` that clash with `row`, and return their number."""
    size = stop - start
    # Until the end, `found` holds a flag for each row.
    for other in range(size):
        found[other] = 1
    for attribute in chosen:
        low, high = _bounds(values[attribute, row], ordered[attribute], start > row)
        others, left = values[attribute, start:stop], 0
        for other in range(size):
            found[other] &= not ((others[other] < low) | (others[other] > high))
            left += found[other]
        if not left:
            return 0
    count = 0
    for other in range(size):
        clashes = found[other]
        found[count] = start + other
        count += clashes
    return count


@compiled
def freed_rows(
    values: Floats,
    ordered: Flags,
    class_starts: Indexes,
    class_stops: Indexes,
    chosen: Indexes,
    candidates: Indexes,
    start: int,
    stop: int,
) -> Flags:
    """`freed[row − start, attribute]`: whether the row is in no clash under `chosen` and that candidate.

    `values[attribute, row]` is sorted by class, and a row's class is `class_starts[row]:class_stops[row]`.
    """
    freed = np.zeros((stop - start, len(values)), np.bool_)
    found, hopeful = np.empty(_RUN, np.int64), np.empty(len(candidates), np.int64)
    for row in range(start, stop):
        n_hopeful = len(candidates)
        for index in range(n_hopeful):
            hopeful[index] = candidates[index]
        for first, last in ((0, class_starts[row]), (class_stops[row], values.shape[1])):
            while first < last and n_hopeful:
                count = _clashing(values, ordered, chosen, row, first, min(first + _RUN, last), found)
                if count:
                    n_hopeful = _telling_apart(values, ordered, row, found[:count], hopeful[:n_hopeful])
                first += _RUN
        for attribute in hopeful[:n_hopeful]:
            freed[row - start, attribute] = True
    return freed


@compiled
def _telling_apart(values: Floats, ordered: Flags, row: int, others: Indexes, attributes: Indexes) -> int:
    """Move to the front those `attributes` that tell `row` from all `others`, and return their number."""
    count = 0
    for attribute in attributes:
        low, high = _bounds(values[attribute, row], ordered[attribute], others[0] > row)
        for other in others:
            if not (values[attribute, other] < low or values[attribute, other] > high):
                break
        else:
            attributes[count] = attribute
            count += 1
    return count
