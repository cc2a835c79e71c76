"""A column as its distinct values in ascending order, and the distances between its rows.

`levels[a, :sizes[a]]` are the values of attribute a, and `ends[a, i]` rows have level i or a lower one.
"""

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled


@compiled
def find_levels(
    values: Floats, levels: Floats, codes: Codes, ends: Codes, sizes: Indexes, gaps: Floats
) -> None:
    """Fill the last five arrays, of which `levels` holds the sorted columns.

    A row's code is its level, and `gaps[a]` is the least distance of two levels.
    """
    for a in range(len(values)):
        column, level, code = values[a], levels[a], codes[a]
        size, previous = np.uint64(0), level[0]
        for position in range(len(level)):
            value = level[position]
            size += np.uint64(value > previous)
            level[size], ends[a, size], previous = value, position + 1, value
        sizes[a] = left = np.int64(size) + 1
        gap = np.inf
        for i in range(left - 1):
            gap = min(gap, level[i + 1] - level[i])
        gaps[a], code[:] = gap, 0
        # The binary searches advance together, so that none waits for a comparison or a branch.
        while left > 1:
            half = left // 2
            for row in range(len(code)):
                code[row] += half * (level[np.uint32(code[row] + half)] <= column[row])
            left -= half


@compiled
def _start_ranges(ends: Codes, size: int, count: Indexes, first: Indexes, last: Indexes) -> int:
    """Give each level its `count` of rows and the range of all higher levels. Returns the tied pairs."""
    tied, start = 0, 0
    for i in range(size):
        count[i], first[i], last[i] = ends[i] - start, i + 1, size
        tied += count[i] * (count[i] - 1) // 2
        start += count[i]
    return tied


@compiled
def _cut_ranges(
    levels: Floats,
    ends: Codes,
    own: Floats,
    count: Indexes,
    first: Indexes,
    last: Indexes,
    reach: float,
    cut: Indexes,
) -> int:
    """`cut` each range where it leaves the reach of its `own` level. Returns the pairs before the cuts.

    The binary searches advance together, so that none waits for a comparison or a branch.
    """
    widest, step, pairs = 0, 1, 0
    for i in range(len(own)):
        cut[i], widest = first[i], max(widest, last[i] - first[i])
    while step <= widest:
        step *= 2
    while step > 1:
        step //= 2
        for i in range(len(own)):
            j = min(cut[i] + step, last[i])
            cut[i] = j if levels[np.uint64(j - 1)] - own[i] <= reach else cut[i]
    for i in range(len(own)):
        pairs += count[i] * (ends[np.uint64(cut[i] - 1)] - ends[np.uint64(first[i] - 1)])
    return pairs


@compiled
def count_close_pairs(levels: Floats, ends: Codes, sizes: Indexes, reach: Floats, pairs: Indexes) -> None:
    """How many pairs of rows lie within each attribute's `reach`."""
    count, first, last, cut = np.empty((4, levels.shape[1]), np.int64)
    for a in range(len(levels)):
        own = levels[a, : sizes[a]]
        pairs[a] = _start_ranges(ends[a], len(own), count, first, last)
        pairs[a] += _cut_ranges(own, ends[a], own, count, first, last, reach[a], cut)


@compiled
def rank_distances(levels: Floats, ends: Codes, sizes: Indexes, rank: int, found: Floats) -> None:
    """`found[a]` is the distance of that `rank`, from 1, among all pairs of rows, and the next one.

    Each level keeps the range of higher levels whose distance from it may still be the answer. A trial
    distance cuts every range, and levels whose range is empty leave, so the passes soon get short.
    """
    rows = levels.shape[1]
    count, first, last, cut = np.empty((4, rows), np.int64)
    own = np.empty(rows)
    for a in range(len(levels)):
        level, size = levels[a], sizes[a]
        below, upto = _start_ranges(ends[a], size, count, first, last), rows * (rows - 1) // 2
        low = high = above = level[size - 1] - level[0]
        active = size - 1
        for i in range(active):
            own[i], low = level[i], min(low, level[i + 1] - level[i])
        if rank <= below:
            found[a, 0], found[a, 1] = 0.0, 0.0 if rank < below else low
            continue
        while low < high:
            # Leaning toward the middle makes the bracket close from both sides.
            trial = low + (high - low) * (0.02 + 0.96 * (rank - below) / (upto - below))
            trial = trial if trial < high else low
            reached = below + _cut_ranges(level, ends[a], own[:active], count, first, last, trial, cut)
            if reached >= rank:
                upto, last, cut = reached, cut, last
            else:
                below, first, cut = reached, cut, first
            low, high, kept = np.inf, 0.0, 0
            for i in range(active):
                left, right, place = first[i], last[i], np.uint64(kept)
                if right < size:
                    above = min(above, level[np.uint64(right)] - own[i])
                own[place], count[place], first[place], last[place] = own[i], count[i], left, right
                kept += left < right
            active = kept
            for i in range(active):
                low = min(low, level[np.uint64(first[i])] - own[i])
                high = max(high, level[np.uint64(last[i] - 1)] - own[i])
        found[a, 0], found[a, 1] = low, low if rank < upto else above
