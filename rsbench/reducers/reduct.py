"""What a reducer returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rsbench.model.table import Schema

# How `Reduct.stop` begins where no selection can be of use.
INSEPARABLE = "nothing separates the classes"
ALL_CONSTANT = f"{INSEPARABLE}: every attribute is constant"


@dataclass(frozen=True)
class Step:
    """One move of a search: the measure's value after it, and by how much that improved."""

    attribute: int
    value: float | None = None
    gain: float | None = None
    scale: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Reduct:
    """The chosen attributes, as plain Python values.

    Attributes
    ----------
    selected : attribute indexes from 0, in the order chosen.
    stop : why the search stopped, as a sentence for the user.
    measure : the name of what the steps' values measure.
    scales : from 1, aligned with `selected`. None where classifiers get the values as they are.
    coverage : the share of rows in the positive region, where the reducer works with one.
    ttc : the total test cost, where the reducer works with costs.
    details : further facts, such as `lower_bound`. Each becomes a fitted attribute and a stored column.
    seconds : how long it took, which an experiment fills in.
    """

    selected: tuple[int, ...]
    stop: str
    measure: str = ""
    steps: tuple[Step, ...] = ()
    scales: tuple[int, ...] | None = None
    coverage: float | None = None
    ttc: float | None = None
    details: dict[str, float | bool] = field(default_factory=dict)
    seconds: float | None = None

    @cached_property
    def tests(self) -> tuple[tuple[int, int], ...]:
        """Each attribute with its scale, in index order. Scale 0 stands for the values as they are."""
        return tuple(sorted(zip(self.selected, self.scales or [0] * len(self.selected), strict=True)))

    def renumbered(self, attributes: Sequence[int]) -> "Reduct":
        """A reduct of some `attributes` of a table, in the indexes of the whole table."""
        steps = tuple(replace(step, attribute=attributes[step.attribute]) for step in self.steps)
        return replace(self, selected=tuple(attributes[index] for index in self.selected), steps=steps)

    def columns(self, schema: Schema) -> list[int]:
        """The table's columns that hold the chosen attributes at the chosen scales, in their own order."""
        return sorted(map(schema.column, self.selected, self.scales or [1] * len(self.selected)))
