"""Lists, a batch at a time, the rows that are near a tile."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled
from rsbench.kernels.simd import (
    LANES,
    anywhere,
    first_lane,
    load,
    mask_of,
    plus_square,
    spread,
    store,
    where,
)

# The rows that meet a tile in one go: few enough that their distances stay in the cache.
_BATCH = 96


class Tiles(NamedTuple):
    """Rows in tiles of `LANES`, as `tiling` lays them out.

    Attributes
    ----------
    columns : `[chosen attribute, row]`, in whole tiles.
    boxes : `[column, low or high, tile]`, for the first columns, with `LANES` tiles to spare.
    labels : each row's class, which is below `n_classes`.
    limit : the largest squared distance of near rows.
    cap : the most that one attribute adds to a squared distance, or None where that makes no difference.
    norm : None for the Euclidean norm. Else 1 or infinity, with which distances are not squared. Only
        `find_nearest_enemies` and `add_granules` take those.
    """

    columns: Floats
    boxes: Floats
    labels: Codes
    n_classes: int
    limit: float
    cap: float | None
    norm: float | None


@compiled
def plus_gap(total: Any, gap: Any, cap: float | None, norm: float | None) -> Any:
    """The lanes of a distance, with one more attribute."""
    if norm is None:
        return plus_square(total, gap, cap)
    return total + abs(gap) if norm == 1 else max(total, abs(gap))


@compiled
def empty_batch() -> tuple[Indexes, Floats]:
    """Room for the rows of a batch, and for their squared distances, which straddle no cache line."""
    size = 2 * _BATCH + 5 * LANES
    memory = np.zeros(size * LANES + 8)
    start = -np.int64(memory.ctypes.data) % 64 // 8
    return np.zeros(size, np.uint64), memory[start : start + size * LANES]


@compiled
def next_batch(
    tiles: Tiles,
    tile: int,
    other: int,
    stop: int,
    wanted: Indexes,
    once: bool,
    limit: float,
    rows: Indexes,
    squared: Floats,
) -> tuple[int, int]:
    """List `rows` within `limit` of a tile, from tile `other` on. Returns the next tile, and how many.

    A row meets only the lanes in the mask `wanted[its class]`, and if `once`, only the rows before it.
    Its other lanes of `squared` are infinite.
    """
    columns, boxes, labels, _, _, cap, norm = tiles
    zero, limits, first, own = spread(0.0), spread(limit), tile * LANES, np.uint64(tile)
    count = listed = 0
    for block in range(other, stop, LANES):
        apart = zero
        for column in range(len(boxes)):
            below = spread(boxes[column, 0, own]) - load(boxes, (column, 1, block))
            above = load(boxes, (column, 0, block)) - spread(boxes[column, 1, own])
            apart = plus_gap(apart, max(max(below, above), zero), cap, norm)
        near_tiles = mask_of(apart <= limits) & _first_lanes(stop - block)
        while near_tiles:
            other = block + first_lane(near_tiles)
            end = min(other + 4, block + LANES, stop)
            near_tiles &= -1 << (end - block)
            near_rows = _near_box(columns, boxes, own, other, end - 1, limit, cap, norm)
            near_rows &= ~(-2 << (min(end * LANES, len(labels)) - other * LANES - 1))
            while near_rows:
                row = other * LANES + first_lane(near_rows)
                near_rows &= near_rows - 1
                lanes = wanted[np.uint32(labels[np.uint64(row)])]
                if once:
                    lanes &= _first_lanes(row - first)
                rows[np.uint64(listed)] = row
                store(squared, (listed * LANES,), where(lanes, zero, spread(np.inf)))
                listed += lanes != 0
            if listed >= count + _BATCH:
                count = listed = _keep_near(columns, first, limit, cap, norm, count, listed, rows, squared)
                if count >= _BATCH // 2:
                    return end, count
    return stop, _keep_near(columns, first, limit, cap, norm, count, listed, rows, squared)


@partial(compiled, inline="always")
def _near_box(
    columns: Floats,
    boxes: Floats,
    tile: np.uint64,
    other: int,
    last: int,
    limit: float,
    cap: float | None,
    norm: float | None,
) -> int:
    """A bit for each row near a tile's box, of four tiles from `other` on. Those after `last` repeat it."""
    one, two, three, four = other, min(other + 1, last), min(other + 2, last), last
    a = b = c = d = spread(0.0)
    for column in range(len(boxes)):
        low, high = spread(boxes[column, 0, tile]), spread(boxes[column, 1, tile])
        a = plus_gap(a, _outside(load(columns, (column, one * LANES)), low, high), cap, norm)
        b = plus_gap(b, _outside(load(columns, (column, two * LANES)), low, high), cap, norm)
        c = plus_gap(c, _outside(load(columns, (column, three * LANES)), low, high), cap, norm)
        d = plus_gap(d, _outside(load(columns, (column, four * LANES)), low, high), cap, norm)
    near = 0
    for apart in d, c, b, a:
        near = near << LANES | mask_of(apart <= spread(limit))
    return near


@compiled
def _outside(values: Any, low: Any, high: Any) -> Any:
    return values - min(max(values, low), high)


@compiled
def _keep_near(
    columns: Floats,
    first: int,
    limit: float,
    cap: float | None,
    norm: float | None,
    start: int,
    stop: int,
    rows: Indexes,
    squared: Floats,
) -> int:
    """Add the distances from row `first`'s tile to `rows[start:stop]`. Drops far rows; returns the end."""
    limits = spread(limit)
    # Four rows at a time keep the processor busy.
    for i in range(start, stop, 4):
        one, two, three, four = rows[i], rows[i + 1], rows[i + 2], rows[i + 3]
        a, b = load(squared, (i * LANES,)), load(squared, ((i + 1) * LANES,))
        c, d = load(squared, ((i + 2) * LANES,)), load(squared, ((i + 3) * LANES,))
        for column in range(np.uint64(len(columns))):
            own = load(columns, (column, first))
            a = plus_gap(a, own - spread(columns[column, one]), cap, norm)
            b = plus_gap(b, own - spread(columns[column, two]), cap, norm)
            c = plus_gap(c, own - spread(columns[column, three]), cap, norm)
            d = plus_gap(d, own - spread(columns[column, four]), cap, norm)
            if column & 15 == 15 and not anywhere(min(min(a, b), min(c, d)) <= limits):
                break
        for member, (row, apart) in enumerate(((one, a), (two, b), (three, c), (four, d))):
            # To write every row and count the near ones is faster than an unforeseeable branch.
            rows[np.uint64(start)] = row
            store(squared, (start * LANES,), apart)
            start += anywhere(apart <= limits) & (i + member < stop)
    return start


@compiled
def _first_lanes(count: int) -> int:
    return (1 << min(count, LANES)) - 1


@compiled
def mark_classes(labels: Codes, tile: int, members: Indexes) -> int:
    """Set `members[class]` to the mask of the tile's rows in that class. Returns that of all its rows."""
    members.fill(0)
    size = min(LANES, len(labels) - tile * LANES)
    for lane in range(size):
        members[labels[tile * LANES + lane]] |= 1 << lane
    return _first_lanes(size)


@compiled
def want_enemies(lanes: int, members: Indexes, wanted: Indexes) -> None:
    for label in range(len(wanted)):
        wanted[label] = lanes & ~members[label]


@compiled
def with_own_boxes(tiles: Tiles) -> Tiles:
    """The same tiles, whose boxes this thread may change."""
    columns, boxes, labels, n_classes, limit, cap, norm = tiles
    return Tiles(columns, boxes.copy(), labels, n_classes, limit, cap, norm)


@compiled
def fit_box(columns: Floats, boxes: Floats, tile: int, lanes: int) -> None:
    """Make a tile's box hold just the rows in these `lanes`. It must hold all again before the next tile."""
    for column in range(len(boxes)):
        low, high, left = np.inf, -np.inf, lanes
        while left:
            value = columns[column, np.uint64(tile * LANES + first_lane(left))]
            low, high, left = min(low, value), max(high, value), left & (left - 1)
        boxes[column, 0, tile], boxes[column, 1, tile] = low, high
