"""Approximate reducts, tolerance and dominance, from their definitions. Every score starts from scratch."""

import numpy as np

from tests.literal.partitions import SLACK, first_best, multi_scale


def bins(X, **scaling):
    """`[row, attribute]`: the values at scale 1, numbered from 0."""
    columns = [scales[0] for scales in multi_scale(X, **scaling)]
    return np.column_stack([np.unique(column, axis=0, return_inverse=True)[1] for column in columns])


def varying(table):
    found = [a for a, column in enumerate(table.T) if len(set(column[~np.isnan(column)])) > 1]
    return found or list(range(table.shape[1]))


def class_counts(columns, y):
    """`[block, class]`, for the blocks of rows that are equal on these columns."""
    block = np.unique(np.column_stack([np.zeros(len(y)), columns]), axis=0, return_inverse=True)[1]
    return np.column_stack([np.bincount(block, np.asarray(y) == label) for label in np.unique(y)])


def mean_impurity(columns, y, impurity):
    counts = class_counts(columns, y)
    shares = counts / counts.sum(axis=1, keepdims=True)
    if impurity == "gini":
        of_blocks = 1 - (shares**2).sum(axis=1)
    else:
        of_blocks = -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)
    return counts.sum(axis=1) @ of_blocks / len(y)


def backward(chosen, quality, goal):
    for attribute in chosen[::-1]:
        rest = [a for a in chosen if a != attribute]
        if rest and quality(rest) >= goal - SLACK:
            chosen = rest
    return chosen


def forward_and_backward(table, quality, goal):
    chosen = []
    while not chosen or quality(chosen) < goal - SLACK:
        chosen.append(first_best({a: quality([*chosen, a]) for a in varying(table) if a not in chosen}))
    return backward(chosen, quality, goal)


def approximate_reduct(X, y, epsilon=0.05, impurity="gini", **scaling):
    table = bins(X, **scaling)

    def purity(attributes):
        return -mean_impurity(table[:, attributes], y, impurity)

    best = purity(range(table.shape[1]))
    return forward_and_backward(table, purity, best - epsilon * (best - purity([])))


def daar(X, y, impurity="gini", random_state=0, **scaling):
    table, chosen, random = bins(X, **scaling), [], np.random.default_rng(random_state)
    m, shuffles = table.shape[1], max(table.shape[1], 100)

    def purity(attributes, *columns):
        return -mean_impurity(np.column_stack([table[:, attributes], *columns]), y, impurity)

    while unused := [a for a in varying(table) if a not in chosen]:
        best = first_best({a: purity([*chosen, a]) for a in unused})
        score = purity([*chosen, best])
        wins = sum(
            purity(chosen, random.permutation(table[:, best])) < score - SLACK for _ in range(shuffles)
        )
        if (wins + 1) / (shuffles + 2) < 1 - 1 / m - SLACK:
            chosen = chosen or [best]
            break
        chosen.append(best)
    return backward(chosen, purity, purity(chosen))


def vprs(X, y, beta=0.9, **scaling):
    table = bins(X, **scaling)

    def positive(attributes):
        counts = class_counts(table[:, attributes], y)
        sizes = counts.sum(axis=1)
        return sizes[counts.max(axis=1) / sizes >= beta - SLACK].sum()

    return forward_and_backward(table, positive, positive(range(table.shape[1])))


def tolerance(X, y, **scaling):
    table = np.where(np.isnan(np.asarray(X, dtype=float)), np.nan, bins(X, **scaling))
    y = np.asarray(y)

    def consistent(attributes):
        clash = y[:, None] != y
        for column in table.T[attributes]:
            gap = np.isnan(column)
            clash &= (column[:, None] == column) | gap[:, None] | gap
        return (~clash.any(axis=1)).sum()

    return forward_and_backward(table, consistent, consistent(list(range(table.shape[1]))))


def dominance(X, y, decreasing=(), nominal=()):
    """The classes are numbers, and `X` has no gaps."""
    table, y = np.array(X, dtype=float), np.asarray(y)
    table[:, list(decreasing)] *= -1

    def consistent(attributes):
        clash = y[:, None] < y
        for a in attributes:
            column = table[:, a]
            clash &= column[:, None] == column if a in nominal else column[:, None] >= column
        return (~clash.any(axis=0) & ~clash.any(axis=1)).sum()

    return forward_and_backward(table, consistent, consistent(range(table.shape[1])))
