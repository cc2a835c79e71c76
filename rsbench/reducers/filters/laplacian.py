"""The Laplacian score."""

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from rsbench.kernels.compiling import SLACK, Flags, Floats
from rsbench.kernels.nearest_rows import nearest_rows
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.filters.scoring import Filter, variances


@with_parameters
class LaplacianScore(Filter):
    """Ranks by how little an attribute varies among near rows, without the class.

    Two rows are joined if either is among the other's nearest, the first row winning a tie. At a Euclidean
    distance d, their edge weighs exp(−d² / t). An attribute's score is its weighted mean squared distance
    along the edges, over twice its variance with each row weighed by its edges. The lowest score ranks first.
    Categories are at distance 0 or 1. It takes O(m·n²) time and O(m·n) memory.

    Parameters
    ----------
    neighbors : how many nearest rows each row is joined to.
    t : the width of the weights; by default the mean of d² over the edges, which suits any number of columns.

    Examples
    --------
    >>> X = [[0, 0, 0], [1, 1, 0], [0, 8, 1], [1, 9, 1]]
    >>> LaplacianScore(k=2, neighbors=1).fit(X, list("aabb")).selected_
    array([2, 1])
    """

    name = "laplacian_score"
    source = "He, Cai and Niyogi (2005); not checked against its authors' code"
    supervised = False
    measure = "Laplacian score"
    lower_is_better = True

    neighbors: PositiveInt = 5
    t: PositiveFloat | None = None

    def scores(self, problem: Problem, values: Floats, nominal: Flags) -> Floats:
        n, count = problem.n_rows, min(self.neighbors, problem.n_rows - 1)
        parts = in_slices(
            lambda start, stop: nearest_rows(values, count, start, stop), n, n * values.size / 4
        )
        rows, nearest = np.arange(n).repeat(count), np.concatenate(parts, axis=None)
        one, other = np.divmod(np.unique(np.minimum(rows, nearest) * n + np.maximum(rows, nearest)), n)
        squares = np.minimum((values[:, one] - values[:, other]) ** 2, 1)
        lengths = squares.sum(axis=0)
        # A common factor changes no score, and this one keeps the weights from all being 0.
        weights = np.exp((lengths.min() - lengths) / (self.t or max(lengths.mean(), SLACK)))
        degrees = (np.bincount(one, weights, n) + np.bincount(other, weights, n)).astype(np.float64)
        along_edges, spread = squares @ weights / weights.sum(), 2 * variances(values, nominal, degrees)
        # No score exceeds 2, which goes to an attribute that varies only among rows without weight.
        return np.divide(along_edges, spread, out=np.full(len(values), 2.0), where=spread > SLACK**2)
