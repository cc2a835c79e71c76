"""Columns that label rows instead of describing them. Alone, such a column would be a perfect reduct."""

import re

import numpy as np
import pandas as pd

from rsbench.data.reading.numbers import NUMBER_GAPS
from rsbench.data.reading.roles.names import names_counter, names_id, names_person, names_replicate

_DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|\d\d?[- ][A-Z][a-z]{2}[- ]\d{2,4})"
    r"([ T]\d\d?:\d\d.*)?"
)
_GIVEN_SCALE = re.compile(r"@\d+$")
# Real IDs repeat now and then, when somebody comes back.
NEARLY_ALL = 0.9
MOST_CATEGORIES = 10


def has_many_values(distinct: int, rows: int) -> bool:
    return distinct > max(MOST_CATEGORIES, rows**0.5)


def is_given_scale(name: str) -> bool:
    return bool(_GIVEN_SCALE.search(name))


def is_named_id(name: str, cells: np.ndarray, labels: np.ndarray) -> bool:
    """Whether a column is named like an ID, and its cells are neither measurements nor a few categories."""
    person, identifier = names_person(name), names_id(name)
    if not (person or identifier or names_counter(name)):
        return False
    values = pd.unique(cells[pd.notna(cells)])
    if cells.dtype != object and (values != np.floor(values)).sum() > 0.1 * len(values):
        return False
    if len(values) >= NEARLY_ALL * len(cells):
        return True
    if person:
        return len(values) > MOST_CATEGORIES or _are_a_few_people(values, cells, labels)
    return identifier and has_many_values(len(values), len(cells))


def _are_a_few_people(values: np.ndarray, cells: np.ndarray, labels: np.ndarray) -> bool:
    """People are numbered or have one class each, unlike a `subject` at school or `student` as yes/no."""
    if len(values) <= 2:
        return False
    return all(re.search("[0-9]", str(value)) for value in values) or decides_class(cells, labels)


def decides_class(cells: np.ndarray, labels: np.ndarray) -> bool:
    return bool(pd.Series(labels).groupby(cells, sort=False).nunique().max() == 1)


def labels_blocks(cells: np.ndarray, labels: np.ndarray) -> bool:
    """Whether text names many blocks of adjacent rows, of one class each, as a case's name would."""
    if cells.dtype != object:
        return False
    blocks = 1 + int(np.count_nonzero(cells[1:] != cells[:-1]))
    if not has_many_values(blocks, len(cells)) or blocks >= NEARLY_ALL * len(cells):
        return False
    several_to_a_class = blocks > 3 * len(pd.unique(labels))
    return several_to_a_class and blocks == len(pd.unique(cells)) and decides_class(cells, labels)


def counts_replicates(name: str, cells: np.ndarray | pd.Categorical) -> bool:
    """Whether a column is named as a replicate's number, and has each value about equally often."""
    if not names_replicate(name):
        return False
    counts = pd.Series(cells).value_counts()
    return len(counts) > 1 and bool(counts.min() >= 0.8 * counts.max())


def is_evident_id(name: str, cells: np.ndarray | pd.Categorical) -> bool:
    """Whether a column is text that hardly repeats, or consecutive whole numbers."""
    rows = len(cells)
    if rows < 3 or is_given_scale(name):
        return False
    if isinstance(cells, pd.Categorical):
        return int(np.count_nonzero(np.bincount(cells.codes[cells.codes >= 0]))) >= NEARLY_ALL * rows
    if float(cells.max()) - float(cells.min()) != rows - 1 or (cells % 1).any():
        return False
    # A few shuffled numbers can be consecutive by chance.
    return len(np.unique(cells)) == rows if rows >= 10 else bool((np.diff(cells) == 1).all())


def holds_dates(cells: np.ndarray | pd.Categorical) -> bool:
    if not isinstance(cells, pd.Categorical):
        return False
    filled = [cell for cell in cells.categories.tolist() if cell not in NUMBER_GAPS]
    return bool(filled) and all(map(_DATE.fullmatch, filled))
