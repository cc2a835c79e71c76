"""How much classifiers and reducts change from fold to fold."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import comb, nan
from statistics import fmean
from typing import NamedTuple

import numpy as np

from rsbench.evaluation.prediction import Prediction


class ReductStability(NamedTuple):
    """NaN where an index is undefined."""

    jaccard: float = nan
    kuncheva: float = nan
    nogueira: float = nan


def classification_stability(folds: Sequence[Prediction], n_rows: int) -> float:
    """The share of rows that two folds' models both get right or both get wrong, over all pairs of folds.

    It covers every row of the data set (Yang and Yao, 2018).
    """
    count = len(folds)
    if count < 2 or not folds[0].correct:
        return nan
    packed = np.frombuffer(b"".join(fold.correct for fold in folds), np.uint8).reshape(count, -1)
    right = np.unpackbits(packed, axis=1, count=n_rows).sum(axis=0, dtype=np.int64)
    return 1 - 2 * int(right @ (count - right)) / n_rows / (count * (count - 1))


def reduct_stability(reducts: Sequence[frozenset[int]], n_attributes: int) -> ReductStability:
    count = len(reducts)
    if count < 2:
        return ReductStability()
    alike = Counter(reducts)
    equal_pairs = sum(comb(times, 2) for times in alike.values())
    overlaps = sum(alike[a] * alike[b] * len(a & b) / len(a | b) for a, b in combinations(alike, 2))
    share = fmean(map(len, reducts)) / n_attributes
    holders = Counter(attribute for reduct in reducts for attribute in reduct)
    variance = sum(times * (count - times) for times in holders.values()) / (
        count * (count - 1) * n_attributes
    )
    nogueira = 1 - variance / (share * (1 - share)) if 0 < share < 1 else nan
    # Kuncheva's is defined for equal sizes only, and there it equals Nogueira's.
    kuncheva = nogueira if len(set(map(len, reducts))) == 1 else nan
    return ReductStability((equal_pairs + overlaps) / comb(count, 2), kuncheva, nogueira)
