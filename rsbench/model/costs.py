"""What each test costs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import fsum, isfinite
from numbers import Real
from typing import Any, Self

import numpy as np

from rsbench.errors import InputError, listing
from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.model.scales.fitted import Scales
from rsbench.model.table import Schema

# One entry for each attribute, in order or by name: the finest scale's price, or a price for each scale.
Costs = Mapping[Any, Any] | Sequence[Any] | None


@dataclass(frozen=True)
class Prices:
    """Each attribute's price at scale 1, from which scale l > 1 costs λ / l as much; or all its prices."""

    entries: tuple[float | tuple[float, ...], ...]
    lambda_: float

    @classmethod
    def of(cls, costs: Costs, schema: Schema, lambda_: float = 1.5) -> Self:
        """Checked prices. Without `costs`, every attribute costs 1 at scale 1."""
        names = schema.names
        if costs is None:
            return cls((1.0,) * len(names), lambda_)
        if isinstance(costs, Mapping):
            named = {_name(key, schema): entry for key, entry in costs.items()}
            if unpriced := [repr(name) for name in names if name not in named]:
                raise InputError(
                    f"costs: there is no price for {listing(unpriced)}; give one, or leave the column out"
                )
            costs = [named[name] for name in names]
        if len(costs) != len(names):
            raise InputError(
                f"costs: {len(costs)} prices are given for {len(names)} attributes; give one each"
            )
        return cls(tuple(map(_entry, costs, names)), lambda_)

    def cost(self, attribute: int, scale: int = 1) -> float:
        entry = self.entries[attribute]
        if isinstance(entry, tuple):
            return entry[scale - 1]
        return entry if scale == 1 else entry * self.lambda_ / scale

    def total(self, selected: Sequence[int], scales: Sequence[int] | None = None) -> float:
        """The total test cost. Without `scales`, each attribute is paid for at its finest."""
        return fsum(map(self.cost, selected, scales or [1] * len(selected)))

    def check(self, scales: Scales) -> None:
        """Refuse a list of prices that does not fit its attribute's scales."""
        for name, entry, *fitting in zip(
            scales.schema.names, self.entries, scales.counts, scales.planned, strict=True
        ):
            if isinstance(entry, tuple) and len(entry) not in fitting:
                raise InputError(
                    f"costs: {name!r} has {fitting[0]} scale{'s' * (fitting[0] > 1)} but a list of "
                    f"{len(entry)}; give a price for each scale, or set its scales with cuts or count"
                )

    def of_tests(self, scales: Scales) -> Floats:
        """The price of every attribute at every scale, by attribute, then scale."""
        self.check(scales)
        return np.array(
            [
                self.cost(attribute, scale)
                for attribute, count in enumerate(scales.counts)
                for scale in range(1, count + 1)
            ]
        )


def best_buy(gains: Floats | Indexes, prices: Floats, exponent: float) -> int | None:
    """The first position with the largest gain · price^exponent, within the slack; None if nothing gains.

    Under a negative exponent, free tests that gain go first, by gain.
    """
    gaining = np.flatnonzero(gains > 0)
    if not len(gaining):
        return None
    # In logarithms no price overflows, and the slack is relative.
    worth = np.log(gains[gaining])
    if exponent:
        paid = prices[gaining]
        worth = worth + exponent * np.log(paid) if paid.all() else np.where(paid == 0, worth, -np.inf)
    return int(gaining[(worth >= worth.max() - SLACK).argmax()])


def _name(key: Any, schema: Schema) -> str:
    if str(key) in schema.attributes:
        return str(key)
    try:
        return schema.names[schema.index(key if isinstance(key, int) else str(key))]
    except InputError as error:
        raise InputError(f"costs: {error}") from None


def _entry(entry: Any, name: str) -> float | tuple[float, ...]:
    if isinstance(entry, list | tuple | np.ndarray) and len(entry):
        return tuple(_price(price, name) for price in entry)
    return _price(entry, name)


def _price(price: Any, name: str) -> float:
    if (
        isinstance(price, bool)
        or not isinstance(price, float | int | Real)
        or not isfinite(price)
        or price < 0
    ):
        raise InputError(f"costs: {name!r} cannot cost {price!r}; give a number, 0 or more")
    return float(price)
