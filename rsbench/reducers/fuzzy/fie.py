"""Attribute reduction by fuzzy information entropy."""

import numpy as np
from pydantic import NonNegativeFloat

from rsbench.kernels.compiling import Floats, Indexes
from rsbench.kernels.fuzzy.similarity_sums import add_granules
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.fuzzy.gain_search import Remembered, search_by_gain
from rsbench.reducers.fuzzy.similarity import in_lanes, zeros_in_lanes
from rsbench.reducers.reduct import Reduct


@with_parameters
class FIE(Reducer):
    """Adds the attribute of most fuzzy mutual information with the class.

    Similarity on an attribute falls from 1 to 0 over a quarter of its range; nominal values are similar
    only when equal. On several attributes the least counts. The search adds the attribute that gives the
    largest mutual information with the class, in bits, until the gain is at most `epsilon`. Ties go to the
    lowest index.

    A step takes O(n²·m), and less as fewer rows stay similar. Memory is O(n·m).

    Parameters
    ----------
    epsilon : the gain that an attribute must exceed.

    Examples
    --------
    >>> X = [[5, 0.0], [7, 0.1], [5, 0.9], [7, 1.0]]
    >>> FIE().fit(X, ["a", "a", "b", "b"]).selected_.tolist()
    [1]
    """

    name = "fie"
    source = (
        "Hu, Yu and Xie (2006), Pattern Recognition Letters 27; from a recalled definition, "
        "not checked against its authors' code"
    )
    usual_grid = {"epsilon": "[0.01, 0.001]"}
    departure = "The stop at a gain of `epsilon`, and the values tried for it, are our choice."

    epsilon: NonNegativeFloat = 0.001

    def reduce(self, problem: Problem) -> Reduct:
        return search_by_gain(problem, problem.shared(_Information), self.epsilon)


class _Information(Remembered):
    name = "mutual information"

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        order = problem.labels.argsort(kind="stable")
        labels = problem.labels[order]
        self.values = 4 * problem.values.take(order, axis=1)
        self.class_ends = labels.searchsorted(labels[:, None] + [0, 1])
        self.most = self.class_entropy = -np.log2(np.bincount(labels)[labels] / len(labels)).mean()

    def measure(self, chosen: Indexes) -> Floats:
        width, rows = self.values.shape
        candidates = np.delete(np.arange(width), chosen)
        points = in_lanes(self.values[candidates].T)

        def log_shares(start: int, stop: int) -> Floats:
            sizes = zeros_in_lanes(2, stop - start, len(candidates))
            add_granules(self.values, points, chosen, self.class_ends, start, sizes)
            own, others = sizes[..., : len(candidates)]
            return np.log2(own / (own + others)).sum(axis=0)

        information = np.zeros(width)
        logs = np.sum(in_slices(log_shares, rows, rows**2 * width / 8), axis=0)
        information[candidates] = self.class_entropy + logs / rows
        return information
