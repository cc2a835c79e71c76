"""Backward elimination by granular balls."""

import numpy as np
from pydantic import PositiveFloat

from rsbench.kernels.compiling import Indexes
from rsbench.kernels.neighborhoods.balls import rows_in_pure_balls
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import with_parameters
from rsbench.reducers.neighborhoods.granular import GranularBalls
from rsbench.reducers.reduct import ALL_CONSTANT, Reduct, Step


@with_parameters
class GBBackward(GranularBalls):
    """Drops attributes while as many rows stay in granular balls of one class.

    A ball is a set of rows, with their mean as its centre and their mean distance to it as its radius. Impure
    balls of over `size` rows are split around the centre of their majority class, and then so are those that
    overlap a smaller ball of another class. From all attributes, each step drops the one that leaves the most
    rows in pure balls, unless they would be fewer than before. The highest index goes in a tie.

    A tie between classes goes to the one met first. The rows are sorted by class, so that their order in the
    table does not matter. With b balls, a step costs O(m²·(n log n + b²)). Memory is linear in n.

    Parameters
    ----------
    size : a ball of at most this many rows may stay impure, and one of under half as many may overlap.
    work_limit : a table is refused if m²·n·(axes + n/20) is above this, with an axis for each numeric
        attribute and each category.

    Attributes
    ----------
    positive_rows_ : the number of rows in pure balls.

    Examples
    --------
    >>> GBBackward(size=2).fit([[0, 0], [1, 1], [0, 8], [1, 9]] * 2, list("aabb") * 2).selected_.tolist()
    [1]
    """

    name = "gb_backward"
    source = (
        "The deterministic variant, in its authors' code, of GBNRS: Xia et al. (2022), "
        "IEEE Transactions on Knowledge and Data Engineering"
    )
    departure = (
        "It sorts the rows by class, where its authors' answer depends on their order. It drops constant "
        "attributes first, keeps at least one attribute, and gives a nominal one an axis for each category."
    )
    usual_grid = {"size": "2:20:2"}
    ordered_classes = True

    work_limit: PositiveFloat = 2e9

    def reduce(self, problem: Problem) -> Reduct:
        return self.reduce_in_order(problem, np.lexsort((*problem.values, problem.labels)))

    def reduce_in_order(self, problem: Problem, rows: Indexes) -> Reduct:
        """The reduct where a tie between classes goes to the one met first among `rows`."""
        space = self.space(problem)
        size = min(self.size, 2 * problem.n_rows + 1)
        kept = np.flatnonzero(~problem.idle).tolist()

        def positive(attributes: list[int]) -> int:
            return rows_in_pure_balls(space.points(attributes), problem.labels, rows, size)

        def without_each(start: int, stop: int) -> list[int]:
            return [positive(kept[:i] + kept[i + 1 :]) for i in range(start, stop)]

        value, stop = positive(kept), "one attribute is left"
        while len(kept) > 1:
            operations = len(kept) ** 2 * problem.n_rows * (100 + problem.n_rows / 100)
            scores = np.concatenate(in_slices(without_each, len(kept), operations))
            if scores.max() < value:
                stop = "dropping any attribute leaves fewer rows in pure balls"
                break
            value = int(scores.max())
            del kept[np.flatnonzero(scores == value)[-1]]
        return Reduct(
            tuple(kept),
            ALL_CONSTANT if problem.constant.all() else stop,
            steps=tuple(map(Step, kept)),
            details={"positive_rows": value},
        )
