"""Where the class is the last column only by custom: whether another column is as likely, or likelier."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rsbench.data.reading.grid import coded, near_edges
from rsbench.data.reading.numbers import CATEGORY_GAPS, is_word, number
from rsbench.data.reading.raw_table import RawTable
from rsbench.data.reading.roles.identifiers import MOST_CATEGORIES, NEARLY_ALL
from rsbench.data.reading.roles.names import hints_at_class, is_numbered, names_id, names_person_id, names_sex
from rsbench.data.reading.wording import hint

_SAMPLE_ROWS = 5000
_EDGE_COLUMNS = 100
_MOST_CLASSES = 50


@dataclass(frozen=True)
class Candidate:
    """A column as it looks in a sample of the rows. `sizes` counts the rows of each of its `values`."""

    name: str
    choice: str
    values: frozenset[str] | frozenset[float]
    sizes: np.ndarray
    numbers: np.ndarray | None
    nominal: bool
    has_gaps: bool

    @classmethod
    def of(cls, table: RawTable, column: int, rows: np.ndarray) -> Self:
        cells = table.cells(column)[rows]
        if cells.dtype == object:
            cells = _parsed(cells, table.stack.decimal or ".")
        counts = pd.Series(cells, dtype=cells.dtype).value_counts()
        numbers = None if cells.dtype == object else counts.index.to_numpy()
        return cls(
            name=table.names[column],
            choice=hint("target", table.first.layout.header[column] or column + 1),
            values=frozenset(counts.index),
            sizes=counts.to_numpy(),
            numbers=numbers,
            nominal=numbers is None or column in table.nominal,
            has_gaps=counts.sum() < len(rows),
        )

    def __str__(self) -> str:
        return f"{self.name!r} ({len(self.values):,} values)"

    @property
    def rows_per_value(self) -> float:
        return self.sizes.sum() / max(len(self.values), 1)

    @property
    def is_whole(self) -> bool:
        return self.numbers is not None and bool((self.numbers == np.floor(self.numbers)).all())

    @property
    def may_be_id(self) -> bool:
        return (self.nominal or self.is_whole) and self.rows_per_value * NEARLY_ALL <= 1

    @property
    def may_be_class(self) -> bool:
        """Whether it sorts every row into a few groups, by words or by codes that count from 0 or 1."""
        count = len(self.values)
        if self.has_gaps or not 2 <= count <= _MOST_CLASSES or self.rows_per_value < 2:
            return False
        if self.is_unlike_class or self.sizes.max() > 0.95 * self.sizes.sum():
            return False
        if self.nominal or self.numbers is None:
            return True
        return self.is_whole and (
            count == 2 or (self.numbers.min() <= 1 and np.ptp(self.numbers) < 2 * count)
        )

    @property
    def is_unlike_class(self) -> bool:
        """Whether it has many values, and they are thin, or an ID's, or numbers that start far from 1."""
        if len(self.values) <= MOST_CATEGORIES:
            return False
        if self.rows_per_value < 4 or names_id(self.name) or names_person_id(self.name):
            return True
        return not self.nominal and self.numbers is not None and self.numbers.min() > 1

    def shares_values(self, other: "Candidate") -> bool:
        return len(self.values & other.values) >= 0.8 * len(self.values | other.values)


def _parsed(cells: np.ndarray, decimal: str) -> np.ndarray:
    """Text as floats if it holds no word, and with None for its gaps if it does."""
    codes, distinct = coded(cells)
    if any(map(is_word, distinct)):
        return np.where(np.isin(distinct, ["", *CATEGORY_GAPS]), np.array(None), distinct)[codes]
    return np.array([number(cell, decimal) for cell in distinct])[codes]


@dataclass(frozen=True)
class Rivals:
    """The column that was taken as the class, and the others in the file's order."""

    taken: Candidate
    others: list[Candidate]

    @classmethod
    def of(cls, table: RawTable) -> Self:
        # Rows at even steps could all fall in one class.
        count = len(table.stack.cells.rows)
        rows = np.random.default_rng(0).choice(count, min(count, _SAMPLE_ROWS), replace=False)
        listed = [i for i in table.roles.attributes if i not in table.first.grid.unlisted]
        others = [Candidate.of(table, i, rows) for i in near_edges(listed, _EDGE_COLUMNS)]
        return cls(Candidate.of(table, table.roles.target, rows), [each for each in others if each.values])

    @property
    def leading(self) -> Candidate | None:
        """The first column that is no ID."""
        return next((each for each in self.others[:3] if not each.may_be_id), None)

    @property
    def only_nominal(self) -> Candidate | None:
        nominal = [each for each in self.others if each.nominal and not each.may_be_id]
        return nominal[0] if len(nominal) == 1 and not self.taken.nominal else None

    @property
    def rival(self) -> Candidate | None:
        """A plausible class that stands out: by its name, as the only nominal column, or as the first."""
        named = [each for each in self.others if hints_at_class(each.name) and len(each.name) > 1]
        marked = [*named, self.only_nominal, self.leading]
        return next((each for each in marked if each and each.may_be_class), None)

    @property
    def likeliest(self) -> Candidate | None:
        """The rival, or else the plausible class of fewest values."""
        plausible = [each for each in self.others if each.may_be_class]
        return self.rival or min(
            plausible, key=lambda each: (not each.nominal, len(each.values)), default=None
        )

    def clearly_likelier(self) -> Candidate | None:
        taken, rival = self.taken, self.rival
        if taken.is_unlike_class:
            return self.likeliest
        if rival is None or len(taken.values) <= 2:
            return None
        one_of_a_kind = rival.values.isdisjoint(taken.values) and not self._is_typical(rival)
        if self._is_typical(taken) and one_of_a_kind:
            return rival
        return rival if self._is_one_more_count() else None

    def as_likely(self) -> Candidate | None:
        taken, rival = self.taken, self.rival
        if rival is None or (self._is_typical(rival) and not self._is_typical(taken)):
            return None
        if is_numbered(taken.name):
            return rival
        # People who name their columns mostly put the class last, so it takes a sign to doubt it.
        if names_sex(rival.name):
            return None
        if len(taken.values) > len(rival.values) or (rival is self.leading and rival is self.only_nominal):
            return rival
        return rival if hints_at_class(rival.name) else None

    def _is_typical(self, column: Candidate) -> bool:
        """Whether it has the values of three or more other columns, and of half of them."""
        alike = sum(each is not column and column.shares_values(each) for each in self.others)
        return alike >= max(3, len(self.others) / 2)

    def _is_one_more_count(self) -> bool:
        """Whether the class taken has many numbers, some in one row only, as another column has."""

        def is_count(column: Candidate) -> bool:
            many = column.is_whole and not column.nominal and len(column.values) > MOST_CATEGORIES
            return many and not column.may_be_id and (column.sizes == 1).sum() >= 3

        return is_count(self.taken) and any(map(is_count, self.others))
