"""The rows that a search works on: not too many, and in an order that the file's order does not affect."""

import numpy as np
import pandas as pd

from rsbench.kernels.compiling import Indexes
from rsbench.model.cases import cases_of
from rsbench.model.decision_table import DecisionTable
from rsbench.model.problem import Problem

MOST_ROWS = 10_000
# Where every class counts alike, the sample has this many rows of each, or all that there are.
_FEWEST_OF_A_CLASS = 300


def sample_of(problem: Problem, keeps_rare_classes: bool, seed: int) -> tuple[DecisionTable, Indexes]:
    """The sample, and for each of its class numbers that of the problem.

    Classes and cases are numbered as they first appear in the sorted rows, so their names change nothing.
    """
    cases = problem.cases
    if cases is None:
        cases = cases_of(problem.table, problem.labels, None, join_copies=True)
    rows = np.lexsort((problem.labels, *problem.values[::-1]))
    if len(rows) > MOST_ROWS:
        labels, sizes = problem.labels[rows], np.bincount(problem.labels)
        wanted = np.maximum(sizes * MOST_ROWS / len(rows), _FEWEST_OF_A_CLASS if keeps_rare_classes else 2)
        rows = rows[np.random.default_rng(seed).random(len(rows)) < (wanted / sizes)[labels]]
    labels, classes = pd.factorize(problem.labels[rows])
    table = DecisionTable(problem.table.rows(rows), labels.astype(np.int32), pd.factorize(cases[rows])[0])
    return table, classes.astype(np.int64)
