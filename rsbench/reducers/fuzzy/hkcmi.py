"""Unsupervised attribute reduction by hybrid-kernel fuzzy complementary mutual information."""

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, PositiveFloat

from rsbench.kernels.compiling import Floats, Indexes
from rsbench.kernels.fuzzy.gaussian_sums import FARTHEST, add_information
from rsbench.kernels.simd import LANES, empty_lanes
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.fuzzy.columns import Columns, one_of_each_kind
from rsbench.reducers.fuzzy.gain_search import Remembered, search_by_gain, short_of_all
from rsbench.reducers.fuzzy.similarity import in_lanes, zeros_in_lanes
from rsbench.reducers.reduct import Reduct


@with_parameters
class HKCMI(Reducer):
    """Keeps the most complementary mutual information, without the class.

    Numbers are similar by a Gaussian kernel, nominal values only when equal, and similarities on several
    attributes multiply. The measure is the mean complementary mutual information of the chosen attributes
    with each attribute. The search adds the best attribute until the gain is at most `epsilon`. As in the
    authors' code, if every attribute is taken, the last is dropped again. Ties go to the lowest index.

    A step takes O(n²·m). Memory is O(n·m).

    Parameters
    ----------
    sigma : the width of the Gaussian kernel.
    epsilon : the gain that an attribute must exceed.

    Examples
    --------
    >>> X = [[0, 0, 5], [0, 1, 5], [1, 2, 7], [1, 3, 7]]
    >>> HKCMI().fit(X, ["a", "a", "b", "b"]).selected_.tolist()
    [1, 0]
    """

    name = "hkcmi"
    source = "Yuan, Chen, Yang, Li and Liu (2021), Knowledge-Based Systems 231, 107398"
    usual_grid = {"sigma": "0.1:1:0.1", "epsilon": "[0.01, 0.001, 0.0001, 0.00001]"}
    departure = "The first attribute is kept whatever it gains."
    supervised = False

    sigma: PositiveFloat = 0.2
    epsilon: NonNegativeFloat = 0.001

    def reduce(self, problem: Problem) -> Reduct:
        # Without a numeric attribute, all values of σ share one search.
        information = problem.shared(_Information, 1.0 if problem.nominal.all() else self.sigma)
        return short_of_all(problem, search_by_gain(problem, information, self.epsilon))


class _Information(Remembered):
    name = "mutual information"

    def __init__(self, problem: Problem, sigma: float) -> None:
        super().__init__()
        columns = problem.shared(Columns)
        rows, kinds = one_of_each_kind(*columns.codes)
        width = problem.n_attributes
        cells, first_seen = pd.factorize(
            (columns.codes[:, rows].T * np.int64(width) + np.arange(width)).ravel()
        )
        codes, self.attributes = np.divmod(first_seen, width)
        self.cells = cells.astype(np.int32).reshape(len(rows), width)
        self.levels = columns.levels[self.attributes, codes]
        self.values = in_lanes(problem.values[:, rows])
        self.weights = in_lanes(np.bincount(kinds) / problem.n_rows)
        self.sharpness = np.where(problem.nominal, FARTHEST, 1 / max(sigma, np.finfo(float).tiny))

    def measure(self, chosen: Indexes) -> Floats:
        rows = (self.values, self.weights, self.sharpness, self.cells, self.attributes, self.levels)

        def information(start: int, stop: int) -> Floats:
            totals = zeros_in_lanes(len(self.values), LANES)
            add_information(*rows, chosen, start, stop, empty_lanes(len(self.levels)), totals)
            return totals.sum(axis=1)

        operations = self.cells.size * len(self.cells) / 8
        return np.sum(in_slices(information, len(self.weights) // LANES, operations), axis=0)
