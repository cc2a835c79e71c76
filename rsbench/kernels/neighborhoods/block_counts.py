"""Counts neighbours where they are the rows with equal values, so that neighbourhoods are blocks.

The kinds of count are those of `neighbor_counts`, and in its order. `sizes[block, class]` counts rows.
"""

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled


@compiled
def parts_all_values(columns: Floats, limit: float) -> bool:
    """Whether unequal values in a sorted column always lie at a squared distance above `limit`."""
    for column in columns:
        for row in range(1, len(column)):
            if column[row] != column[row - 1] and min((column[row] - column[row - 1]) ** 2, 1.0) <= limit:
                return False
    return True


@compiled
def _count_block(sizes: Codes, block: int, sign: float, logs: Floats, counts: Floats) -> None:
    total = 0
    for label in range(sizes.shape[1]):
        total += sizes[block, label]
    if total < 2:
        return
    for label in range(sizes.shape[1]):
        own = sizes[block, label]
        if own:
            counts[0, label] += sign * own * (own - 1)
            counts[1, label] += sign * own * (total - own)
            counts[2, label] += sign * own * (total > own)
            counts[3, label] += sign * (total - own)
            counts[4, label] += sign * own * (logs[total - 1] - logs[own - 1])


@compiled
def count_blocks(sizes: Codes, logs: Floats, counts: Floats) -> None:
    """Add the blocks as they are to `counts[kind, class]`. `logs[i]` is log2(i + 1)."""
    for block in range(len(sizes)):
        _count_block(sizes, block, 1.0, logs, counts)


@compiled
def count_splits(
    values: Floats,
    starts: Indexes,
    rows: Indexes,
    candidates: Indexes,
    blocks: Indexes,
    labels: Codes,
    sizes: Codes,
    logs: Floats,
    counts: Floats,
) -> None:
    """Add to `counts[candidate, kind, class]` what changes as each candidate splits the blocks.

    It visits only `rows[starts[a]:starts[a + 1]]`, which are sorted by value. The others share one value.
    """
    n_blocks, n_classes = sizes.shape
    # The rows of one value leave their blocks as parts, and the rest stays behind.
    parts, rest = np.zeros_like(sizes), np.empty_like(sizes)
    with_part, has_part = np.empty(n_blocks, np.int64), np.zeros(n_blocks, np.bool_)
    split, is_split = np.empty(n_blocks, np.int64), np.zeros(n_blocks, np.bool_)
    for position, attribute in enumerate(candidates):
        changes, stop = counts[position], starts[attribute + 1]
        n_parts = n_split = 0
        for entry in range(starts[attribute], stop):
            row = rows[entry]
            block = blocks[row]
            parts[block, labels[row]] += 1
            if not has_part[block]:
                with_part[n_parts], has_part[block] = block, True
                n_parts += 1
            if entry + 1 < stop and values[attribute, rows[entry + 1]] == values[attribute, row]:
                continue
            for index in range(n_parts):
                block = with_part[index]
                if not is_split[block]:
                    split[n_split], is_split[block] = block, True
                    n_split += 1
                    for label in range(n_classes):
                        rest[block, label] = sizes[block, label]
                _count_block(parts, block, 1.0, logs, changes)
                for label in range(n_classes):
                    rest[block, label] -= parts[block, label]
                    parts[block, label] = 0
                has_part[block] = False
            n_parts = 0
        for index in range(n_split):
            block = split[index]
            _count_block(sizes, block, -1.0, logs, changes)
            _count_block(rest, block, 1.0, logs, changes)
            is_split[block] = False
