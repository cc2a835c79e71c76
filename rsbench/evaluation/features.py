"""What judges get: chosen attributes at their scales, prepared by the training rows alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from rsbench.kernels.compiling import Floats, Indexes
from rsbench.model.problem import Preparation, Problem
from rsbench.model.scales.fitted import Scales
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable

# An attribute and its scale. Scale 0 stands for the values as they are.
Test = tuple[int, int]
Matrix: TypeAlias = Floats | sparse.csr_matrix

# Past this many 0/1 columns for each attribute, a matrix is sparse, so that it grows only with the cells.
_MOST_DENSE_COLUMNS = 32


@dataclass(frozen=True)
class Columns:
    """Prepared values of some rows. `categories` has those of the training rows, for each nominal test."""

    values: dict[Test, Floats]
    categories: dict[Test, Floats]
    n_rows: int

    def rows(self, rows: Indexes) -> "Columns":
        return Columns(
            {test: values[rows] for test, values in self.values.items()}, self.categories, len(rows)
        )

    def codes(self, tests: tuple[Test, ...]) -> Floats:
        """One column for each test; that of a nominal one holds codes."""
        return self._dense([self.values[test][None] for test in tests])

    def one_hot(self, tests: tuple[Test, ...]) -> Matrix:
        """A nominal test has a 0/1 column for each category of the training rows."""
        width = sum(len(self.categories[test]) if test in self.categories else 1 for test in tests)
        if width > _MOST_DENSE_COLUMNS * len(tests):
            return self._sparse(tests)
        return self._dense([self._dense_block(test) for test in tests])

    def _dense(self, blocks: list[np.ndarray]) -> Floats:
        matrix = np.empty((self.n_rows, sum(map(len, blocks))))
        if blocks:
            np.concatenate(blocks, out=matrix.T)
        return matrix

    def _dense_block(self, test: Test) -> np.ndarray:
        values = self.values[test]
        return values == self.categories[test][:, None] if test in self.categories else values[None]

    def _sparse(self, tests: tuple[Test, ...]) -> sparse.csr_matrix:
        """Each test has at most one cell in a row: its value, or a 1 under its category."""
        cells, places, width = self.codes(tests), np.empty((self.n_rows, len(tests)), np.int32), 0
        for position, test in enumerate(tests):
            if test in self.categories:
                found = pd.Index(self.categories[test]).get_indexer(pd.Index(self.values[test]))
                cells[:, position], places[:, position] = found >= 0, width + found
                width += len(self.categories[test])
            else:
                places[:, position] = width
                width += 1
        kept = cells != 0
        starts = np.append(0, kept.sum(axis=1).cumsum())
        return sparse.csr_matrix((cells[kept], places[kept], starts), (self.n_rows, width))


class Features:
    """Learns from training rows how to prepare some tests. `training` holds those rows, prepared."""

    def __init__(
        self, table: InformationTable, labels: np.ndarray, scaling: Scaling, tests: Iterable[Test]
    ) -> None:
        wanted = sorted(set(tests))
        self._plain = [attribute for attribute, scale in wanted if not scale]
        self._binned = [(attribute, scale) for attribute, scale in wanted if scale]
        if self._plain:
            self._preparation = Preparation.learn(table.keeping(self._plain))
        if self._binned:
            self._scales = Scales(Problem(table, labels), scaling)
        values, schema = self._values(table), table.schema
        categories = {
            test: np.unique(values[test]) for test in wanted if schema.nominal[schema.finest[test[0]]]
        }
        self.training = Columns(values, categories, len(table))

    def of(self, table: InformationTable) -> Columns:
        return Columns(self._values(table), self.training.categories, len(table))

    def _values(self, table: InformationTable) -> dict[Test, Floats]:
        values = {}
        if self._plain:
            kept = table.keeping(self._plain)
            prepared = self._preparation.apply(kept)
            for attribute, column in zip(self._plain, kept.schema.finest, strict=True):
                values[attribute, 0] = prepared[column]
        for attribute, scale in self._binned:
            # A reduct of the whole table may name a scale that these training rows are too few to have.
            available = min(scale, self._scales.counts[attribute])
            values[attribute, scale] = self._scales.features(table, attribute, available)
        return values
