"""Metrics of predictions, with the values that scikit-learn's give. Higher is better for every one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isnan, nan, sqrt
from statistics import fmean

import numpy as np

from rsbench.errors import InputError, described, suggestion
from rsbench.evaluation.prediction import Prediction

Formula = Callable[[Prediction], float]


@dataclass(frozen=True)
class Metric:
    """`name` is its key in configs and its column in the results. Tables show a `percent` one times 100."""

    name: str
    title: str
    formula: Formula
    percent: bool
    needs_scores: bool
    for_classifiers: bool
    for_clusterers: bool

    @property
    def is_built_in(self) -> bool:
        return self.formula.__module__ == __name__

    @property
    def fingerprint(self) -> str:
        """A checksum of a user's formula, so that a run notices an edit."""
        from rsbench.fingerprints import of_object  # a report needs none of its slow imports

        return "" if self.is_built_in else of_object(self.formula)

    def suits(self, clustered: bool) -> bool:
        return self.for_clusterers if clustered else self.for_classifiers

    def of(self, prediction: Prediction) -> float:
        """NaN where it is undefined."""
        if not self.suits(prediction.clustered):
            return nan
        try:
            return float(self.formula(prediction))
        except Exception as error:
            if self.is_built_in:
                raise
            lacks_scores = not (self.needs_scores or prediction.scores.size)
            fix = "declare needs_scores=True if it reads the scores" if lacks_scores else "mend it"
            raise InputError(
                f"the metric {self.name} gave no number: {described(error)}; {fix}, and run again"
            ) from None

    def over(self, folds: Sequence[Prediction], pooled: bool = False) -> float:
        """The mean over the folds where it is defined, or its one value on all their rows together."""
        if pooled:
            return self.of(Prediction.pooled(folds))
        defined = [value for value in map(self.of, folds) if not isnan(value)]
        return fmean(defined) if defined else nan


METRICS: dict[str, Metric] = {}
# Every run has these, and a run with a clusterer has the second two too.
USUAL = ("accuracy", "balanced_accuracy", "macro_f1")
OF_CLUSTERS = ("nmi", "ari")


def metric(
    title: str,
    *,
    percent: bool = False,
    needs_scores: bool = False,
    for_classifiers: bool = True,
    for_clusterers: bool = False,
) -> Callable[[Formula], Formula]:
    """Declare a function of a `Prediction` as a metric, under the function's name."""

    def declare(formula: Formula) -> Formula:
        name = formula.__name__
        if name in METRICS and METRICS[name].is_built_in:
            raise InputError(f"{name!r} is the name of a built-in metric; give yours another")
        METRICS[name] = Metric(name, title, formula, percent, needs_scores, for_classifiers, for_clusterers)
        return formula

    return declare


def metric_named(name: str) -> Metric:
    if name not in METRICS:
        raise InputError(f"there is no metric {name!r}; {suggestion(name, METRICS)}")
    return METRICS[name]


@metric("Accuracy", percent=True, for_clusterers=True)
def accuracy(prediction: Prediction) -> float:
    return np.count_nonzero(prediction.truth == prediction.labels) / len(prediction.truth)


@metric("Balanced accuracy", percent=True)
def balanced_accuracy(prediction: Prediction) -> float:
    """Recall, averaged over the true classes."""
    hits, actual, _ = _counts(prediction)
    return fmean(hit / size for hit, size in zip(hits, actual, strict=True) if size)


@metric("Macro F1", percent=True)
def macro_f1(prediction: Prediction) -> float:
    return _macro(prediction, lambda hits, actual, claimed: 2 * hits / (actual + claimed))


@metric("Macro precision", percent=True)
def precision(prediction: Prediction) -> float:
    return _macro(prediction, lambda hits, actual, claimed: hits / claimed if claimed else 0)


@metric("Macro recall", percent=True)
def recall(prediction: Prediction) -> float:
    return _macro(prediction, lambda hits, actual, claimed: hits / actual if actual else 0)


@metric("MCC")
def mcc(prediction: Prediction) -> float:
    """Matthews' correlation coefficient, in Gorodkin's form for any number of classes."""
    hits, actual, claimed = _counts(prediction)
    rows = sum(actual)
    variances = (rows**2 - _dot(actual, actual)) * (rows**2 - _dot(claimed, claimed))
    return (rows * sum(hits) - _dot(actual, claimed)) / sqrt(variances) if variances else 0


@metric("Cohen's kappa")
def kappa(prediction: Prediction) -> float:
    hits, actual, claimed = _counts(prediction)
    rows, by_chance = sum(actual), _dot(actual, claimed)
    return (rows * sum(hits) - by_chance) / (rows**2 - by_chance) if by_chance < rows**2 else nan


@metric("AUC", needs_scores=True)
def auc(prediction: Prediction) -> float:
    """The area under the ROC curve of each true class against the rest, averaged over those classes."""
    classes, areas = np.unique(prediction.truth), []
    if len(classes) < 2:
        return nan
    for code in classes:
        scores, is_own = prediction.scores[:, code], prediction.truth == code
        own, rest = scores[is_own], np.sort(scores[~is_own])
        below, not_above = rest.searchsorted(own, "left"), rest.searchsorted(own, "right")
        areas.append((below + not_above).mean() / 2 / len(rest))
    return fmean(areas)


@metric("NMI", for_classifiers=False, for_clusterers=True)
def nmi(prediction: Prediction) -> float:
    """Mutual information over the arithmetic mean of the two entropies."""
    confusion = prediction.confusion
    both = _entropy(confusion.sum(axis=1)) + _entropy(confusion.sum(axis=0))
    return max(2 * (both - _entropy(confusion)) / both, 0) if both else 1


@metric("ARI", for_classifiers=False, for_clusterers=True)
def ari(prediction: Prediction) -> float:
    """The Rand index, adjusted for chance."""
    confusion = prediction.confusion
    in_classes, in_clusters = _pairs(confusion.sum(axis=1)), _pairs(confusion.sum(axis=0))
    expected = in_classes * in_clusters / max(_pairs(confusion.sum()), 1)
    most = (in_classes + in_clusters) / 2
    return (_pairs(confusion) - expected) / (most - expected) if most > expected else 1


def _counts(prediction: Prediction) -> tuple[list[int], list[int], list[int]]:
    """For each class, the rows that are rightly given it, that have it, and that are given it."""
    confusion = prediction.confusion
    return confusion.diagonal().tolist(), confusion.sum(axis=1).tolist(), confusion.sum(axis=0).tolist()


def _macro(prediction: Prediction, of_class: Callable[[int, int, int], float]) -> float:
    """The mean over the classes that are true or predicted for some row."""
    return fmean(of_class(*counts) for counts in zip(*_counts(prediction), strict=True) if any(counts))


def _dot(first: list[int], second: list[int]) -> int:
    return sum(a * b for a, b in zip(first, second, strict=True))


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def _pairs(counts: np.ndarray) -> float:
    return float((counts * (counts - 1.0) / 2).sum())
