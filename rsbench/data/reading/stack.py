"""The cells of one table, read from the files that hold its parts."""

from collections.abc import Collection
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from rsbench.data.reading.formats import read_grid
from rsbench.data.reading.grid import Grid, blank_rows, tidy
from rsbench.data.reading.header.layout import Layout, find_layout
from rsbench.data.reading.limits import check_shape
from rsbench.data.reading.numbers import NUMBER_GAPS, evident_mark, is_ambiguous, is_word
from rsbench.data.reading.options import ReadOptions
from rsbench.data.reading.summaries import summary_rows
from rsbench.data.reading.text import reading
from rsbench.data.reading.wording import DECIMAL_FIX, leaving_out
from rsbench.errors import InputError, listing


@dataclass(frozen=True)
class TableFile:
    """One file's table, found but not yet read in full."""

    path: Path
    grid: Grid
    layout: Layout

    @classmethod
    def of(cls, path: Path, options: ReadOptions) -> Self:
        grid = read_grid(path, options)
        return cls(path, grid, find_layout(grid, options))

    @cached_property
    def names(self) -> list[str]:
        """The header, with `c7` for a seventh column that has no name."""
        return [name or f"c{i}" for i, name in enumerate(self.layout.header, 1)]

    def evident_mark(self, columns: Collection[int]) -> str | None:
        """The decimal mark that the first rows show in these columns."""
        sample = self.layout.sample
        mark = evident_mark({row.at(i) for i in islice(columns, 500) for row in sample})
        if mark is None and self.grid.delimiter and self.grid.names is None:
            # Semicolons come from countries where 1.234 beside 950 is thousands. Elsewhere the sign is
            # a last zero, as in 1.200, since what writes 950 for 950.000 would write 1.2.
            ending = "" if self.grid.delimiter == ";" else "0"
            for i in columns:
                unsure = [row for row in sample if row.at(i).endswith(ending) and is_ambiguous(row.at(i))]
                if unsure and any(row.at(i).strip("0").isdecimal() for row in sample):
                    raise InputError(
                        f"row {unsure[0].number}, column {self.names[i]!r}, holds {unsure[0].at(i)!r}, "
                        f"which could be thousands or a fraction; {DECIMAL_FIX}"
                    )
        return mark

    def read(self, text: Collection[int], decimal: str, gaps: Collection[str], one_of_many: bool) -> "Cells":
        """The table's cells, without blank rows and those that sum up others."""
        with reading(self.path.name) if one_of_many else nullcontext():
            # Saying which columns start with a word saves parsing them twice.
            text = {*text, *(i for i, cell in enumerate(self.layout.sample[0].cells) if is_word(cell))}
            columns = self.grid.columns(self.layout.wanted, len(self.layout.header), text, decimal, gaps)
            rows, notes = self.grid.numbers[self.layout.wanted], []
            kept = ~blank_rows(columns)
            if self.grid.names is None:
                self._check_one_header(columns, rows)
                first = min(row.filled[0] for row in self.layout.sample)
                if labels := summary_rows(columns, first, kept):
                    kept[list(labels)] = False
                    which = listing(f"row {rows[i]} ({label})" for i, label in labels.items())
                    notes.append(f"Left out what sums up other rows of {self.path.name}: {which}")
            if not kept.any():
                raise InputError("it has no rows")
        return Cells(columns if kept.all() else [column[kept] for column in columns], rows[kept], notes)

    def _check_one_header(self, columns: list[np.ndarray], rows: np.ndarray) -> None:
        again = np.arange(len(rows))
        for name, column in zip(self.layout.header, columns, strict=True):
            if name and column.dtype != object:
                return
            if name:
                again = again[column[again] == name]
        if len(again) and any(self.layout.header):
            raise InputError(f"row {rows[again[0]]} repeats the header; {leaving_out(rows[again])}")


@dataclass(frozen=True)
class Cells:
    """Columns of floats or of text, and the number in its file of each of their rows."""

    columns: list[np.ndarray]
    rows: np.ndarray
    notes: list[str]


@dataclass(frozen=True)
class Stack:
    """The files' cells, one under another. `starts` holds the first row of each file, from 0."""

    files: list[TableFile]
    cells: Cells
    starts: np.ndarray
    decimal: str | None

    @classmethod
    def of(cls, files: list[TableFile], used: Collection[int], text: set[int], options: ReadOptions) -> Self:
        """Read the files, with the `text` columns as typed, and the decimal mark of the other `used` ones."""
        numeric = [i for i in used if i not in text]
        marks = filter(None, (file.evident_mark(numeric) for file in files))
        decimal: str | None = options.decimal or next(marks, None)
        gaps = NUMBER_GAPS if options.missing is None else options.missing

        def read(text: set[int]) -> list[Cells]:
            return [file.read(text, decimal or ".", gaps, len(files) > 1) for file in files]

        pieces = read(text)
        worded = {i for piece in pieces for i in numeric if piece.columns[i].dtype == object}
        if decimal is None:
            cells = (cell for piece in pieces for i in worded for cell in pd.unique(piece.columns[i]))
            decimal = evident_mark(tidy(cell) for cell in cells if isinstance(cell, str))
            pieces = read(text) if decimal == "," else pieces
        if len(pieces) == 1:
            return cls(files, pieces[0], np.zeros(1, dtype=int), decimal)
        if any(piece.columns[i].dtype != object for piece in pieces for i in worded):
            pieces = read(text | worded)
        check_shape(sum(len(piece.rows) for piece in pieces), len(pieces[0].columns))
        stacked = Cells(
            [np.concatenate(column) for column in zip(*(piece.columns for piece in pieces), strict=True)],
            np.concatenate([piece.rows for piece in pieces]),
            [note for piece in pieces for note in piece.notes],
        )
        return cls(files, stacked, np.cumsum([0, *(len(piece.rows) for piece in pieces[:-1])]), decimal)

    def place(self, row: int) -> str:
        """A row, given from 0, as the user would look it up."""
        file = self.files[np.searchsorted(self.starts, row, side="right") - 1]
        return f"row {self.cells.rows[row]}" + (f" of {file.path.name}" if len(self.files) > 1 else "")

    def without(self, unwanted: np.ndarray, note: str) -> "Stack":
        """The stack without the rows of a mask."""
        cells, kept = self.cells, ~unwanted
        remaining = Cells([column[kept] for column in cells.columns], cells.rows[kept], [*cells.notes, note])
        return Stack(self.files, remaining, np.searchsorted(np.flatnonzero(kept), self.starts), self.decimal)

    def slices(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([*self.starts, len(self.cells.rows)])]
