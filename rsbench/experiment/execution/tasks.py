"""The three things that a worker does: find reducts, score selections, and rate them on inner folds.

Each takes a sample, a split, what its items share, and the items; and returns a JSON value for each item.
"""

import json
import time
from base64 import b64encode
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from numba.core.event import install_timer

from rsbench.experiment.classifiers import predict
from rsbench.experiment.digests import as_json
from rsbench.experiment.execution.features import Features, Selection
from rsbench.experiment.metrics import scores
from rsbench.experiment.splits import Sample, Split
from rsbench.kernels.compiling import Floats
from rsbench.model.folds import assign_folds, fold_count
from rsbench.model.problem import Problem
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable
from rsbench.reducers.base import Reducer
from rsbench.reducers.reduct import Reduct

INNER_FOLDS = 5

_warm: set[type[Reducer]] = set()


@dataclass(frozen=True)
class Classifier:
    name: str
    parameters: dict[str, Any]
    scaling: Scaling


def find_reducts(
    sample: Sample, split: Split, shared: tuple[type[Reducer], dict[str, Any]], points: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """`seconds` is the time of the whole grid, divided evenly, since its points share their work."""
    cls, given = shared
    seeded: dict[str, Any] = {"random_state": split.seed} if "random_state" in cls.parameter_types() else {}
    grid = [cls(**(seeded | given | point)) for point in points]
    problem = Problem(*split.training(sample))
    warm_up(cls)
    compiling: list[float] = []  # of kernels that only these parameters or data need
    start = time.perf_counter()
    with install_timer("numba:compiler_lock", compiling.append):
        if problem.n_classes > 1:
            reducts = cls.reduce_grid(problem, grid)
        else:
            reducts = [Reduct((), "the training rows hold one class")] * len(grid)
    seconds = (time.perf_counter() - start - sum(compiling)) / len(grid)
    kept = ("selected", "scales", "coverage", "ttc", "stop", "details")
    stored = [
        {"seconds": seconds, **{name: getattr(reduct, name) for name in kept}}
        for reduct, _ in zip(reducts, grid, strict=True)
    ]
    return json.loads(as_json(stored))  # a user's reducer may answer in NumPy's types


def warm_up(cls: type[Reducer]) -> None:
    """Load a reducer's kernels, which is no part of its running time."""
    if cls in _warm:
        return
    _warm.add(cls)
    problem = Problem(InformationTable.of(np.random.default_rng(0).random((40, 4))), np.arange(40) % 2)
    problem.values  # noqa: B018
    if not cls.fingerprint:
        cls().checked().reduce(problem)


def score_selections(
    sample: Sample, split: Split, classifier: Classifier, selections: list[Selection]
) -> list[dict[str, Any]]:
    """Scores on the test rows. `correct` has a bit for every row of the sample, for the stability."""
    features = Features(sample, split, classifier.scaling, selections)
    test = split.test(len(sample.labels))
    outcomes = []
    for selection in selections:
        train_X, X = features.of_training(selection), features.of_sample(selection)
        predicted = predict(classifier.name, classifier.parameters, split.seed, train_X, features.labels, X)
        correct = b64encode(np.packbits(predicted == sample.labels).tobytes()).decode()
        outcomes.append({**scores(sample.labels[test], predicted[test]), "correct": correct})
    return outcomes


def rate_selections(
    sample: Sample, split: Split, classifier: Classifier, selections: list[Selection]
) -> list[float]:
    """Accuracy over inner folds of the training rows."""
    features = Features(sample, split, classifier.scaling, selections)
    y, units = features.labels, sample.units[split.train[features.order]]
    count = fold_count(y, units, INNER_FOLDS)
    if count < 2:
        return [0.0] * len(selections)
    folds = assign_folds(y, units, count, split.seed)
    inner = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(count)]

    def accuracy(X: Floats) -> float:
        name, parameters = classifier.name, classifier.parameters
        right = (
            predict(name, parameters, split.seed, X[fit], y[fit], X[held]) == y[held] for fit, held in inner
        )
        return fmean(np.count_nonzero(fold) / len(fold) for fold in right)

    return [accuracy(features.of_training(selection)) for selection in selections]
