"""Unsupervised attribute reduction that explores interaction, by fuzzy complementary entropy."""

import numpy as np
from pydantic import PositiveFloat

from rsbench.kernels.compiling import Floats
from rsbench.kernels.fuzzy.similarity_sums import add_overlaps
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.fuzzy.columns import Thresholds
from rsbench.reducers.fuzzy.similarity import in_lanes, radii, rank_greedily, zeros_in_lanes
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.reduct import Reduct


@with_parameters
class EUIAR(Ranking):
    """Ranks by fuzzy entropy, redundancy and interaction, without the class.

    Similarity is that of `fmiufs`, and CE is one minus its mean over all pairs of rows. The first attribute
    has the largest CE. Each next one has the largest CE together with the chosen ones, less its mean
    mutual information with each of them, plus the mean information that they share, given it, with each
    attribute left. Ties go to the lowest index.

    A step takes O(n²·m²) at worst, and less as fewer rows stay similar. Memory is O(n·m).

    Parameters
    ----------
    lambda_ : the standard deviation divided by the radius.

    Examples
    --------
    >>> X = [[0, 0, 5], [0, 1, 5], [1, 2, 7], [1, 3, 7]]
    >>> EUIAR(lambda_=2, k=1).fit(X, ["a", "a", "b", "b"]).selected_.tolist()
    [1]
    """

    name = "euiar"
    source = "Yuan, Chen and Li (2022), Pattern Recognition 127, 108651"
    usual_grid = {"lambda": "0.1:2:0.1"}
    departure = "Constant attributes come last."
    supervised = False

    lambda_: PositiveFloat = 1.0

    def rank(self, problem: Problem, count: int) -> Reduct:
        return problem.shared(_ranking, radii(problem, self.lambda_), count)


def _ranking(problem: Problem, thresholds: Thresholds, count: int) -> Reduct:
    points, reach = in_lanes(problem.values.T), in_lanes(thresholds.reach)
    rows, width = problem.n_rows, problem.n_attributes

    def entropies(chosen: list[int], others: list[int]) -> tuple[Floats, Floats]:
        """For each attribute a: CE(chosen, a), and the sum of CE(chosen, a, c) over the others."""
        attributes = np.array(chosen, np.int64), np.array(others, np.int64)

        def overlaps(start: int, stop: int) -> Floats:
            totals = zeros_in_lanes(2, width)
            add_overlaps(problem.values, points, reach, *attributes, start, stop, totals)
            return totals[:, :width]

        operations = rows**2 * width * (1 + len(others) / 16) / 4
        own, with_others = 2 * np.sum(in_slices(overlaps, rows, operations), axis=0) / rows**2
        return 1 - 1 / rows - own, len(others) * (1 - 1 / rows) - with_others

    alone, with_all = entropies([], list(range(width)))
    with_chosen = np.zeros(width)

    def scores(chosen: list[int]) -> Floats:
        if not chosen:
            return alone
        left = sorted(set(range(width)).difference(chosen))
        with_chosen[:] += entropies(chosen[-1:], [])[0]
        joint, joint_with_left = entropies(chosen, left)
        redundancy = alone + alone[chosen].mean() - with_chosen / len(chosen)
        # The sum may take in c = a, whose term is 0.
        interaction = with_all - with_chosen - joint_with_left + len(left) * (joint - alone)
        return joint - redundancy + interaction / max(len(left) - 1, 1)

    return rank_greedily(problem, count, "entropy less redundancy plus interaction", scores)
