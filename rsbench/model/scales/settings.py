"""How to give attributes their scales: the `scales` key of a config."""

from collections import Counter
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from rsbench.errors import listing
from rsbench.model.table import as_text

Text = Annotated[str, BeforeValidator(as_text)]
CutPoints = tuple[tuple[float, ...], ...]
Groups = tuple[tuple[tuple[Text, ...], ...], ...]


def _one_or_more(depth: int) -> BeforeValidator:
    """Takes a single scale, which is lists `depth` deep, for a list of one scale."""
    return BeforeValidator(lambda scales: [scales] if _depths(scales) == {depth} else scales)


def _depths(nested: Any) -> set[int]:
    """How many lists deep the values lie."""
    if not isinstance(nested, list | tuple):
        return {0}
    return {depth + 1 for part in nested for depth in _depths(part)}


class Scaling(BaseModel):
    """The settings that turn an ordinary table into a multi-scale one.

    In `cuts` and `groups`, a single scale needs no list around it.

    Attributes
    ----------
    method : `nested_width` cuts the range into equal bins, `std_merge` into standard deviations, and
        `quantile` into equal shares of the rows. `mdlp`, `chimerge` and `md_global` cut by the classes.
    bins : the bins at the coarsest scale of `nested_width` and `quantile`.
    count : the scales of a numeric attribute.
    significance : the α of `chimerge` at scale 1. Each coarser scale has a fifth of the one before.
    cuts : for a numeric attribute, the cut points of each scale in its own units, the finest scale first.
    groups : for a nominal attribute, the groups of values at scale 2, 3, …. A value left out stays as it was.
    classifier_input : bin numbers scaled to [0, 1], plain `bins`, or the `values`, whatever the scale.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    method: Literal["nested_width", "std_merge", "quantile", "mdlp", "chimerge", "md_global"] = "nested_width"
    bins: Annotated[int, Field(ge=2, le=1000)] = 4
    count: Annotated[int, Field(ge=1, le=20)] = 3
    significance: Annotated[float, Field(gt=0, lt=1)] = 0.05
    cuts: dict[Text, Annotated[CutPoints, Field(min_length=1), _one_or_more(1)]] = {}
    groups: dict[Text, Annotated[Groups, _one_or_more(2)]] = {}
    classifier_input: Literal["scaled", "bins", "values"] = "scaled"

    def __hash__(self) -> int:
        return hash((self.method, self.bins, self.count, frozenset(self.cuts), frozenset(self.groups)))

    @model_validator(mode="after")
    def _check_nesting(self) -> Self:
        for name, cuts in self.cuts.items():
            for scale, (finer, coarser) in enumerate(pairwise(cuts), 2):
                if extra := sorted(set(coarser) - set(finer)):
                    raise ValueError(
                        f"the cuts of {name!r} are not nested: scale {scale} cuts at {as_text(extra[0])} and "
                        f"scale {scale - 1} does not; list the finest scale first, with every cut point"
                    )
        for name, groups in self.groups.items():
            _check_groups(name, groups)
        return self


def _check_groups(name: str, scales: Groups) -> None:
    together: dict[str, tuple[str, ...]] = {}
    for scale, groups in enumerate(scales, 2):
        for value, count in Counter(value for group in groups for value in group).items():
            if count > 1:
                raise ValueError(f"scale {scale} of {name!r} lists {value!r} {count} times; list it once")
        for group in groups:
            for finer in dict.fromkeys(together.get(value, ()) for value in group):
                if not set(finer).issubset(group):
                    raise ValueError(
                        f"the groups of {name!r} are not nested: scale {scale} splits {listing(finer)}; "
                        "a coarser scale can only merge groups"
                    )
        together |= {value: group for group in groups for value in group}
