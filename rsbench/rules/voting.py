"""Rules as arrays, and the one way in which they vote."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from math import ceil
from typing import Self

import numpy as np

from rsbench.kernels.bit_sets import as_bits
from rsbench.kernels.compiling import Floats, Indexes
from rsbench.kernels.rules.voting import WORD, add_votes
from rsbench.rules.conditions import Condition, FilledTable

# Shares this near each other differ only by rounding.
_TIED = 1e-12


@dataclass(frozen=True, eq=False)
class CodedRules:
    """An entry for each rule, but in `conditions`, which lists the numbers of their conditions in turn.

    Attributes
    ----------
    lengths : how many conditions the rule has.
    covered, correct : how many training rows meet them, and how many of those have the rule's class.
    """

    conditions: Indexes
    lengths: Indexes
    classes: Indexes
    weights: Floats
    covered: Indexes
    correct: Indexes

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    @property
    def starts(self) -> Indexes:
        return np.concatenate([[0], self.lengths.cumsum()])

    def shares(self, conditions: Sequence[Condition], table: FilledTable, class_counts: Indexes) -> Floats:
        """Each class's share of a row's votes, or of the training rows if it gets none.

        Of tied classes, the commonest and then the first gets a trace more, so that the largest share wins.
        """
        votes = self._votes(conditions, table, len(class_counts))
        votes[~votes.any(axis=1)] = class_counts
        shares = votes / votes.sum(axis=1, keepdims=True)
        tied = shares >= shares.max(axis=1, keepdims=True) - _TIED
        rows = np.flatnonzero(tied.sum(axis=1) > 1)
        shares[rows, (tied[rows] * class_counts).argmax(axis=1)] += 2 * _TIED
        return shares / shares.sum(axis=1, keepdims=True)

    def _votes(self, conditions: Sequence[Condition], table: FilledTable, n_classes: int) -> Floats:
        words = ceil(table.n_rows / WORD)
        met = np.zeros((len(conditions), words), dtype=np.int64)
        for number in np.flatnonzero(np.bincount(self.conditions)).tolist():
            met[number] = as_bits(table.meeting(conditions[number]))
        votes = np.zeros((words * WORD, n_classes))
        add_votes(met.view(np.uint64), self.starts, self.conditions, self.classes, self.weights, votes)
        return votes[: table.n_rows]
