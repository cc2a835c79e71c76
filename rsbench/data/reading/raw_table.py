"""A table whose cells are read and whose columns have their names and roles, but not yet their types."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from rsbench.data.reading.columns.spelling import case_clash, respelled, respellings
from rsbench.data.reading.columns.types import BOUNDS, Typing
from rsbench.data.reading.grid import coded
from rsbench.data.reading.numbers import is_number
from rsbench.data.reading.options import ReadOptions, positions
from rsbench.data.reading.roles.assignment import Roles
from rsbench.data.reading.roles.identifiers import is_evident_id
from rsbench.data.reading.stack import Stack, TableFile
from rsbench.data.reading.wording import hint
from rsbench.errors import InputError


@dataclass
class RawTable:
    """Columns go by their position from 0. `respellings` gathers what was read as another category."""

    stack: Stack
    roles: Roles
    options: ReadOptions
    respellings: list[str] = field(default_factory=list)

    @cached_property
    def first(self) -> TableFile:
        return self.stack.files[0]

    @cached_property
    def names(self) -> list[str]:
        return self.first.names

    @cached_property
    def kept(self) -> set[int]:
        """The columns that the user wants as attributes, whatever they look like."""
        return {*positions("keep", self.options.keep, self.names), *self.roles.nominal}

    @cached_property
    def nominal(self) -> set[int]:
        """The columns that the user or the file declares to hold categories."""
        return {*self.roles.nominal, *self.first.grid.nominal}

    @cached_property
    def typing(self) -> Typing:
        return Typing(self.stack.decimal, self.options.missing, self.stack.place, self._marks_in_use)

    def cells(self, column: int) -> np.ndarray:
        return self.stack.cells.columns[column]

    def typed(self, column: int) -> np.ndarray | pd.Categorical:
        if column in self.nominal:
            return self.categories(column)
        typed = self.typing.typed(self.names[column], self.cells(column))
        return self._respelled(column, typed) if isinstance(typed, pd.Categorical) else typed

    def categories(self, column: int) -> pd.Categorical:
        return self._respelled(column, self.typing.categories(self.cells(column)))

    def _respelled(self, column: int, cells: pd.Categorical) -> pd.Categorical:
        if column in self.roles.nominal:
            return cells
        changes = respellings(cells.categories.tolist(), self._allowed(column) or ())
        self.respellings += [
            f"{form!r} as {usual!r} in {self.names[column]}" for form, usual in changes.items()
        ]
        return respelled(cells, changes) if changes else cells

    def _allowed(self, column: int) -> set[str] | None:
        """The categories that all the files declare; none for numbers; None if they do not say."""
        allowed = [file.grid.allowed.get(column) for file in self.stack.files]
        return None if None in allowed else set().union(*filter(None, allowed))

    def check_declared(self, column: int, cells: pd.Categorical) -> None:
        if column not in self.roles.nominal and (allowed := self._allowed(column)) is not None:
            self.typing.check_declared(self.names[column], cells, allowed)

    def check_categories(self, column: int, cells: pd.Categorical) -> None:
        """Refuse what breaks the file's declaration or, where nothing is declared, `Yes` beside `yes`."""
        self.check_declared(column, cells)
        if column in self.kept or self._allowed(column):
            return
        if clash := case_clash(cells.categories.tolist()):
            name = self.names[column]
            rare, *_, usual = sorted(clash, key=lambda spelling: (cells == spelling).sum())
            raise InputError(
                f"{self.typing.cell(name, cells == rare)} holds {rare!r} where other rows hold {usual!r}; "
                f"spell them alike, or say {hint('nominal', [name])} if they differ"
            )

    def is_evident_id(self, name: str, cells: np.ndarray | pd.Categorical) -> bool:
        """In the whole table, or in each of its files, which may each count their rows from 1."""
        if is_evident_id(name, cells):
            return True
        return len(self.stack.files) > 1 and all(is_evident_id(name, cells[i]) for i in self.stack.slices())

    def rows_without(self, role: str, column: int, absent: np.ndarray) -> str:
        """The start of a message on the rows that lack a class or a group."""
        start = f"{self.stack.place(int(absent.argmax()))} has no {role} in column {self.names[column]!r}"
        others = [self.stack.place(row) for row in np.flatnonzero(absent)[1:3]]
        if absent.sum() > 2:
            return f"{start} (one of {absent.sum():,} such rows)"
        return f"{start}, nor has {others[0]}" if others else start

    def _marks_in_use(self) -> list[str]:
        """The usual marks of a gap that the attributes hold, and the odd words among their numbers."""
        attributes = [i for i in self.roles.attributes if i not in self.roles.nominal]
        as_typed = Stack.of(self.stack.files, (), set(range(len(self.names))), self.options)
        marks: set[str] = set()
        for i in attributes:
            codes, distinct = coded(as_typed.cells.columns[i])
            numeric = np.array([is_number(cell) for cell in distinct])
            others = set(distinct[~numeric])
            if self.cells(i).dtype != object or numeric[codes].mean() > 0.8:
                marks |= {cell for cell in others if not cell.startswith(BOUNDS)}
            else:
                marks |= others & (self.typing.number_gaps if numeric.any() else self.typing.category_gaps)
        return sorted(marks - {""})
