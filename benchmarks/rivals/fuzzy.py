"""The fuzzy reducers in dense, vectorised NumPy, for numeric tables without gaps.

Each computes a matrix of pairs once where it can, and keeps running values between the steps of a search.
"""

import numpy as np

SLACK = 1e-9


def _columns(X):
    X = np.asarray(X, dtype=float)
    span = np.ptp(X, axis=0)
    return np.ascontiguousarray(((X - X.min(axis=0)) / np.where(span > 0, span, 1)).T)


def _distances(column):
    return np.abs(column[:, None] - column)


def _first_best(scores, chosen, columns):
    """The highest score that is not chosen. Of tied ones, a constant column comes last."""
    scores = np.array(scores)
    left = np.setdiff1d(np.arange(len(scores)), chosen)
    tied = left[scores[left] >= scores[left].max() - SLACK]
    return int(tied[columns[tied].any(axis=1).argmax()])


def _relations_and_decision(columns, y, threshold, sigma):
    relations = []
    for column in columns:
        d = _distances(column)
        near = d <= threshold(d) + SLACK
        relations.append(np.zeros_like(d))
        relations[-1][near] = np.exp(d[near] ** 2 / (-2 * sigma**2))
    on_all = relations[0].copy()
    for relation in relations[1:]:
        np.minimum(on_all, relation, out=on_all)
    masses = (np.unique(y)[:, None] == np.asarray(y)) @ on_all
    return relations, masses / masses.sum(axis=0)


def _lower(relation, decision):
    unlike = 1 - relation
    return [np.maximum(unlike, membership).min(axis=1) for membership in decision]


def fsiar(X, y, k=0.1, m=0.5, sigma=1.0, epsilon=0.01):
    columns = _columns(X)
    distinct_pairs = np.tri(len(y), k=-1, dtype=bool)
    count = int(distinct_pairs.sum())
    rank, fraction = divmod(min(max(count * k + m, 1), count), 1)

    def threshold(d):
        pairs = np.partition(d[distinct_pairs], int(rank) - 1)
        low = pairs[int(rank) - 1]
        return low + fraction * (pairs[int(rank) :].min() - low) if fraction else low

    relations, decision = _relations_and_decision(columns, y, threshold, sigma)
    lower = np.array([_lower(relation, decision) for relation in relations])
    upper = np.array([[np.minimum(relation, D).max(axis=1) for D in decision] for relation in relations])

    def fsi(low, high):
        alpha = low.sum(axis=(-2, -1)) / high.sum(axis=(-2, -1))
        with np.errstate(divide="ignore"):
            return -(1 - alpha) * np.log(alpha)

    def bounds(B):
        return lower[B].max(axis=0, initial=0), upper[B].min(axis=0, initial=1)

    everything = np.arange(len(columns))
    enough = fsi(*bounds(everything)) + epsilon + SLACK
    if enough == np.inf:
        return everything.tolist()
    chosen = [a for a in everything.tolist() if fsi(*bounds(everything != a)) > enough]
    low, high = bounds(chosen)
    while fsi(low, high) > enough:
        chosen.append(_first_best(-fsi(np.maximum(lower, low), np.minimum(upper, high)), chosen, columns))
        low, high = np.maximum(low, lower[chosen[-1]]), np.minimum(high, upper[chosen[-1]])
    return chosen


def fixed_threshold_mg(X, y, delta=0.1, epsilon=0.001):
    columns = _columns(X)
    relations, decision = _relations_and_decision(columns, y, lambda d: delta, 1.0)
    certainty = np.array([np.max(_lower(relation, decision), axis=0) for relation in relations])
    chosen, held = [], np.zeros(len(y))
    while not chosen or certainty.max(axis=0).mean() - held.mean() > epsilon + SLACK:
        chosen.append(_first_best(np.maximum(certainty, held).mean(axis=1), chosen, columns))
        held = np.maximum(held, certainty[chosen[-1]])
    return chosen


def _climb(columns, unlike, combine, measure, tol):
    """Forward search on a running matrix of 1 − similarity, while the gain exceeds `tol`."""
    chosen, held, value = [], 0.0, -np.inf
    while len(chosen) < len(columns) and value < 1 - SLACK:
        scores = [0 if a in chosen else measure(combine(held, pairs)) for a, pairs in enumerate(unlike)]
        best = _first_best(scores, chosen, columns)
        if scores[best] - value <= tol + SLACK:
            break
        chosen.append(best)
        held, value = combine(held, unlike[best]), scores[best]
    return chosen


def fruar(X, y, lambda_=1.0, tol=0.001):
    columns = _columns(X)
    unlike = np.array([_distances(column) for column in columns])
    unlike[unlike > columns.std(axis=1)[:, None, None] / lambda_ + SLACK] = 1
    by_neighbour = np.ascontiguousarray(1 - unlike.transpose(1, 0, 2))

    def relevance(apart):
        return np.mean(
            [
                np.maximum(row[row < 1, None, None], by_neighbour[row < 1]).min(axis=0).max(axis=1)
                for row in apart
            ]
        )

    chosen = _climb(columns, unlike, np.maximum, relevance, tol)
    return chosen[:-1] if 1 < len(chosen) == len(columns) else chosen


def fuzzy_quickreduct(X, y, tnorm="lukasiewicz", sd="sample"):
    columns = _columns(X)
    same_class = np.asarray(y)[:, None] == np.asarray(y)
    unlike = [
        _distances(column / (column.std(ddof=int(sd == "sample")) or 1)) + same_class for column in columns
    ]
    combine = np.maximum if tnorm == "min" else np.add
    return _climb(columns, unlike, combine, lambda apart: apart.min(axis=1, initial=1).mean(), 0)
