"""ReliefF's weights, for one row in each lane at a time. Here `table[row, attribute]` is sorted by class."""

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes, compiled
from rsbench.kernels.simd import LANES, anywhere, load, spread, store

NEAREST = 10


@compiled
def relief_weights(table: Floats, labels: Codes, class_starts: Indexes, start: int, stop: int) -> Floats:
    """Each attribute's weight, summed over the rows from `start` to `stop`."""
    n_rows, n_attributes = table.shape
    weights, distances = np.zeros(n_attributes), np.empty((n_rows, LANES))
    least = np.empty((NEAREST, LANES))
    listed, nearest = np.empty(n_rows, np.int64), np.empty(n_rows, np.int64)
    for first in range(start, stop, LANES):
        _measure(table, first, distances)
        for label in range(len(class_starts) - 1):
            low, high = class_starts[label], class_starts[label + 1]
            n_listed = _shortlist(distances, low, high, least, listed)
            for lane in range(min(LANES, stop - first)):
                row, own = first + lane, labels[first + lane]
                wanted = min(NEAREST, high - low - (label == own))
                if not wanted:
                    continue
                strangers = n_rows - (class_starts[own + 1] - class_starts[own])
                share = (-1.0 if label == own else (high - low) / strangers) / wanted
                edge, count, nearer = least[wanted - 1, lane], 0, 0
                for other in listed[:n_listed]:
                    nearest[count] = other
                    count += distances[other, lane] <= edge + SLACK
                for rank in range(wanted):
                    nearer += least[rank, lane] < edge - SLACK
                # Rows as far as the last one wanted share the places that the nearer ones leave.
                tied_share = share * (wanted - nearer) / (count - nearer)
                for index in range(count):
                    other = nearest[index]
                    part = share if distances[other, lane] < edge - SLACK else tied_share
                    for attribute in range(n_attributes):
                        gap = abs(table[row, attribute] - table[other, attribute])
                        weights[attribute] += part * min(gap, 1.0)
    return weights


@compiled
def _measure(table: Floats, first: int, distances: Floats) -> None:
    """`distances[other, lane]` from the row `first + lane`, which is infinitely far from itself."""
    n_rows, n_attributes = table.shape
    sources = np.empty((n_attributes, LANES))
    for lane in range(LANES):
        for attribute in range(n_attributes):
            sources[attribute, lane] = table[min(first + lane, n_rows - 1), attribute]
    for other in range(n_rows):
        total = spread(0.0)
        for attribute in range(n_attributes):
            gap = load(sources, (attribute, 0)) - spread(table[other, attribute])
            total += min(abs(gap), spread(1.0))
        store(distances, (other, 0), total)
    for row in range(first, min(first + LANES, n_rows)):
        distances[row, row - first] = np.inf


@compiled
def _shortlist(distances: Floats, low: int, high: int, least: Floats, listed: Indexes) -> int:
    """Sort each lane's smallest distances into `least`, and list the rows that near in any lane."""
    least[:] = np.inf
    for other in range(low, high):
        moving = load(distances, (other, 0))
        for rank in range(NEAREST):
            held = load(least, (rank, 0))
            store(least, (rank, 0), min(held, moving))
            moving = max(held, moving)
    edge, count = load(least, (NEAREST - 1, 0)) + spread(SLACK), 0
    for other in range(low, high):
        listed[count] = other
        count += anywhere(load(distances, (other, 0)) <= edge)
    return count
