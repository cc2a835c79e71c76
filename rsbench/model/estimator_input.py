"""The tables that scikit-learn's users pass to `fit` and `predict`."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array

from rsbench.model.table import check_names, is_numeric_matrix


def as_rows(X: ArrayLike, estimator: BaseEstimator) -> pd.DataFrame | np.ndarray:
    """A DataFrame or a matrix, with text and gaps as they came."""
    if isinstance(X, pd.DataFrame):
        check_names(X.columns)  # before scikit-learn does, with an error of its own
        return X
    if is_numeric_matrix(X):
        return np.asarray(X)
    array = check_array(X, dtype=None, ensure_all_finite=False, estimator=estimator)
    # Beside text, NumPy turns a list's numbers and gaps into text too.
    return np.array(X, dtype=object) if array.dtype.kind == "U" else array
