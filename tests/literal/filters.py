"""The yardsticks, from their definitions. `X` has no gaps."""

from math import ceil, sqrt

import numpy as np
from sklearn.feature_selection import mutual_info_classif

from tests.literal.partitions import SLACK, first_best


def scaled(X):
    X = np.asarray(X, dtype=float)
    span = np.ptp(X, axis=0)
    return (X - X.min(axis=0)) / np.where(span > 0, span, 1)


def coordinates(X, nominal):
    """Each attribute as points: a number, or for a category a corner at distance 1 from the others."""
    return [
        (column[:, None] == np.unique(column)) / sqrt(2) if a in nominal else column[:, None]
        for a, column in enumerate(scaled(X).T)
    ]


def best(X, k, score):
    columns = np.asarray(X).T
    scores = {a: score(a) for a, column in enumerate(columns) if np.ptp(column) > 0}
    constant, ranked = [a for a in range(len(columns)) if a not in scores], []
    while scores:
        ranked.append(first_best(scores))
        del scores[ranked[-1]]
    return (ranked + constant)[: ceil(sqrt(len(columns))) if k is None else k]


def variance(X, y, k=None, nominal=()):
    points = coordinates(X, nominal)
    return best(X, k, lambda a: points[a].var(axis=0).sum())


def fisher_score(X, y, k=None, nominal=()):
    points = coordinates(X, nominal)

    def score(a):
        classes = [points[a][np.asarray(y) == label] for label in np.unique(y)]
        between = sum(len(own) * ((own.mean(axis=0) - points[a].mean(axis=0)) ** 2).sum() for own in classes)
        within = sum(len(own) * own.var(axis=0).sum() for own in classes)
        return between / within if within > SLACK * between else np.inf

    return best(X, k, score)


def mutual_information(X, y, k=None, nominal=(), neighbors=3, random_state=0):
    """Noise parts equal values of a numeric attribute, so only tables without them must agree."""
    X = np.asarray(X, dtype=float)

    def score(a):
        discrete = a in nominal or len(set(X[:, a])) == 2
        column = np.unique(X[:, a], return_inverse=True)[1] if discrete else X[:, a]
        settings = {"discrete_features": discrete, "n_neighbors": neighbors, "random_state": random_state}
        return mutual_info_classif(column[:, None], y, **settings)[0]

    return best(X, k, score)


def laplacian_score(X, y, k=None, nominal=(), neighbors=5, t=None):
    points = coordinates(X, nominal)
    squared = sum(((own[:, None] - own) ** 2).sum(axis=2) for own in points)
    joined = np.zeros(squared.shape, dtype=bool)
    for row, distances in enumerate(squared.round(9)):
        joined[row, [other for other in distances.argsort(kind="stable") if other != row][:neighbors]] = True
    joined |= joined.T
    S = np.where(joined, np.exp(-squared / (t or max(squared[joined].mean(), SLACK))), 0)
    D = np.diag(S.sum(axis=1))

    def score(a):
        f = points[a] - D.diagonal() @ points[a] / D.sum()
        return -np.trace(f.T @ (D - S) @ f) / np.trace(f.T @ D @ f)

    return best(X, k, score)
