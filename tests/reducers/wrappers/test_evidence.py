"""The additive model against ridge regressions fitted afresh, and the test of all attributes together."""

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss
from sklearn.utils import compute_sample_weight

from rsbench.evaluation.features import Columns
from rsbench.evaluation.metrics import metric_named
from rsbench.evaluation.prediction import Prediction
from rsbench.reducers.wrappers import additive
from rsbench.reducers.wrappers.appraisal import Appraiser
from rsbench.reducers.wrappers.objective import Objective
from rsbench.reducers.wrappers.relevance import p_of_all

BALANCED = Objective(metric_named("balanced_accuracy"))


def ridge_loss(terms, truth, weights):
    """The least weighted squared error plus penalty, with a free intercept."""
    X = np.column_stack([np.ones(len(truth)), *terms])
    penalty = additive._RIDGE * len(truth) * np.diag([0] + [1] * len(terms))
    coefficients = np.linalg.solve(X.T * weights @ X + penalty, X.T * weights @ truth)
    return (weights @ (truth - X @ coefficients) ** 2).sum() + np.trace(
        coefficients.T @ penalty @ coefficients
    )


@pytest.mark.parametrize("seed", range(5))
def test_gains_are_those_of_ridge_regressions(seed, monkeypatch):
    monkeypatch.setattr(additive, "_CHANCE", 0)
    monkeypatch.setattr(additive, "_LEAST_GAIN", 0)
    random = np.random.default_rng(seed)
    labels, weights = random.integers(3, size=40), random.random(40) + 0.1
    terms = {a: random.normal(size=(random.integers(1, 4), 40)) + labels for a in (7, 2, 5, 0)}
    truth, left, added = np.eye(3)[labels], list(terms), []
    model = additive.AdditiveModel(terms, truth, weights)
    while left:
        before = ridge_loss(added, truth, weights)
        falls = [sum(before - ridge_loss([*added, term], truth, weights) for term in terms[a]) for a in left]
        assert model.gains(left) == pytest.approx(np.array(falls) / 40)
        model.add(left[-1])
        added += list(terms[left.pop()])


def p_together(X, labels, cases):
    values = {(attribute, 0): column for attribute, column in enumerate(X.T)}
    appraiser = Appraiser(Columns(values, {}, len(X)), labels, cases, np.arange(len(X)), BALANCED, 1, 0)
    return p_of_all(appraiser, tuple(values))


def test_noise_passes_the_joint_test_as_often_as_its_level_says():
    random, cases = np.random.default_rng(0), np.repeat(np.arange(30), 3)
    tables = (random.normal(size=(30, 5))[cases] + random.normal(0, 0.1, (90, 5)) for _ in range(100))
    p = np.array([p_together(X, (cases < 8) * 1, cases) for X in tables])
    assert 0.1 < (p <= 0.2).mean() < 0.3


def test_the_brier_score_weighs_the_classes_alike():
    random, rows = np.random.default_rng(0), np.arange(60)
    truth, shares = np.minimum(rows // 5, 2), random.dirichlet(np.ones(3), 60)
    expected = brier_score_loss(truth, shares, sample_weight=compute_sample_weight("balanced", truth))
    assert BALANCED.brier_scores(truth, shares).mean() == pytest.approx(expected)


def test_the_error_of_a_lead_leaves_out_what_differs_between_classes():
    rows, truth = np.arange(100), (np.arange(100) < 4) * 1
    right, guess = (Prediction(rows, truth, labels, None) for labels in (truth, truth * 0))
    assert BALANCED.lead(right, guess, rows) == pytest.approx((0.5, 0))
