"""One judge on one split: its predictions of the test rows, and of inner folds of the training rows."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy import sparse

from rsbench.evaluation.features import Columns, Features, Matrix, Test
from rsbench.evaluation.judge import Judge
from rsbench.evaluation.prediction import Prediction
from rsbench.kernels.compiling import Codes, Indexes
from rsbench.model.decision_table import DecisionTable
from rsbench.model.folds import INNER_FOLDS, assign_folds, fold_count
from rsbench.model.scales.settings import Scaling
from rsbench.model.splits import Split


class Predictor:
    """Prepares the `tests` of a split once, to judge many selections from among them."""

    def __init__(
        self, table: DecisionTable, split: Split, judge: Judge, scaling: Scaling, tests: Iterable[Test]
    ) -> None:
        self._table, self._split, self._judge = table, split, judge.seeded(split.seed)
        training = split.training(table)
        self._features = Features(training.conditions, training.labels, scaling, tests)
        # KNN breaks ties by position, which would favour the first class of a file sorted by class.
        order = np.random.default_rng(split.seed).permutation(len(training))
        self._rows, self._labels = split.train[order], training.labels[order]
        self._training = self._features.training.rows(order)

    def test_rows(self, tests: tuple[Test, ...], with_stability: bool) -> Prediction:
        """For the stability, a classifier also predicts the rows that it was trained on."""
        judge, table, rows = self._judge.told_of(self._training, tests), self._table, self._split.test
        train_X = judge.matrix(self._training, tests)
        if judge.kind == "clusterer":
            return self._clustered(judge, train_X, judge.matrix(self._tested, tests) if len(rows) else None)
        if not with_stability:
            X = judge.matrix(self._tested, tests)
            return Prediction(
                rows, table.labels[rows], *judge.classify(train_X, self._labels, X, table.n_classes)
            )
        X = judge.matrix(self._everything, tests)
        labels, scores = judge.classify(train_X, self._labels, X, table.n_classes, scored=rows)
        correct = np.packbits(labels == table.labels).tobytes()
        return Prediction(rows, table.labels[rows], labels[rows], scores, correct=correct)

    def inner_folds(self, tests: tuple[Test, ...], with_scores: bool) -> list[Prediction]:
        """What a choice among reducts may rest on. It never sees a test row."""
        judge, y = self._judge.told_of(self._training, tests), self._labels
        X = judge.matrix(self._training, tests)
        if judge.kind == "clusterer":
            return [self._clustered(judge, X, None)]
        predictions = []
        for fit, held in self._inner_folds:
            scored = slice(None) if with_scores else slice(0)
            labels, scores = judge.classify(X[fit], y[fit], X[held], self._table.n_classes, scored)
            kept = scores if with_scores else np.empty((len(held), 0))
            predictions.append(Prediction(self._rows[held], y[held], labels, kept))
        return predictions

    def _clustered(self, judge: Judge, train_X: Matrix, test_X: Matrix | None) -> Prediction:
        """All rows are clustered together, but only training rows say which class a cluster stands for.

        Without test rows, the training rows themselves are scored.
        """
        X, rows, truth, n_train = train_X, self._rows, self._labels, len(self._labels)
        if test_X is not None:
            X = np.vstack([X, test_X]) if isinstance(X, np.ndarray) else sparse.vstack([X, test_X], "csr")
            rows, truth = self._split.test, self._table.labels[self._split.test]
        clusters = judge.cluster(X, self._table.n_classes)
        class_of = _matching(clusters[:n_train], self._labels, int(clusters.max()) + 1, self._table.n_classes)
        return Prediction(
            rows, truth, class_of[clusters[-len(rows) :]], np.empty((len(rows), 0)), clustered=True
        )

    @cached_property
    def _tested(self) -> Columns:
        return self._features.of(self._table.conditions.rows(self._split.test))

    @cached_property
    def _everything(self) -> Columns:
        return self._features.of(self._table.conditions)

    @cached_property
    def _inner_folds(self) -> list[tuple[Indexes, Indexes]]:
        cases = self._table.cases[self._rows]
        count = fold_count(self._labels, cases, INNER_FOLDS)
        if count < 2:
            return []
        folds = assign_folds(self._labels, cases, count, self._split.seed)
        return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(count)]


def _matching(clusters: Codes, labels: Codes, n_clusters: int, n_classes: int) -> Codes:
    """Each cluster's class, one to one, so that most rows are right. Those left over get higher numbers."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and most runs have no clusterer

    counts = np.bincount(clusters * n_classes + labels, minlength=n_clusters * n_classes)
    matched, classes = linear_sum_assignment(counts.reshape(n_clusters, n_classes), maximize=True)
    class_of = np.arange(n_clusters, dtype=np.int32) + n_classes
    class_of[matched] = classes
    return class_of
