"""What every rule classifier is: a scikit-learn classifier around one method, `induce`."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator, TypeAdapter, ValidationError
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from rsbench.errors import InputError, explained
from rsbench.kernels.compiling import Floats
from rsbench.model.estimator_input import as_rows
from rsbench.model.labels import classes_for
from rsbench.model.problem import Problem
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable, as_text
from rsbench.reducers.base import with_parameters
from rsbench.rules.conditions import FilledTable
from rsbench.rules.discretised import Discretised
from rsbench.rules.ruleset import RuleSet
from rsbench.rules.voting import CodedRules


def _as_list(columns: object) -> object:
    return np.array(columns, dtype=object, ndmin=1).tolist()


@with_parameters
class RuleClassifier(ClassifierMixin, BaseEstimator):
    """Each rule that a row meets adds its weight to its class, and the largest total wins.

    A tie goes to the class that is commoner in training, and so does a row that meets no rule. A missing
    number takes its column's mean in training, and a missing category the mode. An unseen category meets no
    condition.

    Parameters
    ----------
    scales : how `fit` cuts numeric attributes: a `Scaling`, or a dict of its settings. Scale 1 is used. The
        method is the classifier's `default_method`, unless another is named.
    nominal : names or indexes of attributes whose numbers are codes. Text is always nominal.

    Attributes
    ----------
    rules_ : a `RuleSet`, which predicts as the classifier does.
    """

    default_method: ClassVar[str]

    scales: Scaling | None = None
    nominal: Annotated[Sequence[str | int], BeforeValidator(_as_list)] = ()

    def induce(self, table: Discretised) -> CodedRules:
        """The rules of the training rows. The parameters are already checked."""
        raise NotImplementedError

    @property
    def scaling(self) -> Scaling:
        given = Scaling.model_validate(self.scales or {}).model_dump(exclude_unset=True)
        return Scaling.model_validate({"method": self.default_method} | given)

    def checked(self) -> Self:
        """A copy whose parameters have their declared types and are within bounds."""
        try:
            return self._adapter().validate_python(self.get_params(deep=False))
        except ValidationError as error:
            raise InputError(f"{type(self).__name__}: {explained(error.errors()[0])}") from None

    @classmethod
    @cache
    def _adapter(cls) -> TypeAdapter[Self]:
        return TypeAdapter(cls)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the unscaled table `X`, an array or a DataFrame, and the classes `y`."""
        classifier = self.checked()
        rows = as_rows(X, self)
        validate_data(self, X, y, skip_check_array=True)
        classes_for(rows, y)  # for its refusals; scikit-learn wants the classes in NumPy's order
        self.classes_, labels = np.unique(column_or_1d(y), return_inverse=True)
        problem = Problem(InformationTable.of(rows, classifier.nominal), labels)
        table = Discretised(problem, classifier.scaling)
        self.schema_, self.class_counts_ = problem.schema, np.bincount(labels)
        self._coded, self._conditions, self._fill = classifier.induce(table), table.conditions, table.fill
        return self

    @property
    def rules_(self) -> RuleSet:
        """Built anew on each use, since an ensemble's rules take longer to write out than to find."""
        check_is_fitted(self)
        classes = dict(zip(map(as_text, self.classes_.tolist()), self.class_counts_.tolist(), strict=True))
        return RuleSet.of(self._coded, self._conditions, classes, self._fill)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the votes, or of the training rows where no rule votes."""
        check_is_fitted(self)
        rows = as_rows(X, self)
        validate_data(self, X, reset=False, skip_check_array=True)
        table = FilledTable(InformationTable.like(self.schema_, rows), self._fill)
        return self._coded.shares(self._conditions, table, self.class_counts_)

    def predict(self, X: ArrayLike) -> np.ndarray:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
