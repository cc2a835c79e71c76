"""The neighbourhood relation of a growing set of attributes, in memory linear in the rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes
from rsbench.kernels.neighborhoods.block_counts import parts_all_values
from rsbench.kernels.neighborhoods.neighbor_counts import KINDS, count_alone, count_pairs
from rsbench.kernels.neighborhoods.neighbor_pairs import Bounds, Pairs, find_pairs, find_windows, narrow
from rsbench.kernels.simd import LANES
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.neighborhoods.blocks import Blocks
from rsbench.reducers.neighborhoods.columns import limit_of, logs_of_sizes, panels_of, sorted_columns
from rsbench.reducers.neighborhoods.impure_rows import ImpureRows

# At 12 bytes a pair, 200 MB.
KEPT_PAIRS = 2**24
# A block of rows has at most this many pairs, and this many pairs times attributes, which keeps a call short.
BLOCK_PAIRS, _BLOCK_WORK = 2**21, 2**29
# But it has enough rows to reuse what is in the cache.
_FEWEST_ROWS = 16
# `Blocks` holds a count for each block and class, which this keeps linear in the rows.
_MOST_CLASSES = 100
# Up to so many rows, a list of pairs is faster than `ImpureRows`.
FEW_ROWS = 5000


@dataclass(frozen=True)
class Pairing:
    """The pairs that a measure needs. Each that it can do without saves time, and spoils some counts.

    Attributes
    ----------
    same_class : pairs within a class too. Else SAME and SURPRISE do not hold.
    both_ways : a pair from each of its rows. Else only the sums of SAME and MIXED over the classes hold.
    every_pair : more than a row's first neighbour in a class. Else only IMPURE and REACHED hold.
    every_class : more than a row's first neighbour of another class. Else only IMPURE holds.
    """

    same_class: bool = True
    both_ways: bool = True
    every_pair: bool = True
    every_class: bool = True


class Relation:
    """The pairs of rows within `radius` on the attributes added so far. The radius may shrink, never grow.

    The pairs only thin out. So each block of rows keeps its list once that is within its share of
    `KEPT_PAIRS`. Until then, and while there is one attribute, each count finds the list afresh.
    """

    def __init__(self, problem: Problem, radius: float, pairing: Pairing) -> None:
        self.problem, self.radius, self.pairing = problem, radius, pairing
        self._chosen: list[int] = []
        block_pairs = min(BLOCK_PAIRS, _BLOCK_WORK // problem.n_attributes)
        self._block_rows = min(max(block_pairs // problem.n_rows, _FEWEST_ROWS), problem.n_rows)
        self._blocks = ceil(problem.n_rows / self._block_rows)
        self._kept: dict[int, Pairs] = {}
        self._passed = 0  # the number of chosen attributes that the kept distances include

    def add(self, *attributes: int) -> None:
        if attributes and not self._chosen:
            labels = self.problem.labels
            by_value = self.problem.values[attributes[0]].argsort()
            self._order = by_value[labels[by_value].argsort(kind="stable")]
            self._padded_order = np.resize(self._order, len(labels) + LANES)
            self._labels = labels[self._order]
            self._class_starts = self._labels.searchsorted(np.arange(self.problem.n_classes + 1))
        self._chosen += attributes

    def counts(self, candidates: Indexes) -> Floats:
        """`counts[kind, class, candidate]` with each candidate added, as in `kernels.neighbor_counts`."""
        problem, limit = self.problem, limit_of(self.radius)
        if not self._chosen:
            return single_counts(problem, self.radius)[:, :, candidates]
        columns = problem.values[self._chosen].take(self._padded_order, axis=1)
        panels = panels_of(problem, candidates, self._order)
        logs = problem.shared(logs_of_sizes) if self.pairing == Pairing() else np.empty(0)

        def count(start: int, stop: int) -> Floats:
            counts = np.zeros((len(KINDS), problem.n_classes, len(panels), LANES))
            for block in range(start, stop):
                pairs = self._pairs(block, columns, limit)
                count_pairs(panels, self._labels, limit, self.pairing.every_pair, logs, counts, *pairs)
            return counts

        listed = sum(len(pairs[-1]) for pairs in self._kept.values())
        unlisted = (self._blocks - len(self._kept)) * self._block_rows * problem.n_rows / 4
        operations = (listed + unlisted) * (1 + len(panels)) + unlisted * len(columns) / 8
        total = np.sum(in_slices(count, self._blocks, operations), axis=0)
        self._passed = len(columns)
        counts = total.reshape(len(KINDS), problem.n_classes, -1)[:, :, : len(candidates)]
        return counts if self.pairing.both_ways else 2 * counts

    def _pairs(self, block: int, columns: Floats, limit: float) -> Pairs:
        if block in self._kept:
            pairs = self._kept[block]
            for column in columns[self._passed :]:
                pairs = self._kept[block] = _first_runs(pairs, narrow(column, limit, *pairs))
            return pairs
        windows = self._windows(block, columns[0], limit)
        room = _empty_pairs(len(windows), int((windows[:, 2] - windows[:, 1]).sum()))
        rows, bounds, others, squared = pairs = _first_runs(room, find_pairs(columns, windows, limit, *room))
        if len(columns) > 1 and len(others) <= KEPT_PAIRS / self._blocks:
            # Copies let go of the room that the whole windows took.
            self._kept[block] = rows.copy(), bounds.copy(), others.copy(), squared.copy()
        return pairs

    def _windows(self, block: int, column: Floats, limit: float) -> Bounds:
        start = block * self._block_rows
        stop = min(start + self._block_rows, self.problem.n_rows)
        windows = np.empty(((stop - start) * self.problem.n_classes, 3), np.uint64)
        wanted = self.pairing.same_class, self.pairing.both_ways
        count = find_windows(column, self._labels, self._class_starts, start, stop, limit, *wanted, windows)
        return windows[:count]


def relation_of(problem: Problem, radius: float, pairing: Pairing) -> Relation | Blocks | ImpureRows:
    """The relation of no attributes, in the form that is the fastest for this table."""
    columns = problem.shared(sorted_columns)[0]
    if problem.n_classes <= _MOST_CLASSES and parts_all_values(columns, limit_of(radius)):
        return Blocks(problem, radius)
    if not pairing.every_class and problem.n_rows > FEW_ROWS:
        return ImpureRows(problem, radius)
    return Relation(problem, radius, pairing)


def single_counts(problem: Problem, radius: float) -> Floats:
    """The counts of each attribute alone. They need no list of pairs."""
    return problem.shared(_single_counts, radius)


def whole_counts(problem: Problem, radii: Iterable[float], pairing: Pairing) -> dict[float, Floats]:
    """The counts of all attributes together at each radius, from the pairs within the largest."""
    radii = sorted(set(radii), reverse=True)
    # The widely spread attributes go first, since they part the most pairs.
    order = np.argsort(-problem.values.var(axis=1))
    relation = relation_of(problem, radii[0], pairing)
    relation.add(*order[:-1].tolist())
    counts = {}
    for radius in radii:
        relation.radius = radius
        counts[radius] = relation.counts(order[-1:])
    return counts


def _single_counts(problem: Problem, radius: float) -> Floats:
    columns, labels = problem.shared(sorted_columns)[0], problem.shared(_sorted_labels)
    limit, logs = limit_of(radius), problem.shared(logs_of_sizes)
    counts = np.zeros((len(KINDS), problem.n_classes, len(columns)))
    in_slices(
        lambda start, stop: count_alone(columns, labels, start, stop, limit, logs, counts),
        len(columns),
        20 * columns.size,
    )
    return counts


def _sorted_labels(problem: Problem) -> Codes:
    return problem.labels[problem.shared(sorted_columns)[1]]


def _empty_pairs(runs: int, size: int) -> Pairs:
    return np.empty(runs, np.uint32), np.empty(runs + 1, np.uint64), np.empty(size, np.uint32), np.empty(size)


def _first_runs(pairs: Pairs, runs: int) -> Pairs:
    rows, bounds, others, squared = pairs
    return rows[:runs], bounds[: runs + 1], others[: bounds[runs]], squared[: bounds[runs]]
