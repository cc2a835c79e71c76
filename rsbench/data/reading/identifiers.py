"""Columns that label rows instead of describing them. Alone, such a column would be a perfect reduct."""

import re

import numpy as np
import pandas as pd

from rsbench.data.reading.numbers import NUMBER_GAPS

_PERSON = r"(patient|subject|participant|person|user|customer|student)"
_PERSON_ID = re.compile(
    rf"(?i:{_PERSON}[\W_]?(id|no|nr|nbr|num|number)\.?)|(患者|病人)(编号|ID)|学号|住院号|病[历案]号"
)
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uid|uuid|identifier)([\W_].*)?|sampleid"
    r"|(case|record|sample|serial)[ _]?(no|nr|num|number|code( number)?)\.?|(patient|student)[ _]?code)"
    r"|.*[a-z\u4e00-\u9fff](ID|Id)|.*(编号|序号|学号|工号|账号|卡号|证号|住院号|病历号|病案号|样本号)"
)
# These name counts and measurements too.
_COUNTER_NAME = re.compile(r"(?i:(row)?[ _]?(no|nr|num|number|code( number)?)\.?|#|row|index|unnamed: 0)")
_DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|\d\d?[- ][A-Z][a-z]{2}[- ]\d{2,4})"
    r"([ T]\d\d?:\d\d.*)?"
)
# Real IDs repeat now and then, when somebody comes back.
_NEARLY_ALL = 0.9
_MOST_CATEGORIES = 10


def names_person(name: str) -> bool:
    return bool(_PERSON_ID.fullmatch(name))


def is_named_key(name: str, cells: np.ndarray) -> bool:
    """Whether a column is named like an ID, and has too many texts or whole numbers to be a category."""
    rows = len(cells)
    if names_person(name):
        fewest: float = _MOST_CATEGORIES
    elif _ID_NAME.fullmatch(name):
        fewest = max(_MOST_CATEGORIES, rows**0.5)
    elif _COUNTER_NAME.fullmatch(name):
        fewest = rows
    else:
        return False
    filled = pd.unique(cells[pd.notna(cells)])
    measured = cells.dtype != object and (filled != np.floor(filled)).sum() > 0.1 * len(filled)
    return not measured and (len(filled) > fewest or len(filled) >= _NEARLY_ALL * rows)


def is_key(name: str, cells: np.ndarray | pd.Categorical) -> bool:
    """Whether a column is text that hardly repeats, or consecutive whole numbers."""
    rows = len(cells)
    if rows < 3 or re.search(r"@\d+$", name):
        return False
    if isinstance(cells, pd.Categorical):
        return int(np.count_nonzero(np.bincount(cells.codes[cells.codes >= 0]))) >= _NEARLY_ALL * rows
    if float(cells.max()) - float(cells.min()) != rows - 1 or (cells % 1).any():
        return False
    # A few shuffled numbers can be consecutive by chance.
    return len(np.unique(cells)) == rows if rows >= 10 else bool((np.diff(cells) == 1).all())


def holds_dates(cells: np.ndarray | pd.Categorical) -> bool:
    if not isinstance(cells, pd.Categorical):
        return False
    filled = [cell for cell in cells.categories if cell not in NUMBER_GAPS]
    return bool(filled) and all(map(_DATE.fullmatch, filled))
