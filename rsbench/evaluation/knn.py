"""K nearest neighbours with one rule for ties, whatever the machine."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import get_config
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import KNeighborsClassifier

from rsbench.evaluation.features import Matrix
from rsbench.kernels.classifiers.nearest import (
    CHUNK,
    FAR,
    ZERO,
    Compressed,
    extend,
    nearest_by_bounds,
    nearest_by_distances,
    nearest_sparse,
)
from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes
from rsbench.kernels.equal_rows import equal_rows
from rsbench.kernels.threads import in_slices

# Pairs of rows in a block: few enough to stay in the cache.
BLOCK = 2**17
LARGEST_BLOCK = 2**24
# The names that only scikit-learn's search trees know, or that mean something simpler here.
SYNONYMS = {"p": "minkowski", "infinity": "chebyshev", "l2": "euclidean", "nan_euclidean": "euclidean"}


class NearestNeighbors(KNeighborsClassifier):
    """scikit-learn's classifier, on a compiled search. `y` must be class numbers from 0.

    Neighbours are taken by distance and then by their place among the training rows; distances that differ
    only by rounding noise are equal. A tied vote goes to the lowest class. `algorithm` and `leaf_size` change
    nothing.
    """

    departure = (
        "Of neighbours at the same distance it takes the earliest training rows, "
        "where scikit-learn leaves that to its search."
    )

    def fit(self, X: Matrix, y: Codes) -> Self:
        if not get_config()["skip_parameter_validation"]:
            KNeighborsClassifier(**self.get_params()).fit(X, y)
        self.classes_ = np.arange(y.max() + 1)
        self.k_ = min(self.n_neighbors, len(y))
        # Earlier copies of a row win its ties, so only the first k can be neighbours.
        useful = equal_rows(X)[1] < self.k_ if isinstance(X, np.ndarray) else slice(None)
        self.rows_, self.labels_ = X[useful], y[useful]
        return self

    def predict(self, X: Matrix) -> Indexes:
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: Matrix) -> Floats:
        shape = X.shape[0], self.k_
        neighbours, lengths = np.empty(shape, np.int64), np.empty(shape)
        metric, options = SYNONYMS.get(self.metric) or self.metric, self.metric_params or {}
        if metric == "minkowski":
            options = {"p": self.p, **options}
            if options in ({"p": 1}, {"p": 2}):
                metric, options = "manhattan" if options["p"] == 1 else "euclidean", {}
        if metric == "euclidean" and sparse.issparse(X):
            search_sparse(self.rows_, X, neighbours, lengths)
        elif metric == "euclidean":
            search_euclidean(self.rows_, X, neighbours, lengths)
        else:
            search_by_metric(metric, options, self.rows_, X, neighbours, lengths)
        return vote(self.labels_[neighbours], lengths, self.weights, len(self.classes_))


def blocks(n_queries: int, n_rows: int, n_features: int) -> Iterator[slice]:
    """Slices of the queries. Each block reads all the rows, so wide rows need more queries to repay that."""
    size = max(BLOCK // n_rows, min(4 * n_features, LARGEST_BLOCK // n_rows), 16)
    return (slice(start, start + size) for start in range(0, n_queries, size))


def search_euclidean(rows: Floats, queries: Floats, neighbours: Indexes, lengths: Floats) -> None:
    """A float32 matrix product rules out most rows, and the rest are measured in full.

    The product gives |q|² + |r|² - 2 q·r with the squares shrunk by more than its worst rounding error,
    so it is a lower bound, and the answer does not depend on how BLAS rounds.
    """
    n_rows, n_features = rows.shape
    centre, shrink = rows.mean(axis=0), 1 - 2 * (n_features + 8) * float(np.finfo(np.float32).eps)
    left = np.empty((len(queries), n_features + 2), np.float32)
    right = np.zeros((-(-n_rows // CHUNK) * CHUNK, n_features + 2), np.float32)
    extend(queries, centre, 1.0, shrink, left, n_features)
    extend(rows, centre, -2.0, shrink, right, n_features + 1)
    left[:, -1] = right[:, -2] = 1
    right[n_rows:, -1] = np.finfo(np.float32).max / 2  # padding of the last chunk, beyond every row
    for block in blocks(len(queries), n_rows, n_features):
        bounds = (left[block] @ right.T).view(np.int32).reshape(-1, len(right) // CHUNK, CHUNK)
        nearest_by_bounds(bounds, rows, queries[block], neighbours[block], lengths[block])


def search_sparse(
    rows: sparse.csr_matrix, queries: sparse.csr_matrix, neighbours: Indexes, lengths: Floats
) -> None:
    """Only the rows that share a column with a query take part in its products."""
    by_row, by_column = _compressed(rows), _compressed(_with_full_columns(rows.tocsc()))
    squares = rows.power(2) @ np.ones(rows.shape[1])
    starts, features, values = _compressed(queries)

    def search(start: int, stop: int) -> None:
        some = starts[start : stop + 1], features, values
        nearest_sparse(some, by_row, by_column, squares, neighbours[start:stop], lengths[start:stop])

    in_slices(search, len(neighbours), len(neighbours) * len(squares))


def _with_full_columns(matrix: sparse.csc_matrix) -> sparse.csc_matrix:
    """The same matrix, in which a column that has many cells stores its zeros too."""
    n_rows, cells = matrix.shape[0], matrix.tocoo()
    crowded = np.flatnonzero(np.diff(matrix.indptr) > n_rows / 4)
    rows = np.append(cells.row, np.tile(np.arange(n_rows), len(crowded)))
    columns = np.append(cells.col, crowded.repeat(n_rows))
    values = np.append(cells.data, np.zeros(n_rows * len(crowded)))
    return sparse.csc_matrix((values, (rows, columns)), matrix.shape)


def _compressed(matrix: sparse.csr_matrix | sparse.csc_matrix) -> Compressed:
    """Unsigned, so that the kernel need not test each index for a negative one."""
    matrix.sort_indices()
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data.astype(np.float64)


def search_by_metric(
    metric: str,
    options: Mapping[str, Any],
    rows: Matrix,
    queries: Matrix,
    neighbours: Indexes,
    lengths: Floats,
) -> None:
    last = neighbours.shape[1] - 1
    for block in blocks(queries.shape[0], *rows.shape):
        distances = pairwise_distances(queries[block], rows, metric=metric, **options)
        # Some metrics, such as the correlation with a flat row, are undefined for some pairs.
        distances = np.nan_to_num(np.ascontiguousarray(distances), nan=FAR)
        kth = np.partition(distances, last, axis=1)[:, last].copy()
        nearest_by_distances(distances, kth, neighbours[block], lengths[block])


def vote(labels: Codes, lengths: Floats, weighting: Any, n_classes: int) -> Floats:
    """Each class's share of the votes. Those that tie but for rounding get exactly the same."""
    weights = weighting(lengths) if callable(weighting) else np.ones_like(lengths)
    if weighting == "distance":
        touching = lengths <= ZERO
        weights = np.where(touching.any(axis=1, keepdims=True), touching, 1 / np.maximum(lengths, ZERO))
    n_queries = len(labels)
    cells = labels.astype(np.int64) * n_queries + np.arange(n_queries)[:, None]
    votes = np.bincount(cells.ravel(), weights.ravel(), n_classes * n_queries).reshape(n_classes, n_queries)
    most = votes.max(axis=0)
    return (np.where(votes >= most * (1 - SLACK), most, votes) / votes.sum(axis=0)).T
