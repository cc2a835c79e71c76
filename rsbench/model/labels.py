"""The class column as numbers."""

from math import inf, isfinite
from typing import Any

import numpy as np
import pandas as pd

from rsbench.errors import InputError
from rsbench.kernels.compiling import Codes
from rsbench.model.table import as_text


def class_codes(y: np.ndarray | pd.Series) -> tuple[Codes, list[str]]:
    """Each row's class as a number from 0, and the classes' names.

    Classes are numbered in sorted order, so that the order of the rows changes no vote or reduct.
    """
    codes, classes = pd.factorize(y)
    if (codes < 0).any():
        raise InputError(
            f"row {np.argmax(codes < 0) + 1} has no class (NaN); give it one or leave the row out"
        )
    if len(classes) < 2:
        found = f"only one class, {as_text(classes[0])!r}," if len(classes) else "no class"
        raise InputError(f"there is {found} in {len(codes)} sample rows; a reduct tells two or more apart")
    if len(codes) > 20 and len(classes) > 0.8 * len(codes):
        raise InputError(
            f"Unknown label type: {len(classes)} different values in {len(codes)} rows are measurements, "
            "not classes; pick another target, or group the values"
        )
    names = [as_text(name) for name in classes]
    order = sorted(range(len(names)), key=lambda code: _sort_key(names[code]))
    return np.argsort(order).astype(np.int32)[codes], [names[code] for code in order]


def _sort_key(name: str) -> tuple[float, str]:
    """Numbers come first, and go by value: 2 before 10."""
    try:
        number = float(name)
    except ValueError:
        return inf, name
    return (number if isfinite(number) else inf), name


def classes_for(X: pd.DataFrame | np.ndarray, y: Any) -> tuple[Codes, list[str]]:
    """`class_codes` of `y`, in whatever form a caller gave it, checked to fit the table."""
    column = y if hasattr(y, "dtype") else np.array(y, dtype=object)
    if type(column) is not np.ndarray or column.ndim != 1:
        from sklearn.utils.validation import column_or_1d  # slow to import, and reading a table needs none

        column = column_or_1d(column, warn=True)
    labels, names = class_codes(column)
    if len(labels) != len(X) or not X.shape[1]:
        raise InputError(
            f"X of shape {X.shape} needs a column, and a row for each of the {len(labels)} labels"
        )
    return labels, names
