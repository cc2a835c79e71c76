"""What counts as a good prediction: a high metric, or a low cost of errors."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rsbench.evaluation.metrics import Metric
from rsbench.evaluation.prediction import Prediction
from rsbench.kernels.compiling import Floats

Labels = NDArray[np.integer]


@dataclass(frozen=True, eq=False)
class Objective:
    """`error_costs[true, predicted]`, where given, takes the place of the metric."""

    metric: Metric
    error_costs: Floats | None = None

    @property
    def class_weight(self) -> Literal["balanced"] | None:
        """For a forest. Costs of errors need the true probabilities, which weights would distort."""
        averages_recalls = self.metric.name in ("balanced_accuracy", "recall")
        return "balanced" if averages_recalls and self.error_costs is None else None

    def decide(self, shares: Floats) -> Labels:
        """For each row of class probabilities, the likeliest class, or that of least expected cost."""
        if self.error_costs is None:
            return shares.argmax(axis=1)
        return (shares @ self.error_costs).argmin(axis=1)

    def score(self, prediction: Prediction) -> float:
        """Higher is better, so a mean cost of errors is negative."""
        if self.error_costs is None:
            return self.metric.of(prediction)
        return -float(self.error_costs[prediction.truth, prediction.labels].mean())

    def brier_scores(self, truth: Labels, shares: Floats) -> Floats:
        """For each row, the squared error of its class probabilities, times its weight."""
        return self.weights(truth) * ((shares - np.eye(shares.shape[1])[truth]) ** 2).sum(axis=1)

    def weights(self, truth: Labels) -> Floats:
        """How much each row matters. The mean is 1."""
        if self.error_costs is not None and self.error_costs[truth].any():
            weights = self.error_costs.max(axis=1)[truth]
        elif self.metric.name == "accuracy":
            weights = np.ones(len(truth))
        else:
            weights = 1 / np.bincount(truth)[truth]
        return weights / weights.mean()

    def lead(self, first: Prediction, second: Prediction, cases: Labels) -> tuple[float, float]:
        """How far the first is ahead on the same rows, and the standard error of that over the cases.

        For any metric but accuracy and a cost, this is the lead in balanced accuracy.
        """
        truth = first.truth
        if self.error_costs is None:
            gains = self.weights(truth) * ((first.labels == truth).astype(float) - (second.labels == truth))
        else:
            gains = self.error_costs[truth, second.labels] - self.error_costs[truth, first.labels]
        # The sizes of the classes are given, so what differs between them is no matter of chance.
        class_means = np.bincount(truth, gains)[truth] / np.bincount(truth)[truth]
        return float(gains.mean()), standard_error(gains - class_means, cases[first.rows])

    def is_ahead(self, first: Prediction, second: Prediction, cases: Labels, by: float) -> bool:
        """Whether the first leads by more than `by` standard errors."""
        lead, error = self.lead(first, second, cases)
        return lead > by * error


def standard_error(values: Floats, cases: Labels) -> float:
    """That of the mean, where only values of different cases are independent."""
    by_case = np.bincount(cases, values - values.mean())
    return sqrt(by_case @ by_case) / len(values)
