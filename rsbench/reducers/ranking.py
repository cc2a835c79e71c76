"""Reducers that only put the attributes in order, and so are told how many to keep."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import ceil, sqrt
from typing import Self

from pydantic import NonNegativeInt

from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.reduct import INSEPARABLE, Reduct


@with_parameters
class Ranking(Reducer):
    """A subclass writes `rank`. It is called once for all values of `k`, and its answer is cut at each.

    Parameters
    ----------
    k : how many to keep; by default the square root of their number, rounded up.
    """

    k: NonNegativeInt | None = None

    def rank(self, problem: Problem, count: int) -> Reduct:
        """The `count` best attributes or more, the best first."""
        raise NotImplementedError

    def size(self, problem: Problem) -> int:
        return min(ceil(sqrt(problem.n_attributes)) if self.k is None else self.k, problem.n_attributes)

    def cut(self, problem: Problem, ranking: Reduct) -> Reduct:
        """The first `k` of a ranking."""
        selected = ranking.selected[: self.size(problem)]
        return replace(
            ranking,
            selected=selected,
            steps=ranking.steps[: len(selected)],
            stop=ranking.stop
            if ranking.stop.startswith(INSEPARABLE)
            else f"the first {len(selected)} are kept",
        )

    def reduce(self, problem: Problem) -> Reduct:
        return self.cut(problem, self.rank(problem, self.size(problem)))

    @classmethod
    def reduce_grid(cls, problem: Problem, grid: Sequence[Self]) -> list[Reduct]:
        def others(reducer: Self) -> str:
            return repr(reducer.get_params(deep=False) | {"k": None})

        reducts: dict[Self, Reduct] = {}
        for _, group in groupby(sorted(grid, key=others), key=others):
            alike = list(group)
            ranking = alike[0].rank(problem, max(reducer.size(problem) for reducer in alike))
            reducts |= {reducer: reducer.cut(problem, ranking) for reducer in alike}
        return [reducts[reducer] for reducer in grid]
