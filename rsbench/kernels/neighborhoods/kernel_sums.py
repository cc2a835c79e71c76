"""Each row's total similarity to all rows, under a kernel of the Euclidean distance.

Each function gives, for each candidate beside the chosen attributes, Σ_x log2 Σ_y kernel(x, y), with x from
`start` to `stop`. The kernel is the spherical one, or else the rational quadratic one.
"""

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes, compiled, vectorised
from rsbench.kernels.simd import LANES, add_to, anywhere, load, spread, store

# So many numbers from 1e-9 to 1e9 multiply without overflow or underflow.
_FACTORS = 32


@vectorised
def _kernel(squared: float, width: float, spherical: bool) -> float:
    if spherical:
        u = min(np.sqrt(squared) * (1 / width), 1.0)
        return 1 - u * (1.5 - 0.5 * u * u)
    return width / (squared + width)


@vectorised
def _row_total(squared: Floats, column: Floats, value: float, width: float, spherical: bool) -> float:
    total = 0.0
    for other in range(len(squared)):
        total += _kernel(squared[other] + min((column[other] - value) ** 2, 1.0), width, spherical)
    return total


@compiled
def alone(columns: Floats, width: float, spherical: bool, start: int, stop: int) -> Floats:
    """With nothing chosen. Each column is sorted, so that equal values share their work."""
    logs, zeros = np.zeros(len(columns)), np.zeros(columns.shape[1])
    reach = width if spherical and width <= 1 else np.inf
    for position, column in enumerate(columns):
        low, high, log = 0, start, 0.0
        for row in range(start, stop):
            value = column[row]
            if row == start or value != column[row - 1]:
                while value - column[low] > reach:
                    low += 1
                while high < len(column) and column[high] - value <= reach:
                    high += 1
                log = np.log2(_row_total(zeros[low:high], column[low:high], value, width, spherical))
            logs[position] += log
    return logs


@compiled
def _sparse_distances(
    values: Floats, usual: Floats, starts: Indexes, rows: Indexes, chosen: Indexes, row: int, squared: Floats
) -> None:
    squared.fill(0.0)
    for attribute in chosen:
        value = values[attribute, row]
        if value == usual[attribute]:
            for entry in range(starts[attribute], starts[attribute + 1]):
                squared[rows[entry]] += min((values[attribute, rows[entry]] - value) ** 2, 1.0)
        else:
            for other in range(len(squared)):
                squared[other] += min((values[attribute, other] - value) ** 2, 1.0)


@vectorised
def on_sparse_columns(
    values: Floats,
    usual: Floats,
    starts: Indexes,
    rows: Indexes,
    chosen: Indexes,
    candidates: Indexes,
    width: float,
    spherical: bool,
    start: int,
    stop: int,
) -> Floats:
    """Attribute a is `usual[a]` but in `rows[starts[a]:starts[a + 1]]`. Two usual values need no work."""
    n_rows = values.shape[1]
    # The squared distance from which the kernel is 0.
    reach = width**2 if spherical else 2.0
    logs, before, totals = np.zeros(len(candidates)), np.empty(_FACTORS), np.empty(_FACTORS)
    by_row, squared, similar = (
        np.empty((_FACTORS, n_rows)),
        np.empty((n_rows, _FACTORS)),
        np.empty((n_rows, _FACTORS)),
    )
    for first in range(start, stop, _FACTORS):
        size = min(_FACTORS, stop - first)
        for lane in range(size):
            _sparse_distances(values, usual, starts, rows, chosen, first + lane, by_row[lane])
        before.fill(0.0)
        for other in range(n_rows):
            for lane in range(size):
                squared[other, lane] = by_row[lane, other]
            for lane in range(size):
                similar[other, lane] = _kernel(squared[other, lane], width, spherical)
                before[lane] += similar[other, lane]
        for position, attribute in enumerate(candidates):
            for lane in range(size):
                totals[lane] = before[lane]
            for entry in range(starts[attribute], starts[attribute + 1]):
                other = rows[entry]
                gap = min((values[attribute, other] - usual[attribute]) ** 2, 1.0)
                if gap >= reach:
                    for lane in range(size):
                        totals[lane] -= similar[other, lane]
                else:
                    for lane in range(size):
                        after = _kernel(squared[other, lane] + gap, width, spherical)
                        totals[lane] += after - similar[other, lane]
            product = 1.0
            for lane in range(size):
                value = values[attribute, first + lane]
                if min((value - usual[attribute]) ** 2, 1.0) >= reach:
                    totals[lane] = 0.0
                    for entry in range(starts[attribute], starts[attribute + 1]):
                        gap = min((values[attribute, rows[entry]] - value) ** 2, 1.0)
                        totals[lane] += _kernel(by_row[lane, rows[entry]] + gap, width, spherical)
                elif value != usual[attribute]:
                    totals[lane] = _row_total(by_row[lane], values[attribute], value, width, spherical)
                product *= totals[lane]
            logs[position] += np.log2(product)
    return logs


@compiled
def rational_quadratic(
    values: Floats, chosen: Indexes, candidates: Indexes, width: float, start: int, stop: int
) -> Floats:
    """A row x in each lane. Division is slow, so the fractions are summed over a common denominator."""
    n_attributes, n_rows = values.shape
    logs, sources = np.zeros(len(candidates)), np.empty((n_attributes, LANES))
    shifted, fraction = np.empty((_FACTORS, LANES)), np.empty((2, LANES))
    one = spread(1.0)
    for first in range(start, stop, LANES):
        for attribute in range(n_attributes):
            for lane in range(LANES):
                sources[attribute, lane] = values[attribute, min(first + lane, n_rows - 1)]
        totals = np.zeros((len(candidates), LANES))
        for batch in range(0, n_rows, _FACTORS):
            size = min(_FACTORS, n_rows - batch)
            for index in range(size):
                store(shifted, (index, 0), spread(width))
            for attribute in chosen:
                source = load(sources, (attribute, 0))
                for index in range(size):
                    gap = source - spread(values[attribute, np.uint64(batch + index)])
                    add_to(shifted, (index, 0), min(gap * gap, one))
            for position, attribute in enumerate(candidates):
                source = load(sources, (attribute, 0))
                numerator, denominator = spread(0.0), one
                for index in range(size):
                    gap = source - spread(values[attribute, np.uint64(batch + index)])
                    factor = load(shifted, (index, 0)) + min(gap * gap, one)
                    numerator, denominator = numerator * factor + denominator, denominator * factor
                store(fraction, (0, 0), numerator)
                store(fraction, (1, 0), denominator)
                for lane in range(LANES):
                    totals[position, lane] += fraction[0, lane] / fraction[1, lane]
        for position in range(len(candidates)):
            product = 1.0
            for lane in range(min(LANES, stop - first)):
                product *= width * totals[position, lane]
            logs[position] += np.log2(product)
    return logs


@vectorised
def spherical_nearby(
    values: Floats, chosen: Indexes, candidates: Indexes, width: float, start: int, stop: int
) -> Floats:
    """The kernel is 0 from `width` on, and a further attribute brings no row nearer.

    Each attribute ends in `LANES` spare values. It is fastest where near rows stand together.
    """
    n_rows, limit = values.shape[1] - LANES, width**2
    logs, unpacked = np.zeros(len(candidates)), np.empty(LANES)
    squared, gaps, near = np.empty(n_rows), np.empty(n_rows), np.empty(n_rows, np.uint32)
    for row in range(start, stop):
        count = np.uint64(0)
        for first in range(0, n_rows, LANES):
            totals = spread(0.0)
            for attribute in chosen:
                gap = load(values, (attribute, first)) - spread(values[attribute, row])
                totals += min(gap * gap, spread(1.0))
                if not anywhere(totals <= spread(limit)):
                    break
            else:
                store(unpacked, (0,), totals)
                for lane in range(min(LANES, n_rows - first)):
                    near[count], squared[count] = first + lane, unpacked[lane]
                    count += np.uint64(unpacked[lane] < limit)
        for position, attribute in enumerate(candidates):
            value, total = values[attribute, row], 0.0
            for index in range(count):
                gaps[index] = values[attribute, near[index]] - value
            for index in range(count):
                total += _kernel(squared[index] + min(gaps[index] ** 2, 1.0), width, True)
            logs[position] += np.log2(total)
    return logs
