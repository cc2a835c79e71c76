"""A table within a grid: its header, and the rows that are data."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from rsbench.data.reading.grid import Grid, TextRow, tidy
from rsbench.data.reading.header.first_rows import SAMPLE_COLUMNS, FirstRows, usual_length
from rsbench.data.reading.numbers import is_number, is_word
from rsbench.data.reading.options import ReadOptions, span
from rsbench.data.reading.roles.names import names_class
from rsbench.data.reading.wording import counted, hint
from rsbench.errors import InputError

_SAMPLE_ROWS = 100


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
    sample: list[TextRow]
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
        return Layout(_given_names(options, len(grid.names)) or grid.names, wanted, rows, "")
    first_rows = FirstRows.of(rows)
    top = first_rows.count_titles() if options.skip_rows is None else 0
    first = rows[top]
    has_header = _has_header(first_rows, top, options)
    body = rows[top + 1 :] if has_header else rows[top:]
    if not body:
        raise InputError(f"it has no rows under its header, row {first.number}")
    _check_second_header(body)
    width = _width(first, body)
    given = _given_names(options, width)
    if not has_header:
        described = f"no header, data from row {first.number}" if top else "no header"
        return Layout(given or [""] * width, wanted & (grid.numbers >= first.number), body, described)
    if options.header is None:
        _check_header_of_categories(body)
    header = given or _names(first, body, width)
    return Layout(header, wanted & (grid.numbers > first.number), body, f"header in row {first.number}")


def _has_header(first_rows: FirstRows, top: int, options: ReadOptions) -> bool:
    if options.header is not None:
        return options.header
    verdict = first_rows.is_header(top)
    # Whoever names the columns has said that the file does not.
    if verdict is None and not options.columns:
        row = first_rows.rows[top]
        raise InputError(
            f"row {row.number} ({', '.join(row.cells[:4])[:50]}…) could be a header or data; "
            "say `header: true` or `header: false`"
        )
    return bool(verdict)


def _width(first: TextRow, body: list[TextRow]) -> int:
    """A row that is short of the header's names is the one at fault, even if half of them are."""
    length = usual_length(body)
    if any(len(row.cells) == len(first.cells) for row in body):
        length = max(length, len(first.cells))
    return min(length, max(row.filled[-1] for row in body) + 1)


def _given_names(options: ReadOptions, width: int) -> list[str]:
    if options.columns and len(options.columns) != width:
        raise InputError(
            f"`columns` lists {counted(len(options.columns), 'name')} for {counted(width, 'column')}; "
            "name each one, the class included"
        )
    return [tidy(name) for name in options.columns or ()]


def wanted_rows(grid: Grid, options: ReadOptions) -> np.ndarray:
    """Which of the grid's rows the user has not left out."""
    wanted = grid.numbers > max(options.skip_rows or 0, grid.header_rows)
    for rows in map(span, options.drop_rows):
        wanted[slice(*np.searchsorted(grid.numbers, [rows.start, rows.stop]))] = False
    return wanted


def _sample(grid: Grid, wanted: np.ndarray) -> list[TextRow]:
    """The first rows: fewer of them where they are long."""
    rows, cells = [], 0
    for row in islice(grid.rows(wanted), _SAMPLE_ROWS):
        rows.append(row)
        cells += len(row.cells)
        if cells > _SAMPLE_ROWS * SAMPLE_COLUMNS and len(rows) >= 12:
            break
    return rows


def _check_second_header(body: list[TextRow]) -> None:
    """Words above every column of numbers are units or the real header, not stray words."""

    def words_above_numbers(row: TextRow) -> list[str]:
        numeric = [i for i in row.filled[:SAMPLE_COLUMNS] if all(is_number(low.at(i)) for low in body[2:])]
        cells = [row.at(i) for i in numeric]
        return cells if len(set(cells)) > 1 and all(map(is_word, cells)) else []

    if len(body) <= 4:
        return
    if worded := {row.number: words for row in body[:2] if (words := words_above_numbers(row))}:
        number = min(worded)
        raise InputError(
            f"row {number} holds words ({', '.join(worded[number][:3])[:50]}) above numbers; say "
            f"`skip_rows: {number - 1}` if it is the header, or leave it out with {hint('drop_rows', worded)}"
        )


def _check_header_of_categories(body: list[TextRow]) -> None:
    """Above columns of a few categories, a row of words that all occur nowhere else is no data."""

    def is_foreign(row: TextRow) -> bool:
        below = {i: {low.at(i) for low in body if low is not row} for i in row.filled[:SAMPLE_COLUMNS]}
        few = sum(3 * len(cells) <= len(body) for cells in below.values())
        new = all(is_word(row.at(i)) and row.at(i) not in cells for i, cells in below.items())
        return new and (few > 1 or any(map(names_class, row.cells)))

    if rows := [row for row in body[:2] if is_foreign(row)]:
        raise InputError(
            f"row {rows[0].number} ({', '.join(rows[0].cells[:3])[:50]}) looks like a second header; "
            f"say `drop_rows: {[row.number for row in rows]}`, or `header: true` if it is data"
        )


def _names(header: TextRow, body: list[TextRow], width: int) -> list[str]:
    names = header.cells[: header.filled[-1] + 1]
    # NumPy writes its header as a comment.
    if names[0] == "#" and len(names) == width + 1:
        return names[1:]
    names[0] = names[0].removeprefix("# ") if not names[0].startswith("# of") else names[0]
    if len(header.cells) >= width:
        return names + [""] * (width - len(names))
    if len(names) == width - 1 and _starts_with_labels(body, width):
        return ["", *names]
    raise InputError(
        f"the header, row {header.number}, has {len(header.cells)} names for the {width} cells of row "
        f"{body[0].number}; name every column, or say `skip_rows: {header.number}` if it is a title"
    )


def _starts_with_labels(body: list[TextRow], width: int) -> bool:
    """R leaves the column of row labels without a name, and some UCI files a leading class."""
    labels = [row.at(0) for row in body]
    if all(map(is_word, labels)):
        return len(set(labels)) == len(labels) or not any(is_word(row.at(width - 1)) for row in body)
    if len(labels) < 2 or not all(label.isdecimal() and len(label) < 10 for label in labels):
        return False
    steps = np.diff([int(label) for label in labels])
    return bool((steps > 0).all() if len(steps) > 10 else (steps == 1).all())
