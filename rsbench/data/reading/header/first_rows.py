"""Which of a grid's first rows are titles, and whether the next one is a header."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from rsbench.data.reading.grid import TextRow
from rsbench.data.reading.numbers import is_number, is_word, number
from rsbench.data.reading.roles.names import names_class

SAMPLE_COLUMNS = 150


def usual_length(rows: list[TextRow]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _sampled(columns: list[int]) -> list[int]:
    return columns if len(columns) <= SAMPLE_COLUMNS else columns[: SAMPLE_COLUMNS - 10] + columns[-10:]


@dataclass(frozen=True)
class FirstRows:
    """A grid's first rows. Their lower half, below any title, shows what the columns hold.

    Attributes
    ----------
    length : how many cells a row of the lower half usually has.
    used, numeric : the columns that hold anything there, and a sample of those that mostly hold numbers.
    """

    rows: list[TextRow]
    length: int
    used: list[int]
    numeric: list[int]

    @classmethod
    def of(cls, rows: list[TextRow]) -> Self:
        lower = rows[len(rows) // 2 :]
        used = sorted({i for row in lower for i in row.filled})
        numeric = [
            i
            for i in _sampled(used)
            if sum(is_number(row.at(i)) for row in lower) > sum(is_word(row.at(i)) for row in lower)
        ]
        return cls(rows, usual_length(lower), used, numeric)

    def count_titles(self) -> int:
        """How many rows of titles, comments and export details lie above the table."""
        rows = range(len(self.rows))
        first_data = next(filter(self._is_full_data, rows), 0)
        if headers := list(filter(self._may_be_header, range(first_data))):
            return max(headers, key=self._likeness_to_header)
        return next((i for i in rows if not self._is_title(i)), 0)

    def is_header(self, top: int) -> bool | None:
        """Whether a row names the columns; None if it could as well be data."""
        if self._names_a_class(top):
            return True
        if not self.numeric:
            return self._is_header_above_categories(top)
        words = self._count_words(top)
        if words > self._count_numbers(top):
            # A single word above numbers may be a stray one.
            return None if words == 1 and self._has_recurring_word(top) else True
        if self._has_recurring_word(top):
            return False
        return self._is_header_of_numbers(top)

    def _names_a_class(self, top: int) -> bool:
        cells = self.rows[top].cells
        return any(names_class(cell) and not self._recurs(top, i) for i, cell in enumerate(cells))

    def _is_header_above_categories(self, top: int) -> bool | None:
        """Such a header is known by cells that occur nowhere below."""
        rest, columns = self.rows[top + 1 :], _sampled(self.used)
        repeating = [i for i in columns if len({row.at(i) for row in rest}) < len(rest)] or columns
        recurring = sum(self._recurs(top, i) for i in repeating)
        return None if 0 < 2 * recurring <= len(repeating) else not recurring

    def _is_header_of_numbers(self, top: int) -> bool | None:
        """Years or wavelengths may name the columns, and pandas numbers them from 0."""
        first, rest = self.rows[top], self.rows[top + 1 :]
        has_words = self._count_words(top) > 0
        is_series = self._rises_evenly(first) and not any(map(self._rises_evenly, rest))
        if is_series and has_words:
            return True
        if all(first.cells[i] == str(place) for place, i in enumerate(first.filled)):
            verdict = self._is_header_of_pandas(top)
            if verdict is not False:
                return verdict
        return None if is_series or has_words else False

    def _is_header_of_pandas(self, top: int) -> bool | None:
        """For a row 0, 1, 2, …, which a short row of data can be by chance."""
        first, rest = self.rows[top], self.rows[top + 1 :]
        if len(first.filled) > 5:
            return True
        if len(rest) > 5:
            if any(not any(row.at(i).isdecimal() for row in rest) for i in first.filled):
                return True
            if not self._recurs(top, first.filled[-1]):
                return None
        return None if len(first.filled) > 2 else False

    def _is_full_data(self, i: int) -> bool:
        return len(self.rows[i].filled) > 0.7 * len(self.used) and self._is_data(i)

    def _may_be_header(self, i: int) -> bool:
        has_names = self._spans_table(i) and self._count_words(i) > 0
        return has_names and not self._is_data(i) and not self._has_recurring_word(i)

    def _likeness_to_header(self, i: int) -> tuple[int, int]:
        """The row of most names wins; of equals, the last that follows a blank row, or else the first."""
        return len(set(self.rows[i].cells) - {""}), i if self._follows_blank(i) else -i

    def _is_title(self, i: int) -> bool:
        row = self.rows[i]
        if len(row.cells) >= self.length and (self._is_data(i) or self._has_recurring_word(i)):
            return False
        if not self._spans_table(i):
            return True
        set_apart = self._follows_blank(i + 1) and len(row.filled) < len(self.rows[i + 1].filled)
        return set_apart and not self.numeric

    def _spans_table(self, i: int) -> bool:
        row = self.rows[i]
        return (
            2 * len(row.filled) > len(self.used) and row.filled[-1] <= self.length and not self._is_comment(i)
        )

    def _is_comment(self, i: int) -> bool:
        """A comment with a word for each column is a header, as NumPy writes it."""
        cells = self.rows[i].cells
        names = cells[1:] if cells[0] == "#" else cells
        return cells[0].startswith(("#", "%", "//")) and self.length not in (len(names), len(cells))

    def _is_data(self, i: int) -> bool:
        return len(self.rows[i].filled) > 1 and self._count_numbers(i) > self._count_words(i)

    def _count_numbers(self, i: int) -> int:
        return sum(is_number(self.rows[i].at(j)) for j in self.numeric)

    def _count_words(self, i: int) -> int:
        """How many columns of numbers have a word in this row."""
        return sum(is_word(self.rows[i].at(j)) for j in self.numeric)

    def _follows_blank(self, i: int) -> bool:
        return 0 < i < len(self.rows) and self.rows[i].number > self.rows[i - 1].number + 1

    def _recurs(self, i: int, column: int) -> bool:
        """Whether a cell occurs again below, other than in a copy of a row of words, such as the header."""
        row = self.rows[i]
        below = (low for low in self.rows[i + 1 :] if low.cells != row.cells or not self._count_words(i))
        return bool(row.at(column)) and any(low.at(column) == row.at(column) for low in below)

    def _has_recurring_word(self, i: int) -> bool:
        worded = (j for j in _sampled(self.used) if j not in self.numeric and is_word(self.rows[i].at(j)))
        return any(self._recurs(i, j) for j in worded)

    def _rises_evenly(self, row: TextRow) -> bool:
        """As years, wavelengths or column numbers do."""
        values = np.array([number(row.at(i), ".") for i in self.numeric[: SAMPLE_COLUMNS - 10]])
        steps = np.diff(values[np.abs(values) < 1e15]).round(9)
        return len(steps) >= 3 and steps[0] > 0 and bool((steps == steps[0]).all())
