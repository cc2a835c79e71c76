"""The rows of a table that one piece of work may learn from, and those that test it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rsbench.digests import digest, seed_from
from rsbench.kernels.compiling import Indexes
from rsbench.model.decision_table import DecisionTable
from rsbench.model.noise import Noise


def _no_rows() -> Indexes:
    return np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Split:
    """Every row that is neither in `test` nor `unused` is for training.

    `repeat` and `fold` count from 1, and are 0 for no fold. The training rows are not kept, because under
    leave-one-out their lists would grow with the square of the rows.
    """

    n_rows: int
    seed: int
    test: Indexes = field(default_factory=_no_rows)
    unused: Indexes = field(default_factory=_no_rows)
    repeat: int = 0
    fold: int = 0
    noise: Noise | None = None

    @cached_property
    def checksum(self) -> str:
        return digest(self.test, self.unused, self.seed, self.noise)

    @property
    def train(self) -> Indexes:
        return np.delete(np.arange(self.n_rows), np.concatenate([self.test, self.unused]))

    def training(self, table: DecisionTable) -> DecisionTable:
        """A copy of the training rows, with the same noise for whoever asks."""
        training = table.rows(self.train)
        if self.noise:
            # A stream of its own, or the damaged rows would be those that KNN's ties favour.
            self.noise.damage(training, table.n_classes, np.random.default_rng(seed_from(self.seed, "noise")))
        return training
