"""A whole data set as numbers."""

from dataclasses import dataclass
from functools import cached_property

from rsbench.digests import digest
from rsbench.kernels.compiling import Codes, Indexes
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable


@dataclass(frozen=True, eq=False)
class DecisionTable:
    """The condition attributes, and for each row its class and its case, as numbers from 0.

    The rows of one case, such as a patient's or the copies of a row, always share a fold.
    """

    conditions: InformationTable
    labels: Codes
    cases: Indexes
    class_names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def n_classes(self) -> int:
        return int(self.labels.max()) + 1

    @cached_property
    def checksum(self) -> str:
        return digest(
            repr(self.conditions.schema), self.conditions.cells, self.labels, self.cases, self.class_names
        )

    def problem(self) -> Problem:
        return Problem(self.conditions, self.labels, self.cases, self.class_names)

    def rows(self, rows: Indexes) -> "DecisionTable":
        """A copy of these rows."""
        return DecisionTable(
            self.conditions.rows(rows), self.labels[rows], self.cases[rows], self.class_names
        )
