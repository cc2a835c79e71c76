"""Which rows of a table are the same: their kinds go by first appearance, and their ranks by sorting."""

from collections.abc import Iterable
from itertools import chain
from math import prod

import numpy as np

from rsbench.kernels.compiling import Codes, Indexes
from rsbench.kernels.equal_rows import equal_rows


def row_ranks(table: np.ndarray) -> Indexes:
    """A number for each row, equal for equal rows, that does not depend on their order."""
    return np.unique(_as_bytes(table), return_inverse=True)[1]


def distinct_rows(table: np.ndarray) -> tuple[Indexes, Indexes]:
    """The first row of each rank, and `row_ranks`."""
    return np.unique(_as_bytes(table), return_index=True, return_inverse=True)[1:]


def row_kinds(columns: Iterable[Codes | Indexes]) -> Indexes:
    """A number from 0 for each row, equal for equal rows, from columns that each number their values so.

    It copies no table, and soon reads no further column once all rows differ.
    """
    remaining = iter(columns)
    kinds = next(remaining).astype(np.int64)
    while (count := int(kinds.max()) + 1) < len(kinds) and (column := next(remaining, None)) is not None:
        # Columns are the digits of one number, for as long as another would surely fit.
        for digits in chain([column], remaining):
            base = int(digits.max()) + 1
            kinds, count = kinds * base + digits, count * base
            if count >= 2**31:
                break
        kinds = equal_rows(kinds[:, None])[0]
    return kinds


def _as_bytes(table: np.ndarray) -> np.ndarray:
    """As bytes, rows sort far quicker than by `axis=0`."""
    rows = np.ascontiguousarray(table).reshape(len(table), prod(table.shape[1:]))
    return rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
