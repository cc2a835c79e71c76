from itertools import combinations
from math import isnan

import numpy as np
import pytest

from rsbench.evaluation.prediction import Prediction
from rsbench.results.stability import classification_stability, reduct_stability


@pytest.mark.parametrize("folds", [2, 3, 10])
def test_classification_stability_is_the_mean_agreement_of_pairs(folds):
    correct = np.random.default_rng(folds).random((folds, 37)) < 0.7
    agreements = [(first == second).mean() for first, second in combinations(correct, 2)]
    assert classification_stability(
        [Prediction(*[None] * 4, correct=np.packbits(each).tobytes()) for each in correct], 37
    ) == pytest.approx(np.mean(agreements))


def test_reduct_stability_of_a_worked_example():
    reducts = [frozenset(each) for each in ({1, 2}, {1, 3}, {1, 2})]
    expected = {"jaccard": 5 / 9, "kuncheva": 1 / 3, "nogueira": 1 / 3}
    assert reduct_stability(reducts, 4)._asdict() == pytest.approx(expected)


@pytest.mark.parametrize("sizes", [(3, 3, 3, 3, 3), (1, 4, 2, 6, 0), (8, 8)])
def test_reduct_stability_follows_its_definitions(sizes):
    random, m, folds, k = np.random.default_rng(0), 9, len(sizes), np.mean(sizes)
    reducts = [frozenset(random.permutation(m)[:size].tolist()) for size in sizes]
    pairs = list(combinations(reducts, 2))
    p = np.array([np.mean([attribute in reduct for reduct in reducts]) for attribute in range(m)])
    kuncheva = np.mean([(len(a & b) * m - k**2) / (k * (m - k)) for a, b in pairs])
    expected = {
        "jaccard": np.mean([len(a & b) / len(a | b) for a, b in pairs]),
        "kuncheva": kuncheva if len(set(sizes)) == 1 else np.nan,
        "nogueira": 1 - np.mean(folds / (folds - 1) * p * (1 - p)) / (k / m * (1 - k / m)),
    }
    assert reduct_stability(reducts, m)._asdict() == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("reduct", [frozenset(), frozenset(range(4))])
def test_only_jaccard_is_defined_for_empty_and_full_reducts(reduct):
    found = reduct_stability([reduct] * 3, 4)._asdict()
    assert found["jaccard"] == 1
    assert isnan(found["kuncheva"]) and isnan(found["nogueira"])
