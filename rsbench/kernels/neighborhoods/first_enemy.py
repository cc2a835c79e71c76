"""Finds the rows that have an enemy, a row of another class, within the radius.

Rows are searched in groups of `LANES`, and it is fastest where near rows stand together. The columns and the
labels are padded to whole groups.
"""

import numpy as np

from rsbench.kernels.compiling import Flags, Floats, Indexes, compiled
from rsbench.kernels.simd import LANES, add_to, anywhere, load, spread, store


@compiled
def _bound_distances(columns: Floats, lows: Floats, highs: Floats, row: int, bounds: Floats) -> None:
    """The squared distance from a row to the box around each group."""
    bounds.fill(0.0)
    for column in range(len(columns)):
        value = columns[column, row]
        for group in range(len(bounds)):
            gap = max(lows[column, group] - value, value - highs[column, group], 0.0)
            bounds[group] += min(gap * gap, 1.0)


@compiled
def find_impure(
    columns: Floats,
    lows: Floats,
    highs: Floats,
    labels: Floats,
    panels: Floats,
    rows: Indexes,
    limit: float,
    impure: Flags,
) -> None:
    """Set `impure[i, panel, lane]` if `rows[i]` has an enemy at a squared distance of at most `limit`.

    The distance is on the `columns` and one candidate of `panels[panel, row, lane]`. A group's values lie
    from `lows[column, group]` to `highs[column, group]`.
    """
    n_panels, n_groups = len(panels), lows.shape[1]
    zero, one, limits = spread(0.0), spread(1.0), spread(limit)
    found, squared, enemies = np.empty((n_panels, LANES)), np.empty(LANES), np.empty(LANES, np.int64)
    bounds, groups = np.empty(n_groups), np.empty(n_groups + 1, np.int64)
    for position, row in enumerate(rows):
        found.fill(0.0)
        # The row's own group comes first, since it often holds an enemy for every candidate.
        groups[0], n_listed, visited = row // LANES, 1, 0
        while visited < n_listed:
            first = groups[visited] * LANES
            visited += 1
            # Rows of its own class start beyond the limit.
            totals = (abs(load(labels, (first,)) - spread(labels[row])) <= zero) * (limits + one)
            for column in range(len(columns)):
                gap = load(columns, (column, first)) - spread(columns[column, row])
                totals += min(gap * gap, one)
                if column & 7 == 7 and not anywhere(totals <= limits):
                    break
            if anywhere(totals <= limits):
                store(squared, (0,), totals)
                count, searching = 0, False
                for lane in range(LANES):
                    enemies[count] = lane
                    count += squared[lane] <= limit
                for panel in range(n_panels):
                    if not anywhere(load(found, (panel, 0)) <= zero):
                        continue
                    values, near = load(panels, (panel, row, 0)), zero
                    for index in range(count):
                        gap = load(panels, (panel, first + enemies[index], 0)) - values
                        near += spread(squared[enemies[index]]) + min(gap * gap, one) <= limits
                    add_to(found, (panel, 0), near)
                    searching |= anywhere(load(found, (panel, 0)) <= zero)
                if not searching:
                    break
            if visited == 1:
                _bound_distances(columns, lows, highs, row, bounds)
                for step in range(1, n_groups):
                    group = groups[0] + step - (n_groups if groups[0] + step >= n_groups else 0)
                    groups[n_listed] = group
                    n_listed += bounds[np.uint64(group)] <= limit
        for panel in range(n_panels):
            for lane in range(LANES):
                impure[position, panel, lane] = found[panel, lane] > 0
