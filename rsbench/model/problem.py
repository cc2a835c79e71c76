"""The one way to prepare data: impute and scale, by what the fitted rows alone show."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from rsbench.kernels.compiling import Codes, Flags, Floats, Indexes
from rsbench.kernels.scaling import fill_and_scale, summarise
from rsbench.kernels.threads import in_slices
from rsbench.model.table import InformationTable

Shared = TypeVar("Shared")


@dataclass(frozen=True)
class Preparation:
    """What the fitted rows show of each column.

    Attributes
    ----------
    fill : what fills a gap.
    low, span : they map the values to [0, 1]. Like `fill`, they ignore wild cells.
    least, most : the extremes, wild cells included.
    clips : whether a value far outside [0, 1] is wild, and becomes 0 or 1.
    """

    fill: Floats
    low: Floats
    span: Floats
    least: Floats
    most: Floats
    clips: Flags

    @classmethod
    def learn(cls, table: InformationTable) -> Self:
        cells, schema = table.cells, table.schema
        clips = ~schema.nominal & (schema.outliers == "clip")
        summary = np.empty((len(cells), 5))
        in_slices(lambda i, j: summarise(cells[i:j], clips[i:j], summary[i:j]), len(cells), cells.size)
        fill, low, high, least, most = summary.T.copy()
        # An infinite span turns a constant column into 0, for unseen values too.
        span = np.where(high > low, high - low, np.inf)
        for column in np.flatnonzero(schema.nominal):
            present = cells[column][~np.isnan(cells[column])].astype(np.int64)
            fill[column], low[column], span[column] = np.bincount(present, minlength=1).argmax(), 0, 1
        return cls(fill, low, span, least, most, clips)

    def apply(self, table: InformationTable) -> Floats:
        """Every column without gaps: numbers scaled, categories as their positions."""
        return self.scaled(table.cells)

    def scaled(self, cells: Floats) -> Floats:
        """As `apply`, for bare `cells[column, row]`."""
        scaled = np.empty_like(cells)
        in_slices(
            lambda i, j: fill_and_scale(
                cells[i:j], self.fill[i:j], self.low[i:j], self.span[i:j], self.clips[i:j], scaled[i:j]
            ),
            len(cells),
            cells.size,
        )
        return scaled

    def of_columns(self, columns: Indexes | list[int]) -> Self:
        """The preparation of these columns alone."""
        return type(self)(**{name: values[columns] for name, values in vars(self).items()})

    def as_data(self) -> dict[str, list[float]]:
        """Plain lists for JSON, which has no infinity: a constant column's span is 0."""
        arrays = vars(self) | {"span": np.where(np.isinf(self.span), 0.0, self.span)}
        return {name: values.tolist() for name, values in arrays.items()}

    @classmethod
    def from_data(cls, data: Mapping[str, Sequence[float]]) -> Self:
        """The inverse of `as_data`."""
        fill, low, span, least, most = (
            np.array(data[name], dtype=np.float64) for name in ("fill", "low", "span", "least", "most")
        )
        return cls(fill, low, np.where(span > 0, span, np.inf), least, most, np.array(data["clips"], bool))


class WildCell(NamedTuple):
    """A value far from the rest of its column. Rows count from 0."""

    column: str
    row: int
    value: float


def wild_cells(table: InformationTable) -> list[WildCell]:
    """The cells that scaling this table ignores, by column, then row. None if it keeps its outliers."""
    learned = Preparation.learn(table)
    stretched = (learned.least < learned.low) | (learned.most - learned.low > learned.span)
    found = []
    for column in np.flatnonzero(stretched & learned.clips):
        cells, low, span = table.cells[column], learned.low[column], learned.span[column]
        rows = np.flatnonzero((cells < low) | (cells - low > span))
        found += [WildCell(table.schema.columns[column], int(row), float(cells[row])) for row in rows]
    return found


class Problem:
    """The rows that a reducer is fitted on, and the work that its grid points share.

    Attributes
    ----------
    labels : each row's class, from 0 to `n_classes` − 1. Every one of them occurs.
    class_names : the name of each of those numbers.
    cases : in an experiment, a number for each row. Inner folds keep rows of one number together.
    nominal : which attributes are nominal.
    """

    def __init__(
        self,
        table: InformationTable,
        labels: np.ndarray,
        cases: Indexes | None = None,
        class_names: Sequence[str] = (),
    ) -> None:
        self.table = table
        self.cases = cases
        self.schema = table.schema
        present = np.bincount(labels) > 0
        self.labels: Codes = (np.cumsum(present, dtype=np.int32) - 1)[labels]
        self.n_classes = int(present.sum())
        self.class_names = tuple(
            class_names[code] if class_names else str(code) for code in np.flatnonzero(present).tolist()
        )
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

    def keeping(self, attributes: Sequence[int]) -> "Problem":
        """The same rows, with these attributes alone."""
        return Problem(self.table.keeping(attributes), self.labels, self.cases, self.class_names)

    def shared(self, function: Callable[..., Shared], *arguments: Hashable) -> Shared:
        """`function(self, *arguments)`, computed once for as long as grid points ask for the same.

        Only each function's latest result is kept. A grid varies a reducer's first parameter slowest.
        """
        if function not in self._shared or self._shared[function][0] != arguments:
            self._shared.pop(function, None)  # frees the old result before the new one takes memory
            self._shared[function] = (arguments, function(self, *arguments))
        return self._shared[function][1]
