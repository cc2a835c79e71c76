"""The costs that groups of tests share, as fixed charges in the search for the cheapest cover."""

import numpy as np

from rsbench.kernels.compiling import Flags, Floats, Indexes
from rsbench.kernels.exact.relaxation import Levels


class Fees:
    """A fee is one more attribute, after the real ones. It tells no rows apart, but others require it.

    A group pays the largest shared cost among its chosen tests. So it has a fee for each step from one
    distinct shared cost to the next, and a test requires all fees up to its own.

    Attributes
    ----------
    amounts : the price of each fee.
    required : `required[attribute, fee]`, for the real attributes.
    """

    def __init__(self, groups: Indexes, shared: Floats) -> None:
        fee_groups, totals = np.unique(np.column_stack([groups, shared])[shared > 0], axis=0).T
        follows = np.diff(fee_groups, prepend=-1) == 0
        self.amounts: Floats = totals - np.where(follows, np.roll(totals, 1), 0)
        self.required: Flags = (groups[:, None] == fee_groups) & (shared[:, None] >= totals)
        self._first = len(groups)

    def __len__(self) -> int:
        return len(self.amounts)

    def charged(self, levels: Levels) -> Levels:
        """The levels of the real attributes, and then those of just the fees that they require."""
        real = levels[: self._first]
        return np.concatenate([real, self.required[real > 0].any(axis=0)])

    def unpaid(self, attribute: int, low: Levels) -> Indexes:
        """The fees that an attribute requires, and that `low` does not hold."""
        if attribute >= self._first:
            return np.empty(0, np.int64)
        return self._first + np.flatnonzero(self.required[attribute] & (low[self._first :] == 0))

    def tighten(self, low: Levels, high: Levels) -> bool:
        """Take the fees of chosen attributes, and rule out those of refused fees. Returns whether any was."""
        if not len(self):
            return False
        due = (self.charged(low) > 0) & (low == 0)
        barred = self.required[:, high[self._first :] == 0].any(axis=1) & (high[: self._first] > 0)
        low[due] = 1
        high[: self._first][barred] = 0
        return bool(due.any() or barred.any())
