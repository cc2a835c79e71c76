"""Rows that repeat, as they often do once values are binned."""

import numpy as np
from numba import uint64
from numpy.typing import NDArray

from rsbench.kernels.compiling import Floats, Indexes, compiled

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@compiled
def differ(cells: NDArray[np.uint64], row: int, other: int) -> bool:
    column = 0
    while column < cells.shape[1] and cells[row, column] == cells[other, column]:
        column += 1
    return column < cells.shape[1]


@compiled
def number_rows(cells: NDArray[np.uint64], slots: Indexes, kinds: Indexes, earlier: Indexes) -> None:
    """`slots` is a hash table, at first all -1, of each kind's latest row; its size is a power of two."""
    n_kinds, mask = 0, uint64(len(slots) - 1)
    for row in range(len(cells)):
        digest = uint64(0)
        for cell in cells[row]:
            digest = (digest ^ cell ^ (digest >> uint64(32))) * GOLDEN
        slot = ((digest ^ (digest >> uint64(32))) * GOLDEN >> uint64(32)) & mask
        while slots[slot] >= 0 and differ(cells, row, slots[slot]):
            slot = (slot + uint64(1)) & mask
        if slots[slot] >= 0:
            kinds[row], earlier[row] = kinds[slots[slot]], earlier[slots[slot]] + 1
        else:
            kinds[row], earlier[row] = n_kinds, 0
            n_kinds += 1
        slots[slot] = row


def equal_rows(X: Floats | Indexes) -> tuple[Indexes, Indexes]:
    """For each row, its kind and how many copies of it come earlier. `X[earlier == 0][kinds]` is `X`."""
    kinds, earlier = np.empty(len(X), np.int64), np.empty(len(X), np.int64)
    slots = np.full(4 << len(X).bit_length(), -1, np.int64)
    number_rows(np.ascontiguousarray(X).view(np.uint64), slots, kinds, earlier)
    return kinds, earlier
