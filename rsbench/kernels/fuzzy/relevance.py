"""How well some attributes determine every attribute, without the class.

A row x scores max_z min_y max(1 − R_B(x, y), R_a(z, y)) for a target a. Only x's neighbours under B count
as y, and 1 − R_B(x, y) is their distance. Of any few neighbours only the lowest and highest value on a
matter, and the best z is the one nearest to their middle. So the score is the least, over pairs of
neighbours, of the largest of three numbers: their two distances, and the *cover*, the best similarity that
one z has to both. The pair that gives the score is its *witness*.
"""

from functools import partial

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled, vectorised
from rsbench.kernels.simd import LANES, load, spread, store


@compiled
def _cover(levels: Floats, a: int, size: int, low: float, high: float, reach: float) -> float:
    """The largest similarity that one of the sorted `levels[a]` has to both `low` and `high`."""
    if high == low:
        return 1.0
    middle, i, size = (low + high) / 2, 0, size - 1
    while size > 1:
        half = size >> 1
        i += half if levels[a, np.uint64(i + half)] <= middle else 0
        size -= half
    distance = min(high - levels[a, np.uint64(i)], levels[a, np.uint64(i + 1)] - low)
    return 1 - distance if distance <= reach else 0.0


@vectorised
def _neighbors(values: Floats, reach: Floats, chosen: Indexes, x: int, rows: Codes, apart: Floats) -> int:
    """List x's neighbours, x among them. `apart[row]` gets each row's distance, which is 1 for the rest."""
    for y in range(len(apart)):
        apart[y] = 0.0
    for b in chosen:
        column, value, limit = values[b], values[b, x], reach[b]
        for y in range(len(apart)):
            gap = abs(column[y] - value)
            apart[y] = max(apart[y], gap if gap <= limit else 1.0)
    count = np.uint64(0)
    for y in range(len(apart)):
        rows[count] = y
        count += np.uint64(apart[y] < 1)
    return int(count)


@vectorised
def _sort_neighbors(order: Codes, ranks: Codes, apart: Floats, rows: Codes, own: Codes, found: Codes) -> None:
    """Put the neighbours in the `order` of a target. A few are quicker to rank among themselves."""
    if len(rows) ** 2 < 8 * len(order):
        for i in range(len(rows)):
            own[i] = ranks[np.uint32(rows[i])]
        for i in range(len(rows)):
            position = np.int32(0)
            for j in range(len(rows)):
                position = np.int32(position + (own[j] < own[i]))
            found[np.uint32(position)] = rows[i]
    else:
        count = np.uint64(0)
        for i in range(len(order)):
            found[count] = y = order[i]
            count += np.uint64(apart[np.uint32(y)] < 1)


# Inlined, as a call would count references to its arrays, which takes longer than the work.
@partial(compiled, inline="always")
def _score(
    values: Floats,
    levels: Floats,
    a: int,
    size: int,
    reach: float,
    ascending: Codes,
    count: int,
    distances: Floats,
    c: int,
    least: float,
) -> tuple[float, int, int, int]:
    """The score for target a with candidate c, known to be `least` or more; its witness; the work done.

    From both ends of the `count` neighbours inward, it passes those that are too far to lower the score.
    """
    score, left, right, pairs = 1.0, 0, count - 1, 0
    lowest = highest = ascending[0]
    while score > least:
        while distances[np.uint32(ascending[np.uint64(left)]), np.uint64(c)] >= score:
            left += 1
        while distances[np.uint32(ascending[np.uint64(right)]), np.uint64(c)] >= score:
            right -= 1
        low, high = np.uint32(ascending[np.uint64(left)]), np.uint32(ascending[np.uint64(right)])
        farther = max(distances[low, np.uint64(c)], distances[high, np.uint64(c)])
        half, cover = (values[a, high] - values[a, low]) / 2, 0.0
        if half <= reach and 1 - half > farther:
            cover = _cover(levels, a, size, values[a, low], values[a, high], reach)
        if cover < score:
            score, lowest, highest = max(cover, farther), np.int32(low), np.int32(high)
        pairs += 1
        if cover >= farther:
            break
    return score, lowest, highest, left + count - right + 30 * pairs


@compiled
def _crisp_scores(
    column: Floats,
    limits: Floats,
    x: int,
    ascending: Codes,
    distances: Floats,
    ends: Codes,
    beyond: Floats,
    scores: Floats,
) -> None:
    """The score with every candidate, if each cover above 0 counted as 1.

    It is the distance of the nearest neighbour outside the best window of values that has a cover. The
    widest such window from a row's value ends at its `limits[row]`.
    """
    count, own, end = len(ascending), 0, 0
    while own < count and column[np.uint32(ascending[own])] <= column[x]:
        while (
            end < count and column[np.uint32(ascending[np.uint64(end)])] <= limits[np.uint32(ascending[own])]
        ):
            end += 1
        ends[own] = end
        own += 1
    for c in range(0, len(scores), LANES):
        nearest = spread(1.0)
        store(beyond, (count, 0), nearest)
        for i in range(count - 1, ends[0] - 1, -1):
            nearest = min(nearest, load(distances, (np.uint32(ascending[np.uint64(i)]), c)))
            store(beyond, (i, 0), nearest)
        nearest, best = spread(1.0), spread(0.0)
        for i in range(own):
            best = max(best, min(nearest, load(beyond, (np.uint32(ends[i]), 0))))
            nearest = min(nearest, load(distances, (np.uint32(ascending[i]), c)))
        store(scores, (c,), best)


@compiled
def measure_shortfalls(
    values: Floats,
    order: Codes,
    ranks: Codes,
    levels: Floats,
    sizes: Indexes,
    reach: Floats,
    limits: Floats,
    chosen: Indexes,
    candidates: Floats,
    candidate_reach: Floats,
    start: int,
    distances: Floats,
    beyond: Floats,
    shortfalls: Floats,
) -> None:
    """Add to `shortfalls[i, c]` the sum over all targets of 1 − score, for row `start + i` with candidate c.

    `values[a, row]` is sorted by `order[a]`, whose inverse is `ranks[a]`. `candidates[row, c]` is in whole
    lanes, and starts with a constant column, which stands for the chosen attributes alone. `distances`
    and `beyond` are room to work in.
    """
    count, width = candidates.shape
    near, ascending, room = np.empty((3, count + 1), np.int32)
    apart, crisp, moved = np.empty(count), np.empty(width), np.empty(width, np.int64)
    for i in range(len(shortfalls)):
        x, unchanged = start + i, 0.0
        size = _neighbors(values, reach, chosen, x, near, apart)
        for y in near[:size]:
            for c in range(0, width, LANES):
                gap = abs(load(candidates, (y, c)) - load(candidates, (x, c)))
                out_of_reach = spread(1.0) - (gap <= load(candidate_reach, (c,)))
                store(distances, (y, c), min(max(max(gap, out_of_reach), spread(apart[y])), spread(1.0)))
        for a in range(len(values)):
            _sort_neighbors(order[a], ranks[a], apart, near[:size], room, ascending)
            before, low, high, _ = _score(
                values, levels, a, sizes[a], reach[a], ascending, size, distances, 0, 0.0
            )
            unchanged += 1 - before
            # Scores only grow, and only with a candidate that moves a row of the witness past them.
            changes, have_crisp = 0, False
            for c in range(shortfalls.shape[1]):
                moved[np.uint64(changes)] = c
                changes += max(distances[np.uint32(low), c], distances[np.uint32(high), c]) > before
            for turn in range(changes):
                c = moved[turn]
                # Every cover above 0 is at least 1 − reach, so a crisp score up to that is the score.
                if have_crisp and crisp[c] <= 1 - reach[a]:
                    shortfalls[i, c] -= crisp[c] - before
                    continue
                score, _, _, work = _score(
                    values, levels, a, sizes[a], reach[a], ascending, size, distances, c, before
                )
                shortfalls[i, c] -= score - before
                all_at_once_pays = work * (changes - 1 - turn) > size * (5 + width // 8)
                if all_at_once_pays and score <= 1 - reach[a] and not have_crisp:
                    _crisp_scores(values[a], limits[a], x, ascending[:size], distances, room, beyond, crisp)
                    have_crisp = True
        for c in range(shortfalls.shape[1]):
            shortfalls[i, c] += unchanged
