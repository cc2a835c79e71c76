"""K nearest neighbours with one rule for ties, whatever the machine.

Neighbours are taken by distance and then by their place among the training rows; distances that differ only
by rounding noise are equal. A tied vote goes to the lowest class code. Without ties this is scikit-learn's
classifier, whose `algorithm` and `leaf_size` then change nothing.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rsbench.kernels.classifiers.nearest import (
    CHUNK,
    FAR,
    ZERO,
    extend,
    nearest_by_bounds,
    nearest_by_distances,
)
from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes
from rsbench.kernels.equal_rows import copies

# Pairs of rows in a block: few enough to stay in the cache.
BLOCK = 2**17
LARGEST_BLOCK = 2**24
# The names that only scikit-learn's search trees know, or that mean something simpler here.
SYNONYMS = {"p": "minkowski", "infinity": "chebyshev", "l2": "euclidean", "nan_euclidean": "euclidean"}


def predict_by_neighbours(
    parameters: Mapping[str, Any], train_X: Floats, train_y: Codes, X: Floats
) -> Indexes:
    k = min(parameters.get("n_neighbors", 5), len(train_X))
    # Earlier copies of a row win its ties, so only the first k can be neighbours.
    useful = copies(train_X)[1] < k
    train_X, train_y = train_X[useful], train_y[useful]
    neighbours, lengths = np.empty((len(X), k), np.int64), np.empty((len(X), k))
    metric = parameters.get("metric", "minkowski")
    metric, options = SYNONYMS.get(metric, metric), parameters.get("metric_params") or {}
    if metric == "minkowski":
        options = {"p": parameters.get("p", 2), **options}
    if metric == "euclidean" or (metric, options) == ("minkowski", {"p": 2}):
        search_euclidean(train_X, X, neighbours, lengths)
    else:
        search_by_metric(metric, options, train_X, X, neighbours, lengths)
    return vote(train_y[neighbours], lengths, parameters.get("weights"))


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


def search_by_metric(
    metric: str,
    options: Mapping[str, Any],
    rows: Floats,
    queries: Floats,
    neighbours: Indexes,
    lengths: Floats,
) -> None:
    from sklearn.metrics import pairwise_distances

    last = neighbours.shape[1] - 1
    for block in blocks(len(queries), *rows.shape):
        distances = pairwise_distances(queries[block], rows, metric=metric, **options)
        # Some metrics, such as the correlation with a flat row, are undefined for some pairs.
        distances = np.nan_to_num(np.ascontiguousarray(distances), nan=FAR)
        kth = np.partition(distances, last, axis=1)[:, last].copy()
        nearest_by_distances(distances, kth, neighbours[block], lengths[block])


def vote(labels: Codes, lengths: Floats, weighting: Any) -> Indexes:
    weights = weighting(lengths) if callable(weighting) else np.ones_like(lengths)
    if weighting == "distance":
        touching = lengths <= ZERO
        weights = np.where(touching.any(axis=1, keepdims=True), touching, 1 / np.maximum(lengths, ZERO))
    n_queries, n_classes = len(labels), int(labels.max()) + 1
    cells = labels.astype(np.int64) * n_queries + np.arange(n_queries)[:, None]
    votes = np.bincount(cells.ravel(), weights.ravel(), n_classes * n_queries).reshape(n_classes, n_queries)
    return (votes >= votes.max(axis=0) * (1 - SLACK)).argmax(axis=0)
