"""Damage to training rows, for the study of robustness."""

from typing import Literal, NamedTuple

import numpy as np

from rsbench.kernels.compiling import Indexes
from rsbench.model.decision_table import DecisionTable
from rsbench.model.table import InformationTable


class Noise(NamedTuple):
    """What is damaged, and in what share of the rows."""

    kind: Literal["labels", "attributes"]
    level: float

    def damage(self, table: DecisionTable, n_classes: int, random: np.random.Generator) -> None:
        """Change the table in place."""
        if self.kind == "labels":
            rows = self._some_rows(len(table), random)
            table.labels[rows] = (table.labels[rows] + random.integers(1, n_classes, len(rows))) % n_classes
        else:
            self._garble(table.conditions, random)

    def _some_rows(self, count: int, random: np.random.Generator) -> Indexes:
        return random.permutation(count)[: round(self.level * count)]

    def _garble(self, table: InformationTable, random: np.random.Generator) -> None:
        for columns in table.schema.attributes.values():
            rows = self._some_rows(len(table), random)
            finest = table.cells[columns[0]]
            if len(columns) > 1 or table.schema.nominal[columns[0]]:
                # Another row's values keep categories valid and given scales nested.
                donors = random.integers(len(table), size=len(rows))
                for column in columns:
                    table.cells[column, rows] = table.cells[column, donors]
            elif not np.isnan(finest).all():
                finest[rows] = random.uniform(np.nanmin(finest), np.nanmax(finest), len(rows))
