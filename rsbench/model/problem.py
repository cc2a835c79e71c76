"""The one way to prepare data: impute and scale, by what the fitted rows alone show."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from rsbench.kernels.compiling import Codes, Flags, Floats, Indexes
from rsbench.kernels.scaling import fill_and_scale, summarise
from rsbench.kernels.threads import in_slices
from rsbench.model.table import InformationTable

Shared = TypeVar("Shared")


@dataclass(frozen=True)
class Preparation:
    """For each column: what fills a gap, and the `low` and `span` that map its values to [0, 1]."""

    fill: Floats
    low: Floats
    span: Floats

    @classmethod
    def learn(cls, table: InformationTable) -> Self:
        cells = table.cells
        fill, low, high = np.empty((3, len(cells)))
        in_slices(lambda i, j: summarise(cells[i:j], fill[i:j], low[i:j], high[i:j]), len(cells), cells.size)
        # An infinite span turns a constant column into 0, for unseen values too.
        span = np.where(high > low, high - low, np.inf)
        for column in np.flatnonzero(table.schema.nominal):
            present = cells[column][~np.isnan(cells[column])].astype(np.int64)
            fill[column], low[column], span[column] = np.bincount(present, minlength=1).argmax(), 0, 1
        return cls(fill, low, span)

    def apply(self, table: InformationTable) -> Floats:
        """Every column without gaps: numbers scaled, categories as their positions."""
        cells, scaled = table.cells, np.empty_like(table.cells)
        in_slices(
            lambda i, j: fill_and_scale(
                cells[i:j], self.fill[i:j], self.low[i:j], self.span[i:j], scaled[i:j]
            ),
            len(cells),
            cells.size,
        )
        return scaled


class Problem:
    """The rows that a reducer is fitted on, and the work that its grid points share.

    Attributes
    ----------
    labels : each row's class, from 0 to `n_classes` − 1. Every one of them occurs.
    cases : in an experiment, a number for each row. Inner folds keep rows of one number together.
    nominal : which attributes are nominal.
    """

    def __init__(self, table: InformationTable, labels: np.ndarray, cases: Indexes | None = None) -> None:
        self.table = table
        self.cases = cases
        self.schema = table.schema
        present = np.bincount(labels) > 0
        self.labels: Codes = (np.cumsum(present, dtype=np.int32) - 1)[labels]
        self.n_classes = int(present.sum())
        self.n_rows = len(table)
        self.n_attributes = len(self.schema.names)
        self.nominal: Flags = self.schema.nominal[self.schema.finest]
        self.preparation = Preparation.learn(table)
        self._shared: dict[Callable[..., Any], tuple[tuple[Hashable, ...], Any]] = {}

    @cached_property
    def values(self) -> Floats:
        """`values[attribute, row]`: in [0, 1], or a category's position. Reducers never write to it.

        So `min(abs(a - b), 1)` is the distance of two values of either kind.
        """
        scaled = self.preparation.apply(self.table)
        return scaled if len(scaled) == self.n_attributes else scaled[self.schema.finest]

    @cached_property
    def constant(self) -> Flags:
        """Which attributes have one value, once their gaps are filled."""
        return self.values.min(axis=1) == self.values.max(axis=1)

    @cached_property
    def idle(self) -> Flags:
        """The constant attributes, unless there are no others. They could win a tie, yet change nothing."""
        return self.constant & ~self.constant.all()

    def shared(self, function: Callable[..., Shared], *arguments: Hashable) -> Shared:
        """`function(self, *arguments)`, computed once for as long as grid points ask for the same.

        Only each function's latest result is kept. A grid varies a reducer's first parameter slowest.
        """
        if function not in self._shared or self._shared[function][0] != arguments:
            self._shared.pop(function, None)  # frees the old result before the new one takes memory
            self._shared[function] = (arguments, function(self, *arguments))
        return self._shared[function][1]
