"""Finished trials as the tables of a results folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import nan
from statistics import fmean
from typing import TypedDict

import pandas as pd

from rsbench.digests import as_json
from rsbench.evaluation.metrics import Metric
from rsbench.evaluation.prediction import Prediction
from rsbench.execution.tasks import Failure
from rsbench.experiment.choosing import first_failure, succeeded
from rsbench.experiment.reducing import Fit
from rsbench.experiment.trials import Evaluation, Trial
from rsbench.reducers.reduct import Reduct
from rsbench.results.means import GRID_POINT, HEADLINE, with_means, with_metrics
from rsbench.results.schema import SIZES, FoldRow, MeanRow, columns_of
from rsbench.results.stability import ReductStability, classification_stability, reduct_stability


class _Names(TypedDict):
    protocol: str
    dataset: str
    algorithm: str
    classifier: str


class _Sizes(TypedDict):
    n_attributes: int
    reduction_ratio: float
    ttc: float
    coverage: float
    seconds: float


@dataclass(frozen=True)
class Records:
    """The tables of some evaluations, each made when it is first asked for."""

    evaluations: Sequence[Evaluation]
    metrics: Sequence[Metric]

    @cached_property
    def predictions(self) -> list[Prediction]:
        """Each distinct one once, in the order of their numbers in `folds`."""
        every = (each for evaluation in self.evaluations for fold in evaluation.predictions for each in fold)
        return list(dict.fromkeys(succeeded(every)))

    @cached_property
    def folds(self) -> pd.DataFrame:
        numbers = {prediction: number for number, prediction in enumerate(self.predictions)}
        rows = [row for evaluation in self.evaluations for row in _fold_rows(evaluation, numbers)]
        frame = pd.DataFrame(rows, columns=FoldRow._fields).astype({"prediction": "Int64", "chosen": bool})
        return with_metrics(frame, self.predictions, self.metrics)

    @cached_property
    def grid(self) -> pd.DataFrame:
        rows = [row for evaluation in self.evaluations for row in _grid_rows(evaluation)]
        return self._with_means(rows, GRID_POINT, self.folds)

    @cached_property
    def summary(self) -> pd.DataFrame:
        rows = [_headline_row(evaluation) for evaluation in self.evaluations]
        return self._with_means(rows, HEADLINE, self.folds[self.folds.chosen])

    @cached_property
    def reducts(self) -> pd.DataFrame:
        """Judges share their reducts, unless each led to another size through `size_of`."""
        rows: list[dict[str, object]] = []
        seen = set()
        for evaluation in self.evaluations:
            trial = evaluation.trial
            for fold, grid in zip(trial.folds, evaluation.reducts, strict=True):
                if (trial.protocol, id(grid)) not in seen:
                    seen.add((trial.protocol, id(grid)))
                    fit = Fit(trial.dataset, trial.algorithm, trial.reduced_on(fold))
                    rows += [{"protocol": trial.protocol, **row} for row in reduct_rows(fit, grid)]
        return pd.DataFrame(rows)

    def _with_means(self, rows: list[MeanRow], keys: list[str], folds: pd.DataFrame) -> pd.DataFrame:
        frame = pd.DataFrame(rows, columns=MeanRow._fields)
        return with_means(frame, keys, folds, self.predictions, self.metrics, SIZES) if rows else frame


def reduct_rows(fit: Fit, grid: Sequence[Reduct | Failure]) -> Iterator[dict[str, object]]:
    """Mappings, since each reducer adds columns of its own."""
    names, taken = fit.dataset.names, columns_of("reducts", ())
    for parameters, reduct in zip(fit.algorithm.points, grid, strict=True):
        row: dict[str, object] = {
            "dataset": fit.dataset.name,
            "algorithm": fit.algorithm.label,
            "parameters": parameters,
            "repeat": fit.split.repeat,
            "fold": fit.split.fold,
        }
        if isinstance(reduct, Failure):
            yield row | {"status": reduct.status, "reason": reduct.reason}
            continue
        yield row | {
            "attributes": as_json([names[attribute] for attribute in reduct.selected]),
            "numbers": " ".join(str(attribute + 1) for attribute in reduct.selected),
            "scales": " ".join(map(str, reduct.scales or ())),
            **_sizes(reduct, len(names)),
            "stop": reduct.stop,
            "status": "ok",
            "reason": "",
            **{name: detail for name, detail in reduct.details.items() if name not in taken},
        }


def _names(trial: Trial) -> _Names:
    return _Names(
        protocol=trial.protocol,
        dataset=trial.dataset.name,
        algorithm=trial.algorithm.label,
        classifier=trial.judge_label,
    )


def _sizes(reduct: Reduct, n_attributes: int) -> _Sizes:
    return _Sizes(
        n_attributes=len(reduct.selected),
        reduction_ratio=len(reduct.selected) / n_attributes,
        ttc=nan if reduct.ttc is None else reduct.ttc,
        coverage=nan if reduct.coverage is None else reduct.coverage,
        seconds=nan if reduct.seconds is None else reduct.seconds,
    )


def _fold_rows(evaluation: Evaluation, numbers: dict[Prediction, int]) -> Iterator[FoldRow]:
    trial = evaluation.trial
    names, pooled, n_attributes = _names(trial), trial.pooled, len(trial.dataset.names)
    for position, fold in enumerate(trial.folds):
        chosen = () if isinstance(evaluation.chosen, Failure) else set(evaluation.chosen[position])
        in_fold = partial(FoldRow, **names, repeat=fold.repeat, fold=fold.fold, pooled=pooled)
        for point, parameters in enumerate(trial.algorithm.points):
            reduct, prediction = evaluation.reducts[position][point], evaluation.predictions[position][point]
            if isinstance(prediction, Failure):
                yield in_fold(
                    parameters=parameters, chosen=False, status=prediction.status, reason=prediction.reason
                )
            elif isinstance(reduct, Reduct):
                yield in_fold(
                    parameters=parameters,
                    chosen=point in chosen,
                    prediction=numbers[prediction],
                    **_sizes(reduct, n_attributes),
                )


def _grid_rows(evaluation: Evaluation) -> Iterator[MeanRow]:
    trial = evaluation.trial
    for point, parameters in enumerate(trial.algorithm.points):
        row = MeanRow(**_names(trial), parameters=parameters)
        if failure := first_failure(fold[point] for fold in evaluation.predictions):
            yield row._replace(status=failure.status, reason=failure.reason)
        else:
            yield _with_stability(row, evaluation, [[point]] * len(trial.folds))


def _headline_row(evaluation: Evaluation) -> MeanRow:
    trial, chosen = evaluation.trial, evaluation.chosen
    row = MeanRow(**_names(trial), choose=trial.algorithm.choose, optimistic=trial.optimistic)
    if isinstance(chosen, Failure):
        return row._replace(status=chosen.status, reason=chosen.reason)
    if len(points := {point for fold in chosen for point in fold}) == 1:
        row = row._replace(parameters=list(trial.algorithm.points)[points.pop()])
    return _with_stability(row, evaluation, chosen)


def _with_stability(row: MeanRow, evaluation: Evaluation, points: list[list[int]]) -> MeanRow:
    """Measured within each repeat, for each of `points[fold]`, and then averaged."""
    trial, dataset = evaluation.trial, evaluation.trial.dataset
    of_classifier, of_reducts = [], []
    for repeat in trial.repeats():
        for place in range(len(points[0])):
            predictions = succeeded(evaluation.predictions[fold][points[fold][place]] for fold in repeat)
            of_classifier.append(classification_stability(predictions, len(dataset.table)))
            if trial.protocol == "nested":
                reducts = succeeded(evaluation.reducts[fold][points[fold][place]] for fold in repeat)
                of_reducts.append(
                    reduct_stability([frozenset(r.selected) for r in reducts], len(dataset.names))
                )
            else:  # one reduct of the whole table has no stability of its own
                of_reducts.append(ReductStability())
    return row._replace(
        stability=fmean(of_classifier),
        jaccard=fmean(each.jaccard for each in of_reducts),
        kuncheva=fmean(each.kuncheva for each in of_reducts),
        nogueira=fmean(each.nogueira for each in of_reducts),
    )
