"""What every reducer is: a scikit-learn selector around one method, `reduce`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform, get_origin, get_type_hints

import numpy as np
import pandas as pd
from pydantic import ConfigDict, TypeAdapter, ValidationError
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from rsbench.errors import InputError, explained, interruptible, suggestion
from rsbench.kernels.compiling import Flags
from rsbench.model.estimator_input import as_rows
from rsbench.model.labels import classes_for
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable, Outliers
from rsbench.reducers.reduct import Reduct

Declared = TypeVar("Declared")

# The parameters that say how `fit` reads its table. In a config they belong to the data set.
OF_THE_TABLE = ("nominal", "outliers")


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(field,))
def with_parameters(cls: type[Declared]) -> type[Declared]:
    """Make a reducer's annotated fields its parameters. Their pydantic bounds are checked on use."""
    return dataclass(kw_only=True, eq=False, repr=False)(cls)


@with_parameters
class Reducer(SelectorMixin, BaseEstimator):
    """A selector that also keeps the order of selection, and why the search stopped.

    A subclass declares its parameters as fields and writes `reduce`. A parameter whose name is a Python
    keyword ends in an underscore in the class, and nowhere else.

    Parameters
    ----------
    nominal : names or indexes of attributes whose numbers are codes. Text is always nominal.
    outliers : `clip` keeps wild cells from stretching the scaling; `keep` is the literal min-max.

    Attributes
    ----------
    selected_ : attribute indexes from 0, in the order chosen.
    reduct_ : the whole `Reduct`, with its steps and the reason for stopping.
    """

    # The key in configs, the publication as "Authors (year), journal", and a grid as a config would give it.
    name: ClassVar[str]
    source: ClassVar[str] = ""
    usual_grid: ClassVar[dict[str, str]] = {}
    # For our own construction of a method that we could not see: the method that it stands in for.
    stands_in_for: ClassVar[str] = ""
    # Where it does not do what its source does, as a sentence for the methods table.
    departure: ClassVar[str] = ""
    cost_sensitive: ClassVar[bool] = False
    # Whether it looks at the classes, and whether it reads gaps as they are instead of imputed.
    supervised: ClassVar[bool] = True
    takes_gaps: ClassVar[bool] = False
    # Whether its answer depends on the order of the classes, which are numbered as their names sort.
    ordered_classes: ClassVar[bool] = False
    # Whether it is a user's, and then a checksum of its code, on which its stored results are keyed.
    is_plugin: ClassVar[bool] = False
    fingerprint: ClassVar[str] = ""

    nominal: Sequence[str | int] = ()
    outliers: Outliers = "clip"

    def reduce(self, problem: Problem) -> Reduct:
        """The reduct of prepared rows. The parameters are already checked."""
        raise NotImplementedError

    @classmethod
    def reduce_grid(cls, problem: Problem, grid: Sequence[Self]) -> list[Reduct]:
        """A reduct for each grid point. Override it where `Problem.shared` cannot share enough."""
        return [reducer.reduce(problem) for reducer in grid]

    @classmethod
    def shares_work(cls) -> bool:
        """Whether it has a `reduce_grid` of its own."""
        return any("reduce_grid" in vars(base) for base in cls.__mro__ if base is not Reducer)

    @classmethod
    @cache
    def _get_param_names(cls) -> list[str]:
        # scikit-learn would read the constructor's signature anew for every fit.
        return super()._get_param_names()

    @classmethod
    @cache
    def parameter_types(cls) -> dict[str, Any]:
        """Each parameter's annotation, in the order declared."""
        hints = get_type_hints(cls, include_extras=True)
        return {name: hints[name] for name in cls.__dataclass_fields__ if name in cls._get_param_names()}

    @classmethod
    def parameter_key(cls, name: str) -> str:
        """The name in the class of a parameter as users write it."""
        known = {key.removesuffix("_"): key for key in cls.parameter_types()}
        if name.removesuffix("_") not in known:
            raise InputError(f"{cls.name} has no parameter {name!r}; {suggestion(name, known)}")
        return known[name.removesuffix("_")]

    @classmethod
    def check_parameter(cls, key: str, value: Any) -> Any:
        """The value in the parameter's declared type."""
        if isinstance(value, pd.Series):
            value = value.to_dict()
        elif isinstance(value, np.ndarray | np.generic | pd.Index):
            value = value.tolist()
        if isinstance(value, str | int) and get_origin(cls.parameter_types()[key]) is Sequence:
            value = [value]
        try:
            # Leniency would take True for 1.
            return cls._adapter(key).validate_python(value, strict=isinstance(value, bool) or None)
        except ValidationError as error:
            raise InputError(f"{cls.name}: {explained(error.errors()[0], key.removesuffix('_'))}") from None

    @classmethod
    @cache
    def _adapter(cls, key: str) -> TypeAdapter[Any]:
        config = ConfigDict(allow_inf_nan=False, arbitrary_types_allowed=True)
        return TypeAdapter(cls.parameter_types()[key], config=config)

    def checked(self) -> Self:
        """A copy whose parameters have their declared types and are within bounds."""
        parameters = self.get_params(deep=False)
        return type(self)(**{key: self.check_parameter(key, value) for key, value in parameters.items()})

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose attributes of the unscaled table `X`, an array or a DataFrame, for the classes `y`.

        An unsupervised reducer needs no `y`.
        """
        reducer = self.checked()
        rows = as_rows(X, self)
        validate_data(self, X, y, skip_check_array=True)
        labels, class_names = (np.zeros(len(rows), np.int32), []) if y is None else classes_for(rows, y)
        problem = Problem(
            InformationTable.of(rows, reducer.nominal, reducer.outliers), labels, class_names=class_names
        )
        with interruptible():
            self._keep(reducer, problem, reducer.reduce(problem))
        return self

    def _keep(self, reducer: Self, problem: Problem, reduct: Reduct) -> None:
        """Set the fitted attributes."""
        self.reduct_ = reduct
        self.schema_ = problem.schema
        self.selected_ = np.array(reduct.selected, dtype=np.int64)
        facts = {"scales": reduct.scales, "coverage": reduct.coverage, "ttc": reduct.ttc, **reduct.details}
        for name, fact in facts.items():
            setattr(self, f"{name}_", np.array(fact, dtype=np.int64) if isinstance(fact, tuple) else fact)

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.reduct_.columns(self.schema_))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "reduct_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.supervised
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
