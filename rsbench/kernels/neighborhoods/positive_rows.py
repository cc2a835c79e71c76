"""Finds the rows that are positive in neighbourhoods of their own size, for each candidate attribute.

Rows are sorted by class. `columns[attribute, row]` holds the chosen attributes and `panels[panel, row, lane]`
the candidates. The answer for `rows[i]` goes to `positive[i, panel, lane]`, which is at first all false.
An enemy of a row is a row of another class.
"""

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Flags, Floats, Indexes, compiled
from rsbench.kernels.simd import LANES, anywhere, load, spread, store


@compiled
def _squared_distances(columns: Floats, weights: Floats, row: int, squared: Floats) -> None:
    for other in range(len(squared)):
        squared[other] = 0.0
    for attribute in range(len(columns)):
        value, weight = columns[attribute, row], weights[attribute]
        for other in range(len(squared)):
            squared[other] += weight * min((columns[attribute, other] - value) ** 2, 1.0)


@compiled
def _list_within(squared: Floats, limit: float, start: int, stop: int, listed: Indexes, count: int) -> int:
    """Append the near rows from `start` to `stop` to the `count` already listed; return the new count."""
    for other in range(start, stop):
        listed[np.uint64(count)] = other
        count += squared[np.uint64(other)] <= limit
    return count


@compiled
def in_variable_radius(
    columns: Floats,
    panels: Floats,
    labels: Codes,
    class_starts: Indexes,
    rows: Indexes,
    radius: float,
    positive: Flags,
) -> None:
    """A row is positive if it has no enemy within `radius`, shrunk by how unequal the classes in it are."""
    n_rows, n_classes = len(labels), len(class_starts) - 1
    squared, near, unweighted = np.empty(n_rows), np.empty(n_rows, np.int64), np.ones(len(columns))
    bounds, sizes, nearest = np.zeros(n_classes + 1, np.int64), np.empty((n_classes, LANES)), np.empty(LANES)
    # No radius shrinks below exp(−1/2) of its size, so an enemy within that decides the matter.
    limit, floor = (radius + SLACK) ** 2, radius**2 / np.e
    for position, row in enumerate(rows):
        _squared_distances(columns, unweighted, row, squared)
        for label in range(n_classes):
            start, stop = class_starts[label], class_starts[label + 1]
            bounds[label + 1] = _list_within(squared, limit, start, stop, near, bounds[label])
        for panel in range(len(panels)):
            values, enemy = load(panels, (panel, row, 0)), spread(np.inf)
            for label in range(n_classes):
                if label == labels[row]:
                    continue
                for other in near[bounds[label] : bounds[label + 1]]:
                    gap = load(panels, (panel, other, 0)) - values
                    enemy = min(enemy, spread(squared[other]) + min(gap * gap, spread(1.0)))
                    if not anywhere(spread(floor) <= enemy):
                        break
            store(nearest, (0,), enemy)
            if anywhere((spread(floor) <= enemy) * (enemy <= spread(limit))):
                for label in range(n_classes):
                    size = spread(0.0)
                    for other in near[bounds[label] : bounds[label + 1]]:
                        gap = load(panels, (panel, other, 0)) - values
                        size += spread(squared[other]) + min(gap * gap, spread(1.0)) <= spread(limit)
                    store(sizes, (label, 0), size)
            for lane in range(LANES):
                own_limit = limit
                if floor <= nearest[lane] <= limit:
                    own_limit = (radius * _shrinkage(sizes, lane) + SLACK) ** 2
                positive[position, panel, lane] = nearest[lane] > own_limit


@compiled
def _shrinkage(sizes: Floats, lane: int) -> float:
    """exp(−g / 2N): g is the mean difference in size of two classes that are present, and N their total."""
    total, differences, pairs = 0.0, 0.0, 0
    for label in range(len(sizes)):
        if sizes[label, lane]:
            total += sizes[label, lane]
            for earlier in range(label):
                if sizes[earlier, lane]:
                    differences += abs(sizes[label, lane] - sizes[earlier, lane])
                    pairs += 1
    return np.exp(-differences / pairs / (2 * total))


@compiled
def among_nearest(
    columns: Floats,
    panels: Floats,
    labels: Codes,
    class_starts: Indexes,
    rows: Indexes,
    k: int,
    column_weights: Floats,
    panel_weights: Floats,
    positive: Flags,
) -> None:
    """A row is positive if `k` others are nearer than every enemy that is within 1 by the weighted distance.

    The weights multiply each attribute's squared distance.
    """
    n_rows, limit = len(labels), (1 + SLACK) ** 2
    squared, weighted, unweighted = np.empty(n_rows), np.empty(n_rows), np.ones(len(columns))
    listed, reach, nearer = np.empty(n_rows, np.int64), np.empty((len(panels), LANES)), np.empty(LANES)
    beyond = len(columns) + 2.0
    for position, row in enumerate(rows):
        _squared_distances(columns, unweighted, row, squared)
        _squared_distances(columns, column_weights, row, weighted)
        count = _list_within(weighted, limit, 0, class_starts[labels[row]], listed, 0)
        count = _list_within(weighted, limit, class_starts[labels[row] + 1], n_rows, listed, count)
        farthest = -1.0
        for panel in range(len(panels)):
            values, weights = load(panels, (panel, row, 0)), load(panel_weights, (panel, 0))
            enemy = spread(beyond)
            for other in listed[:count]:
                gap = load(panels, (panel, other, 0)) - values
                gap = min(gap * gap, spread(1.0))
                outside = spread(limit) <= spread(weighted[other]) + weights * gap
                enemy = min(enemy, max(spread(squared[other]) + gap, outside * spread(beyond)))
                if not anywhere(enemy):
                    break
            store(reach, (panel, 0), enemy)
            for lane in range(LANES):
                positive[position, panel, lane] = reach[panel, lane] == beyond
                # From the enemy's squared distance to that within which a row is nearer, and not tied.
                distance = np.sqrt(reach[panel, lane]) - SLACK
                undecided = distance > 0 and reach[panel, lane] < beyond
                reach[panel, lane] = distance**2 if undecided else -1.0
                farthest = max(farthest, reach[panel, lane])
        if farthest < 0:
            continue
        squared[row] = np.inf
        count = _list_within(squared, farthest, 0, n_rows, listed, 0)
        for panel in range(len(panels)):
            values, reaches, size = load(panels, (panel, row, 0)), load(reach, (panel, 0)), spread(0.0)
            for other in listed[:count]:
                gap = load(panels, (panel, other, 0)) - values
                size += spread(squared[other]) + min(gap * gap, spread(1.0)) <= reaches
            store(nearer, (0,), size)
            for lane in range(LANES):
                positive[position, panel, lane] |= nearer[lane] >= k
