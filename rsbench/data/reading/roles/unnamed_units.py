"""Columns that may name the person or thing behind several rows, under a name that does not say so."""

import numpy as np
import pandas as pd

from rsbench.data.reading.roles.identifiers import has_many_values, is_given_scale
from rsbench.data.reading.roles.names import names_quantity

# The logarithm of the chance below which rows that share a value do not share their class by accident.
_BEYOND_CHANCE = -20
_FEWEST_UNITS_TO_A_CLASS = 3
# In a table with more columns of many categories than this, such a column is an ordinary attribute.
_MOST_IDS = 3
_ROWS_TO_SHOW_A_FRACTION = 200


def find_unnamed_units(X: pd.DataFrame, candidates: list[str], labels: np.ndarray) -> list[str]:
    """The `candidates` whose many repeated values have one class each, as those of a speaker would."""
    suspects = [name for name in candidates if _may_name_units(X[name], labels)]
    if not suspects:
        return []
    nominal = X.select_dtypes("category")
    if sum(has_many_values(count, len(X)) for count in nominal.nunique()) > _MOST_IDS:
        suspects = [name for name in suspects if name not in nominal]
    # In copies, every column repeats with its class. They share a fold as it is.
    return [name for name in suspects if _varies_within(X.drop(columns=suspects), X[name])]


def _may_name_units(column: pd.Series, labels: np.ndarray) -> bool:
    name, is_numeric = str(column.name), column.dtype.kind == "f"
    if is_numeric and (column.to_numpy()[:_ROWS_TO_SHOW_A_FRACTION] % 1 > 0).any():
        return False
    if names_quantity(name) or is_given_scale(name):
        return False
    codes, values = pd.factorize(column, sort=is_numeric)
    codes, labels = codes[codes >= 0], labels[codes >= 0]
    of_value = np.empty(len(values), labels.dtype)
    of_value[codes] = labels
    if not has_many_values(len(values), len(codes)) or (of_value[codes] != labels).any():
        return False
    shares = np.bincount(labels) / len(labels)
    # A measurement gives each class a range or two, where numbers of units mix the classes.
    stretches = 1 + np.count_nonzero(np.diff(of_value)) if is_numeric else len(values)
    by_accident = (np.bincount(codes) - 1) @ np.log(shares[of_value])
    return bool(stretches > _FEWEST_UNITS_TO_A_CLASS * len(shares) and by_accident < _BEYOND_CHANCE)


def _varies_within(others: pd.DataFrame, units: pd.Series) -> bool:
    """Whether the rows of a unit are more than copies of one row."""
    rows = pd.concat([units, others], axis=1)
    return len(rows.drop_duplicates()) > 1.5 * units.nunique()
