"""The panels of tests that can be ordered, and their bills."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from rsbench.evaluation.features import Test
from rsbench.model.costs import Prices

# Tests in index order. Either all have scale 0, the values as measured, or all are binned.
Panel = tuple[Test, ...]


def measured(attributes: Iterable[int]) -> Panel:
    """These attributes with their values as they are."""
    return tuple((attribute, 0) for attribute in sorted(attributes))


def attributes_of(panel: Panel) -> list[int]:
    return [attribute for attribute, _ in panel]


@dataclass(frozen=True, eq=False)
class Offers:
    """`scale_counts` has the number of scales of each attribute that may be chosen."""

    prices: Prices
    scale_counts: dict[int, int]
    included: frozenset[int]
    budget: float

    @cached_property
    def cheaper_scales(self) -> dict[int, list[int]]:
        """For each attribute that has any, the scales that cost less than every finer one."""
        found = {}
        for attribute, count in self.scale_counts.items():
            costs = [self.prices.cost(attribute, scale) for scale in range(1, count + 1)]
            if scales := [
                scale for scale in range(2, count + 1) if costs[scale - 1] < min(costs[: scale - 1])
            ]:
                found[attribute] = scales
        return found

    @property
    def tests(self) -> list[Test]:
        """Every test that a panel can hold."""
        tests = list(measured(self.scale_counts))
        if self.cheaper_scales:
            tests += [(a, scale) for a in self.scale_counts for scale in (1, *self.cheaper_scales.get(a, ()))]
        return tests

    def bill(self, panel: Panel) -> float:
        return self.prices.total(attributes_of(panel), [max(scale, 1) for _, scale in panel])

    def affords(self, panel: Panel) -> bool:
        # A bill is a sum of rounded decimals.
        return self.bill(panel) <= self.budget * (1 + 1e-12)

    def at_common_scales(self, panel: Panel) -> Iterator[Panel]:
        """The panel with each test one offer coarser, then two, and so on while that saves anything."""
        ladders = {a: [1, *self.cheaper_scales.get(a, ())] for a in attributes_of(panel)}
        for step in range(1, max(map(len, ladders.values()), default=0)):
            yield tuple((a, scales[min(step, len(scales) - 1)]) for a, scales in ladders.items())

    def economies(self, panel: Panel, attribute: int) -> Iterator[Panel]:
        """The panel without one test, then with that test at each cheaper scale, the coarsest first."""
        scales = dict(panel)
        if attribute not in self.included:
            rest = {a: scale for a, scale in panel if a != attribute}
            yield tuple(rest.items()) if max(rest.values(), default=0) > 1 else measured(rest)
        for coarser in reversed(self.cheaper_scales.get(attribute, [])):
            if coarser > scales[attribute]:
                yield tuple((a, coarser if a == attribute else max(scale, 1)) for a, scale in panel)
