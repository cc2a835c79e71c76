"""The exact searches by brute force, straight from their definitions."""

from itertools import combinations, product

import numpy as np

from tests.literal.partitions import bill


def generalised_decisions(X, y):
    """For each row, the classes of the rows that equal it."""
    rows, classes = list(map(tuple, X)), {}
    for row, label in zip(rows, y, strict=True):
        classes.setdefault(row, set()).add(label)
    return [classes[row] for row in rows]


def all_reducts(X, y):
    """The minimal subsets that keep the generalised decision, smallest first."""
    X, reducts = np.asarray(X), []
    whole = generalised_decisions(X, y)
    for size in range(X.shape[1] + 1):
        for subset in map(list, combinations(range(X.shape[1]), size)):
            if not any(set(reduct) <= set(subset) for reduct in reducts) and (
                generalised_decisions(X[:, subset], y) == whole
            ):
                reducts.append(subset)
    return reducts


def core(X, y):
    return sorted(set.intersection(*map(set, all_reducts(X, y))))


def cover_test(scales, y, exclude=(), redundancy=1):
    """A test of whether {attribute: scale} keeps every conflicting pair far enough apart.

    `scales[attribute][scale - 1]` is a column.
    """
    decisions = generalised_decisions(np.array([own[0] for own in scales]).T, y)
    pairs = [(i, j) for i, j in combinations(range(len(y)), 2) if decisions[i] != decisions[j]]
    differs = [[np.array([c[i] != c[j] for i, j in pairs], dtype=int) for c in own] for own in scales]
    able = sum(own[0] for attribute, own in enumerate(differs) if attribute not in exclude)
    asked = np.minimum(able, redundancy)
    return lambda chosen: bool(np.all(sum(differs[a][scale - 1] for a, scale in chosen.items()) >= asked))


def least_cost(scales, y, prices, include=(), exclude=(), redundancy=1):
    """The least bill of any cover, the empty one among them. The prices are those of `price_list`."""
    covers = cover_test(scales, y, exclude, redundancy)
    options = [
        [0] if attribute in exclude else range(attribute in include, len(own) + 1)
        for attribute, own in enumerate(scales)
    ]
    selections = ({a: scale for a, scale in enumerate(choice) if scale} for choice in product(*options))
    return min(bill(prices, chosen) for chosen in selections if covers(chosen))
