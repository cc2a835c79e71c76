"""Scales that the table brings with it, as columns named `name@1`, `name@2`, …."""

from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from rsbench.errors import InputError
from rsbench.kernels.compiling import Floats
from rsbench.model.problem import Problem
from rsbench.model.scales.discretisers import nearest_present
from rsbench.model.table import InformationTable, as_text


class GivenScales:
    """One attribute's columns, checked to be nested.

    Attributes
    ----------
    codes : `codes[scale − 1, row]` numbers the distinct values of the fitted rows from 0.
    """

    def __init__(self, problem: Problem, name: str) -> None:
        self._name = name
        self._columns = problem.schema.attributes[name]
        self._fill = {
            column: nearest_present(problem.table.cells[column], problem.preparation.fill[column])
            for column in self._columns
        }
        self._implied = {pair: self._learn(problem.table, *pair) for pair in combinations(self._columns, 2)}
        self._typical = {
            pair[0]: self._typical_values(problem.table, *pair) for pair in pairwise(self._columns)
        }
        self.codes = np.empty((len(self._columns), problem.n_rows), dtype=np.int32)
        coarser = np.zeros(problem.n_rows, dtype=np.int64)
        for scale in range(len(self._columns), 0, -1):
            # Joined with the coarser scale, so that filled gaps cannot break the nesting.
            own = pd.factorize(self.values(problem.table, scale))[0]
            self.codes[scale - 1] = coarser = pd.factorize(coarser * problem.n_rows + own)[0]

    def values(self, table: InformationTable, scale: int) -> Floats:
        """A scale's column.

        A gap takes what a finer value of its row implies, or else a value that occurs with the coarser one.
        """
        column = self._columns[scale - 1]
        values = table.cells[column].copy()
        for finer in self._columns[: scale - 1]:
            if (gaps := np.isnan(values)).any():
                values[gaps] = pd.Series(*self._implied[finer, column]).reindex(table.cells[finer, gaps])
        if column in self._typical and (gaps := np.isnan(values)).any():
            values[gaps] = self._typical[column].reindex(self.values(table, scale + 1)[gaps])
        return np.where(np.isnan(values), self._fill[column], values)

    def _typical_values(self, table: InformationTable, finer: int, coarser: int) -> pd.Series:
        """For each coarser value, the finer one that is nearest to the usual filling."""
        coarse, fine = self._implied[finer, coarser]
        nearest_first = np.argsort(abs(fine - self._fill[finer]), kind="stable")
        return pd.Series(fine[nearest_first]).groupby(coarse[nearest_first]).first()

    def _learn(self, table: InformationTable, finer: int, coarser: int) -> tuple[Floats, Floats]:
        """The coarser values, and the finer value that implies each."""
        fine, coarse = table.cells[finer], table.cells[coarser]
        rows = np.flatnonzero(~np.isnan(fine) & ~np.isnan(coarse))
        distinct, first, which = np.unique(fine[rows], return_index=True, return_inverse=True)
        witnesses = rows[first[which]]
        if (split := coarse[rows] != coarse[witnesses]).any():
            one, other = witnesses[split.argmax()], rows[split.argmax()]
            categories, columns = table.schema.categories[finer], table.schema.columns
            value = categories[int(fine[one])] if categories else as_text(fine[one])
            raise InputError(
                f"the scales of {self._name!r} are not nested: rows {one + 1} and {other + 1} both have "
                f"{value} in {columns[finer]} but differ in {columns[coarser]}; "
                "a coarser scale can only merge values"
            )
        return coarse[rows[first]], distinct
