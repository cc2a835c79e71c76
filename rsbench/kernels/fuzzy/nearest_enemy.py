"""The distance, up to 1, from a row to its nearest enemy: the nearest row of another class."""

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled, vectorised
from rsbench.kernels.simd import LANES, anywhere, load, spread, store

_LEAF = 128


@compiled
def enemies_on_lines(values: Floats, order: Indexes, labels: Codes, nearest: Floats) -> None:
    """Reduce `nearest[a, row]` to the distance on attribute a alone, given the `order` that sorts it."""
    rows = len(labels)
    for a in range(len(values)):
        for direction in range(1, -2, -2):
            enemy = previous = np.inf
            label = -1
            for step in range(rows):
                row = order[a, step if direction > 0 else rows - 1 - step]
                enemy = enemy if labels[row] == label else previous
                previous, label = values[a, row], labels[row]
                nearest[a, row] = min(nearest[a, row], abs(previous - enemy))


@vectorised
def build_tree(points: Floats, rows: Indexes, nodes: Indexes, boxes: Floats) -> None:
    """Make a k-d tree of the first `len(rows)` of `points[b]`. It reorders them, and `rows` with them.

    `nodes[node]` holds the start and stop of its rows and the first of its two children, or 0 for a leaf.
    `boxes[node, b]` holds their lowest and highest value.
    """
    nodes[0, 0], nodes[0, 1] = 0, len(rows)
    source, room = np.empty(len(rows), np.int64), np.empty(len(rows))
    node, count = 0, 1
    while node < count:
        start, stop = nodes[node, 0], nodes[node, 1]
        widest, width, mean = 0, -1.0, 0.0
        for b in range(len(points)):
            column, low, high, total = points[b, start:stop], np.inf, -np.inf, 0.0
            for i in range(len(column)):
                low, high, total = min(low, column[i]), max(high, column[i]), total + column[i]
            boxes[node, b, 0], boxes[node, b, 1] = low, high
            if high - low > width:
                widest, width, mean = b, high - low, total / len(column)
        nodes[node, 2] = 0
        if stop - start > _LEAF:
            left, right = start, stop - 1
            for i in range(start, stop):
                source[left] = source[right] = i
                below = points[widest, i] < mean
                left, right = left + below, right - (not below)
            middle = left if start < left < stop else (start + stop) // 2
            for b in range(len(points)):
                for i in range(start, stop):
                    room[i] = points[b, source[i]]
                for i in range(start, stop):
                    points[b, i] = room[i]
            for i in range(start, stop):
                source[i] = rows[source[i]]
            for i in range(start, stop):
                rows[i] = source[i]
            nodes[node, 2] = count
            nodes[count, 0], nodes[count, 1] = start, middle
            nodes[count + 1, 0], nodes[count + 1, 1] = middle, stop
            count += 2
        node += 1


@compiled
def _distance_to_box(points: Floats, x: int, boxes: Floats, node: int, additive: bool) -> float:
    distance = 0.0
    for b in range(len(points)):
        gap = max(boxes[node, b, 0] - points[b, x], points[b, x] - boxes[node, b, 1], 0.0)
        distance = distance + gap if additive else max(distance, gap)
    return distance


@compiled
def _enemies_in_leaf(
    points: Floats,
    labels: Codes,
    additive: bool,
    x: int,
    start: int,
    stop: int,
    limit: float,
    enemies: Indexes,
    distances: Floats,
) -> int:
    """List the enemies of x in a leaf that are nearer than `limit`, and their distances."""
    count = np.uint64(0)
    for top in range(start, stop, LANES):
        apart = spread(0.0)
        for b in range(len(points)):
            gap = abs(load(points, (b, top)) - spread(points[b, x]))
            apart = apart + gap if additive else max(apart, gap)
        if anywhere(apart <= spread(limit)):
            store(distances, (_LEAF,), apart)
            for i in range(min(LANES, stop - top)):
                enemies[count], distances[count] = top + i, distances[_LEAF + i]
                count += np.uint64((distances[_LEAF + i] < limit) & (labels[np.uint64(top + i)] != labels[x]))
    return int(count)


@vectorised
def enemies_with_each(
    points: Floats,
    nodes: Indexes,
    boxes: Floats,
    rows: Indexes,
    labels: Codes,
    least: Floats,
    candidates: Floats,
    additive: bool,
    start: int,
    nearest: Floats,
) -> None:
    """Set `nearest[i, a]` to the distance of the tree's point `start + i` with candidate a added.

    `rows`, `labels` and `least`, the distance without a candidate, are in the tree's order. `points[b]` has
    a lane to spare, and `candidates[row]` is in whole lanes. Distances on attributes add up, or else the
    largest counts. A box is skipped if it lies beyond the nearest enemy under every candidate.
    """
    enemies, distances = np.empty(_LEAF + 1, np.int64), np.empty(_LEAF + LANES)
    waiting, bounds = np.empty(len(rows) + 1, np.int64), np.empty(len(rows) + 1)
    unsettled = np.empty(nearest.shape[1] // LANES, np.uint64)
    for i in range(len(nearest)):
        x, limit, depth = start + i, 1.0, 1
        waiting[0], bounds[0] = 0, 0.0
        # A candidate is settled once it is down to the distance without it, but for rounding.
        floor, remaining = spread(least[x] + 1e-15), len(unsettled)
        for block in range(remaining):
            unsettled[block] = block * LANES
            store(nearest, (i, block * LANES), spread(1.0))
        while depth and remaining:
            depth -= 1
            node, child = waiting[depth], nodes[waiting[depth], 2]
            if bounds[depth] >= limit:
                continue
            if child:
                first = _distance_to_box(points, x, boxes, child, additive)
                second = _distance_to_box(points, x, boxes, child + 1, additive)
                waiting[depth], bounds[depth] = child + (first <= second), max(first, second)
                waiting[depth + 1], bounds[depth + 1] = child + (first > second), min(first, second)
                depth += 2
                continue
            count = _enemies_in_leaf(
                points, labels, additive, x, nodes[node, 0], nodes[node, 1], limit, enemies, distances
            )
            if not count:
                continue
            largest, kept = spread(0.0), 0
            for block in range(remaining):
                a = unsettled[block]
                best, own = load(nearest, (i, a)), load(candidates, (rows[x], a))
                for j in range(count):
                    gap = abs(load(candidates, (np.uint64(rows[np.uint64(enemies[j])]), a)) - own)
                    apart = spread(distances[j])
                    best = min(best, apart + gap if additive else max(apart, gap))
                    if j % 4 == 3 and not anywhere(floor <= best):
                        break
                store(nearest, (i, a), best)
                largest, unsettled[kept] = max(largest, best), a
                kept += anywhere(floor <= best)
            store(distances, (0,), largest)
            limit, remaining = 0.0, kept
            for lane in range(LANES):
                limit = max(limit, distances[lane])
