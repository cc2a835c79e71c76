"""What reducers on binned, multi-scale tables share."""

from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field
from sklearn.utils.validation import check_is_fitted, validate_data

from rsbench.kernels.compiling import Floats
from rsbench.model.costs import Costs, Prices, Tariff
from rsbench.model.estimator_input import as_rows
from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Scales
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.partitions.system import DecisionSystem
from rsbench.reducers.reduct import Reduct

_DEFAULT_SCALING = Scaling()


@with_parameters
class MultiScaleReducer(Reducer):
    """A reducer that works on bins.

    Parameters
    ----------
    scales : how attributes get their scales: a `Scaling`, or a dict of its settings.
    """

    # False for one that bins only where a coarser scale is cheaper.
    always_bins: ClassVar[bool] = True

    scales: Scaling | None = None

    @property
    def scaling(self) -> Scaling:
        return Scaling.model_validate(self.scales or _DEFAULT_SCALING)

    def system(self, problem: Problem, depth: int | None = None) -> DecisionSystem:
        """The problem's rows as bins, at every scale or at the `depth` finest."""
        return problem.shared(DecisionSystem, self.scaling, depth)

    def at_scales(self, X: Any) -> Floats:
        """The chosen attributes of `X` at the chosen scales, in index order: what was paid for.

        A reducer that chooses no scales gives scale 1. A nominal attribute comes as the code of its group.
        """
        check_is_fitted(self)
        X = as_rows(X, self)
        validate_data(self, X, reset=False, skip_check_array=True)
        table, selected = InformationTable.like(self.schema_, X), self.reduct_.selected
        chosen = sorted(zip(selected, self.reduct_.scales or [1] * len(selected), strict=True))
        return np.array([self.binning_.features(table, *test) for test in chosen]).reshape(-1, len(table)).T

    def _keep(self, reducer: Self, problem: Problem, reduct: Reduct) -> None:
        super()._keep(reducer, problem, reduct)
        self.binning_: Scales = problem.shared(Scales, reducer.scaling)


@with_parameters
class CostSensitiveReducer(MultiScaleReducer):
    """A reducer that weighs what each test costs.

    Parameters
    ----------
    costs : for each attribute, in order or by name, a price, a price for each scale, or a shared price.
    lambda_ : if given, scale l of a test with a single price costs λ / l as much. Else it costs the same.
    """

    cost_sensitive = True

    costs: Costs = None
    lambda_: Annotated[float, Field(ge=1, lt=2)] | None = None

    def tariff(self, problem: Problem) -> Tariff:
        """The prices of the tests of `system(problem)`."""
        return problem.shared(_tariff, Prices.of(self.costs, problem.schema, self.lambda_), self.scaling)


def _tariff(problem: Problem, prices: Prices, scaling: Scaling) -> Tariff:
    return prices.of_tests(problem.shared(Scales, scaling))
