"""What a wrong prediction costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from rsbench.errors import InputError, listing, suggestion
from rsbench.kernels.compiling import Floats
from rsbench.model.costs import is_amount
from rsbench.model.table import as_text


@dataclass(frozen=True, eq=False)
class ErrorCosts:
    """The costs of misclassification: `matrix[true, predicted]`, in the order of `classes`.

    Examples
    --------
    >>> costs = ErrorCosts.of({"ill": 500, "well": 50}, ["ill", "well"])
    >>> costs.expected([[8, 2], [10, 80]])
    15.0
    """

    classes: tuple[str, ...]
    matrix: Floats

    @classmethod
    def of(cls, costs: Mapping[Any, Any], classes: Sequence[Any]) -> Self:
        """Checked costs. Each true class has one cost for all its errors, or one for each prediction.

        A right prediction costs nothing unless it is given a cost.
        """
        names = tuple(map(as_text, classes))
        if not isinstance(costs, Mapping):
            raise InputError("error costs: give each true class its cost, as in {ill: 500, well: 50}")
        by_true = _by_class(costs, names)
        if lacking := [repr(name) for name in names if name not in by_true]:
            raise InputError(
                f"error costs: there is no cost for missing the class {listing(lacking)}; give one"
            )
        return cls(names, np.array([_row(by_true[true], true, names) for true in names]))

    @property
    def entries(self) -> dict[str, dict[str, float]]:
        """The costs as plain data, which `of` takes back."""
        rows = (dict(zip(self.classes, row, strict=True)) for row in self.matrix.tolist())
        return dict(zip(self.classes, rows, strict=True))

    def expected(self, confusion: ArrayLike) -> float:
        """The mean cost of a case, from the counts `confusion[true, predicted]`."""
        counts = np.asarray(confusion)
        if counts.shape != self.matrix.shape:
            raise ValueError(f"a confusion matrix of shape {counts.shape} for {len(self.classes)} classes")
        return float((counts * self.matrix).sum() / counts.sum())


def _by_class(entries: Mapping[Any, Any], classes: tuple[str, ...]) -> dict[str, Any]:
    named = {as_text(key): entry for key, entry in entries.items()}
    for name in named:
        if name not in classes:
            raise InputError(f"error costs: there is no class {name!r}; {suggestion(name, classes)}")
    return named


def _row(entry: Any, true: str, classes: tuple[str, ...]) -> list[float]:
    if isinstance(entry, Mapping):
        costs = {true: 0} | _by_class(entry, classes)
    else:
        costs = dict.fromkeys(classes, entry) | {true: 0}
    for predicted in classes:
        taking = f"taking {true!r} for {predicted!r}"
        if predicted not in costs:
            raise InputError(f"error costs: there is no cost for {taking}; give one")
        if not is_amount(costs[predicted]):
            raise InputError(
                f"error costs: {taking} cannot cost {costs[predicted]!r}; give a number, 0 or more"
            )
    return [float(costs[predicted]) for predicted in classes]
