"""Supervised discretisation of sorted columns. Cut i lies between the distinct values of rank i and i + 1."""

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes, compiled


@compiled
def mdlp_cuts(ranks: Codes, labels: Codes, n_classes: int, depths: Indexes, gains: Floats) -> None:
    """Give each accepted cut its depth in the recursion, from 1, and the bits that it saves over all rows.

    `ranks` ascend, and `labels` are in their order.
    """
    x_log_x = np.zeros(len(ranks) + 1)
    for count in range(2, len(x_log_x)):
        x_log_x[count] = count * np.log2(count)
    left, right = np.empty(n_classes, np.int64), np.empty(n_classes, np.int64)
    pending = [(0, len(ranks), 1)]
    while pending:
        start, stop, depth = pending.pop()
        size = stop - start
        entropy, classes = _entropy(labels[start:stop], right, x_log_x)
        left[:] = 0
        # `bits` is |S₁| H(S₁) + |S₂| H(S₂), as rows move from the right to the left.
        bits, least, split = size * entropy, np.inf, start
        for row in range(start, stop - 1):
            label, moved = labels[row], row - start
            bits += x_log_x[moved + 1] - x_log_x[moved] + x_log_x[size - moved - 1] - x_log_x[size - moved]
            bits -= x_log_x[left[label] + 1] - x_log_x[left[label]]
            bits -= x_log_x[right[label] - 1] - x_log_x[right[label]]
            left[label] += 1
            right[label] -= 1
            if ranks[row] < ranks[row + 1] and bits < least - SLACK * size:
                least, split = bits, row + 1
        if split == start or classes == 1:
            continue
        lower_entropy, lower_classes = _entropy(labels[start:split], left, x_log_x)
        upper_entropy, upper_classes = _entropy(labels[split:stop], right, x_log_x)
        # log₂(3^k − 2), in a form that cannot overflow.
        price = classes * np.log2(3.0) + np.log2(1 - 2 * 3.0**-classes) + np.log2(size - 1)
        price += lower_classes * lower_entropy + upper_classes * upper_entropy - classes * entropy
        if size * entropy - least > price:
            depths[ranks[split - 1]], gains[ranks[split - 1]] = depth, size * entropy - least
            pending.append((start, split, depth + 1))
            pending.append((split, stop, depth + 1))


@compiled
def _entropy(labels: Codes, counts: Indexes, x_log_x: Floats) -> tuple[float, int]:
    """The entropy and the number of classes present. `counts` is left with the size of each class."""
    counts[:] = 0
    for label in labels:
        counts[label] += 1
    bits, classes = x_log_x[len(labels)], 0
    for count in counts:
        bits -= x_log_x[count]
        classes += count > 0
    return bits / len(labels), classes


@compiled
def chimerge_thresholds(counts: Floats, thresholds: Floats) -> None:
    """For each cut, the least threshold of χ² at which ChiMerge removes it.

    `counts[rank, class]` is overwritten. An interval's counts stay in the row of its highest rank.
    """
    n_cuts, leaves = len(thresholds), 1
    while leaves < n_cuts:
        leaves *= 2
    # A tournament tree: each node holds the least χ² below it.
    tree = np.full(2 * leaves, np.inf)
    before, after = np.empty(n_cuts + 1, np.int64), np.empty(n_cuts + 1, np.int64)
    for cut in range(n_cuts):
        before[cut], after[cut] = cut - 1, cut + 1
        _update(tree, leaves + cut, _chi_square(counts, cut, cut + 1))
    highest = 0.0
    for _ in range(n_cuts):
        node = 1
        while node < leaves:
            node = 2 * node + (tree[2 * node] > tree[1] + SLACK)
        cut = node - leaves
        thresholds[cut] = highest = max(highest, tree[node])
        lower, upper = before[cut], after[cut]
        for label in range(counts.shape[1]):
            counts[upper, label] += counts[cut, label]
        before[upper] = lower
        if lower >= 0:
            after[lower] = upper
            _update(tree, leaves + lower, _chi_square(counts, lower, upper))
        if upper < n_cuts:
            _update(tree, leaves + upper, _chi_square(counts, upper, after[upper]))
        _update(tree, node, np.inf)


@compiled
def _chi_square(counts: Floats, lower: int, upper: int) -> float:
    below = above = total = 0.0
    for label in range(counts.shape[1]):
        below += counts[lower, label]
        above += counts[upper, label]
    for label in range(counts.shape[1]):
        one, other = counts[lower, label], counts[upper, label]
        if one + other:
            total += (one * above - other * below) ** 2 / (one + other)
    return total / (below * above)


@compiled
def _update(tree: Floats, node: int, value: float) -> None:
    while node and tree[node] != value:
        tree[node] = value
        value = min(value, tree[node ^ 1])
        node //= 2


@compiled
def most_discerning_cut(
    order: Codes,
    ranks: Codes,
    lengths: Indexes,
    bounds: Indexes,
    rows: Codes,
    n_groups: int,
) -> tuple[int, int]:
    """The column and cut that separate the most pairs of different class within blocks; −1 if none does.

    `order[column, :lengths[column]]` lists rows by value, and `ranks` are theirs. `rows[row]` holds the row's
    block, its group (its class within the block) and the number of rows of other classes in its block. A row
    with none is dropped from the lists. A column never separates more pairs than it did before, so only
    those whose `bounds` could win are counted again.
    """
    cuts = np.full(len(order), -1)
    in_block, in_group = np.empty(n_groups, np.int32), np.empty(n_groups, np.int32)
    while True:
        column = 0
        for other in range(len(bounds)):
            if bounds[other] > bounds[column]:
                column = other
        if bounds[column] == 0:
            return -1, -1
        if cuts[column] >= 0:
            return column, cuts[column]
        in_block[:] = 0
        in_group[:] = 0
        own_order, own_ranks = order[column], ranks[column]
        pairs, most, kept, previous = 0, 0, 0, -1
        for position in range(lengths[column]):
            row, rank = own_order[position], own_ranks[position]
            block, group, rivals = rows[row, 0], rows[row, 1], rows[row, 2]
            if rivals:
                if rank > previous and pairs > most:
                    most, cuts[column] = pairs, previous
                pairs += rivals - 2 * (in_block[block] - in_group[group])
                in_block[block] += 1
                in_group[group] += 1
                own_order[kept], own_ranks[kept], previous = row, rank, rank
                kept += 1
        lengths[column], bounds[column] = kept, most


@compiled
def split_blocks(order: Codes, ranks: Codes, cut: int, rows: Codes, n_groups: int) -> int:
    """Split every block of the listed rows at a cut, update `rows`, and return the new number of groups."""
    new_block, new_group = np.full(2 * n_groups, -1, np.int32), np.full(2 * n_groups, -1, np.int32)
    in_block, in_group = np.zeros(2 * n_groups, np.int32), np.zeros(2 * n_groups, np.int32)
    n_blocks = n_groups = 0
    for position, row in enumerate(order):
        above = ranks[position] > cut
        block, group = 2 * rows[row, 0] + above, 2 * rows[row, 1] + above
        if new_block[block] < 0:
            new_block[block] = n_blocks
            n_blocks += 1
        if new_group[group] < 0:
            new_group[group] = n_groups
            n_groups += 1
        rows[row, 0], rows[row, 1] = new_block[block], new_group[group]
        in_block[new_block[block]] += 1
        in_group[new_group[group]] += 1
    for row in order:
        rows[row, 2] = in_block[rows[row, 0]] - in_group[rows[row, 1]]
    return n_groups
