"""Lloyd's algorithm for two clusters, where it has one answer."""

import numpy as np

from rsbench.kernels.compiling import Flags, Floats, Indexes, compiled

# scikit-learn's defaults. The tolerance is a share of the mean variance.
_ROUNDS, _TOLERANCE = 300, 1e-4
# Well above the rounding error of a squared distance.
_TIED = 1e-12


@compiled
def two_means(points: Floats, rows: Indexes, centres: Floats, second: Flags) -> bool:
    """Move the two `centres`, and flag the `rows` of the second cluster.

    It gives up, and returns False, at a tie or an empty cluster, where programs for k-means differ.
    """
    n_axes, variance = points.shape[1], 0.0
    for axis in range(n_axes):
        mean = 0.0
        for row in rows:
            mean += points[row, axis] / len(rows)
        for row in rows:
            variance += (points[row, axis] - mean) ** 2 / (len(rows) * n_axes)
    shift = np.inf
    for _ in range(_ROUNDS):
        sums, sizes = np.zeros((2, n_axes)), np.zeros(2)
        for position, row in enumerate(rows):
            lead = 0.0
            for axis in range(n_axes):
                value = points[row, axis]
                lead += (value - centres[0, axis]) ** 2 - (value - centres[1, axis]) ** 2
            if abs(lead) <= _TIED:
                return False
            second[position] = lead > 0
            cluster = int(lead > 0)
            sizes[cluster] += 1
            for axis in range(n_axes):
                sums[cluster, axis] += points[row, axis]
        if not sizes[0] or not sizes[1]:
            return False
        if shift <= _TOLERANCE * variance:
            return True
        shift = 0.0
        for cluster in range(2):
            for axis in range(n_axes):
                mean = sums[cluster, axis] / sizes[cluster]
                shift += (mean - centres[cluster, axis]) ** 2
                centres[cluster, axis] = mean
    return False
