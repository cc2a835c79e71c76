"""Finds each row's nearest enemy, and what lies nearer than that."""

import numpy as np

from rsbench.kernels.compiling import SLACK, Floats, compiled
from rsbench.kernels.pairs.batches import Tiles, empty_batch, mark_classes, next_batch, plus_gap, want_enemies
from rsbench.kernels.simd import (
    LANES,
    add_to,
    anywhere,
    load,
    mask_of,
    plus_square,
    spread,
    store,
    where,
)


@compiled
def find_nearest_enemies(
    tiles: Tiles,
    values: Floats,
    column_weights: Floats | None,
    weights: Floats | None,
    floor: Floats,
    nearest: Floats,
    start: int,
    stop: int,
) -> None:
    """Reduce `nearest[candidate, row]` to the squared distance of each near enemy, until it is `floor[row]`.

    Weights multiply the squared distance on each column and candidate. With them, only the enemies count that
    are also within 1 by the weighted distance.
    """
    columns, _, _, _, _, cap, norm = tiles
    zero, n_tiles = spread(0.0), values.shape[1] // LANES
    (rows, squared), (_, leeway), room = empty_batch(), empty_batch(), np.empty(LANES)
    members, wanted = np.empty(tiles.n_classes, np.int64), np.empty(tiles.n_classes, np.int64)
    for tile in range(start, stop):
        sought, limit, first = mark_classes(tiles.labels, tile, members), tiles.limit, tile * LANES
        floors = load(floor, (first,))
        for other, end in (tile, n_tiles), (0, tile):
            while sought and other < end:
                want_enemies(sought, members, wanted)
                other, count = next_batch(tiles, tile, other, end, wanted, False, limit, rows, squared)
                if column_weights is not None:
                    for i in range(count):
                        left = spread((1 + SLACK) ** 2)
                        for column in range(len(columns)):
                            gap = load(columns, (column, first)) - spread(columns[column, rows[i]])
                            left = left - spread(column_weights[column]) * gap * gap
                        store(leeway, (i * LANES,), left)
                farthest, least = zero, spread(np.inf)
                for i in range(count):
                    least = min(least, load(squared, (i * LANES,)))
                least = max(least, floors)
                for candidate in range(len(values)):
                    own, enemy = load(values, (candidate, first)), load(nearest, (candidate, first))
                    for i in range(count if sought & ~mask_of(enemy <= least) else 0):
                        gap = own - spread(values[candidate, rows[i]])
                        apart = plus_gap(load(squared, (i * LANES,)), gap, cap, norm)
                        if weights is not None:
                            inside = spread(weights[candidate]) * gap * gap <= load(leeway, (i * LANES,))
                            apart = where(mask_of(inside), apart, spread(np.inf))
                        enemy = min(enemy, apart)
                        if i & 7 == 7 and not sought & ~mask_of(enemy <= least):
                            break
                    store(nearest, (candidate, first), enemy)
                    farthest = max(farthest, enemy)
                sought &= ~mask_of(farthest <= floors)
                store(room, (0,), where(sought, farthest, zero))
                limit = min(limit, _largest(room))


@compiled
def _largest(numbers: Floats) -> float:
    largest = numbers[0]
    for number in numbers:
        largest = max(largest, number)
    return largest


@compiled
def count_nearer(
    tiles: Tiles, values: Floats, reach: Floats, enough: float, sizes: Floats, start: int, stop: int
) -> None:
    """Add to `sizes[candidate, row]` the rows within the squared distance `reach`, until there are `enough`.

    A row counts itself, unless its reach is negative.
    """
    cap, n_tiles, zero, nothing = tiles.cap, values.shape[1] // LANES, spread(0.0), spread(-1.0)
    (rows, squared), room, wanted = empty_batch(), np.empty(LANES), np.empty(tiles.n_classes, np.int64)
    for tile in range(start, stop):
        first, farthest = tile * LANES, nothing
        for candidate in range(len(values)):
            farthest = max(farthest, load(reach, (candidate, first)))
        for other, end in (tile, n_tiles), (0, tile):
            while anywhere(zero <= farthest) and other < end:
                wanted.fill(mask_of(zero <= farthest))
                store(room, (0,), farthest)
                other, count = next_batch(
                    tiles, tile, other, end, wanted, False, _largest(room), rows, squared
                )
                farthest = nothing
                for candidate in range(len(values)):
                    own, size = load(values, (candidate, first)), load(sizes, (candidate, first))
                    limits = where(mask_of(spread(enough) <= size), nothing, load(reach, (candidate, first)))
                    if not anywhere(zero <= limits):
                        continue
                    for i in range(count):
                        gap = own - spread(values[candidate, rows[i]])
                        size += plus_square(load(squared, (i * LANES,)), gap, cap) <= limits
                    store(sizes, (candidate, first), size)
                    farthest = max(farthest, where(mask_of(spread(enough) <= size), nothing, limits))


@compiled
def in_variable_radius(
    tiles: Tiles, values: Floats, radius: float, floor: float, nearest: Floats, start: int, stop: int
) -> None:
    """Make `nearest[candidate, row]` infinite where that enemy is near, yet outside the row's own radius.

    That is `radius`, shrunk by how unequal the classes of the near rows are. Its square is at least `floor`.
    """
    labels, limits, cap, n_tiles = tiles.labels, spread(tiles.limit), tiles.cap, values.shape[1] // LANES
    rows, squared = empty_batch()
    wanted, undecided = np.empty(tiles.n_classes, np.int64), np.empty(len(values), np.uint64)
    sizes = np.empty((len(values), len(wanted), LANES))
    for tile in range(start, stop):
        first, sought, n_undecided, other = tile * LANES, 0, 0, 0
        for candidate in range(len(values)):
            enemy = load(nearest, (candidate, first))
            lanes = mask_of(enemy <= limits) & ~mask_of(enemy <= spread(floor))
            undecided[n_undecided] = candidate
            sought, n_undecided = sought | lanes, n_undecided + (lanes != 0)
        wanted.fill(sought)
        sizes[:n_undecided].fill(0.0)
        while sought and other < n_tiles:
            other, count = next_batch(tiles, tile, other, n_tiles, wanted, False, tiles.limit, rows, squared)
            for i in range(count):
                row, label, apart = rows[i], labels[rows[i]], load(squared, (i * LANES,))
                for j in range(n_undecided):
                    gap = load(values, (undecided[j], first)) - spread(values[undecided[j], row])
                    add_to(sizes, (j, label, 0), plus_square(apart, gap, cap) <= limits)
        for j in range(n_undecided):
            for lane in range(LANES):
                least = nearest[undecided[j], first + lane]
                if (
                    floor < least <= tiles.limit
                    and least > (radius * _shrinkage(sizes, j, lane) + SLACK) ** 2
                ):
                    nearest[undecided[j], first + lane] = np.inf


@compiled
def _shrinkage(sizes: Floats, j: int, lane: int) -> float:
    """exp(−g / 2N): g is the mean difference in size of two classes that are present, and N their total."""
    total, differences, pairs = 0.0, 0.0, 0
    for label in range(sizes.shape[1]):
        if sizes[j, label, lane]:
            total += sizes[j, label, lane]
            for earlier in range(label):
                if sizes[j, earlier, lane]:
                    differences += abs(sizes[j, label, lane] - sizes[j, earlier, lane])
                    pairs += 1
    return np.exp(-differences / pairs / (2 * total))
