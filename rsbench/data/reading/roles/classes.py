"""The class of each row, refused where the column is unlikely to be the class or a label to be one."""

import numpy as np
import pandas as pd

from rsbench.data.reading.numbers import NUMBER_GAPS, is_number
from rsbench.data.reading.raw_table import RawTable
from rsbench.data.reading.roles.assignment import check_classes
from rsbench.data.reading.roles.identifiers import is_named_id
from rsbench.data.reading.roles.record_numbers import find_record_numbers
from rsbench.data.reading.roles.rivals import Rivals
from rsbench.data.reading.wording import MOST_LISTED, hint, leaving_out, row_spans
from rsbench.errors import InputError, listing

# Unlike `None` or `-`, these seldom name a category.
SPELLED_GAPS = frozenset({"NA", "N/A", "n/a", "<NA>", "NULL", "null", "\\N"})


def read_classes(table: RawTable, for_training: bool) -> tuple[pd.Series, list[str]]:
    """The classes, and any doubt that their column is the class."""
    column = table.roles.target
    labels = table.categories(column)
    y = pd.Series(labels, name=table.names[column]).astype(object)
    if labels.isna().any():
        fix = _leaving_out(table, labels.isna())
        if table.roles.guessed and Rivals.of(table).likeliest:
            fix += f", or {_another_column(table)}"
        raise InputError(f"{table.rows_without('class', column, labels.isna())}; fill it in, or {fix}")
    if for_training:
        check_classes(y, column in table.roles.nominal, lambda: _another_column(table))
    if len(labels.categories) <= 1000:
        table.check_categories(column, labels)
    counts = y.value_counts()
    _check_first_row(table, y, counts)
    if counts[y.iloc[-1]] == 1:
        _check_last_row(table)
    if column not in table.roles.nominal and not table.first.grid.allowed.get(column):
        _check_strays(table, y, counts)
    return y, _check_guess(table) if table.roles.guessed else []


def _leaving_out(table: RawTable, unlabelled: np.ndarray) -> str:
    rows = table.stack.cells.rows[unlabelled]
    if len(table.stack.files) > 1 or len(row_spans(rows)) > MOST_LISTED:
        return "leave out all such rows with `drop_unlabelled: true`"
    return leaving_out(rows)


def _another_column(table: RawTable) -> str:
    rivals = Rivals.of(table)
    discrete = [each for each in rivals.others if (each.nominal or each.is_whole) and not each.may_be_id]
    varied = [each for each in discrete if len(each.values) > 1]
    other = rivals.likeliest or min(varied, key=lambda each: len(each.values), default=None)
    if other is None:
        return "name a column of classes with `target`, or add one"
    return f"pick another class column, as in {other.choice}{_leading_id(table)}"


def _leading_id(table: RawTable) -> str:
    """The question that would come next, so that one answer settles both."""
    first = table.roles.attributes[0]
    name, cells = table.names[first], table.cells(first)
    one_class = np.zeros(len(cells), dtype=int)
    if cells.dtype == object or first in table.kept:
        return ""
    if is_named_id(name, cells, one_class) or table.is_evident_id(name, cells):
        return ""
    _, unsure = find_record_numbers({name: cells}, one_class)
    return f", with {hint('drop', unsure)} if {name} is an ID" if unsure else ""


def _check_guess(table: RawTable) -> list[str]:
    rivals = Rivals.of(table)
    taken = rivals.taken
    if other := rivals.clearly_likelier():
        raise InputError(
            f"column {other} is likelier to be the class than the last one, {taken}; "
            f"say {other.choice}{_leading_id(table)}, or {taken.choice} if the last is meant"
        )
    if taken.is_unlike_class and taken.rows_per_value < 2:
        raise InputError(
            f"the last column, {taken.name!r}, would make {len(taken.values):,} classes of "
            f"{taken.sizes.sum():,} rows; name the class column with `target`, or say {taken.choice}"
        )
    if other := rivals.as_likely():
        return [
            f"The last column, {taken}, was taken as the class, but {other} could be the class too; "
            f"say {taken.choice} or {other.choice} to settle it."
        ]
    return []


def _check_strays(table: RawTable, y: pd.Series, counts: pd.Series) -> None:
    """Refuse a class that is rather a gap, or the only word among numbers."""
    if len(counts) <= 2:
        return
    words = [label for label in counts.index if not is_number(label)]
    if len(words) == 1 and (words[0] in NUMBER_GAPS or counts[words[0]] == 1):
        strays, what = words, " among numbered classes"
    elif table.options.missing is None and (strays := sorted(SPELLED_GAPS.intersection(words))):
        what = ", which could be a gap or a class"
    else:
        return
    where = y.isin(strays).to_numpy()
    raise InputError(
        f"{table.typing.cell(y.name, where)} holds {listing(map(repr, strays))}{what}; mend it, "
        f"{leaving_out(table.stack.cells.rows[where])}, or say {hint('nominal', [y.name])} if it is a class"
    )


def _check_first_row(table: RawTable, y: pd.Series, counts: pd.Series) -> None:
    """A header of numbers passes for data, until its last cell makes the only class of one row."""
    if table.options.header is not None or any(table.first.layout.header) or len(y) < 7:
        return
    if list(counts.index[counts == 1]) == [y[0]] and not is_number(y[0]):
        raise InputError(
            f"{table.stack.place(0)} alone has the class {y[0]!r}, so it could be a header or data; "
            "say `header: true` or `header: false`"
        )


def _check_last_row(table: RawTable) -> None:
    """Totals without a label pass for a row with a class of its own."""
    rows = table.stack.cells.rows
    numeric = [cells for cells in map(table.cells, table.roles.attributes[:1000]) if cells.dtype != object]
    with np.errstate(all="ignore"):
        sums = [np.isclose(np.nansum(each[:-1]), each[-1], atol=0) for each in numeric if each[-1]]
    if len(rows) > 4 and sum(sums) > max(1, len(sums) / 2):
        place = table.stack.place(len(rows) - 1)
        raise InputError(f"{place} holds the sums of the rows above; {leaving_out(rows[-1:])}")
