"""The cheapest tests that predict as well as all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf, nan
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt

from rsbench.errors import InputError
from rsbench.evaluation.judge import Judge
from rsbench.evaluation.metrics import metric_named
from rsbench.evaluation.registry import make_judge
from rsbench.model.costs import Prices
from rsbench.model.error_costs import ErrorCosts
from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Scales
from rsbench.model.table import as_text
from rsbench.reducers.base import with_parameters
from rsbench.reducers.constraints import included_and_allowed
from rsbench.reducers.exact.min_cost import MinCost
from rsbench.reducers.partitions.multiscale import CostSensitiveReducer
from rsbench.reducers.reduct import Reduct, Step
from rsbench.reducers.wrappers.choosing import NOTHING_PREDICTS, make_menu
from rsbench.reducers.wrappers.inner_folds import Search
from rsbench.reducers.wrappers.menu import Menu, Option
from rsbench.reducers.wrappers.objective import Objective
from rsbench.reducers.wrappers.offers import Offers, attributes_of
from rsbench.reducers.wrappers.sample import sample_of

FOREST = "fast_forest"
# With fewer rows, not even a perfect attribute does clearly better than noise.
FEWEST_ROWS = 16


@with_parameters
class KeepAccuracy(CostSensitiveReducer):
    """The cheapest tests that predict as well as all attributes.

    The attributes are put in orders of buying, by what each adds for its price. That whole search is repeated
    in inner folds, whose held-out rows show which panels stay within the tolerance. The cheapest of those is
    often a lucky one, so a dearer one is chosen where it predicts more surely. Attributes that may be noise
    must beat their own shuffled values. Where nothing predicts the class, nothing is chosen.
    Of identical columns the cheapest is taken, then the first.

    Values are used as measured, unless a coarser scale has a lower price and is chosen: then all tests have
    scales. The search grows some hundreds of small forests, on a sample of 10,000 rows if there are more.
    A table of under 16 rows is too small for it, and gets the answer of `min_cost`.

    Parameters
    ----------
    tolerance : how many points, that is hundredths of the metric, may be lost against all attributes.
    metric : any metric of classifiers.
    classifier : the built-in or scikit-learn classifier that scores the panels on the inner folds.
    budget : the most to spend.
    include : names or indexes of attributes that must be chosen.
    exclude : attributes that must not be chosen. They do not count among "all attributes" either.
    error_costs : what a wrong prediction costs, as {true class: cost} or {true: {predicted: cost}}. Then the
        panel with the least sum of bill and expected cost of errors is chosen, which may be the empty one.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((200, 3))
    >>> X[:, 1] = X[:, 0] + X[:, 1] / 100
    >>> tests = KeepAccuracy(costs=[90, 10, 1]).fit(X, X[:, 0] > 0.5)
    >>> tests.selected_, tests.ttc_
    (array([1]), 10.0)
    """

    name = "keep_accuracy"
    source = "rsbench's own"
    always_bins = False

    tolerance: Annotated[float, Field(ge=0, le=100)] = 1.0
    metric: str = "balanced_accuracy"
    classifier: str = FOREST
    budget: NonNegativeFloat | None = None
    include: Sequence[str | int] = ()
    exclude: Sequence[str | int] = ()
    error_costs: Mapping[Any, Any] | None = None
    random_state: NonNegativeInt = 0

    def checked(self) -> Self:
        reducer = super().checked()
        if not metric_named(reducer.metric).for_classifiers:
            raise InputError(f"{self.name}: {reducer.metric} is a metric of clusterers; use another")
        judge = make_judge(reducer.classifier)
        if judge.is_plugin:
            raise InputError(
                f"{self.name}: classifier cannot be a plug-in; list {judge.name} under classifiers"
            )
        if reducer.error_costs is not None and not judge.has_probabilities:
            raise InputError(
                f"{self.name}: error_costs needs probabilities, and {reducer.classifier} has none"
            )
        return reducer

    def reduce(self, problem: Problem) -> Reduct:
        return self._of_few_rows(problem) or self.reduct_of(self.menu(problem))

    def menu(self, problem: Problem) -> Menu:
        """The advice, among the best panels at other bills."""
        if reduct := self._of_few_rows(problem):
            return Menu.of_one(Option(reduct.tests, reduct.ttc or 0.0, nan), reduct.stop)
        offers = self._offers(problem)
        objective = self.objective(problem.class_names)
        table, classes = sample_of(problem, bool(objective.class_weight), self.random_state)
        if table.cases.max() == 0 or table.n_classes == 1:
            included = offers.least_panel
            return Menu.of_one(Option(included, offers.bill(included), nan), NOTHING_PREDICTS)
        objective = self.objective([problem.class_names[code] for code in classes])
        judge = None if self.classifier == FOREST else self.judge().seeded(self.random_state)
        search = Search(table, self.scaling, offers, objective, judge, self.random_state)
        return make_menu(search, self.tolerance / 100)

    def reduct_of(self, menu: Menu) -> Reduct:
        """The advice, with its attributes in the order in which they enter the menu."""
        scales = dict(menu.advice.panel)
        entering = (attribute for option in menu.options for attribute in attributes_of(option.panel))
        selected = tuple(attribute for attribute in dict.fromkeys(entering) if attribute in scales)
        return Reduct(
            selected=selected,
            stop=menu.reason,
            steps=tuple(Step(attribute, scale=scales[attribute] or None) for attribute in selected),
            scales=tuple(scales[attribute] for attribute in selected) if any(scales.values()) else None,
            ttc=menu.advice.bill,
        )

    def objective(self, classes: Sequence[str]) -> Objective:
        """For these classes, in this order. The rows at hand may lack a class that has a cost."""
        if self.error_costs is None:
            return Objective(metric_named(self.metric))
        named = [*classes, *(name for name in map(as_text, self.error_costs) if name not in classes)]
        matrix = ErrorCosts.of(self.error_costs, named).matrix
        return Objective(metric_named(self.metric), matrix[: len(classes), : len(classes)])

    def judge(self) -> Judge:
        """The classifier that the advice is meant for."""
        weight = Objective(metric_named(self.metric)).class_weight
        if self.classifier == FOREST and weight and self.error_costs is None:
            return make_judge(FOREST, {"class_weight": weight})
        return make_judge(self.classifier)

    def _of_few_rows(self, problem: Problem) -> Reduct | None:
        """For a table too small to hold rows out, the exact reduct, if that meets the constraints."""
        if problem.n_rows >= FEWEST_ROWS or self.error_costs is not None:
            return None
        self._offers(problem)  # for its refusals
        shared = ("costs", "lambda_", "scales", "include", "exclude")
        reduct = MinCost(**{key: getattr(self, key) for key in shared}).reduce(problem)
        if self.budget is not None and (reduct.ttc or 0) > self.budget:
            return None
        stop = f"{problem.n_rows} rows are too few to test any panel, so min_cost chose, and {reduct.stop}"
        return replace(reduct, stop=stop, details={})

    def _offers(self, problem: Problem) -> Offers:
        prices = Prices.of(self.costs, problem.schema, self.lambda_)
        scales = problem.shared(Scales, self.scaling)
        prices.check(scales)
        must, may = included_and_allowed(self.name, self.include, self.exclude, problem.schema)
        included, allowed = frozenset(np.flatnonzero(must).tolist()), np.flatnonzero(may).tolist()
        by_values: dict[tuple[bytes, str], int] = {}
        for attribute in sorted(allowed, key=lambda a: (a not in included, prices.cost(a, scales.counts[a]))):
            group = prices.attributes[attribute].group
            by_values.setdefault((problem.values[attribute].tobytes(), group), attribute)
        counts = {a: scales.counts[a] for a in sorted(included.union(by_values.values()))}
        offers = Offers(prices, counts, included, inf if self.budget is None else self.budget)
        if not offers.affords(offers.least_panel):
            bill = offers.bill(offers.least_panel)
            raise InputError(f"{self.name}: the included tests cost {bill:g}, which is over the budget")
        return offers
