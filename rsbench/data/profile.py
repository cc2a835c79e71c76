"""Plain facts about a data set."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rsbench.data.dataset import Dataset
from rsbench.model.rows import row_kinds


@dataclass(frozen=True)
class ColumnProfile:
    """One column. `type` is numeric, nominal or empty; a numeric one has a least and a greatest value."""

    name: str
    type: str
    distinct: int
    gaps: int
    least: float | None = None
    greatest: float | None = None


@dataclass(frozen=True)
class Profile:
    """What a data set holds. Rows are compared as they were read, and a gap equals a gap.

    Attributes
    ----------
    classes : the rows of each class, the largest first.
    duplicates : rows that repeat an earlier row, class included.
    conflicts : rows whose attributes also occur with another class.
    """

    rows: int
    columns: tuple[ColumnProfile, ...]
    classes: dict[str, int]
    duplicates: int
    conflicts: int

    @property
    def gaps(self) -> int:
        return sum(column.gaps for column in self.columns)

    @property
    def consistency(self) -> float:
        """The share of rows whose attributes decide their class: the positive region."""
        return 1 - self.conflicts / self.rows


def profile(dataset: Dataset) -> Profile:
    rows = len(dataset.y)
    cells = _cells(dataset.X)
    columns = [_column(name, column) for name, column in cells.items()]
    blocks = row_kinds(pd.factorize(column, use_na_sentinel=False)[0] for column in cells.values())
    labels, classes = pd.factorize(dataset.y)
    kinds = pd.unique(blocks * len(classes) + labels)
    mixed = np.bincount(kinds // len(classes)) > 1
    sizes = {str(label): int(size) for label, size in dataset.y.value_counts().items()}
    return Profile(rows, tuple(columns), sizes, rows - len(kinds), int(mixed[blocks].sum()))


def _cells(X: pd.DataFrame) -> dict[str, np.ndarray | pd.Categorical]:
    """The numbers come out as one matrix, since pandas takes long over each column that it hands out."""
    numeric = X.select_dtypes("number")
    numbers = dict(zip(numeric.columns.tolist(), numeric.to_numpy().T, strict=True))
    return {str(name): numbers[name] if name in numbers else X[name].array for name in X.columns.tolist()}


def _column(name: str, cells: np.ndarray | pd.Categorical) -> ColumnProfile:
    codes, values = pd.factorize(cells)
    gaps = int((codes < 0).sum())
    if not len(values) or isinstance(values, pd.Categorical):
        return ColumnProfile(name, "nominal" if len(values) else "empty", len(values), gaps)
    return ColumnProfile(name, "numeric", len(values), gaps, float(values.min()), float(values.max()))
