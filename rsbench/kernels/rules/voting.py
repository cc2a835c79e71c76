"""Matches rules against rows, 64 rows at a time."""

import numpy as np
from numpy.typing import NDArray

from rsbench.kernels.compiling import Floats, Indexes, compiled

WORD = 64


@compiled
def add_votes(
    met: NDArray[np.uint64],
    starts: Indexes,
    conditions: Indexes,
    classes: Indexes,
    weights: Floats,
    votes: Floats,
) -> None:
    """Add each rule's weight to `votes[row, class]` for the rows that meet all its conditions.

    `met[condition]` has a bit for each row of `votes`, which are a multiple of `WORD`. The conditions of rule
    r are `conditions[starts[r]:starts[r + 1]]`.
    """
    one = np.uint64(1)
    for rule in range(len(classes)):
        for word in range(met.shape[1]):
            matches = ~np.uint64(0)
            for position in range(starts[rule], starts[rule + 1]):
                matches &= met[conditions[position], word]
            row = word * WORD
            while matches:
                votes[row, classes[rule]] += weights[rule] * (matches & one)
                matches >>= one
                row += 1
