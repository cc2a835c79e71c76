"""The multi-granulation fuzzy decision rough set, which `fsiar` and `fixed_threshold_mg` share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes
from rsbench.kernels.fuzzy.approximations import add_class_masses, lower_in_boxes, lower_on_lines
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.model.rows import row_kinds
from rsbench.reducers.fuzzy.columns import Columns, Thresholds, one_of_each_kind

# The most values of lower approximations that are held at once: 64 MB.
_MOST_CELLS = 2**23
# At a distance of this many σ, one minus the similarity rounds to 1.
_FARTHEST = 9.0


@dataclass(frozen=True)
class Approximations:
    """`lower[set, offsets[g] + codes[g, row]]`: rows that granulation g cannot tell apart share a cell."""

    lower: Floats
    offsets: Indexes
    codes: Codes


def fuzzy_decision(problem: Problem, thresholds: Thresholds, sigma: float) -> Floats:
    """`decision[class, row]`: the class's share of the row's similarity to all rows, on all attributes."""
    points = _Points(problem, thresholds, range(problem.n_attributes), problem.labels)
    masses = np.zeros((len(points.rows), problem.n_classes))
    points.sweep(add_class_masses, problem.labels[points.rows], np.bincount(points.kinds), sigma, masses)
    masses /= masses.sum(axis=1, keepdims=True)
    return masses[points.kinds].T


def as_depths(sets: Floats, sigma: float) -> Floats:
    """Overwrite each membership with its depth: the distance at which one minus the similarity equals it."""
    full = sets == 1
    sets[full] = 0  # an infinite logarithm is slow
    np.log1p(np.negative(sets, out=sets), out=sets)
    np.sqrt(np.multiply(sets, -2, out=sets), out=sets)
    with np.errstate(over="ignore"):
        sets *= sigma
    sets[full] = np.inf
    return sets


def approximate_in_batches(
    problem: Problem, thresholds: Thresholds, sigma: float, depths: Floats, family: Sequence[Sequence[int]]
) -> Iterator[Approximations]:
    """As `approximate`, for as many sets at a time as keeps the memory bounded."""
    sizes = problem.shared(Columns).sizes.tolist()
    cells = sum(sizes[members[0]] if len(members) == 1 else problem.n_rows for members in family)
    batch = max(_MOST_CELLS // cells, 1)
    for start in range(0, len(depths), batch):
        yield approximate(problem, thresholds, sigma, depths[start : start + batch], family)


def approximate(
    problem: Problem, thresholds: Thresholds, sigma: float, depths: Floats, family: Sequence[Sequence[int]]
) -> Approximations:
    """The lower approximation of each fuzzy set `depths[set, row]` under each granulation of the family."""
    columns = problem.shared(Columns)
    leading = np.array([granulation[0] for granulation in family])
    codes, sizes = columns.codes[leading], columns.sizes[leading]
    in_groups = {}
    for g, granulation in enumerate(family):
        if len(granulation) > 1:
            in_groups[g], codes[g] = _lower_in_group(problem, thresholds, depths, granulation)
            sizes[g] = len(in_groups[g])
    offsets = np.concatenate([[0], sizes.cumsum()])
    lower = np.empty((len(depths), offsets[-1]))

    def fill(start: int, stop: int) -> None:
        single = np.array([g for g in range(start, stop) if g not in in_groups], dtype=np.int64)
        lower_on_lines(
            columns.levels,
            columns.sizes,
            columns.codes,
            thresholds.reach,
            leading[single],
            offsets[single],
            depths,
            lower,
        )
        for g in in_groups.keys() & range(start, stop):
            lower[:, offsets[g] : offsets[g + 1]] = in_groups[g].T
        with np.errstate(over="ignore"):
            for cells in lower[:, offsets[start] : offsets[stop]]:
                cells[:] = -np.expm1(-0.5 * np.minimum(cells / sigma, _FARTHEST) ** 2)

    in_slices(fill, len(family), 10 * lower.size + len(depths) * codes.size)
    return Approximations(lower, offsets, codes)


def _lower_in_group(
    problem: Problem, thresholds: Thresholds, depths: Floats, group: Sequence[int]
) -> tuple[Floats, Indexes]:
    points = _Points(problem, thresholds, group)
    shallowest = np.full((len(points.rows), len(depths)), np.inf)
    np.minimum.at(shallowest, points.kinds, depths.T)
    lower = shallowest.copy()
    points.sweep(lower_in_boxes, shallowest, lower)
    return lower, points.kinds


class _Points:
    """The `rows` that differ on some attributes or `further` codes, and each row's place among them, `kinds`.

    The attributes that reach only equal values split the rows into blocks. One column stands for them all.
    """

    def __init__(
        self, problem: Problem, thresholds: Thresholds, attributes: Sequence[int], *further: Codes
    ) -> None:
        columns = problem.shared(Columns)
        codes = {a: columns.codes[a] for a in sorted(attributes, key=thresholds.pairs.__getitem__)}
        crisp = [a for a in codes if thresholds.reach[a] < columns.gaps[a]]
        if crisp:
            codes[crisp[0]] = row_kinds([codes[crisp[0]], *map(codes.pop, crisp[1:])])
        kept = list(codes)
        self.rows, self.kinds = one_of_each_kind(*codes.values(), *further)
        self._values, self._reach = problem.values[np.ix_(np.array(kept), self.rows)], thresholds.reach[kept]
        if crisp:
            blocks, place = codes[crisp[0]][self.rows], kept.index(crisp[0])
            self._values[place], self._reach[place] = blocks / (blocks.max() + 1), 0

    def sweep(self, kernel: Callable[..., None], *arguments: object) -> None:
        """Run a kernel over the pairs of points that are near on the first attribute, which sorts them."""
        points, reach = self._values, self._reach
        margin = reach[0] + SLACK  # a little wide, as the kernel's subtraction may round the other way
        windows = points[0].searchsorted([points[0] - margin, points[0] + margin])
        in_slices(
            lambda start, stop: kernel(points, reach, windows, start, stop, *arguments),
            points.shape[1],
            (windows[1] - windows[0]).sum() * (2 + len(points) / 4),
        )
