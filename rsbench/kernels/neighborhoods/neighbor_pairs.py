"""Lists the pairs of rows whose squared distance is at most `limit`.

Rows are sorted by class, and within it by the first column, so a row's neighbours in a class lie in a window.
A list of pairs is four arrays. Run r pairs `rows[r]` with `others[bounds[r]:bounds[r + 1]]`, which are all of
one class, and `squared` holds each pair's squared distance. No run is empty and no row is paired with itself.
The indexes are unsigned, which spares numba a test for negative ones.
"""

import numpy as np
from numpy.typing import NDArray

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled
from rsbench.kernels.simd import LANES, anywhere, load, spread, store

Rows = NDArray[np.uint32]
Bounds = NDArray[np.uint64]
Pairs = tuple[Rows, Bounds, Rows, Floats]


@compiled
def find_windows(
    column: Floats,
    labels: Codes,
    class_starts: Indexes,
    start: int,
    stop: int,
    limit: float,
    same_class: bool,
    both_ways: bool,
    windows: Bounds,
) -> int:
    """Write (row, low, high) for the rows from `start` to `stop` and each class, and return how many."""
    n_classes = len(class_starts) - 1
    lows, highs = np.empty(n_classes, np.int64), np.empty(n_classes, np.int64)
    count = 0
    for row in range(start, stop):
        value, own = column[row], labels[row]
        afresh = row == start or own != labels[row - 1]
        for label in range(0 if both_ways else own, n_classes):
            if label == own and not same_class:
                continue
            low, high = (class_starts[label], class_starts[label]) if afresh else (lows[label], highs[label])
            end = class_starts[label + 1]
            while high < end and (column[high] <= value or min((column[high] - value) ** 2, 1.0) <= limit):
                high += 1
            while low < high and min((column[low] - value) ** 2, 1.0) > limit:
                low += 1
            lows[label], highs[label] = low, high
            if label == own and not both_ways:
                low = row + 1
            if low < high:
                windows[count, 0], windows[count, 1], windows[count, 2] = row, low, high
                count += 1
    return count


@compiled
def find_pairs(
    columns: Floats, windows: Bounds, limit: float, rows: Rows, bounds: Bounds, others: Rows, squared: Floats
) -> int:
    """List the pairs in `windows` that are near on all `columns`, and return the number of runs.

    Each column ends in `LANES` spare values.
    """
    unpacked = np.empty(LANES)
    runs, kept = 0, np.uint64(0)
    bounds[0] = 0
    for window in range(len(windows)):
        row, low, high = windows[window, 0], windows[window, 1], windows[window, 2]
        for start in range(low, high, np.uint64(LANES)):
            totals = spread(0.0)
            for column in range(len(columns)):
                gap = load(columns, (column, start)) - spread(columns[column, row])
                totals += min(gap * gap, spread(1.0))
                if column & 7 == 7 and not anywhere(totals <= spread(limit)):
                    break
            if not anywhere(totals <= spread(limit)):
                continue
            stop = start + np.uint64(LANES)
            if stop <= high and not start <= row < stop and not anywhere(spread(limit) <= totals):
                # All are near, as is usual on the first attributes.
                store(squared, (kept,), totals)
                for lane in range(LANES):
                    others[kept + np.uint64(lane)] = np.uint32(start) + lane
                kept += np.uint64(LANES)
                continue
            store(unpacked, (0,), totals)
            for other in range(start, min(stop, high)):
                # To write every pair and count the near ones is faster than an unforeseeable branch.
                total = unpacked[other - start]
                others[kept], squared[kept] = other, total
                kept += np.uint64((total <= limit) & (other != row))
        rows[runs], bounds[runs + 1] = row, kept
        runs += kept > bounds[runs]
    return runs


@compiled
def narrow(column: Floats, limit: float, rows: Rows, bounds: Bounds, others: Rows, squared: Floats) -> int:
    """Add a column to the distances, keep the pairs that are still near, and return the number of runs."""
    runs, kept, start = 0, np.uint64(0), np.uint64(0)
    for run in range(len(rows)):
        row, stop = rows[run], bounds[run + 1]
        value = column[row]
        for pair in range(start, stop):
            other = others[pair]
            total = squared[pair] + min((column[other] - value) ** 2, 1.0)
            others[kept], squared[kept] = other, total
            kept += np.uint64(total <= limit)
        rows[runs], bounds[runs + 1] = row, kept
        runs += kept > bounds[runs]
        start = stop
    return runs
