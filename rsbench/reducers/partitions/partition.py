"""Partitions of the rows into blocks of equal values, keeping only the blocks that still need splitting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes
from rsbench.kernels.partitions.binning import Bins
from rsbench.kernels.partitions.purity import gini_and_imprecise
from rsbench.kernels.partitions.refining import impurities, refine
from rsbench.kernels.threads import in_slices
from rsbench.model.scales.fitted import Coded

Tests = Sequence[int] | Indexes
Total = TypeVar("Total", Floats, Indexes)


@dataclass(frozen=True, eq=False)
class Partition:
    """The blocks that hold rows of more than one kind. A kind is a class, or whatever must be told apart.

    Block b is `rows[starts[b]:starts[b + 1]]`, sorted by kind. `kinds` has an entry for every row.
    """

    coded: Coded
    kinds: Codes
    rows: Codes
    starts: Codes

    @classmethod
    def whole(cls, coded: Coded, kinds: Codes) -> Self:
        """All rows in one block."""
        # NumPy sorts narrow integers in linear time.
        rows = kinds.astype(np.min_scalar_type(kinds.max())).argsort(kind="stable").astype(np.int32)
        if kinds[rows[0]] == kinds[rows[-1]]:
            return cls(coded, kinds, rows[:0], np.zeros(1, dtype=np.int32))
        return cls(coded, kinds, rows, np.array([0, len(rows)], dtype=np.int32))

    @property
    def settled(self) -> bool:
        """Whether every block has one kind."""
        return not len(self.rows)

    @cached_property
    def blocks(self) -> Indexes:
        """The block of each of `rows`."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def refined(self, tests: Tests) -> "Partition":
        coded, tests = self.coded, np.array(tests, dtype=np.int64)
        split = refine(coded.codes, coded.widths, self.kinds, self.rows, self.starts, tests)
        return Partition(coded, self.kinds, *split)

    def pairs(self) -> float:
        """The pairs of rows of different kinds that share a block."""
        sizes, counts = self._sizes()
        return float(sizes @ sizes - counts @ counts) / 2

    def pairs_after(self) -> Floats:
        """`pairs` after refining by each test."""
        return self._impurities(np.arange(len(self.rows), dtype=np.float64))

    def entropy(self) -> float:
        """The conditional entropy of the kinds, in bits."""
        sizes, counts = self._sizes()
        return float((sizes * np.log2(sizes)).sum() - (counts * np.log2(counts)).sum()) / len(self.kinds)

    def entropy_after(self) -> Floats:
        """`entropy` after refining by each test."""
        sizes = np.arange(1, np.diff(self.starts).max(initial=0) + 1)
        return self._impurities(np.diff(sizes * np.log2(sizes), prepend=0)) / len(self.kinds)

    def gini(self) -> float:
        """The Gini impurity of the kinds in a row's block, as a mean over the rows."""
        return float(self._unsplit().gini_after()[0])

    def gini_after(self) -> Floats:
        """`gini` after refining by each test."""
        return self._gini_and_imprecise(1.0)[0] / len(self.kinds)

    def imprecise(self, precision: float) -> float:
        """The rows of the blocks in which no kind has a share of `precision`."""
        return float(self._unsplit().imprecise_after(precision)[0])

    def imprecise_after(self, precision: float) -> Floats:
        """`imprecise` after refining by each test."""
        return self._gini_and_imprecise(precision)[1]

    def with_tests(self, codes: Bins, widths: Indexes) -> "Partition":
        """The same blocks, to be refined by the columns of `codes[row, test]`."""
        coded = Coded(np.ascontiguousarray(codes), widths, np.arange(len(widths) + 1))
        return Partition(coded, self.kinds, self.rows, self.starts)

    def summed(self, work: Callable[[Codes], Total]) -> Total:
        """The sum of `work(starts)` over slices of the blocks."""
        operations = len(self.rows) * len(self.coded.widths)
        parts = in_slices(lambda i, j: work(self.starts[i : j + 1]), len(self.starts) - 1, operations)
        return sum(parts[1:], parts[0])

    def _impurities(self, growth: Floats) -> Floats:
        codes, widths = self.coded.codes, self.coded.widths
        return self.summed(lambda starts: impurities(codes, widths, self.kinds, self.rows, starts, growth))

    def _gini_and_imprecise(self, precision: float) -> Floats:
        arrays = (self.coded.codes, self.coded.widths, self.kinds, self.rows)
        return self.summed(lambda starts: gini_and_imprecise(*arrays, starts, precision))

    def _unsplit(self) -> "Partition":
        """With one constant test, after which a score is that of the blocks as they are."""
        constant = np.zeros((len(self.kinds), 1), dtype=self.coded.codes.dtype)
        return self.with_tests(constant, np.ones(1, dtype=np.int64))

    def _sizes(self) -> tuple[Indexes, Indexes]:
        """The size of each block, and of each kind in each block."""
        kinds = self.kinds[self.rows]
        boundary = np.ones(len(kinds) + 1, dtype=np.bool_)
        boundary[1:-1] = kinds[1:] != kinds[:-1]
        boundary[self.starts] = True
        return np.diff(self.starts).astype(np.int64), np.diff(np.flatnonzero(boundary))


def indispensable(partition: Partition, tests: Tests) -> list[int]:
    """Those of `tests` without which the others do not settle the partition.

    Each half is examined under the other, so this takes m log m refinements, and usually far fewer.
    """
    if partition.settled or not len(tests):
        return []
    if len(tests) == 1:
        return [int(tests[0])]
    left, right = tests[: len(tests) // 2], tests[len(tests) // 2 :]
    return indispensable(partition.refined(right), left) + indispensable(partition.refined(left), right)


def pruned(
    partition: Partition, tests: Tests, substitutes: Callable[[int], Tests] = lambda test: ()
) -> list[int]:
    """Visit tests that together settle the partition, and drop each one that is not needed for that.

    A test that is needed gives way to the first of its `substitutes` that does as well.
    """
    if partition.settled or not len(tests):
        return []
    if len(tests) == 1:
        enough = (test for test in substitutes(tests[0]) if partition.refined([test]).settled)
        return [int(next(enough, tests[0]))]
    left, right = tests[: len(tests) // 2], tests[len(tests) // 2 :]
    kept = pruned(partition.refined(right), left, substitutes)
    return kept + pruned(partition.refined(kept), right, substitutes)
