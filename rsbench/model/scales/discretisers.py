"""Cut points that lie midway between values of the fitted rows, in the column's own units."""

from math import ceil

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes
from rsbench.kernels.partitions.cuts import chimerge_thresholds, mdlp_cuts, most_discerning_cut, split_blocks
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.model.scales.nested_bins import nested_shares
from rsbench.model.scales.settings import Scaling

SUPERVISED = ("mdlp", "chimerge", "md_global")

# One column's cut points at each scale, the finest first.
NestedCuts = list[list[float]]

# About what a sort and a search cost for each cell, in simple operations.
_WORK_PER_CELL = 100


def cut_points(problem: Problem, columns: Indexes, scaling: Scaling) -> list[NestedCuts]:
    """The cuts of these columns by `quantile` or a supervised method."""
    if scaling.method == "md_global":
        return _md_global(problem, columns, scaling.count)
    method = {"quantile": _quantile, "mdlp": _mdlp, "chimerge": _chimerge}[scaling.method]

    def cuts_of(column: int) -> NestedCuts:
        cells = problem.table.cells[column]
        if not problem.preparation.most[column] > problem.preparation.least[column]:
            return [[] for _ in range(scaling.count)]
        return method(cells, problem, scaling)

    work = _WORK_PER_CELL * len(columns) * problem.n_rows
    parts = in_slices(lambda i, j: [cuts_of(column) for column in columns[i:j]], len(columns), work)
    return [cuts for part in parts for cuts in part]


def nearest_present(cells: Floats, target: float) -> float:
    """The present value that is nearest to `target`; on a tie the lower. `target` if there is none."""
    present = cells[~np.isnan(cells)]
    if not len(present):
        return target
    distances = abs(present - target)
    return float(present[distances == distances.min()].min())


def _quantile(cells: Floats, problem: Problem, scaling: Scaling) -> NestedCuts:
    """A cut follows the value that completes each share of the rows, or precedes it if that is the last."""
    distinct, sizes = np.unique(cells[~np.isnan(cells)], return_counts=True)
    ends = sizes.cumsum()
    n_present, scales = int(ends[-1]), []
    for shares in nested_shares(scaling.bins, scaling.count):
        cuts = ends.searchsorted([n_present * share.numerator / share.denominator for share in shares])
        scales.append(_midpoints(distinct, cuts.clip(max=len(distinct) - 2)))
    return scales


def _mdlp(cells: Floats, problem: Problem, scaling: Scaling) -> NestedCuts:
    """Fayyad and Irani (1993). Ties go to the lowest cut."""
    order, ranks, distinct = _ranked(cells)
    depths, gains = np.zeros(len(distinct), dtype=np.int64), np.zeros(len(distinct))
    mdlp_cuts(ranks, problem.labels[order], problem.n_classes, depths, gains)
    cuts = np.flatnonzero(depths)
    first_to_last = cuts[np.lexsort((-gains[cuts].round(6), depths[cuts]))]
    return _halved(_midpoints(distinct, first_to_last), scaling.count)


def _chimerge(cells: Floats, problem: Problem, scaling: Scaling) -> NestedCuts:
    """Kerber (1992). Ties go to the leftmost pair. The order of merges is the same at every α."""
    from scipy.special import chdtri

    order, ranks, distinct = _ranked(cells)
    n_classes = problem.n_classes
    cell_of_row = ranks.astype(np.int64) * n_classes + problem.labels[order]
    counts = np.bincount(cell_of_row, minlength=len(distinct) * n_classes).astype(np.float64)
    thresholds = np.empty(len(distinct) - 1)
    chimerge_thresholds(counts.reshape(-1, n_classes), thresholds)
    limits = chdtri(max(n_classes - 1, 1), scaling.significance / 5.0 ** np.arange(scaling.count))
    return [_midpoints(distinct, np.flatnonzero(thresholds > limit)) for limit in limits]


def _md_global(problem: Problem, columns: Indexes, count: int) -> list[NestedCuts]:
    """Nguyen's maximal discernibility (1997). Ties go to the lowest attribute, then the lowest cut."""
    if not len(columns):
        return []
    cells = problem.table.cells[columns]
    order, ranks = np.empty((2, *cells.shape), dtype=np.int32)
    distinct = []
    for index, (values, fill) in enumerate(zip(cells, problem.preparation.fill[columns], strict=True)):
        if (gaps := np.isnan(values)).any():
            values[gaps] = nearest_present(values, fill)
        order[index], ranks[index], own = _ranked(values)
        distinct.append(own)

    lengths, bounds = np.full(len(cells), problem.n_rows), np.full(len(cells), problem.n_rows**2)
    chosen: list[list[float]] = [[] for _ in cells]
    # All rows start in block 0, where the groups are the classes.
    labels, n_groups = problem.labels, problem.n_classes
    rivals = problem.n_rows - np.bincount(labels)[labels]
    rows = np.column_stack([np.zeros_like(labels), labels, rivals]).astype(np.int32)
    while True:
        index, cut = most_discerning_cut(order, ranks, lengths, bounds, rows, n_groups)
        if index < 0:
            return [_halved(cuts, count) for cuts in chosen]
        chosen[index] += _midpoints(distinct[index], np.array([cut]))
        listed = slice(lengths[index])
        n_groups = split_blocks(order[index, listed], ranks[index, listed], cut, rows, n_groups)


def _ranked(cells: Floats) -> tuple[Indexes, Codes, Floats]:
    """The rows without a gap in order of value, the rank of each among the distinct values, and those."""
    rows = np.flatnonzero(~np.isnan(cells))
    order = rows[cells[rows].argsort()]
    values = cells[order]
    first = np.append(True, values[1:] > values[:-1])
    return order, first.cumsum(dtype=np.int32) - 1, values[first]


def _midpoints(distinct: Floats, cuts: Indexes) -> list[float]:
    """The point midway between each of these ranks and the next."""
    points = []
    for lower, upper in zip(distinct[cuts].tolist(), distinct[cuts + 1].tolist(), strict=True):
        # Fifteen digits drop the noise of the sum, so that a value typed as 5.55 is on the cut at 5.55.
        middle = float(f"{(lower + upper) / 2:.15g}")
        points.append(middle if lower <= middle < upper else lower)
    return points


def _halved(cuts: list[float], count: int) -> NestedCuts:
    """Each coarser scale keeps the first half of the cuts, rounded up."""
    return [cuts[: ceil(len(cuts) / 2**halvings)] for halvings in range(count)]
