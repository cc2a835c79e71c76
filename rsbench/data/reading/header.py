"""Where a grid's table is: past any title, under any header."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from rsbench.data.reading.grid import Grid, Row
from rsbench.data.reading.numbers import is_number, is_word, number
from rsbench.data.reading.options import ReadOptions, span
from rsbench.data.reading.roles import names_class
from rsbench.errors import InputError

_SAMPLE_ROWS = 100
_SAMPLE_COLUMNS = 150


@dataclass(frozen=True)
class Layout:
    """A table within a grid.

    Attributes
    ----------
    header : each column's name; empty where it has none.
    wanted : which of the grid's rows are data.
    sample : the first of those rows.
    """

    header: list[str]
    wanted: np.ndarray
    sample: list[Row]
    described: str

    def holds_numbers(self, column: int) -> bool:
        """Whether the sample has no word in this column."""
        return not any(is_word(row.at(column)) for row in self.sample)


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    wanted = wanted_rows(grid, options)
    rows = _sample(grid, wanted)
    if not rows:
        raise InputError("it has no rows")
    if grid.names is not None:
        return Layout(grid.names, wanted, rows, "")
    first_rows = _Top.of(rows)
    top = first_rows.count_titles() if options.skip_rows is None else 0
    has_header = first_rows.is_header(top) if options.header is None else options.header
    body = rows[top + has_header :]
    if not body:
        raise InputError(f"it has no rows under its header, row {rows[top].number}")
    _check_second_header(body)
    if has_header and options.header is None:
        _check_header_of_categories(body)
    # A row that is short of the header's names is the one at fault, even if half of them are.
    length = max(
        _usual_length(body), *(len(row.cells) for row in body if len(row.cells) == len(rows[top].cells)), 0
    )
    width = min(length, max(row.filled[-1] for row in body) + 1)
    header = _names(rows[top], body, width) if has_header else [""] * width
    described = f"header in row {rows[top].number}" if has_header else "no header"
    if top and not has_header:
        described += f", data from row {body[0].number}"
    return Layout(header, wanted & (grid.numbers > rows[top].number - (not has_header)), body, described)


def wanted_rows(grid: Grid, options: ReadOptions) -> np.ndarray:
    """Which of the grid's rows the user has not left out."""
    wanted = grid.numbers > (options.skip_rows or 0)
    for rows in map(span, options.drop_rows):
        wanted[slice(*np.searchsorted(grid.numbers, [rows.start, rows.stop]))] = False
    return wanted


def _sample(grid: Grid, wanted: np.ndarray) -> list[Row]:
    """The first rows: fewer of them where they are long."""
    rows, cells = [], 0
    for row in islice(grid.rows(wanted), _SAMPLE_ROWS):
        rows.append(row)
        cells += len(row.cells)
        if cells > _SAMPLE_ROWS * _SAMPLE_COLUMNS and len(rows) >= 12:
            break
    return rows


@dataclass(frozen=True)
class _Top:
    """A grid's first rows. Their lower half, below any title, shows what the columns hold."""

    rows: list[Row]
    usual_length: int
    used: list[int]
    numeric: list[int]

    @classmethod
    def of(cls, rows: list[Row]) -> Self:
        lower = rows[len(rows) // 2 :]
        used = sorted({i for row in lower for i in row.filled})
        numeric = [
            i
            for i in _sampled(used)
            if sum(is_number(row.at(i)) for row in lower) > sum(is_word(row.at(i)) for row in lower)
        ]
        return cls(rows, _usual_length(lower), used, numeric)

    def count_titles(self) -> int:
        """How many rows of titles, comments and export details lie above the table."""
        rows = range(len(self.rows))
        full = (i for i in rows if len(self.rows[i].filled) > 0.7 * len(self.used) and self._is_data(i))
        worded = [
            i
            for i in range(next(full, 0))
            if self._is_wide(i) and self._words(i) and not self._is_data(i) and not self._recurring_words(i)
        ]

        def likeness_to_header(i: int) -> tuple[int, int]:
            return len(set(self.rows[i].cells) - {""}), i if self._follows_blank(i) else -i

        if worded:
            return max(worded, key=likeness_to_header)
        return next((i for i in rows if not self._is_title(i)), 0)

    def is_header(self, top: int) -> bool:
        first, rest = self.rows[top], self.rows[top + 1 :]
        if any(names_class(cell) and not self._recurs(top, i) for i, cell in enumerate(first.cells)):
            return True
        if not self.numeric:
            return self._is_header_of_words(top)
        words, numbers = self._words(top), sum(is_number(first.at(i)) for i in self.numeric)
        if words > numbers:
            if words == 1 and self._recurring_words(top):
                raise _unsure(first)
            return True
        if self._recurring_words(top):
            return False
        # Numbers from 0 are the names that pandas gives.
        counted = [first.cells[i] for i in first.filled] == [str(i) for i in range(len(first.filled))]
        numbered = self._rises_evenly(first) and not any(map(self._rises_evenly, rest))
        alone_whole = len(rest) > 5 and any(
            not any(row.at(i).isdecimal() for row in rest) for i in first.filled
        )
        if (numbered and words) or (counted and (len(first.filled) > 5 or alone_whole)):
            return True
        new_class = len(rest) > 5 and not self._recurs(top, first.filled[-1])
        if numbered or words or (counted and (new_class or len(first.filled) > 2)):
            raise _unsure(first)
        return False

    def _is_header_of_words(self, top: int) -> bool:
        """Above categories, a header is known by cells that occur nowhere below."""
        rest, columns = self.rows[top + 1 :], _sampled(self.used)
        repeating = [i for i in columns if len({row.at(i) for row in rest}) < len(rest)] or columns
        recurring = sum(self._recurs(top, i) for i in repeating)
        if 0 < 2 * recurring <= len(repeating):
            raise _unsure(self.rows[top])
        return not recurring

    def _is_title(self, i: int) -> bool:
        row = self.rows[i]
        if len(row.cells) >= self.usual_length and (self._is_data(i) or self._recurring_words(i)):
            return False
        set_apart = self._follows_blank(i + 1) and len(row.filled) < len(self.rows[i + 1].filled)
        return not self._is_wide(i) or (set_apart and not self.numeric)

    def _is_wide(self, i: int) -> bool:
        row = self.rows[i]
        length = len(row.cells) - (row.cells[0] == "#")
        comment = row.cells[0].startswith(("#", "%", "//")) and self.usual_length not in (
            length,
            len(row.cells),
        )
        return 2 * len(row.filled) > len(self.used) and row.filled[-1] <= self.usual_length and not comment

    def _is_data(self, i: int) -> bool:
        row = self.rows[i]
        return len(row.filled) > 1 and sum(is_number(row.at(j)) for j in self.numeric) > self._words(i)

    def _words(self, i: int) -> int:
        """How many columns of numbers have a word in this row."""
        return sum(is_word(self.rows[i].at(j)) for j in self.numeric)

    def _follows_blank(self, i: int) -> bool:
        return 0 < i < len(self.rows) and self.rows[i].number > self.rows[i - 1].number + 1

    def _recurs(self, i: int, column: int) -> bool:
        """Whether a cell occurs again below, other than in a copy of a row of words, such as the header."""
        row = self.rows[i]
        below = (low for low in self.rows[i + 1 :] if low.cells != row.cells or not self._words(i))
        return bool(row.at(column)) and any(low.at(column) == row.at(column) for low in below)

    def _recurring_words(self, i: int) -> bool:
        row = self.rows[i]
        return any(
            j not in self.numeric and is_word(row.at(j)) and self._recurs(i, j) for j in _sampled(self.used)
        )

    def _rises_evenly(self, row: Row) -> bool:
        """As years, wavelengths or column numbers do."""
        values = np.array([number(row.at(i), ".") for i in self.numeric[: _SAMPLE_COLUMNS - 10]])
        steps = np.diff(values[np.abs(values) < 1e15]).round(9)
        return len(steps) >= 3 and steps[0] > 0 and bool((steps == steps[0]).all())


def _sampled(columns: list[int]) -> list[int]:
    return columns if len(columns) <= _SAMPLE_COLUMNS else columns[: _SAMPLE_COLUMNS - 10] + columns[-10:]


def _usual_length(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _unsure(row: Row) -> InputError:
    return InputError(
        f"row {row.number} ({', '.join(row.cells[:4])[:50]}…) could be a header or data; "
        "say `header: true` or `header: false`"
    )


def _check_second_header(body: list[Row]) -> None:
    """Words above every column of numbers are units or the real header, not stray words."""
    for row in body[:2] if len(body) > 4 else ():
        numeric = [i for i in row.filled[:_SAMPLE_COLUMNS] if all(is_number(low.at(i)) for low in body[2:])]
        words = [row.at(i) for i in numeric]
        if len(set(words)) > 1 and all(map(is_word, words)):
            raise InputError(
                f"row {row.number} holds words ({', '.join(words[:3])[:50]}) above numbers; say `skip_rows: "
                f"{row.number - 1}` if it is the header, or leave it out with `drop_rows: [{row.number}]`"
            )


def _check_header_of_categories(body: list[Row]) -> None:
    """Above columns of a few categories, a row of words that all occur nowhere else is no data."""

    def is_foreign(row: Row) -> bool:
        below = {i: {low.at(i) for low in body if low is not row} for i in row.filled[:_SAMPLE_COLUMNS]}
        few = sum(3 * len(cells) <= len(body) for cells in below.values())
        new = all(is_word(row.at(i)) and row.at(i) not in cells for i, cells in below.items())
        return new and (few > 1 or any(map(names_class, row.cells)))

    if rows := [row for row in body[:2] if is_foreign(row)]:
        raise InputError(
            f"row {rows[0].number} ({', '.join(rows[0].cells[:3])[:50]}) looks like a second header; "
            f"say `drop_rows: {[row.number for row in rows]}`, or `header: true` if it is data"
        )


def _names(header: Row, body: list[Row], width: int) -> list[str]:
    names = header.cells[: header.filled[-1] + 1]
    # NumPy writes its header as a comment.
    if names[0] == "#" and len(names) == width + 1:
        return names[1:]
    names[0] = names[0].removeprefix("# ") if not names[0].startswith("# of") else names[0]
    if len(header.cells) >= width:
        return names + [""] * (width - len(names))
    # R leaves the column of row labels without a name, and some UCI files a leading class.
    labels, last = [row.at(0) for row in body], [row.at(width - 1) for row in body]
    steps = np.diff([int(label) if label.isdecimal() and len(label) < 10 else np.nan for label in labels])
    counts_up = len(steps) > 0 and ((steps > 0).all() if len(steps) > 10 else (steps == 1).all())
    leads = all(map(is_word, labels)) and (len(set(labels)) == len(labels) or not any(map(is_word, last)))
    if len(names) == width - 1 and (counts_up or leads):
        return ["", *names]
    raise InputError(
        f"the header, row {header.number}, has {len(header.cells)} names for the {width} cells of row "
        f"{body[0].number}; name every column, or say `skip_rows: {header.number}` if it is a title"
    )
