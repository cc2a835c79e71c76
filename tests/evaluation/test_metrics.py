"""Every metric has scikit-learn's value, and a prediction survives being stored."""

from dataclasses import replace
from functools import partial
from math import isnan

import numpy as np
import pytest
from sklearn import metrics

from rsbench.evaluation.metrics import METRICS
from rsbench.evaluation.prediction import Prediction, pack, unpack

OF_LABELS = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "macro_f1": partial(metrics.f1_score, average="macro"),
    "precision": partial(metrics.precision_score, average="macro"),
    "recall": partial(metrics.recall_score, average="macro"),
    "mcc": metrics.matthews_corrcoef,
    "kappa": metrics.cohen_kappa_score,
    "nmi": metrics.normalized_mutual_info_score,
    "ari": metrics.adjusted_rand_score,
}


def prediction(seed, rows=9, classes=5):
    random = np.random.default_rng(seed)
    truth, labels = random.integers(0, classes, (2, rows))
    return Prediction(np.arange(rows), truth, labels, random.integers(0, 4, (rows, classes)) / 3)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", OF_LABELS)
def test_metrics_are_scikit_learns_even_with_absent_classes(name):
    for seed in range(20):
        made = replace(prediction(seed, classes=2 + seed % 5), clustered=name in ("nmi", "ari"))
        if seed < 3:
            made.labels[:] = 1
        assert METRICS[name].of(made) == pytest.approx(OF_LABELS[name](made.truth, made.labels))


@pytest.mark.parametrize("seed", range(10))
def test_auc_is_each_true_class_against_the_rest(seed):
    made = prediction(seed, rows=14)
    areas = [metrics.roc_auc_score(made.truth == c, made.scores[:, c]) for c in set(made.truth)]
    assert METRICS["auc"].of(made) == pytest.approx(np.mean(areas))


def test_an_undefined_fold_is_left_out_of_the_mean():
    defined, one_class = prediction(0), prediction(1)
    one_class.truth[:] = 0
    assert isnan(METRICS["auc"].of(one_class)) and isnan(METRICS["nmi"].of(defined))
    assert METRICS["auc"].over([defined, one_class]) == METRICS["auc"].of(defined)


def test_predictions_come_back_from_their_stored_form():
    made = [
        prediction(0),
        replace(prediction(1, 4), scores=np.empty((4, 0)), clustered=True, correct=b"\0\7"),
    ]
    for before, after in zip(made, unpack(pack(made)), strict=True):
        np.testing.assert_equal(vars(after), vars(before))
