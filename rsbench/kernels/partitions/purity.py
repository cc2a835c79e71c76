"""Scores refinements by the shares of the classes in each block. The layout is that of `refining.py`."""

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes, compiled
from rsbench.kernels.partitions.binning import Bins


@compiled
def gini_and_imprecise(
    codes: Bins, widths: Indexes, kinds: Codes, rows: Codes, starts: Codes, precision: float
) -> Floats:
    """Two sums over the blocks after each test, as two rows.

    The first is of size × Gini impurity. The second is of the sizes of the blocks in which no kind has a
    share of `precision`.
    """
    tests = len(widths)
    offsets, cells = np.empty(tests, np.uint64), 0
    for test in range(tests):
        offsets[test] = cells
        cells += widths[test]
    sizes, squares = np.zeros(cells, np.int64), np.zeros(cells, np.int64)
    largest, in_kind = np.zeros(cells, np.int64), np.zeros(cells, np.int64)
    totals = np.zeros((2, tests))
    for block in range(len(starts) - 1):
        kind_start = starts[block]
        for position in range(starts[block], starts[block + 1]):
            if kinds[rows[position]] != kinds[rows[kind_start]]:
                kind_start = position
            values = codes[rows[position]]
            for test in range(tests):
                cell = offsets[test] + np.uint64(values[test])
                # The counter starts from the position where its kind starts, so it is never cleared.
                in_kind[cell] = max(in_kind[cell], kind_start) + 1
                count = in_kind[cell] - kind_start
                sizes[cell] += 1
                squares[cell] += 2 * count - 1
                largest[cell] = max(largest[cell], count)
        for position in range(starts[block], starts[block + 1]):
            values = codes[rows[position]]
            for test in range(tests):
                cell = offsets[test] + np.uint64(values[test])
                size = sizes[cell]
                if size:
                    totals[0, test] += size - squares[cell] / size
                    if largest[cell] < (precision - SLACK) * size:
                        totals[1, test] += size
                    sizes[cell] = squares[cell] = largest[cell] = 0
    return totals
