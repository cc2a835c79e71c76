"""What each test costs, and the bill for several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import fsum, inf, isclose
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from rsbench.errors import InputError, listing, suggestion
from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.model.scales.fitted import Scales
from rsbench.model.table import Schema

# One entry for each attribute, in order or by name: a price, a price for each scale, or a mapping such as
# {price: 7.27, group: A, discounted: 5.17}.
Costs = Mapping[Any, Any] | Sequence[Any] | None
Amounts = float | tuple[float, ...]
Entry = Amounts | dict[str, Amounts | str]

_ENTRY_KEYS = ("price", "group", "discounted")


class Price(NamedTuple):
    """What one attribute costs alone, and the part of that which it shares with the tests of its group."""

    full: Amounts
    group: str = ""
    shared: float = 0.0

    @classmethod
    def of(cls, entry: Any, name: str) -> Self:
        """The checked entry of the attribute `name`."""
        if not isinstance(entry, Mapping):
            return cls(_amounts(entry, name))
        for key in entry:
            if key not in _ENTRY_KEYS:
                raise InputError(
                    f"costs: {name!r} has the unknown key {key!r}; {suggestion(str(key), _ENTRY_KEYS)}"
                )
        if "price" not in entry:
            raise InputError(
                f"costs: {name!r} has no price; give one, as in {{price: 7, group: A, discounted: 5}}"
            )
        full, group = _amounts(entry["price"], name), entry.get("group")
        group = "" if group is None else str(group).strip()
        if entry.get("discounted") is None:
            return cls(full, group)
        shared = _discount(full, _amounts(entry["discounted"], name), name)
        if shared and not group:
            raise InputError(
                f"costs: {name!r} is discounted but in no group; name the group whose cost it shares"
            )
        return cls(full, group, shared)

    @property
    def finest(self) -> float:
        return self.full[0] if isinstance(self.full, tuple) else self.full

    @property
    def entry(self) -> Entry:
        if not self.group:
            return self.full
        return {"price": self.full, "group": self.group, "discounted": _minus(self.finest, self.shared)}


@dataclass(frozen=True)
class Prices:
    """The price of every attribute at every scale.

    A single price holds at every scale, unless λ is given: then scale l > 1 costs λ / l as much. The tests of
    a group share a cost, such as that of a blood draw, which is the same at every scale and is paid once.
    Where their discounts differ, the test with the largest is paid in full, so no bill depends on the order.
    """

    attributes: tuple[Price, ...]
    lambda_: float | None = None

    @classmethod
    def of(cls, costs: Costs, schema: Schema, lambda_: float | None = None) -> Self:
        """Checked prices. Without `costs`, every attribute costs 1."""
        names = schema.names
        if costs is None:
            return cls((Price(1.0),) * len(names), lambda_)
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
        return cls(tuple(map(Price.of, costs, names)), lambda_)

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        """The prices as plain data, which `of` takes back."""
        return tuple(price.entry for price in self.attributes)

    @property
    def uses_lambda(self) -> bool:
        """Whether λ sets the price of any attribute's coarser scales."""
        return any(self.is_from_lambda(attribute, 2) for attribute in range(len(self.attributes)))

    @property
    def shares_costs(self) -> bool:
        """Whether a bill can be less than the sum of its prices."""
        return any(price.shared for price in self.attributes)

    def is_from_lambda(self, attribute: int, scale: int) -> bool:
        """Whether λ makes this price, which then is not one that the user gave."""
        full, _, shared = self.attributes[attribute]
        return self.lambda_ is not None and scale > 1 and not isinstance(full, tuple) and full > shared

    def cost(self, attribute: int, scale: int = 1) -> float:
        """The price of a test that is bought alone."""
        full, _, shared = self.attributes[attribute]
        if isinstance(full, tuple):
            return full[scale - 1]
        if scale == 1 or self.lambda_ is None:
            return full
        return shared + (full - shared) * self.lambda_ / scale

    def itemised(self, selected: Sequence[int], scales: Sequence[int] | None = None) -> list[float]:
        """What each test adds to the bill of those before it. Without `scales`, each is at its finest."""
        paid: dict[str, float] = {}
        items = []
        for attribute, scale in zip(selected, scales or [1] * len(selected), strict=True):
            _, group, shared = self.attributes[attribute]
            items.append(_minus(self.cost(attribute, scale), min(shared, paid.get(group, 0.0))))
            paid[group] = max(shared, paid.get(group, 0.0))
        return items

    def total(self, selected: Sequence[int], scales: Sequence[int] | None = None) -> float:
        """The total test cost: the bill, in any order. Without `scales`, each test is at its finest."""
        tests = sorted(
            zip(selected, scales or [1] * len(selected), strict=True),
            key=lambda test: (-self.attributes[test[0]].shared, test),
        )
        return fsum(self.itemised([attribute for attribute, _ in tests], [scale for _, scale in tests]))

    def marginal(self, selected: Sequence[int]) -> Floats:
        """What each attribute would add to the bill for `selected`, all at scale 1. A chosen one adds 0."""
        return self._finest.marginal(selected)

    def check(self, scales: Scales) -> None:
        """Refuse a list of prices that does not fit its attribute's scales."""
        for name, price, count, planned in zip(
            scales.schema.names, self.attributes, scales.counts, scales.planned, strict=True
        ):
            if isinstance(price.full, tuple) and len(price.full) not in (count, planned):
                has = "1 scale" if count == 1 else f"{count} scales"
                raise InputError(
                    f"costs: {name!r} has {has} but a list of {len(price.full)}; "
                    "give a price for each scale, or set its scales with cuts or count"
                )

    def of_tests(self, scales: Scales) -> "Tariff":
        """The prices of every attribute at every scale."""
        self.check(scales)
        return Tariff(self, scales.counts)

    @cached_property
    def _finest(self) -> "Tariff":
        return Tariff(self, [1] * len(self.attributes))


class Tariff:
    """The prices as arrays, for a search. Tests are numbered by attribute, then scale, as in `Coded`.

    Attributes
    ----------
    full : each test's price when bought alone.
    own, shared : its two parts. A group pays only the largest `shared` of its chosen tests.
    group : a number for each test's group.
    """

    def __init__(self, prices: Prices, counts: Sequence[int] | Indexes) -> None:
        self.prices = prices
        self.attribute: Indexes = np.repeat(np.arange(len(counts)), counts)
        self.scale: Indexes = (
            np.arange(len(self.attribute)) - np.searchsorted(self.attribute, self.attribute) + 1
        )
        self.full: Floats = np.array(list(map(prices.cost, self.attribute.tolist(), self.scale.tolist())))
        _, groups, shared = zip(*prices.attributes, strict=True)
        self.group: Indexes = np.unique(groups, return_inverse=True)[1][self.attribute]
        self.shared: Floats = np.array(shared)[self.attribute]
        self.own: Floats = self.full - self.shared

    def total(self, tests: Sequence[int] | Indexes) -> float:
        """The bill for tests of different attributes."""
        return self.prices.total(self.attribute[list(tests)].tolist(), self.scale[list(tests)].tolist())

    def marginal(self, tests: Sequence[int] | Indexes) -> Floats:
        """What each test would add to that bill. Another scale of a chosen attribute replaces the first."""
        chosen = np.array(tests, dtype=np.int64)
        by_attribute, by_group = np.zeros((2, len(self.prices.attributes)))
        by_attribute[self.attribute[chosen]] = self.own[chosen]
        np.maximum.at(by_group, self.group[chosen], self.shared[chosen])
        own = np.maximum(self.own - by_attribute[self.attribute], 0)
        return own + np.maximum(self.shared - by_group[self.group], 0)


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


def _minus(price: float, part: float) -> float:
    """The difference as on paper: 7.27 − 5.17 is 2.1, as is 5.2 − 3.1."""
    return float(Decimal(repr(price)) - Decimal(repr(part))) if part else price


def _discount(full: Amounts, discounted: Amounts, name: str) -> float:
    """The cost that a test shares. A single discounted price is that of scale 1."""
    prices, lower = np.atleast_1d(full).tolist(), np.atleast_1d(discounted).tolist()
    if len(lower) not in (1, len(prices)):
        raise InputError(
            f"costs: {name!r} has {len(lower)} discounted prices; give one, or one for each price"
        )
    shared, *others = map(_minus, prices, lower)
    if shared < 0:
        raise InputError(
            f"costs: {name!r} costs {prices[0]:g}, but {lower[0]:g} when discounted; swap the two"
        )
    if not all(isclose(shared, other) for other in others) or shared > min(prices):
        raise InputError(
            f"costs: {name!r} shares a cost of {shared:g} with its group at scale 1; "
            "each scale's price must include it, and be discounted by as much"
        )
    return shared


def _amounts(entry: Any, name: str) -> Amounts:
    if isinstance(entry, list | tuple | np.ndarray) and len(entry):
        return tuple(_amount(price, name) for price in entry)
    return _amount(entry, name)


def _amount(price: Any, name: str) -> float:
    if not is_amount(price):
        raise InputError(f"costs: {name!r} cannot cost {price!r}; give a number, 0 or more")
    return float(price)


def is_amount(value: Any) -> bool:
    """Whether a value is a finite number, 0 or more."""
    is_number = isinstance(value, float | int | Real) and not isinstance(value, bool)
    return is_number and bool(0 <= value < inf)
