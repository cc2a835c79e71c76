"""The attributes of a table, without the columns that only label its rows."""

from collections import defaultdict
from typing import TypeAlias

import numpy as np
import pandas as pd

from rsbench.data.reading.grid import blank_rows, near_edges
from rsbench.data.reading.raw_table import RawTable
from rsbench.data.reading.roles.classes import SPELLED_GAPS
from rsbench.data.reading.roles.identifiers import counts_replicates, holds_dates, is_named_id, labels_blocks
from rsbench.data.reading.roles.names import names_remarks
from rsbench.data.reading.roles.record_numbers import find_record_numbers, is_timestamp
from rsbench.data.reading.roles.unnamed_units import find_unnamed_units
from rsbench.data.reading.wording import hint
from rsbench.errors import InputError, listing

Typed: TypeAlias = np.ndarray | pd.Categorical

_IDS = "it labels the rows, as an ID does; to keep it, say {}"
_DATES = "it holds dates; to keep them as categories, say {}"
_REMARKS = "it holds remarks, which often give the class away; to keep it, say {}"
_REPLICATES = "it numbers replicates, and would hide that they are near-copies; to keep it, say {}"
_UNLISTED = "the file declares it to be no attribute; to keep it, say {}"
# Only this near an edge of the table is a column of numbers taken for an ID without an ID's name.
_EDGE_COLUMNS = 500


def find_ids(table: RawTable, labels: np.ndarray) -> set[int]:
    """The columns that are IDs although they may repeat. Row labels that pandas or R wrote have no name."""
    names = list(table.first.layout.header)
    if any(names) and not names[0]:
        names[0] = "index"
    columns = [i for i in table.roles.attributes if i not in table.kept]
    named = {i for i in columns if is_named_id(names[i], table.cells(i), labels)}
    return named | {i for i in columns[:3] if labels_blocks(table.cells(i), labels)}


def read_attributes(
    table: RawTable, columns: list[int], ids: set[int], labels: np.ndarray
) -> tuple[pd.DataFrame, list[str]]:
    """The typed attributes among the `columns`, and notes on those that are left out."""
    columns = _without_margins(table, columns)
    reasons = {i: _UNLISTED for i in table.first.grid.unlisted if i not in table.kept} | dict.fromkeys(
        ids, _IDS
    )
    typed = {i: table.typed(i) for i in columns if i not in reasons}
    reasons |= _row_labels(table, typed, labels)
    attributes = {i: cells for i, cells in typed.items() if i not in reasons}
    nominal = {i: cells for i, cells in attributes.items() if isinstance(cells, pd.Categorical)}
    for i, cells in nominal.items():
        table.check_categories(i, cells)
    left_out = defaultdict(list)
    for i in columns:
        if i in reasons:
            left_out[reasons[i]].append(table.names[i])
    notes = [
        f"Left out {listing(names)}: {why.format(hint('keep', names[:1]))}" for why, names in left_out.items()
    ]
    return _frame({table.names[i]: cells for i, cells in attributes.items()}), notes + _gap_words(
        table, nominal
    )


def check_no_units(table: RawTable, X: pd.DataFrame, labels: np.ndarray) -> None:
    """In a table without groups, refuse a column that could as well be the groups as a predictor."""
    kept = {table.names[i] for i in table.kept}
    edges = near_edges(list(range(X.shape[1])), _EDGE_COLUMNS)
    units = find_unnamed_units(X, list(X.columns[edges]), labels)
    # Whoever keeps one of them has answered the question.
    if units and kept.isdisjoint(units):
        raise InputError(
            f"the rows that share a value of {listing(map(repr, units))} also share their class, so it could "
            f"be an ID, which would leak the class, or a predictor; say {hint('groups', units[0])} for an "
            f"ID, or {hint('keep', units)} for a predictor"
        )


def _without_margins(table: RawTable, columns: list[int]) -> list[int]:
    """Leave out the empty columns that have no name. A few cells in one are notes, or have slipped."""
    header = table.first.layout.header
    unnamed = [i for i in columns if not header[i] and i not in table.kept]
    blank = {i: blank_rows([table.cells(i)]) for i in unnamed if _may_be_margin(table.cells(i))}
    if any(header) and (strays := [i for i, rows in blank.items() if 0.5 < rows.mean() < 1]):
        raise InputError(
            f"column {strays[0] + 1} has no name and is mostly empty, but not in "
            f"{table.stack.place(int(blank[strays[0]].argmin()))}; name it, or say "
            + hint("drop", [i + 1 for i in strays])
        )
    return [i for i in columns if i not in blank or not blank[i].all()]


def _may_be_margin(cells: np.ndarray) -> bool:
    return cells.dtype == object or 2 * int(np.count_nonzero(np.isnan(cells))) > len(cells)


def _row_labels(table: RawTable, typed: dict[int, Typed], labels: np.ndarray) -> dict[int, str]:
    """The columns whose cells show them to be dates, remarks or IDs, each with its reason."""
    names, edges = table.names, set(near_edges(list(typed), _EDGE_COLUMNS))
    reasons, numeric = {}, {}
    for i, cells in typed.items():
        if i in table.kept or (i not in edges and isinstance(cells, np.ndarray)):
            continue
        if holds_dates(cells):
            reasons[i] = _DATES
        elif isinstance(cells, pd.Categorical) and names_remarks(names[i]):
            reasons[i] = _REMARKS
        elif counts_replicates(names[i], cells):
            reasons[i] = _REPLICATES
        elif table.is_evident_id(names[i], cells):
            reasons[i] = _IDS
        elif isinstance(cells, np.ndarray):
            numeric[names[i]] = cells
    certain, unsure = find_record_numbers(numeric, labels)
    settled = {*certain, *unsure}
    stamps = [name for name in numeric if name not in settled and is_timestamp(name, numeric[name], labels)]
    if unsure := unsure + stamps:
        what = "numbers" if stamps else "whole numbers"
        raise InputError(
            f"the {what} in {listing(map(repr, unsure))} could be IDs, which would leak the class, or "
            f"measurements; say {hint('drop', unsure)} for IDs, or {hint('keep', unsure)} for measurements"
        )
    return reasons | {i: _IDS for i in edges if names[i] in certain}


def _gap_words(table: RawTable, nominal: dict[int, pd.Categorical]) -> list[str]:
    """A note on categories such as `NA`, unless the user or the file has said what they are."""
    if table.options.missing is not None:
        return []
    undeclared = {table.names[i]: cells for i, cells in nominal.items() if i not in table.nominal}
    found = {name: SPELLED_GAPS.intersection(cells.categories.tolist()) for name, cells in undeclared.items()}
    if not (words := sorted(set().union(*found.values()))):
        return []
    return [
        f"Took {listing(words)} as a category in {listing(name for name in found if found[name])}; "
        "if it marks a gap, list it under `missing`, with the file's other marks"
    ]


def _frame(columns: dict[str, Typed]) -> pd.DataFrame:
    """The numbers go in as one matrix, since pandas takes long over each column that it is given."""
    numeric = {name: cells for name, cells in columns.items() if isinstance(cells, np.ndarray)}
    nominal = pd.DataFrame(
        {name: cells for name, cells in columns.items() if name not in numeric}, copy=False
    )
    if not numeric:
        return nominal
    frame = pd.DataFrame(np.stack(list(numeric.values())).T, columns=list(numeric), copy=False)
    return frame if nominal.empty else pd.concat([frame, nominal], axis=1)[list(columns)]
