"""What every reducer must do. The built-in ones and users' own are held to the same checks."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import clone

from rsbench.errors import InputError, described
from rsbench.reducers.base import Reducer

Select = Callable[[object, object], list[int]]


@dataclass(frozen=True)
class Finding:
    """`fault` is empty where the check passed. A `convention` is one that a sound reducer may not follow."""

    check: str
    fault: str
    convention: bool


def check_reducer(reducer: Reducer) -> Iterator[Finding]:
    def select(X: object, y: object) -> list[int]:
        return list(clone(reducer).fit(X, y).reduct_.selected)

    for check in _RULES + _CONVENTIONS:
        if check is _class_names and reducer.ordered_classes:
            continue
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error" if check is _silent else "ignore")
                check(select)
            fault = ""
        except Exception as error:
            fault = described(error)
        yield Finding(str(check.__doc__).rstrip("."), fault, check in _CONVENTIONS)


def _table() -> tuple[np.ndarray, np.ndarray]:
    """Six columns, of which the third and the fifth decide the class."""
    X = np.random.default_rng(0).random((90, 6))
    return X, np.digitize(X[:, 2] + X[:, 4] / 2, [0.55, 0.95])


def _padded() -> tuple[np.ndarray, np.ndarray]:
    X, y = _table()
    return np.column_stack([np.full(len(X), 7.0), np.full(len(X), np.nan), X]), y


def _expect_same(first: list[int], second: list[int]) -> None:
    if first != second:
        raise InputError(f"it chose {first}, and then {second}")


def _repeatable(select: Select) -> None:
    """The same table and seed give the same reduct."""
    _expect_same(select(*_table()), select(*_table()))


def _untouched(select: Select) -> None:
    """The input is left as it was."""
    X, y = _table()
    select(X, y)
    if not all(map(np.array_equal, (X, y), _table())):
        raise InputError("X or y was changed")


def _units(select: Select) -> None:
    """A change of units changes nothing."""
    X, y = _table()
    _expect_same(select(X, y), select(X * [1000, 1, 0.001, 3, 60, 1] + 5, y))


def _class_names(select: Select) -> None:
    """Renaming the classes changes nothing, unless ordered_classes is declared."""
    X, y = _table()
    # The names sort in other orders, and so the classes get other numbers.
    for names in (["良性", "None", "NA"], ["b", "a", "c"], ["a", "c", "b"]):
        _expect_same(select(X, y), select(X, np.array(names)[y]))


def _mixed(select: Select) -> None:
    """Text columns and gaps work."""
    X, y = _table()
    X[::9, 2] = np.nan
    select(pd.DataFrame(X).add_prefix("x").assign(ward=["north", "south", None] * 30), y)


def _constant(select: Select) -> None:
    """Constant and empty columns work."""
    select(*_padded())


def _ends(select: Select) -> None:
    """The search ends on XOR, and where nothing separates the classes."""
    select([[0, 0], [0, 1], [1, 0], [1, 1]] * 5, [0, 1, 1, 0] * 5)
    select([[1, 1]] * 20, ["a", "b"] * 10)


def _silent(select: Select) -> None:
    """Constant columns raise no warning."""
    select(*_padded())


def _useful_first(select: Select) -> None:
    """A constant column is never chosen over a useful one."""
    chosen = set(select(*_padded()))
    if chosen & {0, 1} and not chosen >= {4, 6}:
        raise InputError(f"it chose {sorted(chosen)}, of which 0 and 1 are constant, and 4 and 6 useful")


def _row_order(select: Select) -> None:
    """The order of the rows changes nothing."""
    X, y = _table()
    _expect_same(select(X, y), select(X[::-1], y[::-1]))


def _first_twin(select: Select) -> None:
    """Of two identical columns, the first is chosen."""
    X, y = _table()
    chosen = select(np.hstack([X, X]), y)
    if second := [column for column in chosen if column >= 6 and column - 6 not in chosen]:
        raise InputError(f"it chose column {second[0]} and not its twin, column {second[0] - 6}")


_RULES = (_repeatable, _untouched, _units, _class_names, _mixed, _constant, _ends)
_CONVENTIONS = (_silent, _useful_first, _row_order, _first_twin)
