"""A Gini tree that is scikit-learn's, split for split, found by counting ranks instead of sorting values.

To agree it keeps scikit-learn's random draws, its order of nodes (depth first, left first), its float32
values and the very arithmetic of its score, whose rounding decides between equally good splits.
No tree is stored: the rows to be predicted are sent down as it grows.

Indexes are unsigned wherever a loop is hot, which spares numba's test for a negative index.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba import uint64
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from rsbench.kernels.compiling import Floats, Indexes, compiled

Singles = NDArray[np.float32]
Unsigned = NDArray[np.uint32]

SEEDS = 2**31 - 1
# No split falls between two values as near as this.
SMALLEST_GAP = np.float32(1e-7)
# A tally holds how many rows of the table were drawn in its high half, and how often in its low half.
ONE_ROW = 1 << 32
WEIGHT = ONE_ROW - 1

# These steps allocate nothing, and counting references to their arrays would cost more than a small node.
step = partial(compiled, _nrt=False, forceinline=True)


class Training(NamedTuple):
    ranks: Unsigned  # [feature, row]: the place of the value among the feature's distinct values
    values: Singles  # [feature, rank]
    labels: Unsigned
    kinds: Indexes  # [row of the table]: the row here that stands for it and for its copies


class Limits(NamedTuple):
    max_features: int
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int


class Counters(NamedTuple):
    """Scratch space. `by_rank` and `seen` are all zero between uses."""

    in_node: Indexes  # [class]
    on_left: Indexes  # [class]
    classes: Unsigned  # those in the node come first
    by_rank: Indexes  # [rank, class]
    seen: NDArray[np.uint64]  # a bit for each rank


@compiled
def rank_columns(columns: Singles, order: Indexes, ranks: Unsigned, values: Singles) -> None:
    """Fill in `Training.ranks` and `Training.values`, given the order that sorts each column."""
    for feature in range(len(columns)):
        rank, last = -1, np.float32(np.nan)
        for row in order[feature]:
            value = columns[feature, row]
            rank += value != last
            ranks[feature, row] = rank
            values[feature, rank] = last = value


@step
def next_random(state: int) -> int:
    """Marsaglia's 32-bit xorshift."""
    state ^= (state << 13) & 0xFFFFFFFF
    state ^= state >> 17
    return state ^ (state << 5) & 0xFFFFFFFF


@step
def partition(rows: Unsigned, start: int, stop: int, column: Unsigned | Singles, threshold: float) -> int:
    """Move to the front the rows at or under the threshold, without a branch; say where they end."""
    middle = uint64(start)
    for place in range(uint64(start), uint64(stop)):
        row = rows[place]
        rows[place] = rows[middle]
        rows[middle] = row
        middle += uint64(column[row] <= threshold)
    return int(np.int64(middle))


@step
def count_classes(rows: Unsigned, labels: Unsigned, tallies: Indexes, counters: Counters) -> tuple[int, int]:
    """Fill in `in_node` and `classes`; give the number of classes and the tally of the node."""
    in_node = counters.in_node
    for label in range(len(in_node)):
        in_node[label] = 0
    total = n_classes = 0
    for row in rows:
        in_node[labels[row]] += tallies[row] & WEIGHT
        total += tallies[row]
    for label in range(len(in_node)):
        counters.classes[n_classes] = label
        n_classes += in_node[label] > 0
    return n_classes, total


@step
def best_cut(
    training: Training,
    feature: int,
    rows: Unsigned,
    tallies: Indexes,
    counters: Counters,
    n_classes: int,
    total: int,
    smallest_leaf: int,
) -> tuple[bool, float, int, int]:
    """Whether the feature varies in the node, its best score, and the ranks on each side of that cut."""
    ranks, values, labels = training.ranks[feature], training.values[feature], training.labels
    in_node, on_left, classes, by_rank, seen = counters
    lowest = highest = ranks[rows[0]]
    for row in rows:
        rank = ranks[row]
        by_rank[rank, labels[row]] += tallies[row]
        seen[rank >> uint64(6)] |= uint64(1) << (rank & uint64(63))
        lowest, highest = min(lowest, rank), max(highest, rank)
    for label in classes[:n_classes]:
        on_left[label] = 0

    best, below, above = -np.inf, 0, 0
    score, previous, left = -np.inf, uint64(lowest), 0
    for word in range(lowest >> uint64(6), (highest >> uint64(6)) + uint64(1)):
        bits, seen[word] = seen[word], 0
        while bits:
            rank = word * uint64(64) + trailing_zeros(bits)  # type: ignore[call-arg]
            bits &= bits - uint64(1)
            if (score > best) & (values[rank] > values[previous] + SMALLEST_GAP):
                best, below, above = score, int(np.int64(previous)), int(np.int64(rank))
            left_squares = right_squares = 0
            for label in classes[:n_classes]:
                tally, by_rank[rank, label] = by_rank[rank, label], 0
                left += tally
                count = on_left[label] = on_left[label] + (tally & WEIGHT)
                left_squares += count * count
                right_squares += (in_node[label] - count) * (in_node[label] - count)
            left_weight, right_weight = float(left & WEIGHT), float((total - left) & WEIGHT)
            left_gini = 1.0 - left_squares / (left_weight * left_weight)
            right_gini = 1.0 - right_squares / (right_weight * right_weight)
            score = -right_weight * right_gini - left_weight * left_gini
            if min(left, total - left) < smallest_leaf * ONE_ROW:
                score = -np.inf
            previous = rank
    return values[highest] > values[lowest] + SMALLEST_GAP, best, below, above


@compiled
def draw_rows(seed: int, bootstrap: bool, kinds: Indexes, tallies: Indexes, rows: Unsigned) -> int:
    """Add up each row's tally and list the rows drawn; give their number."""
    size = 1
    while size < len(kinds):
        size *= 2
    times = np.full(size, 0 if bootstrap else 1)
    if bootstrap:
        # RandomState.randint masks its bits and rejects what is out of range; here that takes no branch.
        np.random.seed(seed)  # noqa: NPY002  (numba's own copy of RandomState's generator)
        accepted = 0
        while accepted < len(kinds):
            row = np.random.randint(0, 2**31) & (size - 1)  # noqa: NPY002
            times[row] += 1
            accepted += row < len(kinds)
    for row in range(len(kinds)):
        tallies[kinds[row]] += times[row] + ONE_ROW * (times[row] > 0)
    drawn = 0
    for row in range(len(rows)):
        rows[drawn] = row
        drawn += tallies[row] > 0
    return drawn


@compiled
def add_tree(
    training: Training,
    limits: Limits,
    counters: Counters,
    seed: int,
    bootstrap: bool,
    queries: Singles,
    shares: Floats,
) -> None:
    """Grow one tree, and add the class shares of each query's leaf to `shares[query]`."""
    n_features, n_rows = training.ranks.shape
    tallies, rows = np.zeros(n_rows, np.int64), np.empty(n_rows, np.uint32)
    drawn = draw_rows(seed, bootstrap, training.kinds, tallies, rows)
    np.random.seed(seed)  # noqa: NPY002
    state = max(np.random.randint(0, SEEDS), 1)  # noqa: NPY002
    asked, features = np.arange(len(shares), dtype=np.uint32), np.arange(n_features, dtype=np.uint32)
    constants = np.empty(n_features, np.uint32)

    waiting = [(0, drawn, 0, len(asked), 0, 0)]
    while waiting:
        start, stop, first, last, depth, known = waiting.pop()
        node = rows[start:stop]
        n_classes, total = count_classes(node, training.labels, tallies, counters)
        best, chosen, below, above = -np.inf, -1, 0, 0
        if n_classes > 1 and depth < limits.max_depth and total >= limits.min_samples_split * ONE_ROW:
            # `features` runs: known constants drawn, those not drawn, new constants, untried, tried.
            skipped, constant, untried = 0, known, n_features
            while untried > constant and (
                untried == n_features
                or skipped + constant - known + n_features - untried < limits.max_features
            ):
                state = next_random(state)
                pick = skipped + (state & SEEDS) % (untried - (constant - known) - skipped)
                if pick < known:
                    features[skipped], features[pick] = features[pick], features[skipped]
                    skipped += 1
                    continue
                pick += constant - known
                feature = features[pick]
                varies, score, low, high = best_cut(
                    training, feature, node, tallies, counters, n_classes, total, limits.min_samples_leaf
                )
                if varies:
                    untried -= 1
                    features[pick], features[untried] = features[untried], feature
                    if score > best:
                        best, chosen, below, above = score, feature, low, high
                else:
                    features[pick], features[constant] = features[constant], feature
                    constants[constant] = feature
                    constant += 1
            for place in range(known):
                features[place] = constants[place]
            known = constant

        if chosen < 0:
            for label in counters.classes[:n_classes]:
                share = counters.in_node[label] / (total & WEIGHT)
                for query in asked[first:last]:
                    shares[query, label] += share
        else:
            threshold = training.values[chosen, below] / 2.0 + training.values[chosen, above] / 2.0
            middle = partition(rows, start, stop, training.ranks[chosen], below)
            between = partition(asked, first, last, queries[chosen], threshold)
            waiting.append((middle, stop, between, last, depth + 1, known))
            waiting.append((start, middle, first, between, depth + 1, known))
