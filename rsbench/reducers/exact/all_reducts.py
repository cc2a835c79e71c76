"""The core and all reducts of a small discrete table."""

from typing import Any

import numpy as np
import pandas as pd

from rsbench.errors import InputError
from rsbench.kernels.compiling import Indexes
from rsbench.kernels.exact.clauses import absorb, grow_reducts
from rsbench.model.labels import classes_for
from rsbench.model.problem import Problem
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable, Schema
from rsbench.reducers.exact.conflicts import distinct_by_decision
from rsbench.reducers.partitions.partition import indispensable
from rsbench.reducers.partitions.system import DecisionSystem

MOST_ATTRIBUTES = 64
MOST_ROWS = 30_000
MOST_REDUCTS = 250_000
MOST_COMPARISONS = 10**10

# The steps of the search between two looks at the limits, and at Ctrl-C.
_STEPS = 1000


def core(X: Any, y: Any) -> list[int]:
    """The attributes that every reduct holds, as ascending column indexes from 0.

    The table is read as in `all_reducts`, but may be of any size. It takes O(n·m·log m) time.

    Examples
    --------
    >>> core([[0, 0, 0], [0, 1, 1], [1, 0, 0], [1, 1, 1]], ["a", "b", "b", "a"])
    [0]
    """
    system = _system(X, y)
    return indispensable(system.by_decision, range(len(system.coded.widths)))


def all_reducts(X: Any, y: Any) -> list[list[int]]:
    """Every reduct, as ascending column indexes from 0: the shortest first, then in dictionary order.

    `X` is an array or a DataFrame. Each distinct value is a category, and an empty cell is one more. A reduct
    is a minimal set of attributes that keeps each row's generalised decision: the set of classes among the
    rows equal to it. On a consistent table that is the same as keeping the positive region. If all rows have
    the same generalised decision, the one reduct is empty.

    Finding the conflicts takes O(n²·m) time, and the number of reducts can grow exponentially in m. So a
    table is refused past 64 attributes, 30,000 distinct rows, 250,000 reducts, or 10¹⁰ comparisons of sets
    of attributes in either stage.

    Examples
    --------
    >>> all_reducts([[0, 0, 0], [0, 1, 1], [1, 0, 0], [1, 1, 1]], ["a", "b", "b", "a"])
    [[0, 1], [0, 2]]
    """
    system = _system(X, y)
    width = len(system.coded.widths)
    _check(width, MOST_ATTRIBUTES, "attributes")
    members = _reducts(_clauses(system))[:, None] >> np.arange(width) & 1 == 1
    reducts = [flags.nonzero()[0].tolist() for flags in members]
    return sorted(reducts, key=lambda reduct: (len(reduct), reduct))


def _system(X: Any, y: Any) -> DecisionSystem:
    frame = pd.DataFrame(X)
    labels, _ = classes_for(frame, np.array(y, dtype=object).ravel())
    cells = np.array([pd.factorize(column)[0] + 1 for _, column in frame.items()])
    categories = tuple(tuple(map(str, range(column.max() + 1))) for column in cells)
    schema = Schema(tuple(map(str, range(len(cells)))), categories)
    return DecisionSystem(Problem(InformationTable(schema, cells.astype(np.float64)), labels), Scaling(), 1)


def _clauses(system: DecisionSystem) -> Indexes:
    """The minimal sets of attributes on which two rows of different generalised decisions differ."""
    rows = distinct_by_decision(system.coded.codes, system.by_decision.kinds)
    _check(len(rows), MOST_ROWS, "distinct rows")
    columns, kinds = np.array(system.coded.codes[rows].T, np.int32, order="C"), system.by_decision.kinds[rows]
    clauses, count, comparisons = np.empty(0, np.int64), 0, 0
    for row, first_rival in enumerate(np.searchsorted(kinds, kinds, side="right").tolist()):
        if len(clauses) < count + len(rows):
            clauses = np.resize(clauses, 2 * (count + len(rows)))
        count, work = absorb(columns, row, first_rival, clauses, count)
        comparisons += work
        _check(comparisons, MOST_COMPARISONS, "comparisons")
    return clauses[:count]


def _reducts(clauses: Indexes) -> Indexes:
    """The minimal sets that meet every clause."""
    stack, found = np.empty((MOST_ATTRIBUTES**2, 2), np.int64), np.empty(_STEPS, np.int64)
    stack[0], height = (0, ~0), 1
    reducts: list[int] = []
    comparisons = 0
    while height:
        height, count = grow_reducts(clauses, stack, height, found)
        reducts += found[:count].tolist()
        comparisons += _STEPS * len(clauses)
        _check(len(reducts), MOST_REDUCTS, "reducts")
        _check(comparisons, MOST_COMPARISONS, "comparisons")
    return np.array(reducts)


def _check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"all_reducts: this table is past the limit of {limit:,} {what}; "
            "use a smaller table, or min_cost for the cheapest reduct"
        )
