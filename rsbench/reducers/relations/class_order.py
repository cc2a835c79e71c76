"""The order of the classes, for a reducer that needs one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rsbench.errors import InputError, listing
from rsbench.kernels.compiling import Indexes


def class_ranks(names: Sequence[str], order: Sequence[str]) -> Indexes | None:
    """Each class's place in `order`, or else by its value. None for text without an `order`."""
    if order:
        if len(set(order)) < len(order):
            raise InputError(f"order lists a class twice: {listing(order)}")
        if missing := [name for name in names if name not in order]:
            raise InputError(
                f"order lacks the class {missing[0]!r}; list all of {listing(names)}, lowest first"
            )
        return np.array([order.index(name) for name in names])
    numbers = pd.to_numeric(np.array(names, dtype=object), errors="coerce")
    return None if np.isnan(numbers).any() else numbers.argsort().argsort()
