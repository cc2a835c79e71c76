"""Each row's total similarity to all rows, under a kernel of the Euclidean distance."""

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes, vectorised


@vectorised
def log_similarity(
    values: Floats, chosen: Indexes, candidates: Indexes, width: float, spherical: bool, start: int, stop: int
) -> Floats:
    """For each candidate beside `chosen`, Σ_x log2 Σ_y kernel(x, y), with x from `start` to `stop`.

    The kernel is the spherical one, or else the rational quadratic one.
    """
    n_rows = values.shape[1]
    totals = np.zeros(len(candidates))
    squared, gaps, near = np.empty(n_rows), np.empty(n_rows), np.empty(n_rows, np.uint32)
    for row in range(start, stop):
        squared[:] = 0.0
        for attribute in chosen:
            column = values[attribute]
            for other in range(n_rows):
                squared[other] += min((column[other] - column[row]) ** 2, 1.0)
        count = 0
        if spherical:
            # This kernel is 0 from `width` on, and a further attribute brings no row nearer.
            for other in range(n_rows):
                near[count], squared[count] = other, squared[other]
                count += squared[count] < width**2
        for position, attribute in enumerate(candidates):
            column, value, total = values[attribute], values[attribute, row], 0.0
            if spherical:
                for index in range(count):
                    gaps[index] = column[near[index]] - value
                for index in range(count):
                    u = min(np.sqrt(squared[index] + min(gaps[index] ** 2, 1.0)) * (1 / width), 1.0)
                    total += 1 - u * (1.5 - 0.5 * u * u)
            else:
                for other in range(n_rows):
                    total += width / (squared[other] + min((column[other] - value) ** 2, 1.0) + width)
            totals[position] += np.log2(total)
    return totals
