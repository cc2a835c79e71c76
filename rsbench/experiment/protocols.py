"""Cross-validation under `nested` and `whole_table`: reduce, predict, choose."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from rsbench.execution.scheduler import Scheduler
from rsbench.execution.tasks import Failure
from rsbench.experiment.choosing import choose, needs_inner_folds, succeeded
from rsbench.experiment.config.schema import Protocol
from rsbench.experiment.judging import predict_test_rows, rate_on_inner_folds
from rsbench.experiment.planning.plan import Plan
from rsbench.experiment.reducing import Fit, find_reducts
from rsbench.experiment.trials import Evaluation, Reducts, Trial
from rsbench.model.noise import Noise

# By protocol, data set, algorithm and judge.
_Finished = Mapping[tuple[str, str, str, str], Evaluation]


def trials_of(plan: Plan, protocol: Protocol, noise: Noise | None = None) -> list[Trial]:
    """In the config's order."""
    folds = {dataset: [replace(fold, noise=noise) for fold in dataset.folds] for dataset in plan.datasets}
    return [
        Trial(protocol, dataset, algorithm, label, judge, folds[dataset], plan.metric)
        for dataset, algorithm in plan.pairings(protocol)
        for label, judge in plan.judges.items()
    ]


def cross_validate(trials: Sequence[Trial], scheduler: Scheduler) -> list[Evaluation]:
    """An algorithm that takes its size from another waits for that one's headline."""
    first = _evaluate([trial for trial in trials if not trial.algorithm.entry.size_of], {}, scheduler)
    rest = _evaluate([trial for trial in trials if trial.algorithm.entry.size_of], first, scheduler)
    finished = {**first, **rest}
    return [finished[_key(trial, trial.algorithm.label)] for trial in trials]


def _evaluate(trials: list[Trial], finished: _Finished, scheduler: Scheduler) -> _Finished:
    if not trials:
        return {}
    fits = [_fits(trial, finished) for trial in trials]
    found = find_reducts((fit for by_fold in fits for fit in by_fold), scheduler)
    reducts: list[Reducts] = [[found[fit] for fit in by_fold] for by_fold in fits]
    predictions = predict_test_rows(trials, reducts, scheduler)
    tuned = {trial: own for trial, own in zip(trials, reducts, strict=True) if needs_inner_folds(trial)}
    ratings = dict(zip(tuned, rate_on_inner_folds(list(tuned), list(tuned.values()), scheduler), strict=True))
    return {
        _key(trial, trial.algorithm.label): Evaluation(
            trial, own, predicted, choose(trial, own, predicted, ratings.get(trial, []))
        )
        for trial, own, predicted in zip(trials, reducts, predictions, strict=True)
    }


def _fits(trial: Trial, finished: _Finished) -> list[Fit]:
    """One for each fold. Under `whole_table` they are all equal, and so computed once."""
    return [
        Fit(trial.dataset, trial.algorithm, trial.reduced_on(fold), _size(trial, position, finished))
        for position, fold in enumerate(trial.folds)
    ]


def _size(trial: Trial, fold: int, finished: _Finished) -> int | Failure | None:
    """The size of the other algorithm's headline in a fold, for one with `size_of`."""
    other = trial.algorithm.entry.size_of
    if not other:
        return None
    leader = finished.get(_key(trial, other))
    if leader is None:
        return Failure("skipped", f"takes its size from {other}, which does not run here")
    if isinstance(leader.chosen, Failure):
        return Failure("skipped", f"takes its size from {other}, which has no result")
    grid = succeeded(leader.reducts[fold])
    return round(fmean(len(grid[point].selected) for point in leader.chosen[fold]))


def _key(trial: Trial, algorithm: str) -> tuple[str, str, str, str]:
    return trial.protocol, trial.dataset.name, algorithm, trial.judge_label
