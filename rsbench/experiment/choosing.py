"""The third stage: the grid points behind each headline. docs/protocols.md gives the rules."""

from collections.abc import Iterable, Sequence
from itertools import chain
from statistics import fmean
from typing import TypeVar

import numpy as np

from rsbench.evaluation.prediction import Prediction
from rsbench.execution.tasks import Failure
from rsbench.experiment.judging import Ratings
from rsbench.experiment.trials import Predictions, Reducts, Trial
from rsbench.reducers.reduct import Reduct
from rsbench.reducers.search import lowest

Value = TypeVar("Value")


def first_failure(outcomes: Iterable[object]) -> Failure | None:
    return next((outcome for outcome in outcomes if isinstance(outcome, Failure)), None)


def succeeded(outcomes: Iterable[Value | Failure]) -> list[Value]:
    return [outcome for outcome in outcomes if not isinstance(outcome, Failure)]


def needs_inner_folds(trial: Trial) -> bool:
    return trial.protocol == "nested" and trial.algorithm.choose == "best_accuracy"


def choose(
    trial: Trial, reducts: Reducts, predictions: Predictions, inner: Ratings
) -> list[list[int]] | Failure:
    """A grid with a failed point has no headline: a choice among the rest would hide the failure."""
    if failure := first_failure(chain(*predictions, *inner)):
        return failure
    grids = [succeeded(grid) for grid in reducts]
    if trial.algorithm.choose == "mean":
        return [list(range(len(grid))) for grid in grids]
    if trial.algorithm.choose == "lowest_cost":
        return [[cheapest(grid)] for grid in grids]
    if needs_inner_folds(trial):
        return [[_best(grid, succeeded(ratings))] for grid, ratings in zip(grids, inner, strict=True)]
    on_test_rows = [_on_test_rows(trial, succeeded(point)) for point in zip(*predictions, strict=True)]
    return [[_best(grid, on_test_rows)] for grid in grids]


def cheapest(grid: Sequence[Reduct]) -> int:
    """The grid point of highest coverage, then lowest TTC, then fewest attributes."""
    coverage = np.array([reduct.coverage or 0 for reduct in grid])
    ttc = np.array([reduct.ttc or 0 for reduct in grid])
    return lowest(-coverage, ttc / (ttc.max() or 1), _sizes(grid))


def _best(grid: Sequence[Reduct], ratings: Sequence[float]) -> int:
    return lowest(-np.nan_to_num(ratings), _sizes(grid))


def _sizes(grid: Sequence[Reduct]) -> np.ndarray:
    return np.array([len(reduct.selected) for reduct in grid])


def _on_test_rows(trial: Trial, folds: list[Prediction]) -> float:
    return fmean(trial.metric.over([folds[i] for i in repeat], trial.pooled) for repeat in trial.repeats())
