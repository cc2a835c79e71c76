"""The conditions of rules, in a table's own names and units."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from pydantic import BaseModel, ConfigDict

from rsbench.kernels.compiling import Flags
from rsbench.model.table import InformationTable, as_text


class Condition(BaseModel):
    """A nominal attribute `equals` a category, or a numeric one is `above` one cut and `at_most` another."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    attribute: str
    equals: str | None = None
    above: float | None = None
    at_most: float | None = None

    def __str__(self) -> str:
        if self.equals is not None:
            return f"{self.attribute} = {self.equals}"
        if self.at_most is None:
            return f"{self.attribute} > {as_text(self.above)}"
        lower = "" if self.above is None else f"{as_text(self.above)} < "
        return f"{lower}{self.attribute} ≤ {as_text(self.at_most)}"


def intervals(attribute: str, cuts: Sequence[float]) -> list[Condition]:
    """A condition for each interval between the ascending cuts."""
    return [
        Condition(attribute=attribute, above=low, at_most=high) for low, high in pairwise([None, *cuts, None])
    ]


class FilledTable:
    """Rows to test conditions on. A gap takes its attribute's value in `fill`."""

    def __init__(self, table: InformationTable, fill: Mapping[str, float | str]) -> None:
        self.n_rows = len(table)
        self._cells, self._positions = {}, {}
        for name, categories, cells in zip(
            table.schema.columns, table.schema.categories, table.cells, strict=True
        ):
            if name not in fill:
                continue
            self._positions[name] = {category: position for position, category in enumerate(categories or ())}
            value = fill[name]
            filling = self._positions[name][value] if isinstance(value, str) else value
            self._cells[name] = np.where(np.isnan(cells), filling, cells)

    def meeting(self, condition: Condition) -> Flags:
        cells = self._cells[condition.attribute]
        if condition.equals is not None:
            return cells == self._positions[condition.attribute][condition.equals]
        above = -np.inf if condition.above is None else condition.above
        at_most = np.inf if condition.at_most is None else condition.at_most
        return (cells > above) & (cells <= at_most)
