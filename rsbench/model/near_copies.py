"""Replicates: rows that differ by jitter far below their distance to any other row."""

import logging

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes
from rsbench.kernels.nearest_products import nearest_by_products
from rsbench.model.problem import Preparation
from rsbench.model.table import InformationTable

# Near-copies pervade a table where, for this share of the rows, the next row is this many times as far.
# A few do so by chance: on a single attribute, one row in 5 or in 30.
_PERVADING = {5: 0.5, 30: 0.1}
_MOST_REPLICATES = 64
# Rows that fall into fewer clumps than this are clusters, such as well-parted classes.
_FEWEST_CASES = 12
_ROWS_TO_LOOK_AT = 200
# Independent cases often agree in fewer measurements than this.
_FEWEST_MEASUREMENTS = 3
_ROWS_TO_COUNT_VALUES_IN = 2000
# Distances between scaled rows that are computed at one time.
_BLOCK = 2**22
# All pairs of this many rows take about a minute.
_MANY_ROWS = 200_000


def replicate_links(table: InformationTable, distinct: Indexes) -> Indexes:
    """Near-copies in all columns, or else in the measurements, since a run's number would part them."""
    links = near_copy_links(table, distinct)
    if links.size:
        return links
    measured = _measurements(table, distinct)
    if _FEWEST_MEASUREMENTS <= len(measured) < len(table.schema.names):
        return near_copy_links(table.keeping(measured), distinct)
    return links


def _measurements(table: InformationTable, distinct: Indexes) -> list[int]:
    """The numeric attributes with over 10 values, and over the square root of the number of rows."""
    rows, schema = distinct[:: 1 + len(distinct) // _ROWS_TO_COUNT_VALUES_IN], table.schema
    ordered = np.sort(table.cells[np.ix_(schema.finest, rows)], axis=1)
    counts = 1 + (ordered[:, 1:] > ordered[:, :-1]).sum(axis=1)
    return np.flatnonzero(~schema.nominal[schema.finest] & (counts > max(10, len(rows) ** 0.5))).tolist()


def near_copy_links(table: InformationTable, distinct: Indexes) -> Indexes:
    """`links[0, i]` and `links[1, i]` are near-copies among the `distinct` rows, if they pervade."""
    most = min(_MOST_REPLICATES, len(distinct) // _FEWEST_CASES)
    none = np.empty((2, 0), dtype=np.int64)
    if most < 2 or table.schema.nominal.all():
        return none
    rows = Preparation.learn(table).apply(table if len(distinct) == len(table) else table.rows(distinct)).T
    looked_at = np.random.default_rng(0).permutation(len(rows))[:_ROWS_TO_LOOK_AT]
    rows /= _usual_differences(rows[looked_at])
    _, jumps = _nearest(rows, looked_at, most)
    ratios = [ratio for ratio, share in _PERVADING.items() if (jumps >= ratio).any(axis=1).mean() >= share]
    if not ratios:
        return none
    if len(rows) > _MANY_ROWS:
        logging.getLogger(__name__).warning(
            "Many rows have near-copies. Finding them all takes minutes, and hours for millions of rows; "
            "to skip that, name each row's case under groups and set `duplicates: split`."
        )
    neighbours, jumps = _nearest(rows, np.arange(len(rows)), most)
    before_a_jump = np.logical_or.accumulate(jumps[:, ::-1] >= min(ratios), axis=1)[:, ::-1]
    own, places = np.nonzero(before_a_jump)
    return distinct[np.array([own, neighbours[own, places]])]


def _usual_differences(rows: Floats) -> Floats:
    """By how much two rows that differ in a column usually do. The range would hide a skewed column."""
    differences = abs(np.diff(rows, axis=0))
    counts = np.count_nonzero(differences, axis=0)
    return np.where(counts, differences.sum(axis=0) / np.maximum(counts, 1), 1)


def _nearest(rows: Floats, queries: Indexes, count: int) -> tuple[Indexes, Floats]:
    """Each query's `count` nearest other rows in order, and by what factor each distance exceeds the last."""
    squares, size = np.einsum("ij,ij->i", rows, rows), max(_BLOCK // len(rows), 16)
    neighbours, distances = np.zeros((len(queries), count), np.int64), np.empty((len(queries), count))
    for start in range(0, len(queries), size):
        block = slice(start, start + size)
        doubled = 2 * rows[queries[block]] @ rows.T
        nearest_by_products(doubled, squares, queries[block], neighbours[block], distances[block])
    # Below this, a squared distance is rounding noise.
    distances = np.sqrt(np.maximum(distances, 1e-12))
    return neighbours, distances[:, 1:] / distances[:, :-1]
