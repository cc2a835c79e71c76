"""Wild cells, filled gaps and the discretisers, word for word from their definitions."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise
from math import ceil, isnan, log2, nan
from statistics import fmean

from scipy.stats import chi2

SLACK = 1e-9


def ordinary(column):
    """The present values that are not wild, ascending."""
    values = sorted(value for value in column if not isnan(value))
    few = min(len(values) // 20, max(5, len(values) // 100))
    kept = values[few : len(values) - few]
    if len(set(kept)) < 2:
        return values
    while True:
        reach = 5 * (kept[-1] - kept[0])
        near = [value for value in values if kept[0] - reach <= value <= kept[-1] + reach]
        if near == kept:
            return kept
        kept = near


def filled_and_clipped(column):
    kept = ordinary(column)
    mean = fmean(kept)
    return [min(max(mean if isnan(value) else value, kept[0]), kept[-1]) for value in column]


def binned(column, equal_bins):
    """The scales that `equal_bins` gives the ordinary values and the gaps.

    A wild cell, and a gap that would be alone in its bin, take the bins of the nearest ordinary value.
    """
    kept = ordinary(column)
    scales = equal_bins([value if value in kept else nan for value in column])
    if not kept:
        return scales
    rows = [row for row, value in enumerate(column) if value in kept]
    occupied, sources = {scales[0][row] for row in rows}, []
    for row, value in enumerate(column):
        if value in kept or (isnan(value) and scales[0][row] in occupied):
            sources.append(row)
        else:
            target = fmean(kept) if isnan(value) else value
            sources.append(min((abs(column[other] - target), column[other], other) for other in rows)[2])
    return [[own[row] for row in sources] for own in scales]


def midpoints(values):
    return [(lower + upper) / 2 for lower, upper in pairwise(sorted(set(values)))]


def quantile(column, parts):
    """The cuts into each number of equal `parts`."""
    values, candidates, cuts = sorted(column), midpoints(column), set()
    for share in {Fraction(part, whole) for whole in parts for part in range(1, whole)}:
        last = values[ceil(share * len(values)) - 1]
        cuts.add(next((cut for cut in candidates if cut > last), candidates[-1]))
    return sorted(cuts)


def entropy(labels):
    return -sum(size / len(labels) * log2(size / len(labels)) for size in Counter(labels).values())


def mdlp(column, y):
    def sides(cut):
        rows = list(zip(column, y, strict=True))
        return [row for row in rows if row[0] < cut], [row for row in rows if row[0] > cut]

    def classes(cut):
        return [[label for _, label in side] for side in sides(cut)]

    n = len(y)
    scores = {cut: sum(len(side) * entropy(side) for side in classes(cut)) / n for cut in midpoints(column)}
    if not scores:
        return []
    cut = next(cut for cut, score in scores.items() if score <= min(scores.values()) + SLACK)
    k = len(set(y))
    delta = log2(3**k - 2) - k * entropy(y) + sum(len(set(side)) * entropy(side) for side in classes(cut))
    if entropy(y) - scores[cut] <= (log2(n - 1) + delta) / n:
        return []
    lower, upper = (mdlp(*zip(*side, strict=True)) for side in sides(cut))
    return [*lower, cut, *upper]


def chi_square(one, other):
    total, both = 0, one + other
    for side in (one, other):
        for label in set(both):
            expected = len(side) * both.count(label) / len(both)
            total += (side.count(label) - expected) ** 2 / expected
    return total


def chimerge(column, y, alpha):
    intervals = [
        [label for v, label in zip(column, y, strict=True) if v == value] for value in sorted(set(column))
    ]
    cuts, limit = midpoints(column), chi2.ppf(1 - alpha, len(set(y)) - 1)
    while cuts:
        scores = [chi_square(*pair) for pair in pairwise(intervals)]
        if min(scores) > limit:
            break
        first = next(i for i, score in enumerate(scores) if score <= min(scores) + SLACK)
        intervals[first : first + 2] = [intervals[first] + intervals[first + 1]]
        del cuts[first]
    return cuts


def md_global(columns, y):
    """Each column's cuts, in the order chosen."""
    pairs = {(one, other) for one, other in combinations(range(len(y)), 2) if y[one] != y[other]}
    separated = {
        (a, cut): {(one, other) for one, other in pairs if (column[one] < cut) != (column[other] < cut)}
        for a, column in enumerate(columns)
        for cut in midpoints(column)
    }
    chosen = [[] for _ in columns]
    while True:
        a, cut = max(separated, key=lambda candidate: len(separated[candidate] & pairs))
        if not separated[a, cut] & pairs:
            return chosen
        chosen[a].append(cut)
        pairs -= separated[a, cut]
