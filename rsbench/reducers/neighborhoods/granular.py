"""What the reducers on granular balls share: rows as points, and a limit on their work."""

from collections.abc import Iterable

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from rsbench.errors import InputError
from rsbench.kernels.compiling import Floats
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters


class Space:
    """The rows as points. A nominal attribute has an axis for each category, so that a mean is defined."""

    def __init__(self, problem: Problem) -> None:
        # Two categories are then 1 apart, as everywhere.
        self._axes = [
            (column[:, None] == np.unique(column)) / np.sqrt(2) if nominal else column[:, None]
            for column, nominal in zip(problem.values, problem.nominal, strict=True)
        ]

    def points(self, attributes: Iterable[int]) -> Floats:
        return np.concatenate([self._axes[attribute] for attribute in attributes], axis=1)


@with_parameters
class GranularBalls(Reducer):
    size: PositiveInt = 4
    work_limit: PositiveFloat

    def space(self, problem: Problem) -> Space:
        """The points, unless the search might outlast `work_limit`."""
        categories = sum(len(np.unique(column)) for column in problem.values[problem.nominal])
        axes = int(np.sum(~problem.nominal)) + categories
        work = problem.n_attributes**2 * problem.n_rows * (axes + problem.n_rows // 20)
        if work > self.work_limit:
            raise InputError(
                f"{self.name} builds its balls anew for each candidate, which can take very long on "
                f"{problem.n_rows:,} rows and {problem.n_attributes:,} attributes; "
                f"set work_limit to {work} to run it anyway"
            )
        return problem.shared(Space)
