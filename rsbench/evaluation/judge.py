"""A classifier or clusterer that judges reducts. Built-in ones and users' own are treated alike."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from copy import copy, deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import psutil
from sklearn import config_context
from sklearn.base import BaseEstimator, DensityMixin, clone
from sklearn.utils import get_tags

from rsbench.errors import InputError
from rsbench.evaluation.features import Columns, Matrix, Test
from rsbench.kernels.compiling import Codes, Floats, Indexes
from rsbench.kernels.equal_rows import equal_rows
from rsbench.model.user_code import contained

Kind = Literal["classifier", "clusterer"]

# Of a dense matrix: the training rows, those to predict, and what an estimator such as lda works with.
_DENSE_COPIES = 8

_warned: set[str] = set()


@dataclass(frozen=True)
class Judge:
    """An unfitted scikit-learn estimator, with what rsbench must know about it.

    Attributes
    ----------
    parameters : those that a config gave it.
    fingerprint : for a user's own, a checksum of its code, on which its stored predictions are keyed.
    predicts_by_scores : whether its label is always the class of highest probability, which saves a pass.
    """

    name: str
    kind: Kind
    estimator: BaseEstimator
    parameters: dict[str, Any] = field(default_factory=dict)
    fingerprint: str = ""
    predicts_by_scores: bool = False
    seed: int = 0

    @property
    def is_plugin(self) -> bool:
        return bool(self.fingerprint)

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    @property
    def source(self) -> str:
        """Whose code it is: scikit-learn, rsbench or plug-in."""
        if self.is_plugin:
            return "plug-in"
        return "scikit-learn" if type(self.estimator).__module__.startswith("sklearn.") else "rsbench"

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return self.estimator.get_params()

    def seeded(self, seed: int) -> Self:
        """With this seed wherever the user set none, and one thread, since the run shares out the cores."""
        settings: dict[str, int | None] = {}
        for key, value in self._settings.items():
            own_key = key.rpartition("__")[2]
            if (
                own_key == "random_state"
                and self.parameters.get(key, value if self.is_plugin else None) is None
            ):
                settings[key] = seed
            elif own_key == "n_jobs" and value is not None:
                settings[key] = 1
        estimator = clone(self.estimator).set_params(**settings) if settings else self.estimator
        return replace(self, estimator=estimator, seed=seed)

    def matrix(self, columns: Columns, tests: tuple[Test, ...]) -> Matrix:
        """Its input. An estimator with a `nominal` parameter gets codes, and any other 0/1 columns."""
        if "nominal" in self._settings:
            return columns.codes(tests)
        matrix = columns.one_hot(tests)
        if isinstance(matrix, np.ndarray) or self._takes_sparse:
            return matrix
        n_rows, width = matrix.shape
        if (needed := _DENSE_COPIES * n_rows * width * matrix.dtype.itemsize) > psutil.virtual_memory().total:
            raise InputError(
                f"{self.name} takes no sparse input, and {width:,} columns, one for each category, of "
                f"{n_rows:,} rows would need about {needed / 2**30:,.0f} GiB; drop the attribute with the "
                "most categories, or use another classifier, such as cart or fast_forest"
            )
        return matrix.toarray()

    def told_of(self, columns: Columns, tests: tuple[Test, ...]) -> Self:
        """With the positions of the nominal columns of `matrix`, if it has a parameter for them."""
        if "nominal" not in self._settings:
            return self
        nominal = [position for position, test in enumerate(tests) if test in columns.categories]
        return replace(self, estimator=clone(self.estimator).set_params(nominal=nominal))

    @cached_property
    def _takes_sparse(self) -> bool:
        return hasattr(self.estimator, "__sklearn_tags__") and get_tags(self.estimator).input_tags.sparse

    def classify(
        self,
        train_X: Matrix,
        train_y: Codes,
        X: Matrix,
        n_classes: int,
        scored: Indexes | slice = slice(None),
    ) -> tuple[Codes, Floats]:
        """Train, and give the class of each row of `X` and the class scores of its `scored` rows.

        With nothing to learn from, the answer is the training majority.
        """
        sizes = np.bincount(train_y, minlength=n_classes)
        if sizes.max() == len(train_y) or _is_constant(train_X):
            shares = np.tile(sizes / len(train_y), (X.shape[0], 1))
            return np.full(X.shape[0], sizes.argmax(), np.int32), shares[scored]
        # Some libraries refuse class numbers with a hole in them.
        classes = np.flatnonzero(sizes).astype(np.int32)
        y = classes.searchsorted(train_y).astype(np.int32)
        distinct, kinds = _distinct_rows(X)
        with self._running():
            if self.predicts_by_scores:
                shares = self._shares(train_X, y, distinct)[kinds]
                labels, own_scores = shares.argmax(axis=1), shares[scored]
            else:
                estimator = self._unfitted()
                estimator.fit(train_X, y)
                labels = _class_numbers(estimator.predict(distinct), distinct.shape[0], len(classes))[kinds]
                own_scores = _class_scores(estimator, X[scored], labels[scored], len(classes))
        scores = np.full((len(own_scores), n_classes), own_scores.min(initial=0))
        scores[:, classes] = own_scores
        return classes[labels], scores

    def _shares(self, train_X: Matrix, y: Codes, X: Matrix) -> Floats:
        """On a small table, a tree would spend half its time on checking arrays and making a generator."""
        estimator = self._unfitted()
        if self.name != "cart" or not isinstance(X, np.ndarray) or estimator.random_state is None:
            return estimator.fit(train_X, y).predict_proba(X)
        self._generator.seed(estimator.random_state)
        estimator.random_state = self._generator
        estimator.fit(train_X.astype(np.float32), y, check_input=False)
        return estimator.predict_proba(X.astype(np.float32), check_input=False)

    @cached_property
    def _generator(self) -> np.random.RandomState:
        return np.random.RandomState(0)

    def _unfitted(self) -> Any:
        """Only a user's estimator might change its parameters in place."""
        return deepcopy(self.estimator) if self.is_plugin else copy(self.estimator)

    def cluster(self, X: Matrix, n_classes: int) -> Codes:
        """Each row's cluster, from 0. Unless the user chose their number, there is one for each class."""
        if _is_constant(X):
            return np.zeros(X.shape[0], np.int32)
        estimator = self._unfitted()
        count = "n_components" if isinstance(estimator, DensityMixin) else "n_clusters"
        is_chosen = self.is_plugin or count in self.parameters or "distance_threshold" in self.parameters
        if count in self._settings and not is_chosen:
            estimator.set_params(**{count: min(n_classes, X.shape[0])})
        with self._running():
            return np.unique(estimator.fit_predict(X), return_inverse=True)[1].astype(np.int32)

    @contextmanager
    def _running(self) -> Iterator[None]:
        """Input and parameters were checked before. A warning is shown once, not once for each fit."""
        with (
            contained(self.seed) if self.is_plugin else nullcontext(),
            config_context(assume_finite=True, skip_parameter_validation=not self.is_plugin),
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.filterwarnings("ignore", "The number of unique classes")  # they are classes all the same
            warnings.filterwarnings("ignore", "Number of distinct clusters")  # a coarse reduct's own fault
            yield
        for warning in caught:
            if (line := f"{self.name} warns: {str(warning.message).splitlines()[0]}") not in _warned:
                _warned.add(line)
                logging.getLogger(__name__).warning(line)


def _is_constant(X: Matrix) -> bool:
    if isinstance(X, np.ndarray):
        return bool((X[-1] == X[0]).all() and (X[0] == X).all())
    return not (X[-1] != X[0]).nnz and not (X.max(axis=0) - X.min(axis=0)).nnz


def _distinct_rows(X: Matrix) -> tuple[Matrix, Indexes]:
    """Binned rows repeat, and each needs only one prediction. Indexing with the second restores the rows."""
    if not isinstance(X, np.ndarray):
        return X, np.arange(X.shape[0])
    kinds, earlier = equal_rows(X)
    return X[earlier == 0], kinds


def _class_numbers(answer: object, n_rows: int, n_classes: int) -> Indexes:
    labels = np.ravel(np.asarray(answer))
    if len(labels) != n_rows or not np.isin(labels, np.arange(n_classes)).all():
        raise InputError(f"predict returned {answer!r:.60}, not one of the classes of y for each row")
    return labels.astype(np.int64)


def _class_scores(estimator: Any, X: Matrix, labels: Indexes, n_classes: int) -> Floats:
    """Probabilities, or else decision values, or else 1 for the predicted class."""
    if len(labels) and hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(X), dtype=np.float64)
    if len(labels) and hasattr(estimator, "decision_function"):
        if getattr(estimator, "decision_function_shape", None) == "ovo":
            estimator.decision_function_shape = "ovr"  # a column for each class, not for each pair
        values = np.asarray(estimator.decision_function(X), dtype=np.float64)
        return np.column_stack([-values, values]) if values.ndim == 1 else values
    return np.eye(n_classes)[labels]
