"""The rules that give every reducer a like grid. They look at no result."""

from math import floor
from typing import Any

from rsbench.experiment.config.document import typed_value
from rsbench.experiment.config.ranges import numbers
from rsbench.reducers.base import Reducer
from rsbench.reducers.ranking import Ranking

# The most grid points that a reducer is tuned over.
BUDGET = 4
LARGEST_K = 32


def sizes_for(n_attributes: int) -> list[int]:
    """A ranking's values of `k`: the quarters of the largest power of two that the table has, up to 32.

    >>> sizes_for(13), sizes_for(2000)
    ([2, 4, 6, 8], [8, 16, 24, 32])
    """
    largest = 2 ** (min(n_attributes, LARGEST_K).bit_length() - 1)
    return [largest * part // BUDGET for part in range(1, BUDGET + 1)]


def grid_for(reducer: type[Reducer]) -> dict[str, list[Any]]:
    """The budget, shared evenly among the parameters of the usual grid. A ranking spends it all on `k`."""
    if issubclass(reducer, Ranking) or not reducer.usual_grid:
        return {}
    count = floor(BUDGET ** (1 / len(reducer.usual_grid)))
    return {name: _spread(_values(text), count) for name, text in reducer.usual_grid.items()}


def _values(text: str) -> list[Any]:
    given = typed_value(text, "usual_grid")
    return numbers(given if isinstance(given, list) else [given])


def _spread(values: list[Any], count: int) -> list[Any]:
    """The middle value of each of `count` equal parts.

    >>> _spread([1, 2, 3, 4, 5, 6, 7, 8, 9], 4)
    [2, 4, 6, 8]
    """
    middles = (len(values) * (2 * part + 1) // (2 * count) for part in range(count))
    return [values[place] for place in dict.fromkeys(middles)]
