"""The patients or other units whose rows must share a fold."""

import numpy as np
import pandas as pd

from rsbench.data.reading.raw_table import RawTable
from rsbench.data.reading.roles.assignment import as_texts
from rsbench.data.reading.roles.identifiers import decides_class
from rsbench.data.reading.roles.names import names_person, names_person_id
from rsbench.data.reading.wording import hint, leaving_out
from rsbench.errors import InputError


def read_groups(table: RawTable, ids: set[int], labels: np.ndarray) -> tuple[pd.Series | None, list[str]]:
    """The column asked for, or else one of the `ids` that repeats, a person's first; and a note on it."""
    if table.roles.groups is not None:
        return _given(table, table.roles.groups), []
    names = table.names
    for i in sorted(ids, key=lambda i: (not names_person_id(names[i]), not names_person(names[i]), i)):
        name, cells = names[i], table.cells(i)
        # Stacked files may each count their rows from 1.
        if cells.dtype != object and not names_person(name) and table.is_evident_id(name, cells):
            continue
        units = pd.Series(table.categories(i) if cells.dtype == object else cells, name=name)
        # One value to a class is the class by another name, and as groups would keep it from training.
        if units.nunique() <= labels.max() + 1 and decides_class(cells, labels):
            continue
        if units.dropna().duplicated().any():
            groups = as_texts(units)
            # Rows without an ID have nothing in common.
            groups[groups.isna()] = [table.stack.place(row) for row in groups.index[groups.isna()]]
            return groups, [
                f"Took {name} as `groups`: it is an ID that repeats, so the rows of each of its "
                f"{units.nunique():,} values share a fold; say {hint('keep', [name])} to make it an "
                f"attribute, or {hint('drop', [name])} to ignore it"
            ]
    return None, []


def _given(table: RawTable, column: int) -> pd.Series:
    units = table.categories(column)
    if (absent := units.isna()).any():
        fix = leaving_out(table.stack.cells.rows[absent])
        raise InputError(f"{table.rows_without('group', column, absent)}; fill it in, or {fix}")
    table.check_declared(column, units)
    return pd.Series(units, name=table.names[column]).astype(object)
