"""Finds pairs of rows that a selection does not keep apart."""

from rsbench.kernels.compiling import Indexes, compiled
from rsbench.kernels.partitions.binning import Bins

# A row offers the nearest of this many of its conflicts.
SAMPLE = 16


@compiled
def nearest_conflicts(
    codes: Bins,
    taken: Bins,
    order: Indexes,
    first_rival: Indexes,
    block_end: Indexes,
    redundancy: int,
    partners: Indexes,
    distances: Indexes,
    start: int,
    stop: int,
) -> int:
    """For each position in `order`, find a rival that too few taken values tell from it. Returns the work.

    `codes[row, level, attribute]` has the finest level last, and `taken[row]` holds the selected values. A
    position's rivals lie from `first_rival` to `block_end`. A distance is the number of codes that differ.
    """
    _, depth, width = codes.shape
    work = 0
    for position in range(start, stop):
        row, rivals, seen = order[position], block_end[position] - first_rival[position], 0
        for turn in range(rivals):
            # Rows begin at different rivals, or all would offer the same few.
            rival = order[first_rival[position] + (turn + position * SAMPLE) % rivals]
            apart = 0
            for column in range(taken.shape[1]):
                apart += taken[row, column] != taken[rival, column]
            work += 20 + taken.shape[1]
            if apart >= redundancy:
                continue
            distance = able = 0
            for level in range(depth):
                able = 0
                for attribute in range(width):
                    able += codes[row, level, attribute] != codes[rival, level, attribute]
                distance += able
            work += 50 + depth * width
            if apart < able:
                if not seen or distance < distances[position]:
                    partners[position], distances[position] = rival, distance
                seen += 1
                if seen == SAMPLE:
                    break
    return work
