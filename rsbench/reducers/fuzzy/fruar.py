"""Fuzzy rough unsupervised attribute reduction."""

from dataclasses import replace

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.kernels.fuzzy.relevance import measure_shortfalls
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.fuzzy.columns import Columns
from rsbench.reducers.reduct import ALL_CONSTANT, Reduct
from rsbench.reducers.search import forward_search


@with_parameters
class FRUAR(Reducer):
    """Keeps the attributes that best determine the others, without the class.

    Two values are similar, by one minus their distance, within a radius of the attribute's standard
    deviation divided by λ; nominal values only when equal. Relevance is the mean fuzzy dependency of every
    attribute on the chosen ones. The search adds the attribute of largest relevance until the gain is at
    most `tol`. As in the authors' code, if every attribute is taken, the last is dropped again. Ties go to
    the lowest index.

    A step takes O(n²·m²) at worst, and less as neighbourhoods shrink: thousands of rows or of attributes
    take minutes. Memory is O(n·m).

    Parameters
    ----------
    lambda_ : the standard deviation divided by the radius.
    tol : the gain in relevance that an attribute must exceed. By default, as in the paper's experiments,
        0.001 on a table with a numeric attribute and otherwise 0.

    Examples
    --------
    >>> X = [[0, 0, 5], [0, 1, 5], [1, 2, 7], [1, 3, 7]]
    >>> FRUAR(lambda_=2).fit(X, ["a", "a", "b", "b"]).selected_.tolist()
    [1]
    """

    name = "fruar"
    source = "Yuan, Chen, Li, Yu, Sang and Luo (2021), Information Sciences 572, 67-87"
    usual_grid = {"lambda": "0.1:3:0.1"}
    departure = (
        "Declared types say what is nominal, a missing number takes the mean where the paper takes the "
        "mode, and a table's only attribute is kept."
    )
    supervised = False

    lambda_: PositiveFloat = 1.0
    tol: NonNegativeFloat | None = None

    def reduce(self, problem: Problem) -> Reduct:
        usual_tol = 0.0 if problem.nominal.all() else 0.001
        reduct = forward_search(
            _Relevance(problem, self.lambda_),
            problem.n_attributes,
            enough=lambda relevance: relevance >= 1 - SLACK,
            least_gain=usual_tol if self.tol is None else self.tol,
            empty_value=0.0,
            reached=ALL_CONSTANT if problem.constant.all() else "the selection determines every attribute",
        )
        if 1 < len(reduct.selected) == problem.n_attributes:
            stop = "every attribute was taken, so the last one is dropped again"
            return replace(reduct, selected=reduct.selected[:-1], steps=reduct.steps[:-1], stop=stop)
        return reduct


class _Relevance:
    name = "relevance"
    lower_is_better = False

    def __init__(self, problem: Problem, lambda_: float) -> None:
        self.columns = problem.shared(Columns)
        self.constant = problem.constant
        radius = np.minimum(problem.values.std(axis=1), lambda_) / lambda_
        self.reach = np.where(problem.nominal, 0.0, radius) + SLACK
        rows, kinds = self.columns.distinct(range(problem.n_attributes))
        self.points = np.ascontiguousarray(problem.values.T[rows])
        self.weights = np.bincount(kinds) / problem.values.size
        self.chosen = np.empty(0, np.int64)

    def scores(self, candidates: Indexes) -> Floats:
        table = (self.points, self.columns.levels, self.columns.sizes, self.reach)
        count, width = self.points.shape
        shortfalls = np.empty((count, len(candidates)))
        in_slices(
            lambda start, stop: measure_shortfalls(*table, self.chosen, candidates, start, stop, shortfalls),
            shortfalls.size,
            shortfalls.size * (count * (2 + width / 16) + 10 * width),
        )
        return np.array([1 - (shortfalls * self.weights[:, None]).sum(axis=0), self.constant[candidates]])

    def add(self, attribute: int) -> None:
        self.chosen = np.append(self.chosen, attribute)
