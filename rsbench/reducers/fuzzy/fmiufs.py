"""Unsupervised feature selection by fuzzy mutual information."""

from functools import partial

import numpy as np
from pydantic import PositiveFloat

from rsbench.errors import InputError
from rsbench.kernels.compiling import Floats
from rsbench.kernels.fuzzy.similarity_sums import add_log_granules
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.fuzzy.columns import Thresholds
from rsbench.reducers.fuzzy.similarity import in_lanes, radii, rank_greedily, zeros_in_lanes
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.reduct import Reduct

_MOST_ATTRIBUTES = 10_000
# Attributes paired with all others in one pass, and rows compared at a time: few enough for the cache.
_BLOCK = 64


@with_parameters
class FMIUFS(Ranking):
    """Ranks by fuzzy mutual information less redundancy, without the class.

    Two values are similar, by one minus their distance, within the attribute's standard deviation divided
    by λ; nominal values only when equal. An attribute's relevance is its mean mutual information I with
    all attributes. The next in rank has the largest relevance less the mean, over the chosen s, of
    relevance(s)·I(a, s)/H(s). Ties go to the lowest index.

    It takes O(n²·m²). Memory is O(n·m + m²), so tables of over 10,000 attributes are refused.

    Parameters
    ----------
    lambda_ : the standard deviation divided by the radius.

    Examples
    --------
    >>> X = [[0, 0, 5], [0, 1, 5], [1, 2, 7], [1, 3, 7]]
    >>> FMIUFS(lambda_=2, k=1).fit(X, ["a", "a", "b", "b"]).selected_.tolist()
    [1]
    """

    name = "fmiufs"
    source = (
        "Yuan, Chen, Zhang, Wan and Li, IEEE Transactions on Fuzzy Systems, doi 10.1109/TFUZZ.2021.3114734"
    )
    usual_grid = {"lambda": "0.1:2:0.1"}
    departure = "Constant attributes come last."
    supervised = False

    lambda_: PositiveFloat = 1.0

    def rank(self, problem: Problem, count: int) -> Reduct:
        if problem.n_attributes > _MOST_ATTRIBUTES:
            raise InputError(
                f"fmiufs keeps a number for each pair of attributes, and takes at most {_MOST_ATTRIBUTES:,} "
                f"attributes; this table has {problem.n_attributes:,}, so drop some first"
            )
        information, entropy = problem.shared(_mutual_information, radii(problem, self.lambda_))
        relevance = information.mean(axis=1)

        def scores(chosen: list[int]) -> Floats:
            redundancy = (relevance[chosen] / entropy[chosen]) @ information[chosen]
            return relevance - redundancy / max(len(chosen), 1)

        return rank_greedily(problem, count, "relevance less redundancy", scores)


def _mutual_information(problem: Problem, thresholds: Thresholds) -> tuple[Floats, Floats]:
    """`information[a, b]`, and each attribute's entropy."""
    points, reach = in_lanes(problem.values.T), in_lanes(thresholds.reach)
    rows, width = problem.n_rows, problem.n_attributes

    def log_granules(first: int, start: int, stop: int) -> Floats:
        logs = zeros_in_lanes(min(_BLOCK, -(-(width - first) // 4) * 4), width)
        add_log_granules(points, reach, first, start, stop, zeros_in_lanes(_BLOCK, width), logs)
        return logs[: width - first, first:width]

    information = np.empty((width, width))
    for first in range(0, width, _BLOCK):
        operations = rows**2 * min(_BLOCK, width) * (width - first) / 32
        logs = np.sum(in_slices(partial(log_granules, first), rows, operations), axis=0)
        for a, joint in enumerate(np.log2(rows) - logs / rows, first):
            information[a, a:] = information[a:, a] = -joint[a - first :]
    entropy = -information.diagonal()
    information += entropy
    information += entropy[:, None]
    return information, entropy
