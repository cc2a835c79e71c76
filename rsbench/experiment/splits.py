"""A data set as workers get it, and the rows of it that one piece of work may learn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rsbench.experiment.digests import digest, seed_from
from rsbench.kernels.compiling import Codes, Indexes
from rsbench.model.table import InformationTable


@dataclass(frozen=True, eq=False)
class Sample:
    """`units` tells which rows stay in one fold."""

    table: InformationTable
    labels: Codes
    units: Indexes

    @cached_property
    def checksum(self) -> str:
        schema = self.table.schema
        return digest(schema.columns, schema.categories, self.table.cells, self.labels, self.units)


@dataclass(frozen=True, eq=False)
class Split:
    """Training rows; the others are for testing. `repeat` and `fold` count from 1, and are 0 for no fold.

    `noise` is the kind and the share of the damage done to the training rows.
    """

    train: Indexes
    seed: int
    repeat: int = 0
    fold: int = 0
    noise: tuple[str, float] | None = None

    @cached_property
    def checksum(self) -> str:
        return digest(self.train, self.seed, self.noise)

    def test(self, n_rows: int) -> Indexes:
        return np.delete(np.arange(n_rows), self.train)

    def training(self, sample: Sample) -> tuple[InformationTable, Codes]:
        """A copy of the training rows, with the same noise for whoever asks."""
        table, labels = sample.table.rows(self.train), sample.labels[self.train]
        if self.noise:
            kind, share = self.noise
            # A stream of its own, or the damaged rows would be those that KNN's ties favour.
            random = np.random.default_rng(seed_from(self.seed, "noise"))
            if kind == "labels":
                _mislabel(labels, int(sample.labels.max()) + 1, share, random)
            else:
                _garble(table, share, random)
        return table, labels


def _some_rows(count: int, share: float, random: np.random.Generator) -> Indexes:
    return random.permutation(count)[: round(share * count)]


def _mislabel(labels: Codes, n_classes: int, share: float, random: np.random.Generator) -> None:
    rows = _some_rows(len(labels), share, random)
    labels[rows] = (labels[rows] + random.integers(1, n_classes, len(rows))) % n_classes


def _garble(table: InformationTable, share: float, random: np.random.Generator) -> None:
    for columns in table.schema.attributes.values():
        rows = _some_rows(len(table), share, random)
        finest = table.cells[columns[0]]
        if len(columns) > 1 or table.schema.nominal[columns[0]]:
            # Another row's values keep categories valid and given scales nested.
            donors = random.integers(len(table), size=len(rows))
            for column in columns:
                table.cells[column, rows] = table.cells[column, donors]
        elif not np.isnan(finest).all():
            finest[rows] = random.uniform(np.nanmin(finest), np.nanmax(finest), len(rows))
