"""The pairs of rows that a selection must keep apart, found as they are needed."""

from functools import partial

import numpy as np

from rsbench.kernels.compiling import Codes, Indexes
from rsbench.kernels.exact.conflicts import SAMPLE, nearest_conflicts
from rsbench.kernels.exact.relaxation import Levels
from rsbench.kernels.partitions.binning import Bins
from rsbench.kernels.threads import in_slices
from rsbench.model.rows import row_ranks

# How many pairs one look at the table may add. A few near pairs say more than many far ones.
_BATCH = 20


def distinct_by_decision(table: Bins, decisions: Indexes | Codes) -> Indexes:
    """One index for each distinct row and decision, sorted by decision and then by the row's values."""
    return np.unique(decisions.astype(np.int64) * len(table) + row_ranks(table), return_index=True)[1]


class Conflicts:
    """Each two rows of different decisions are to differ on `redundancy` attributes, or on all that can.

    A selection gives each attribute a level: 0 leaves it out, and each higher one splits the values of the
    one below. `codes[row, level - 1, attribute]` are those values.

    Attributes
    ----------
    needs : for each pair found so far, the level from which each attribute tells it apart.
    demands : how many attributes each of these pairs asks for.
    work : the simple operations spent on looking.
    """

    def __init__(self, codes: Bins, decisions: Indexes, redundancy: int) -> None:
        rows = distinct_by_decision(codes[:, -1], decisions)
        self._codes: np.ndarray = np.ascontiguousarray(codes[rows])
        self._decisions = decisions[rows]
        width = codes.shape[2]
        self._redundancy = min(redundancy, width)
        self._salts: Indexes = np.random.default_rng(0).integers(2**63, size=(width,))
        self.needs: Levels = np.empty((0, width), np.int16)
        self.demands: Indexes = np.empty(0, np.int64)
        self.work = 0

    def unmet(self, levels: Levels) -> Levels:
        """The needs of some pairs that `levels` serves too little. There are none only if it is a cover."""
        self.work += self.needs.size
        short = (self.needs <= levels).sum(axis=1) < self.demands
        if short.any():
            return self.needs[short]
        needs = self.find(levels, _BATCH)
        return self._remember(needs) if len(needs) else needs

    def find(self, levels: Levels, most: int) -> Levels:
        """As `unmet`, but from a new look at the table, of which nothing is kept."""
        chosen = np.flatnonzero(levels)
        taken = np.ascontiguousarray(self._codes[:, levels[chosen] - 1, chosen])
        # Rows that differ on fewer than r of the chosen attributes agree on one of any r groups of them.
        for group in range(min(self._redundancy, len(chosen) + 1)):
            members = slice(group, None, self._redundancy)
            needs = self._nearest(taken, taken[:, members] @ self._salts[chosen[members]], most)
            if len(needs):
                return needs
        return self.needs[:0]

    def _nearest(self, taken: Bins, blocks: Indexes, most: int) -> Levels:
        """The needs of the nearest conflicts within blocks. Blocks that share a hash only cost time."""
        order = np.argsort(blocks, kind="stable")  # which keeps each block sorted by decision
        blocks, count = blocks[order], len(order)
        runs = np.cumsum(np.r_[False, (np.diff(blocks) != 0) | (np.diff(self._decisions[order]) != 0)])
        first_rival, block_end = (np.searchsorted(keys, keys, side="right") for keys in (runs, blocks))
        partners, distances = np.zeros((2, count), np.int64)
        look = partial(nearest_conflicts, self._codes, taken, order, first_rival, block_end, self._redundancy)
        rivals = block_end - first_rival
        operations = np.minimum(rivals, SAMPLE).sum() * self._codes[0].size
        if self._redundancy > 1:  # then most rivals may be far enough apart, and all are tried
            operations += rivals.sum() * (20 + taken.shape[1])
        work = in_slices(partial(look, partners, distances), count, operations)
        self.work += sum(work) + 300 * (count + 1000)  # the latter for the sorting above
        found = np.flatnonzero(distances)
        found = found[np.argsort(distances[found], kind="stable")[:most]]
        return 1 + (self._codes[order[found]] == self._codes[partners[found]]).sum(axis=1, dtype=np.int16)

    def _remember(self, needs: Levels) -> Levels:
        """Keep the pairs that no earlier one of them implies."""
        demands = np.minimum((needs <= self._codes.shape[1]).sum(axis=1), self._redundancy)
        implied = (needs[:, None] <= needs).all(axis=2) & (demands[:, None] <= demands)
        kept = ~np.tril(implied, -1).any(axis=1)
        self.needs = np.concatenate([self.needs, needs[kept]])
        self.demands = np.concatenate([self.demands, demands[kept]])
        return needs[kept]
