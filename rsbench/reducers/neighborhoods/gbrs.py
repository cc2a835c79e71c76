"""The granular-ball rough set."""

import warnings
from dataclasses import replace

import numpy as np
from pydantic import PositiveFloat
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes
from rsbench.kernels.neighborhoods.balls import Ball, ball_of, next_overlap
from rsbench.kernels.neighborhoods.two_means import two_means
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.neighborhoods.granular import GranularBalls, Space
from rsbench.reducers.reduct import ALL_CONSTANT, Reduct
from rsbench.reducers.search import forward_search


class _Covering:
    """Covers points with balls, by k-means."""

    def __init__(self, points: Floats, labels: Codes, size: int) -> None:
        self._points, self._labels, self._size = points, labels, size
        self._sums = points.sum(axis=1).round(9)

    def rows_in_pure_balls(self) -> int:
        everything = np.arange(len(self._points))
        balls, before = self._separated(self._purified(everything)), 0
        while len(balls) > before:
            before = len(balls)
            # k-means breaks ties by rounding, so the seeds are summed as its authors sum them.
            seeds = np.array([self._points[ball.rows].sum(axis=0) / ball.size for ball in balls])
            clusters = self._k_means(everything, seeds)
            balls = self._separated([self._ball(everything[clusters == c]) for c in np.unique(clusters)])
        return sum(ball.size for ball in balls if ball.pure)

    def _purified(self, rows: Indexes) -> list[Ball]:
        balls = [self._ball(rows)]
        for position, ball in enumerate(balls):
            while ball.size > self._size and (parts := self._split(ball)):
                ball = balls[position] = parts[0]
                balls.append(parts[1])
        return balls

    def _separated(self, balls: list[Ball]) -> list[Ball]:
        balls = sorted(balls, key=lambda ball: round(ball.radius * 1e9))
        # The earlier balls that are large enough to count.
        centres, radii, labels = np.empty_like(self._points), np.empty(len(self._points)), self._labels.copy()
        listed = 0
        for position, ball in enumerate(balls):
            start = 0
            while not ball.pure and 2 * ball.size >= self._size:
                other = next_overlap(
                    centres, radii[:listed], labels, start, ball.centre, ball.radius, ball.label
                )
                if other < 0 or not (parts := self._split(ball)):
                    break
                ball = balls[position] = parts[0]
                balls.append(parts[1])
                start = other + 1
            if 2 * ball.size >= self._size:
                centres[listed], radii[listed], labels[listed] = ball.centre, ball.radius, ball.label
                listed += 1
        return balls

    def _split(self, ball: Ball) -> list[Ball]:
        """The two parts of a ball, or none if it stays whole."""
        if ball.pure or ball.radius <= SLACK:
            return []
        rows = ball.rows
        of_first_class = self._labels[rows] == 0
        groups = rows[~of_first_class], rows[of_first_class]
        seeds = [group[self._sums[group].argmin()] if len(group) else rows[-1] for group in groups]
        second = np.empty(len(rows), bool)
        # A call of scikit-learn costs as much as fifty small splits, so it gets only the doubtful ones.
        if not two_means(self._points, rows, self._points[seeds], second):
            second = self._k_means(rows, self._points[seeds]) == 1
        if np.count_nonzero(second) in (0, len(rows)):
            return []
        return [self._ball(rows[~second]), self._ball(rows[second])]

    def _k_means(self, rows: Indexes, seeds: Floats) -> Codes:
        return KMeans(len(seeds), init=seeds, n_init=1, random_state=0).fit(self._points[rows]).labels_

    def _ball(self, rows: Indexes) -> Ball:
        return ball_of(self._points, self._labels, rows, True)


class _RowsInPureBalls:
    name = "the number of rows in pure balls"
    lower_is_better = False

    def __init__(self, problem: Problem, space: Space, size: int) -> None:
        self._problem, self._space, self._size = problem, space, size
        self._chosen: list[int] = []

    def scores(self, candidates: Indexes) -> Floats:
        return np.array([-np.inf if self._problem.idle[a] else self._with(a) for a in candidates], float)

    def _with(self, attribute: int) -> int:
        points = self._space.points([*self._chosen, attribute])
        return _Covering(points, self._problem.labels, self._size).rows_in_pure_balls()

    def add(self, attribute: int) -> None:
        self._chosen.append(attribute)


@with_parameters
class GBRS(GranularBalls):
    """Adds the attribute that leaves the most rows in pure granular balls.

    A ball is a set of rows, with their mean as its centre and their largest distance to it as its radius.
    2-means splits the impure balls of over `size` rows, and then those that overlap a smaller ball of another
    class. k-means on all rows refines the balls, until their number stops growing. The search stops only
    when the number of rows in pure balls would fall. The lowest index wins a tie.

    As in its authors' code, the answer can depend on the order of the rows, on which class sorts first, and
    on how scikit-learn's k-means breaks ties. With b balls, a round of k-means costs O(m·n·b), and each
    candidate of each step takes several. Memory is linear in n.

    Parameters
    ----------
    size : a ball of at most this many rows may stay impure, and one of under half as many may overlap.
    work_limit : a table is refused if m²·n·(axes + n/20) is above this, with an axis for each numeric
        attribute and each category.

    Examples
    --------
    >>> GBRS(size=2).fit([[0, 0], [1, 1], [0, 8], [1, 9]], list("aabb")).selected_.tolist()[0]
    1
    """

    name = "gbrs"
    source = "Xia et al. (2023), IEEE Transactions on Neural Networks and Learning Systems"
    departure = (
        "It passes over constant attributes, gives a nominal attribute an axis for each category, and also "
        "stops refining if the number of balls falls."
    )
    usual_grid = {"size": "4:20:2"}
    ordered_classes = True

    work_limit: PositiveFloat = 5e8

    def reduce(self, problem: Problem) -> Reduct:
        measure = _RowsInPureBalls(problem, self.space(problem), self.size)
        # Threads would change how k-means rounds. It warns where equal rows leave fewer clusters than seeds.
        with (
            threadpool_limits(1),
            config_context(assume_finite=True, skip_parameter_validation=True),
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        ):
            reduct = forward_search(measure, problem.n_attributes, least_gain=-1, empty_value=0)
        if problem.constant.all():
            return replace(reduct, stop=ALL_CONSTANT)
        if len(reduct.selected) < problem.n_attributes:
            return replace(
                reduct, stop="any further attribute is constant, or leaves fewer rows in pure balls"
            )
        return reduct
