"""Rows that sum up other rows."""

import re

import numpy as np
import pandas as pd

from rsbench.data.reading.grid import tidy

TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|mean|average|合计|总计|小计|平均值?)[:：]?", re.IGNORECASE)
_SUBTOTAL = re.compile(r"\s*(sub[ -]?totals?|小计)[:：]?\s*", re.IGNORECASE)
_SUM = re.compile(r"\s*(totals?|合计|总计)[:：]?\s*", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(s\.?d|std?\.? ?(dev)?|standard (deviation|error)|sem?|var(iance)?|avg|median|mode"
    r"|min(imum)?|max(imum)?|range|count|n|标准差|方差|均值|中位数|最[大小]值)[.:：]?",
    re.IGNORECASE,
)


def summary_rows(columns: list[np.ndarray], first: int, kept: np.ndarray) -> dict[int, str]:
    """The label of each such row among those `kept`. The table starts in the column `first`."""
    return dict(sorted((_subtotals(columns[first]) | _footer(columns, kept)).items()))


def _subtotals(cells: np.ndarray) -> dict[int, str]:
    """`Total` may be a category, unless it stands among names that never repeat."""
    if cells.dtype != object:
        return {}
    counts = pd.Series(cells).value_counts(sort=False)
    sums = list(filter(_SUM.fullmatch, counts.index))
    labels = list(filter(_SUBTOTAL.fullmatch, counts.index))
    if sums and len(counts) > 10 and (counts.drop(sums + labels) == 1).all():
        labels += sums
    return {int(row): tidy(label) for label in labels for row in np.flatnonzero(cells == label)}


def _footer(columns: list[np.ndarray], kept: np.ndarray) -> dict[int, str]:
    labels = {}
    for row in np.flatnonzero(kept)[:-13:-1]:
        if not (label := _label(columns, row, kept)):
            break
        labels[int(row)] = label
    # Alone, Max may be a person and SD a state.
    return labels if len(labels) > 1 or any(map(TOTAL.fullmatch, labels.values())) else {}


def _label(columns: list[np.ndarray], row: int, kept: np.ndarray) -> str:
    """The word that marks a row as a statistic, if it leads the row and is no value of its column."""
    for column in columns:
        cell = column[row]
        if isinstance(cell, str) and (label := tidy(cell)):
            sums_up = TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label)
            return label if sums_up and (column[kept] == cell).sum() == 1 else ""
        if isinstance(cell, float) and not np.isnan(cell):
            break
    return ""
