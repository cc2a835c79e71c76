"""How well some attributes determine every attribute, without the class.

A row x scores max_z min_y max(1 − R_B(x, y), R_a(z, y)) for a target a. Only x's neighbours under B count
as y, and 1 − R_B(x, y) is their distance. Of any few neighbours only the lowest and highest value on a
matter, and the best z is the one nearest to their middle. So the score is found by taking in neighbours,
nearest first, until no z is as similar to them all as the next one is far.
"""

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes, compiled, vectorised


@compiled
def _cover(levels: Floats, size: int, low: float, high: float, reach: float) -> float:
    """The largest similarity that one of the sorted `levels` has to both `low` and `high`."""
    if high - low > 2 * reach:
        return 0.0
    if high == low:
        return 1.0
    middle, i, size = (low + high) / 2, 0, size - 1
    while size > 1:
        half = size // 2
        i += half * (levels[i + half] <= middle)
        size -= half
    distance = min(high - levels[i], levels[i + 1] - low)
    return 1 - distance if distance <= reach else 0.0


@vectorised
def _widen(row: Floats, low: Floats, high: Floats) -> None:
    for a in range(len(row)):
        low[a], high[a] = min(low[a], row[a]), max(high[a], row[a])


@compiled
def _sink(distances: Floats, rows: Indexes, i: int, size: int) -> None:
    """Restore a heap, nearest on top, whose entry i may be too far."""
    distance, row = distances[i], rows[i]
    while 2 * i + 1 < size:
        child = 2 * i + 1
        child += distances[min(child + 1, size - 1)] < distances[child]
        if distances[child] >= distance:
            break
        distances[i], rows[i], i = distances[child], rows[child], child
    distances[i], rows[i] = distance, row


@compiled
def _score_row(
    points: Floats,
    levels: Floats,
    sizes: Indexes,
    reach: Floats,
    x: int,
    rows: Indexes,
    distances: Floats,
    targets: Indexes,
    low: Floats,
    high: Floats,
    scores: Floats,
) -> None:
    """Set `scores[a]` for the targets, given x's other neighbours. Reorders `rows` and `distances`."""
    count, farthest = len(rows), 0.0
    for a in range(len(low)):
        low[a] = high[a] = points[x, a]
    for i in range(count):
        _widen(points[rows[i]], low, high)
        farthest = max(farthest, distances[i])
    for i in range(count // 2 - 1, -1, -1):
        _sink(distances, rows, i, count)
    # Most targets need only the nearest few, so neighbours leave the heap on demand and gather at its end.
    unsorted = count
    for a in targets:
        scores[a] = _cover(levels[a], sizes[a], low[a], high[a], reach[a])
        if scores[a] >= farthest:
            continue
        least = most = points[x, a]
        cover, passed = 1.0, 0.0
        for i in range(count - 1, -1, -1):
            if i < unsorted:
                unsorted = i
                distances[0], distances[i] = distances[i], distances[0]
                rows[0], rows[i] = rows[i], rows[0]
                _sink(distances, rows, 0, i)
            if cover <= distances[i]:
                break
            passed, value = distances[i], points[rows[i], a]
            if value < least or value > most:
                least, most = min(least, value), max(most, value)
                cover = _cover(levels[a], sizes[a], least, most, reach[a])
                if cover <= passed:
                    break
        scores[a] = max(cover, passed)


@compiled
def measure_shortfalls(
    points: Floats,
    levels: Floats,
    sizes: Indexes,
    reach: Floats,
    chosen: Indexes,
    candidates: Indexes,
    start: int,
    stop: int,
    shortfalls: Floats,
) -> None:
    """`shortfalls[x, c]`: the sum over all targets of 1 − score, with the candidate c added.

    `points[x, a]` are the distinct rows; `start` and `stop` count the cells of `shortfalls` row by row.
    Scores only grow with B, so a target that scores 1 without the candidate needs no further work.
    """
    count, width = points.shape
    near, kept = np.empty((2, count), np.int64)
    apart, kept_apart = np.empty((2, count))
    low, high, scores = np.empty((3, width))
    targets = np.empty(width, np.int64)
    for x in range(start // len(candidates), (stop - 1) // len(candidates) + 1):
        size = 0
        for y in range(count):
            distance = 0.0
            for b in chosen:
                gap = abs(points[x, b] - points[y, b])
                if gap > reach[b]:
                    break
                distance = max(distance, gap)
            else:
                near[size], apart[size] = y, distance
                size += y != x
        for a in range(width):
            targets[a] = a
        _score_row(points, levels, sizes, reach, x, near[:size], apart[:size], targets, low, high, scores)
        unchanged, short = 0.0, 0
        for a in range(width):
            unchanged += 1 - scores[a]
            targets[short] = a
            short += scores[a] < 1
        first = x * len(candidates)
        for c in range(max(start - first, 0), min(stop - first, len(candidates))):
            b, left, changed = candidates[c], 0, False
            for i in range(size):
                gap = abs(points[x, b] - points[near[i], b])
                kept[left], kept_apart[left] = near[i], max(apart[i], gap)
                left += gap <= reach[b]
                changed |= gap > apart[i]
            shortfall = unchanged
            if short and (changed or left < size):
                rows, distances = kept[:left], kept_apart[:left]
                _score_row(
                    points, levels, sizes, reach, x, rows, distances, targets[:short], low, high, scores
                )
                shortfall = 0.0
                for a in targets[:short]:
                    shortfall += 1 - scores[a]
            shortfalls[x, c] = shortfall
