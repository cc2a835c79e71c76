"""Sums over pairs of rows of products of Gaussian similarities.

A cell is an attribute's value. Cells are numbered as they first appear, row by row, so the rows up to any
point use only the first cells. Each cell's similarity to a block of rows is found once, and then looked up.
"""

from functools import partial

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled
from rsbench.kernels.simd import LANES, add_to, load, spread, store

# A distance of this many σ has a similarity of 3e-18, and so may stand for any larger one.
FARTHEST = 9.0


@partial(compiled, fastmath={"contract"})
def _fill_table(
    values: Floats, sharpness: Floats, attributes: Indexes, levels: Floats, top: int, table: Floats
) -> None:
    """`table[cell]`: exp(−d²/2) for the block of rows at `top`, within 1e-13, with d in units of σ."""
    for cell in range(len(levels)):
        a = attributes[cell]
        distance = min(
            abs(load(values, (a, top)) - spread(levels[cell])) * spread(sharpness[a]), spread(FARTHEST)
        )
        # numba's own exponential takes one number at a time. This is Taylor's series of its 64th root.
        t = distance * distance * spread(-1 / 128)
        power = spread(1 / 5040)
        for coefficient in (1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
            power = power * t + spread(coefficient)
        for _ in range(6):
            power = power * power
        store(table, (cell, 0), power)


@partial(compiled, fastmath={"contract"})
def add_information(
    values: Floats,
    weights: Floats,
    sharpness: Floats,
    cells: Codes,
    attributes: Indexes,
    levels: Floats,
    chosen: Indexes,
    start: int,
    stop: int,
    table: Floats,
    totals: Floats,
) -> None:
    """Add (1 − R_B·R_a)(1 − mean R) to the lanes `totals[a]`, for some blocks of rows and all earlier rows.

    `values[a, row]` and `weights[row]` are filled up to whole blocks with zeros. `cells[row, a]` indexes
    `attributes` and `levels`. `sharpness[a]` is 1/σ. A pair of rows counts in both orders.
    """
    count, width = cells.shape
    for top in range(start * LANES, stop * LANES, LANES):
        bottom, used = min(top + LANES, count), 0
        for x in range(bottom):
            for a in range(width):
                used = max(used, cells[x, a] + 1)
        _fill_table(values, sharpness, attributes, levels[:used], top, table)
        of_all = spread(0.0)
        for x in range(bottom):
            similarity, held = spread(0.0), spread(1.0)
            for a in range(width):
                similarity += load(table, (np.uint32(cells[x, a]), 0))
            for b in chosen:
                held = held * load(table, (np.uint32(cells[x, b]), 0))
            pairs = load(weights, (top,)) * spread(weights[x] * (2 if x < top else 1))
            unlike = pairs * (spread(1.0) - similarity * spread(1 / width))
            of_all += unlike
            lost = spread(0.0) - unlike * held
            for a in range(width):
                add_to(totals, (a, 0), lost * load(table, (np.uint32(cells[x, a]), 0)))
        for a in range(width):
            add_to(totals, (a, 0), of_all)
