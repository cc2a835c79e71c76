"""What cross-validation is asked for, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property

from rsbench.evaluation.features import Test
from rsbench.evaluation.judge import Judge
from rsbench.evaluation.metrics import Metric, metric_named
from rsbench.evaluation.prediction import Prediction
from rsbench.execution.tasks import Failure
from rsbench.experiment.config.schema import Protocol
from rsbench.experiment.planning.algorithms import PlannedAlgorithm
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.model.scales.settings import Scaling
from rsbench.model.splits import Split
from rsbench.reducers.reduct import Reduct

# By fold, then by grid point.
Reducts = list[list[Reduct | Failure]]
Predictions = list[list[Prediction | Failure]]


@dataclass(frozen=True, eq=False)
class Trial:
    """One algorithm's grid and one judge, on every fold of one data set, under one protocol."""

    protocol: Protocol
    dataset: PlannedDataset
    algorithm: PlannedAlgorithm
    judge_label: str
    judge: Judge
    folds: list[Split]
    wanted_metric: Metric

    @property
    def is_clustering(self) -> bool:
        return self.judge.kind == "clusterer"

    @property
    def metric(self) -> Metric:
        """By which `best_accuracy` chooses: the config's, where that suits the judge."""
        return (
            self.wanted_metric if self.wanted_metric.suits(self.is_clustering) else metric_named("accuracy")
        )

    @property
    def pooled(self) -> bool:
        """Whether a repeat's folds are scored together. One case has no AUC, and few rows inflate NMI."""
        return self.protocol == "nested" if self.is_clustering else self.dataset.splitting == "leave_one_out"

    @property
    def optimistic(self) -> bool:
        """Whether the headline has profited from classes that a real use would not have."""
        if not self.is_clustering:
            return self.protocol == "whole_table"
        tuned = self.algorithm.choose == "best_accuracy" and self.algorithm.n_points > 1
        # Another algorithm's size may have been chosen by the classes too.
        return (
            tuned
            or bool(self.algorithm.entry.size_of)
            or (self.protocol == "whole_table" and self.algorithm.supervised)
        )

    @cached_property
    def scaling(self) -> Scaling:
        return self.algorithm.fixed.get("scales") or self.dataset.scaling

    def tests_of(self, reduct: Reduct) -> tuple[Test, ...]:
        """What the judge gets of a reduct."""
        if self.scaling.classifier_input == "values":
            return tuple((attribute, 0) for attribute, _ in reduct.tests)
        return reduct.tests

    def reduced_on(self, fold: Split) -> Split:
        """The rows from which a fold's reducts come."""
        return fold if self.protocol == "nested" else self.dataset.whole

    def repeats(self) -> list[range]:
        """The positions in `folds` of each repeat."""
        count = self.dataset.n_folds
        return [range(start, start + count) for start in range(0, len(self.folds), count)]


@dataclass(frozen=True)
class Evaluation:
    """A finished trial. `chosen[fold]` lists the grid points behind the headline.

    Where a reducer failed, its failure stands for the prediction too.
    """

    trial: Trial
    reducts: Reducts
    predictions: Predictions
    chosen: list[list[int]] | Failure
