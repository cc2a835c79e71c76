"""A tree of a random forest, as its definition reads. Only the order of the draws is the kernel's."""

from collections import deque
from itertools import pairwise

import numpy as np

SLACK = 1e-9


class SplitMix:
    def __init__(self, seed):
        self.state = int(seed)

    def next(self):
        bits = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        return bits ^ bits >> 31

    def below(self, bound):
        return (self.next() >> 32) * bound >> 32


def sample_weights(y, balanced, random):
    groups = [np.flatnonzero(y == label) for label in np.unique(y)] if balanced else [np.arange(len(y))]
    weights, part = np.zeros(len(y)), len(y) // len(groups)
    for group in groups:
        draws = min(part, 2 * len(group))
        for _ in range(draws):
            weights[group[random.below(len(group))]] += part / draws
    return weights


def tree(X, y, seed, tries, min_samples_leaf, max_depth, balanced):
    """The class shares that the tree gives each row, the rows' weights, and each attribute's gain."""
    random = SplitMix(seed)
    weights = sample_weights(y, balanced, random)
    drawn = weights > 0

    def class_weights(inside):
        return np.bincount(y[inside], weights[inside], y.max() + 1)

    def impurity(inside):
        totals = class_weights(inside)
        return totals.sum() * (1 - ((totals / totals.sum()) ** 2).sum())

    def splits(inside, attribute):
        for low, high in pairwise(np.unique(X[inside & drawn, attribute])):
            goes_left = X[:, attribute] <= (low + high) / 2
            sides = inside & goes_left, inside & ~goes_left
            if all((side & drawn).sum() >= min_samples_leaf for side in sides):
                yield impurity(inside) - sum(map(impurity, sides)), attribute, sides

    def best_split(inside):
        best = None
        for tried in range(len(attributes)):
            if best and tried >= tries:
                break
            other = tried + random.below(len(attributes) - tried)
            attributes[tried], attributes[other] = attributes[other], attributes[tried]
            for split in splits(inside, attributes[tried]):
                if best is None or split[0] > best[0] + SLACK:
                    best = split
        return best

    attributes = list(range(X.shape[1]))
    shares, gains = np.zeros((len(y), y.max() + 1)), np.zeros(X.shape[1])
    waiting = deque([(np.ones(len(y), bool), 0)])
    while waiting:
        inside, depth = waiting.popleft()
        classes = y[inside & drawn]
        may_split = len(set(classes)) > 1 and depth != max_depth and len(classes) >= 2 * min_samples_leaf
        if may_split and (split := best_split(inside)):
            gain, attribute, sides = split
            gains[attribute] += gain
            waiting.extend((side, depth + 1) for side in sides)
        else:
            shares[inside] = class_weights(inside) / weights[inside].sum()
    return shares, weights, gains
