"""The scales of one attribute: its finest bins, and how each coarser scale merges them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Floats
from rsbench.model.scales.settings import Groups


@dataclass(frozen=True, eq=False)
class NestedBins:
    """A value's finest bin is the number of `edges` that it exceeds.

    `merged[scale − 1, finest bin]` is its bin at a scale.
    """

    edges: Floats
    merged: Codes

    @classmethod
    def of_cuts(cls, scales: Sequence[Iterable[float]], slack: float = SLACK) -> Self:
        """From each scale's cut points, the finest scale first. An edge lies `slack` above its cut point."""
        cuts = [np.array(sorted(set(points)), dtype=np.float64) for points in scales]
        lower_ends = np.append(-np.inf, cuts[0])
        merged = [points.searchsorted(lower_ends, side="right") for points in cuts]
        return cls(cuts[0] + slack, np.array(merged, dtype=np.int32))

    @cached_property
    def widths(self) -> list[int]:
        """The number of bins at each scale."""
        return (self.merged.max(axis=1) + 1).tolist()

    def at(self, scale: int) -> Floats:
        """The edges that remain at a scale."""
        return self.edges[np.diff(self.merged[scale - 1]) > 0]


@lru_cache(maxsize=16)
def nested_shares(bins: int, count: int) -> list[set[Fraction]]:
    """Each scale's cuts of [0, 1], the finest first.

    The coarsest has `bins` equal parts. Each finer scale adds the cuts of two more equal parts.
    """
    scales: list[set[Fraction]] = [set()]
    for parts in range(bins, bins + 2 * count, 2):
        scales.append(scales[-1] | {Fraction(part, parts) for part in range(1, parts)})
    return scales[:0:-1]


@lru_cache(maxsize=16)
def nested_width(bins: int, count: int) -> NestedBins:
    """Bins of equal width, for values in [0, 1]."""
    return NestedBins.of_cuts([map(float, cuts) for cuts in nested_shares(bins, count)])


def std_merge(values: Floats, count: int) -> NestedBins:
    """Bins one standard deviation wide. Each coarser scale merges the two lowest that hold a value."""
    deviation = values.std(ddof=1)
    # These bins include their lower end, so the edges lie the slack below the cut points.
    edges = np.arange(1, (1 + SLACK) // deviation + 1) * deviation - SLACK
    occupied = np.flatnonzero(np.bincount(edges.searchsorted(values)))
    lowest = occupied[np.minimum(np.arange(count), max(len(occupied) - 2, 0))]
    return NestedBins(edges, np.maximum(np.arange(len(edges) + 1) - lowest[:, None], 0).astype(np.int32))


@lru_cache(maxsize=256)
def between(values: tuple[float, ...]) -> NestedBins:
    """One scale, with a bin for each of the ascending values."""
    return NestedBins.of_cuts([[(lower + upper) / 2 for lower, upper in pairwise(values)]])


@lru_cache(maxsize=256)
def separating(bins: NestedBins, values: tuple[float, ...]) -> NestedBins:
    """The bins, with a further cut at scale 1 wherever two of the ascending values would share a bin."""
    shared = np.diff(bins.edges.searchsorted(values)) == 0
    if not shared.any():
        return bins
    edges = np.sort(np.concatenate([bins.edges, between(values).edges[shared]]))
    merged = bins.merged[:, bins.edges.searchsorted(np.append(edges, np.inf))]
    merged[0] = np.arange(len(edges) + 1)
    return NestedBins(edges, np.ascontiguousarray(merged))


@lru_cache(maxsize=256)
def _ungrouped(n_categories: int) -> NestedBins:
    return NestedBins.of_cuts([np.arange(0.5, n_categories).tolist()], slack=0)


def grouped(categories: Sequence[str], scales: Groups) -> NestedBins:
    """The categories themselves, then their groups. One more bin, the last, takes unseen categories."""
    if not scales:
        return _ungrouped(len(categories))
    positions = {category: position for position, category in enumerate(categories)}
    merged = [np.arange(len(categories) + 1)]
    for groups in scales:
        leaders = merged[-1].copy()
        for group in groups:
            members = [positions[value] for value in group if value in positions]
            leaders[members] = leaders[members].min(initial=len(categories))
        merged.append(np.unique(leaders, return_inverse=True)[1])
    return NestedBins(_ungrouped(len(categories)).edges, np.array(merged, dtype=np.int32))
