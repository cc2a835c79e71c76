"""Counts the neighbours within one radius."""

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes, compiled
from rsbench.kernels.pairs.batches import (
    Tiles,
    empty_batch,
    fit_box,
    mark_classes,
    next_batch,
    want_enemies,
    with_own_boxes,
)
from rsbench.kernels.simd import (
    ALL_LANES,
    LANES,
    add_to,
    count_lanes,
    load,
    mask_of,
    plus_square,
    spread,
    store,
    where,
)

# One number holds two counts: a neighbour adds 1, and this much more if it is of the same class.
_SAME_CLASS = 2**26


@compiled
def count_pairs(tiles: Tiles, values: Floats, same_class: bool, start: int, stop: int) -> Indexes:
    """For each candidate, the near pairs within a class, if `same_class`, and those of enemies."""
    labels, limits, cap, n_tiles = tiles.labels, spread(tiles.limit), tiles.cap, values.shape[1] // LANES
    rows, squared = empty_batch()
    members, wanted = np.empty(tiles.n_classes, np.int64), np.full(tiles.n_classes, ALL_LANES)
    alike, pairs = np.empty(len(rows), np.int64), np.zeros((2, len(values)), np.int64)
    for tile in range(start, stop):
        mark_classes(labels, tile, members)
        if not same_class:
            want_enemies(ALL_LANES, members, wanted)
        other = tile
        while other < n_tiles:
            other, count = next_batch(tiles, tile, other, n_tiles, wanted, True, tiles.limit, rows, squared)
            for i in range(count):
                alike[i] = members[np.uint32(labels[rows[i]])]
            for candidate in range(len(values)):
                own, total, same = load(values, (candidate, tile * LANES)), 0, 0
                for i in range(count):
                    gap = own - spread(values[candidate, rows[i]])
                    near = mask_of(plus_square(load(squared, (i * LANES,)), gap, cap) <= limits)
                    total, same = total + count_lanes(near), same + count_lanes(near & alike[i])
                pairs[0, candidate] += same
                pairs[1, candidate] += total - same
    return pairs


@compiled
def count_neighbors(
    tiles: Tiles,
    values: Floats,
    earlier: Indexes,
    later: Floats,
    start: int,
    stop: int,
    later_start: int,
    later_stop: int,
) -> None:
    """Count a row's neighbours before it into `earlier[candidate, row]`, and the others into `later`."""
    labels, limits, cap = tiles.labels, spread(tiles.limit), tiles.cap
    rows, squared = empty_batch()
    members, wanted = np.empty(tiles.n_classes, np.int64), np.full(tiles.n_classes, ALL_LANES)
    alike, weights = empty_batch()
    for tile in range(start, stop):
        mark_classes(labels, tile, members)
        other = max(tile, later_start)
        while other < later_stop:
            other, count = next_batch(
                tiles, tile, other, later_stop, wanted, True, tiles.limit, rows, squared
            )
            for i in range(count):
                alike[i] = members[np.uint32(labels[rows[i]])]
                store(weights, (i * LANES,), where(alike[i], spread(_SAME_CLASS + 1.0), spread(1.0)))
            for candidate in range(len(values) if count else 0):
                own, total = load(values, (candidate, tile * LANES)), spread(0.0)
                for i in range(count):
                    gap = own - spread(values[candidate, rows[i]])
                    near = mask_of(plus_square(load(squared, (i * LANES,)), gap, cap) <= limits)
                    total = where(near, total + load(weights, (i * LANES,)), total)
                    same = count_lanes(near & alike[i])
                    earlier[candidate, rows[i]] += count_lanes(near) + _SAME_CLASS * same
                add_to(later, (candidate, tile * LANES), total)


@compiled
def total_neighbors(earlier: Indexes, later: Floats, logs: Floats) -> Floats:
    """Sum those counts over the rows, as `[SAME, MIXED or SURPRISE, candidate]`. `logs[i]` is log2(i + 1)."""
    totals = np.empty((3, len(earlier)))
    for candidate in range(len(earlier)):
        same_pairs, pairs, surprise = 0, 0, 0.0
        for row in range(len(logs)):
            same, size = divmod(earlier[candidate, row] + np.int64(later[candidate, row]), _SAME_CLASS)
            same_pairs, pairs = same_pairs + same, pairs + size
            surprise += logs[size] - logs[same]
        totals[0, candidate], totals[1, candidate] = same_pairs, pairs - same_pairs
        totals[2, candidate] = surprise
    return totals


@compiled
def find_impure(tiles: Tiles, values: Floats, impure: Indexes, start: int, stop: int) -> None:
    """Set `impure[tile, candidate]`, at first 0, to the mask of the rows that have a near enemy."""
    limits, cap, n_tiles = spread(tiles.limit), tiles.cap, values.shape[1] // LANES
    rows, squared = empty_batch()
    members, wanted = np.empty(tiles.n_classes, np.int64), np.empty(tiles.n_classes, np.int64)
    tiles = with_own_boxes(tiles)
    for tile in range(start, stop):
        sought = boxed = present = mark_classes(tiles.labels, tile, members)
        # The nearest tiles come first, since they often hold an enemy of every row for every candidate.
        for other, end in (tile, n_tiles), (0, tile):
            while sought and other < end:
                want_enemies(sought, members, wanted)
                if sought != boxed:
                    # The few rows that are left lie in a smaller box, which rules out more.
                    fit_box(tiles.columns, tiles.boxes, tile, sought)
                    boxed = sought
                other, count = next_batch(tiles, tile, other, end, wanted, False, tiles.limit, rows, squared)
                sought = 0
                for candidate in range(len(values)):
                    own, found = load(values, (candidate, tile * LANES)), impure[tile, candidate]
                    for i in range(count):
                        if found == present:
                            break
                        gap = own - spread(values[candidate, rows[i]])
                        found |= mask_of(plus_square(load(squared, (i * LANES,)), gap, cap) <= limits)
                    impure[tile, candidate] = found
                    sought |= present & ~found
        if boxed != present:
            fit_box(tiles.columns, tiles.boxes, tile, present)


@compiled
def count_reached(tiles: Tiles, values: Floats, impure: Indexes, start: int, stop: int) -> Indexes:
    """As `find_impure`, and return `[class, candidate]`: the rows that have a near enemy of that class."""
    labels, limits, cap, n_tiles = tiles.labels, spread(tiles.limit), tiles.cap, values.shape[1] // LANES
    rows, squared = empty_batch()
    members, wanted = np.empty(tiles.n_classes, np.int64), np.empty(tiles.n_classes, np.int64)
    found = np.zeros((len(wanted), len(values)), np.int64)
    reached = np.zeros((len(wanted), len(values)), np.int64)
    for tile in range(start, stop):
        present = mark_classes(labels, tile, members)
        want_enemies(present, members, wanted)
        for other, end in (tile, n_tiles), (0, tile):
            while other < end:
                other, count = next_batch(tiles, tile, other, end, wanted, False, tiles.limit, rows, squared)
                for i in range(count):
                    label, apart = labels[rows[i]], load(squared, (i * LANES,))
                    if not wanted[label] & mask_of(apart <= limits):
                        continue
                    always = ALL_LANES
                    for candidate in range(len(values)):
                        gap = load(values, (candidate, tile * LANES)) - spread(values[candidate, rows[i]])
                        found[label, candidate] |= mask_of(plus_square(apart, gap, cap) <= limits)
                        always &= found[label, candidate]
                    wanted[label] &= ~always
        for label in range(len(wanted)):
            for candidate in range(len(values)):
                impure[tile, candidate] |= found[label, candidate]
                reached[label, candidate] += count_lanes(found[label, candidate])
                found[label, candidate] = 0
    return reached
