"""Each row's nearest other rows."""

import numpy as np

from rsbench.kernels.compiling import SLACK, Floats, Indexes, compiled


@compiled
def nearest_rows(values: Floats, count: int, start: int, stop: int) -> Indexes:
    """For each row from `start` to `stop`, the `count` others at the least Σ min((a − b)², 1).

    The table is `values[attribute, row]`, and the first row wins a tie.
    """
    n = values.shape[1]
    nearest, least, distances = np.zeros((stop - start, count), np.int64), np.empty(count), np.empty(n)
    for row in range(start, stop):
        found = nearest[row - start]
        distances[:] = 0.0
        least[:] = np.inf
        for attribute in range(len(values)):
            column, own = values[attribute], values[attribute, row]
            for other in range(n):
                distances[other] += min((column[other] - own) ** 2, 1.0)
        distances[row] = np.inf
        for other in range(n):
            place = count
            while place and distances[other] < least[place - 1] - SLACK:
                place -= 1
                if place + 1 < count:
                    least[place + 1], found[place + 1] = least[place], found[place]
                least[place], found[place] = distances[other], other
    return nearest
