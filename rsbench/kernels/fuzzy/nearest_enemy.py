"""The distance, up to 1, from a row to its nearest enemy: the nearest row of another class."""

import numpy as np

from rsbench.kernels.compiling import Codes, Floats, Indexes, compiled, vectorised

_TILE = 64


@compiled
def enemies_on_lines(values: Floats, order: Indexes, labels: Codes, nearest: Floats) -> None:
    """Reduce `nearest[a, row]` to the distance on attribute a alone, given the `order` that sorts it."""
    rows = len(labels)
    for a in range(len(values)):
        for direction in range(1, -2, -2):
            enemy = previous = np.inf
            label = -1
            for step in range(rows):
                row = order[a, step if direction > 0 else rows - 1 - step]
                enemy = enemy if labels[row] == label else previous
                previous, label = values[a, row], labels[row]
                nearest[a, row] = min(nearest[a, row], abs(previous - enemy))


@vectorised
def _measure_tile(
    chosen: Floats, labels: Codes, x: int, start: int, additive: bool, limit: float, distances: Floats
) -> bool:
    """Distances from x to the enemies in a tile. Gives up, with False, once none can be under `limit`."""
    classes, label = labels[start : start + _TILE], labels[x]
    for i in range(len(classes)):
        distances[i] = 0.0 if classes[i] != label else 1.0
    for a in range(len(chosen)):
        column, value, close = chosen[a, start : start + _TILE], chosen[a, x], 0
        for i in range(len(column)):
            gap = abs(column[i] - value)
            distances[i] = distance = distances[i] + gap if additive else max(distances[i], gap)
            close += distance < limit
        if not close:
            return False
    return True


@vectorised
def _meet(enemy: Floats, own: Floats, distance: float, additive: bool, nearest: Floats) -> None:
    for a in range(len(nearest)):
        gap = abs(enemy[a] - own[a])
        nearest[a] = min(nearest[a], distance + gap if additive else max(distance, gap))


@compiled
def enemies_with_each(
    chosen: Floats, candidates: Floats, labels: Codes, additive: bool, rows: Indexes, nearest: Floats
) -> None:
    """Reduce `nearest[i, a]` to the distance of `rows[i]` on the chosen attributes and candidate a.

    `chosen[b, row]` is sorted by its first attribute, and `candidates[row, a]` has the same rows. Distances
    on attributes add up, or else the largest counts. The search walks outward from each row, until the
    first attribute alone puts the rest beyond the nearest enemy under every candidate.
    """
    distances, leading = np.empty(_TILE), chosen[0]
    for i in range(len(rows)):
        x, best, limit = rows[i], nearest[i], 1.0
        left = right = x - x % _TILE
        while True:
            to_left = leading[x] - leading[left - 1] if left else np.inf
            to_right = leading[right] - leading[x] if right < len(labels) else np.inf
            if min(to_left, to_right) >= limit:
                break
            if to_left < to_right:
                start = left = left - _TILE
            else:
                start, right = right, right + _TILE
            if _measure_tile(chosen, labels, x, start, additive, limit, distances):
                for y in range(start, min(start + _TILE, len(labels))):
                    if distances[y - start] < limit:
                        _meet(candidates[y], candidates[x], distances[y - start], additive, best)
                limit = 0.0
                for distance in best:
                    limit = max(limit, distance)
