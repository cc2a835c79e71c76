"""Imputation and min-max scaling, which a few wild cells do not stretch."""

import numpy as np

from rsbench.kernels.compiling import Flags, Floats, compiled

# A wild cell lies more than this many times the other cells' range away from them.
WILD_DISTANCE = 5.0


@compiled
def summarise(cells: Floats, clips: Flags, summary: Floats) -> None:
    """Fill each column's row of `summary`, from its present values; with 0 for an empty column.

    The row holds the mean, minimum and maximum without wild cells, then the minimum and maximum with them.
    Only a column that `clips` has wild cells.
    """
    for column in range(len(cells)):
        values = cells[column]
        total, present, least, most = _totals(values)
        if not present:
            summary[column] = 0.0
            continue
        low, high = least, most
        few = min(present // 20, max(5, present // 100))
        if clips[column] and few and not _spread_out(values, few, most - least):
            low, high = _ordinary_range(values, few, least, most)
        if low > least or high < most:
            total, present = 0.0, 0
            for value in values:
                if low <= value <= high:
                    total += value
                    present += 1
        row = summary[column]
        row[0], row[1], row[2], row[3], row[4] = min(max(total / present, low), high), low, high, least, most


@compiled
def _totals(values: Floats) -> tuple[float, int, float, float]:
    total, present, least, most = 0.0, 0, np.inf, -np.inf
    for value in values:
        if value == value:
            total += value
            present += 1
            least = min(least, value)
            most = max(most, value)
    return total, present, least, most


@compiled
def _spread_out(values: Floats, few: int, span: float) -> bool:
    """Whether a look at some rows proves that no cell is wild.

    Beside a wild cell, all ordinary cells lie within a sixth of the span. So each pair of rows that is
    farther apart holds a wild cell, and there are at most `few` of those at either end.
    """
    apart, far = 0, span / (1 + WILD_DISTANCE)
    half = len(values) // 2
    for row in range(half):
        apart += abs(values[row] - values[half + row]) > far
        if apart > 2 * few:
            return True
    return False


@compiled
def _ordinary_range(values: Floats, few: int, least: float, most: float) -> tuple[float, float]:
    """The range without the `few` cells at either end, widened for as long as some cell is near enough."""
    low, high = _ranked(values, few, 1.0), _ranked(values, few, -1.0)
    if low == high:  # a rare flag, or a sparse count
        return least, most
    # Any two passes but the last widen the range sixfold, so there are few.
    while low > least or high < most:
        lower, higher = low, high
        for value in values:
            outside = value < lower or value > higher
            if outside and -WILD_DISTANCE <= (value - low) / (high - low) <= 1 + WILD_DISTANCE:
                lower, higher = min(lower, value), max(higher, value)
        if lower == low and higher == high:
            break
        low, high = lower, higher
    return low, high


@compiled
def _ranked(values: Floats, rank: int, sign: float) -> float:
    """The present value of this rank from 0: from the least if `sign` is 1, from the greatest if −1."""
    heap = np.full(rank + 1, np.inf)
    for value in values:
        if sign * value < heap[0]:
            parent, child = 0, 1
            while child <= rank:
                child += heap[min(child + 1, rank)] > heap[child]
                if heap[child] <= sign * value:
                    break
                heap[parent] = heap[child]
                parent, child = child, 2 * child + 1
            heap[parent] = sign * value
    return sign * heap[0]


@compiled
def fill_and_scale(
    cells: Floats, fill: Floats, low: Floats, span: Floats, clips: Flags, scaled: Floats
) -> None:
    """Where a column `clips`, a wild cell becomes 0 or 1."""
    for column in range(len(cells)):
        source, target = cells[column], scaled[column]
        missing, offset, width = fill[column], low[column], span[column]
        reach = WILD_DISTANCE if clips[column] else np.inf
        for row in range(len(source)):
            value = source[row]
            value = ((value if value == value else missing) - offset) / width
            value = 1.0 if value > 1 + reach else value
            target[row] = 0.0 if value < -reach else value


@compiled
def transpose(rows: Floats, columns: Floats, start: int, stop: int) -> None:
    """`columns[:] = rows.T`, in strips that stay in the cache: several times NumPy's speed on tall tables."""
    for strip in range(start, stop, 64):
        for column in range(len(columns)):
            for row in range(strip, min(strip + 64, stop)):
                columns[column, row] = rows[row, column]
