"""Turns columns into bin numbers."""

import numpy as np
from numpy.typing import NDArray

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled

# Bin numbers are bytes unless a column has more than 256 of them.
Bins = NDArray[np.uint8 | np.int32]

_STRIP = 256


@compiled
def few_values(cells: Floats, low: Floats, span: Floats, found: Floats, counts: Indexes) -> None:
    """Each column's distinct values but for gaps and wild cells, until its row of `found` is full."""
    for column in range(len(cells)):
        seen, count = found[column], 0
        for value in cells[column]:
            known = not 0 <= value - low[column] <= span[column]
            for position in range(count):
                known |= value == seen[position]
            if not known:
                seen[count] = value
                count += 1
                if count == len(seen):
                    break
        counts[column] = count


@compiled
def fill_occupied_bins(
    cells: Floats, columns: Indexes, fill: Floats, low: Floats, edges: Floats, edge_starts: Indexes
) -> None:
    """Where no present value shares the finest bin of `fill`, move it to the nearest; on a tie the lower."""
    for attribute in range(len(columns)):
        column = columns[attribute]
        mean, lower, upper = fill[column], -np.inf, np.inf
        for edge in edges[edge_starts[attribute] : edge_starts[attribute + 1]]:
            if mean - low[column] <= edge:
                upper = edge
                break
            lower = edge
        nearest, least = mean, np.inf
        for value in cells[column]:
            if lower < value - low[column] <= upper:
                nearest = mean
                break
            distance = abs(value - mean)
            if distance < least or (distance == least and value < nearest):
                nearest, least = value, distance
        fill[column] = nearest


@compiled
def encode(
    cells: Floats,
    columns: Indexes,
    fill: Floats,
    low: Floats,
    edges: Floats,
    edge_starts: Indexes,
    merged: Codes,
    test_starts: Indexes,
    codes: Bins,
    start: int,
    stop: int,
) -> None:
    """Fill `codes[start:stop]`, which has a column for each scale of each attribute.

    A value's finest bin is the number of its attribute's `edges` that `value − low` exceeds. `merged`
    maps that to the bin at a scale; it holds such a map for each column of `codes` in turn.
    """
    values, finest = np.empty(_STRIP), np.empty(_STRIP, np.uint32)
    for strip in range(start, stop, _STRIP):
        size, offset = min(_STRIP, stop - strip), 0
        target = codes[strip : strip + size]
        for attribute in range(len(columns)):
            column = columns[attribute]
            source, missing, origin = cells[column, strip : strip + size], fill[column], low[column]
            for row in range(size):
                values[row] = (source[row] if source[row] == source[row] else missing) - origin
                finest[row] = 0
            # A binary search of all rows in step, which has no branch to mispredict.
            bins = left = edge_starts[attribute + 1] - edge_starts[attribute] + 1
            while left > 1:
                half = left // 2
                middle = edges[edge_starts[attribute] + half - 1 :]
                for row in range(size):
                    finest[row] += half * (values[row] > middle[finest[row]])
                left -= half
            for test in range(test_starts[attribute], test_starts[attribute + 1]):
                at_scale = merged[offset:]
                for row in range(size):
                    target[row, np.uint64(test)] = at_scale[finest[row]]
                offset += bins
