"""The nearest rows of some rows of a table, from a block of their inner products."""

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes, compiled


@compiled
def nearest_by_products(
    doubled: Floats, squares: Floats, queries: Indexes, neighbours: Indexes, distances: Floats
) -> None:
    """Fill in each query's nearest other rows, in order, and their squared distances.

    `doubled[query, row]` is twice their product. The search goes outwards from the query, so that in a
    sorted table it meets the nearest rows first.
    """
    last = neighbours.shape[1] - 1
    for query in range(len(queries)):
        own, found, least = queries[query], neighbours[query], distances[query]
        for place in range(last + 1):
            least[place] = np.inf
        reach = np.inf
        for step in range(1, len(squares)):
            row = np.uint64(own - step if step <= own else step)
            distance = squares[row] - doubled[query, row] + squares[own]
            if distance < reach:
                place = last
                while place and least[place - 1] > distance:
                    least[place], found[place] = least[place - 1], found[place - 1]
                    place -= 1
                least[place], found[place] = distance, row
                reach = least[last]
