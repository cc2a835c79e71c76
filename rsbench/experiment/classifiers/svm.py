"""The linear SVM: trained by the compiled solver where that is exact, and otherwise asked by its planes."""

import platform
from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np

from rsbench.kernels.classifiers.margins import fit_plane, heights
from rsbench.kernels.compiling import Codes, Floats

# Elsewhere, compilers fuse libsvm's products with its sums, which rounds them differently.
ROUNDS_AS_LIBSVM = platform.machine().lower() in {"x86_64", "amd64"}
LARGEST_WHOLE_FLOAT32 = 2**24
# On wider tables, libsvm's larger cache of dot products makes it the faster one.
MOST_FEATURES = 256


def suits_margins(parameters: Mapping[str, Any], *tables: Floats) -> bool:
    """Whether the compiled solver covers these parameters and tables, with no dot product rounded."""
    return (
        ROUNDS_AS_LIBSVM
        and parameters.get("kernel") == "linear"
        and parameters.keys() <= {"kernel", "C", "random_state"}
        and parameters.get("C", 1) < np.inf
        and all(
            X.shape[1] <= MOST_FEATURES
            and (np.rint(X) == X).all()
            and np.einsum("ij,ij->i", X, X).max() <= LARGEST_WHOLE_FLOAT32
            for X in tables
        )
    )


def predict_by_margins(parameters: Mapping[str, Any], train_X: Floats, train_y: Codes, X: Floats) -> Codes:
    """libsvm's vote between pairs of classes, on the compiled solver. `suits_margins` must hold."""
    classes = np.unique(train_y)
    tables = [np.ascontiguousarray(train_X[train_y == code].T, np.float32) for code in classes]
    queries, votes = np.ascontiguousarray(X.T, np.float32), np.zeros((len(classes), len(X)), np.int64)
    for first, second in combinations(range(len(classes)), 2):
        table = np.concatenate([tables[first], tables[second]], axis=1)
        weights, intercept = fit_plane(table, tables[first].shape[1], float(parameters.get("C", 1)))
        above = heights(table, weights, intercept, queries) > 0
        votes[first] += above
        votes[second] += ~above
    return classes[votes.argmax(axis=0)]


def predict_by_planes(svm: Any, X: Floats) -> Codes:
    """libsvm's vote between pairs of classes. A row within rounding error of a plane is left to libsvm."""
    n_classes = len(svm.classes_)
    # scikit-learn turns the one plane between two classes around.
    sign = -1 if n_classes == 2 else 1
    normals, offsets = sign * svm.coef_, sign * svm.intercept_
    largest_sum = np.abs(svm.dual_coef_).sum() * (np.abs(X) @ np.abs(svm.support_vectors_).max(axis=0))
    error = (len(svm.support_) + X.shape[1]) * np.finfo(float).eps * (largest_sum + np.abs(offsets).max())

    votes, doubtful, start = np.zeros((n_classes, len(X)), np.int64), np.zeros(len(X), bool), 0
    for first in range(n_classes - 1):
        pairs = slice(start, start := start + n_classes - 1 - first)
        heights = normals[pairs] @ X.T + offsets[pairs, None]
        votes[first] += (heights > 0).sum(axis=0)
        votes[first + 1 :] += heights <= 0
        doubtful |= (np.abs(heights) <= error).any(axis=0)
    labels = svm.classes_[votes.argmax(axis=0)]
    if doubtful.any():
        labels[doubtful] = svm.predict(X[doubtful])
    return labels
