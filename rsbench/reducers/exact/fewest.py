"""The fewest attributes that settle every conflict, which are the cheapest where all cost the same."""

import numpy as np

from rsbench.kernels.bit_sets import as_bits
from rsbench.kernels.compiling import Flags, Indexes
from rsbench.kernels.exact.hitting_sets import enumerate_covers, least_missed, swap_attributes
from rsbench.kernels.exact.relaxation import Levels
from rsbench.model.rows import distinct_rows
from rsbench.reducers.exact.conflicts import Conflicts

# The work of one call of a kernel: some milliseconds, after which Ctrl-C is heard.
_SLICE = 10**7
# A clause costs these kernels a few bits, so one look at the table may add many.
_BATCH = 1000
# The share of the work that goes to the local search.
_SWAPPING = 0.25


class Clauses:
    """The conflicts found so far, as the kernels of `hitting_sets` take them, roughly the smallest first.

    Attributes
    ----------
    weights : how hard the local search has found each clause.
    work : the simple operations spent on keeping them.
    """

    def __init__(self, conflicts: Conflicts, floor: Levels) -> None:
        self._conflicts, self._floor = conflicts, floor
        self.packed = as_bits(np.zeros((0, len(floor)), np.bool_))
        self.misses: Indexes = np.zeros((len(floor) + 1, 0), np.int64)
        self.weights: Indexes = np.zeros(0, np.int64)
        self.work = self._sorted = 0
        self._add(conflicts.needs)

    def levels(self, chosen: Indexes) -> Levels:
        """The chosen attributes, and those of the floor."""
        levels = self._floor.copy()
        levels[chosen] = 1
        return levels

    def are_met(self, chosen: Indexes) -> bool:
        """Whether `chosen` is a cover. If only the table shows that it is not, new clauses are kept."""
        self.work += len(chosen) * self.misses.shape[1]
        if np.bitwise_and.reduce(self.misses[np.append(chosen, -1)]).any():
            return False
        needs = self._conflicts.find(self.levels(chosen), _BATCH)
        self._add(needs)
        return not len(needs)

    def _add(self, needs: Levels) -> None:
        if not len(needs):
            return
        new, whole_words = as_bits(needs == 1), len(self.packed) // 64
        new = new[distinct_rows(new)[0]]
        self.packed = np.concatenate([self.packed, new])
        self.weights = np.concatenate([self.weights, np.ones(len(new), np.int64)])
        if len(self.packed) > 1.1 * self._sorted:
            order = np.argsort(self._unpacked(0).sum(axis=1), kind="stable")
            self.packed, self.weights = self.packed[order], self.weights[order]
            self._sorted, whole_words = len(order), 0
        missing = np.pad(~self._unpacked(64 * whole_words), ((0, 0), (0, 1)), constant_values=True)
        self.misses = np.hstack([self.misses[:, :whole_words], as_bits(missing.T)])
        self.work += 500_000 + 10 * missing.size + 5 * self.misses.size

    def _unpacked(self, start: int) -> Flags:
        octets = self.packed[start:].view(np.uint8)
        return np.unpackbits(octets, axis=1, count=len(self._floor), bitorder="little").view(np.bool_)


class FewestSearch:
    """Rules out one size after another from below, while a local search shrinks the best cover from above.

    With equal prices a linear relaxation bounds poorly, and enumerating sets of bits gets much further.
    The conflicts have one level, and each asks for one attribute.

    Parameters
    ----------
    floor : 1 for each attribute that must be chosen. No conflict found so far is met by one of these.
    cover : the selection to start from.
    """

    def __init__(self, conflicts: Conflicts, floor: Levels, cover: Levels) -> None:
        self._conflicts, self._floor = conflicts, floor
        self._clauses = Clauses(conflicts, floor)
        self._moved = np.zeros(len(floor), np.int64)
        self._kernel_work = 0
        self._start_size(0)
        self._accept(np.flatnonzero(cover > floor))

    @property
    def best(self) -> Levels:
        """The smallest cover found. No attribute of it can be dropped."""
        return self._clauses.levels(self._best)

    def run(self, work_limit: float) -> int | None:
        """Improve `best` for about `work_limit` simple operations.

        Returns None if it is proven the smallest, and else a size below which there is no cover.
        """
        start, swapping = self._work, 0
        while len(self._path) < len(self._best):
            before = self._work
            if before - start >= work_limit:
                return len(self._path) + int(self._floor.sum())
            if swapping < _SWAPPING * (before - start):
                self._swap()
                swapping += self._work - before
            else:
                self._enumerate()
        return None

    @property
    def _work(self) -> int:
        return self._kernel_work + self._clauses.work + self._conflicts.work

    def _start_size(self, size: int) -> None:
        self._path, self._depth = np.zeros(size, np.int64), 0
        self._allowed = as_bits(np.ones((1, len(self._floor)), np.bool_)).repeat(size + 1, axis=0)

    def _enumerate(self) -> None:
        clauses = self._clauses
        self._depth, found, work = enumerate_covers(
            clauses.packed, clauses.misses, self._path, self._allowed, self._depth, _SLICE
        )
        self._kernel_work += work
        if self._depth < 0:
            self._start_size(len(self._path) + 1)
        elif found and clauses.are_met(self._path[: self._depth]):
            self._accept(self._path[: self._depth])

    def _swap(self) -> None:
        clauses = self._clauses
        found, work = swap_attributes(
            clauses.packed, clauses.misses, self._trial, clauses.weights, self._moved, _SLICE
        )
        self._kernel_work += work
        if found and clauses.are_met(self._trial):
            self._accept(self._trial)

    def _accept(self, cover: Indexes) -> None:
        """Make a cover the best, without its spare attributes, and let the local search try one fewer."""
        clauses, best = self._clauses, np.sort(cover)
        for attribute in best[::-1]:
            if clauses.are_met(best[best != attribute]):
                best = best[best != attribute]
        self._best = best
        if len(best):
            self._trial = np.delete(best, least_missed(clauses.misses, best, clauses.weights, self._moved)[0])
