"""Fuzzy rough unsupervised attribute reduction."""

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from rsbench.kernels.compiling import Floats, Indexes
from rsbench.kernels.fuzzy.relevance import measure_shortfalls
from rsbench.kernels.simd import LANES, empty_lanes
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.fuzzy.columns import Columns, Thresholds, one_of_each_kind
from rsbench.reducers.fuzzy.gain_search import Remembered, search_by_gain, short_of_all
from rsbench.reducers.fuzzy.similarity import in_lanes, radii
from rsbench.reducers.reduct import Reduct


@with_parameters
class FRUAR(Reducer):
    """Keeps the attributes that best determine the others, without the class.

    Two values are similar, by one minus their distance, within a radius of the attribute's standard
    deviation divided by λ; nominal values only when equal. Relevance is the mean fuzzy dependency of every
    attribute on the chosen ones. The search adds the attribute of largest relevance until the gain is at
    most `tol`. As in the authors' code, if every attribute is taken, the last is dropped again. Ties go to
    the lowest index.

    A step takes O(n²·m²) at worst, and much less as neighbourhoods shrink. Memory is O(n·m). Values of λ
    that relate the same rows share one search, as do all values of `tol`.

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
        relevance = problem.shared(_Relevance, radii(problem, self.lambda_))
        reduct = search_by_gain(problem, relevance, usual_tol if self.tol is None else self.tol)
        return short_of_all(problem, reduct)


class _SortedRows:
    """The distinct rows, how often each occurs, and their order on every attribute."""

    def __init__(self, problem: Problem) -> None:
        rows, kinds = one_of_each_kind(*problem.shared(Columns).codes)
        self.values = problem.values.take(rows, axis=1)
        self.counts = np.bincount(kinds)
        self.order = self.values.argsort().astype(np.int32)
        self.ranks = self.order.argsort().astype(np.int32)


class _Relevance(Remembered):
    name = "relevance"
    most = 1.0

    def __init__(self, problem: Problem, thresholds: Thresholds) -> None:
        super().__init__()
        self.columns, self.rows = problem.shared(Columns), problem.shared(_SortedRows)
        self.reach = thresholds.reach
        self.weights = self.rows.counts / problem.values.size
        # For each value, the highest that is within reach of a value within its own reach.
        self.limits = self.rows.values.copy()
        for a, limits in enumerate(self.limits):
            levels = self.columns.levels[a, : self.columns.sizes[a]]
            for _ in range(2):
                limits[:] = levels[levels.searchsorted(limits + self.reach[a], "right") - 1]

    def measure(self, chosen: Indexes) -> Floats:
        rows, columns = self.rows, self.columns
        width, count = rows.values.shape
        left = np.delete(np.arange(width), chosen)
        candidates = in_lanes(np.insert(rows.values[left], 0, 0, axis=0).T)
        table = (rows.values, rows.order, rows.ranks, columns.levels, columns.sizes, self.reach, self.limits)
        step = (chosen, candidates, in_lanes(np.insert(self.reach[left], 0, 0)))

        def shortfall(start: int, stop: int) -> Floats:
            shortfalls = np.zeros((stop - start, len(left) + 1))
            room = empty_lanes(candidates.size // LANES).reshape(count, -1), empty_lanes(count + 1)
            measure_shortfalls(*table, *step, start, *room, shortfalls)
            return (shortfalls[:, 1:] * self.weights[start:stop, None]).sum(axis=0)

        relevance = np.zeros(width)
        operations = count * width * (count + len(left) * (10 + count / 20))
        relevance[left] = 1 - np.sum(in_slices(shortfall, count, operations), axis=0)
        return relevance
