"""How a data set is split: into folds, one case at a time, by a hold-out share, or by a test file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from rsbench.digests import seed_from
from rsbench.experiment.config.schema import Validation
from rsbench.kernels.compiling import Indexes
from rsbench.model.decision_table import DecisionTable
from rsbench.model.folds import assign_folds, fold_count, held_out
from rsbench.model.splits import Split

Splitting = Literal["folds", "leave_one_out", "holdout", "test_file"]


@dataclass(frozen=True)
class Resampling:
    """`n_test_rows` says how many of the table's last rows came from a test file."""

    table: DecisionTable
    validation: Validation
    seed: int
    n_test_rows: int = 0

    @cached_property
    def n_cases(self) -> int:
        return int(np.count_nonzero(np.bincount(self.table.cases)))

    @cached_property
    def n_folds(self) -> int:
        """The splits of one repeat."""
        if self.n_test_rows or self.validation.holdout:
            return 1
        if self.validation.folds == "leave_one_out":
            return self.n_cases
        return fold_count(self.table.labels, self.table.cases, self.validation.folds)

    @cached_property
    def splitting(self) -> Splitting:
        if self.n_test_rows:
            return "test_file"
        if self.validation.holdout:
            return "holdout"
        return "leave_one_out" if self.n_folds == self.n_cases else "folds"

    @cached_property
    def leaking(self) -> Indexes:
        """The training file's rows whose cases the test file has too. They are not trained on."""
        cases, start = self.table.cases, len(self.table) - self.n_test_rows
        return np.flatnonzero(np.isin(cases[:start], cases[start:]))

    def splits(self) -> list[Split]:
        """Every fold of every repeat."""
        splits = []
        for repeat in range(1, self.validation.repeats + 1):
            seed = seed_from(self.seed, "folds", repeat)
            splits += [
                Split(len(self.table), seed_from(seed, fold), test, self.leaking, repeat, fold)
                for fold, test in enumerate(self._test_rows(seed), 1)
            ]
        return splits

    def _test_rows(self, seed: int) -> list[Indexes]:
        table = self.table
        if self.n_test_rows:
            return [np.arange(len(table) - self.n_test_rows, len(table))]
        if self.validation.holdout:
            return [held_out(table.labels, table.cases, self.validation.holdout, seed)]
        folds = assign_folds(table.labels, table.cases, self.n_folds, seed)
        return np.split(folds.argsort(kind="stable"), np.bincount(folds).cumsum()[:-1])
