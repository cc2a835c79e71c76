"""What a panel is worth on some training rows, by forests that predict rows they have not seen."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rsbench.evaluation.features import Columns, Test
from rsbench.evaluation.forest import Forest, RankedTable, grow_forest
from rsbench.kernels.compiling import Codes, Floats, Indexes
from rsbench.model.folds import assign_folds
from rsbench.reducers.wrappers.objective import Objective, standard_error
from rsbench.reducers.wrappers.offers import Panel

# An attribute with more categories keeps its codes, so that the table grows only with the cells.
_MOST_INDICATORS = 32
# Where more than this share of the rows repeat a case, trees that did not draw a row have seen its case.
_HARMLESS_REPEATS = 0.05
_PARTS = 3
# The changed shares that are held at one time.
_MOST_CHANGES = 2**22


@dataclass(frozen=True)
class Appraisal:
    """`shares` are for the training rows, and `loss` is their weighted Brier score."""

    panel: Panel
    forests: list[Forest]
    shares: Floats
    loss: float


class Appraiser:
    """Grows forests on the `training` rows of `columns`. No other row has any effect on them.

    A training row is predicted by the trees that did not draw it. Where cases have several rows, it is
    predicted by a forest that was grown without its case.
    """

    def __init__(
        self,
        columns: Columns,
        labels: Codes,
        cases: Indexes,
        training: Indexes,
        objective: Objective,
        trees: int,
        seed: int,
    ) -> None:
        self.columns, self.training, self.trees, self.seed = columns, training, trees, seed
        self.labels, self.cases = labels[training], cases[training]
        self.weights = objective.weights(self.labels)
        self._objective = objective
        blocks = {test: _block(columns, test) for test in columns.values}
        ends = np.cumsum([len(block) for block in blocks.values()]).tolist()
        self._places = {
            test: range(end - len(block), end)
            for (test, block), end in zip(blocks.items(), ends, strict=True)
        }
        self._table = RankedTable.of(np.vstack(list(blocks.values())).T, labels)
        self.truth = np.eye(self._table.n_classes)[self.labels]
        self._random = np.random.default_rng(seed)
        self._parts: list[Indexes] = []
        n_cases = len(np.unique(self.cases))
        if _PARTS <= n_cases < (1 - _HARMLESS_REPEATS) * len(training):
            parts = assign_folds(self.labels, self.cases, _PARTS, seed)
            self._parts = [np.flatnonzero(parts == part) for part in range(_PARTS)]

    def appraise(self, panel: Panel, trees: int | None = None) -> Appraisal:
        """Every panel gets the same samples, so that chance has less part in their differences."""
        samples = [np.delete(self.training, part) for part in self._parts] or [self.training]
        forests = [self._grown(panel, rows, (trees or self.trees) // len(samples)) for rows in samples]
        shares = self._unseen_shares(forests)
        loss = self._objective.brier_scores(self.labels, shares).mean()
        return Appraisal(panel, forests, shares, float(loss))

    def shares(self, panel: Panel, rows: Indexes, donors: Mapping[Test, Indexes]) -> Floats:
        """The class shares of rows outside the training rows. A test with `donors` has those rows' values."""
        forest = self._grown(panel, self.training, self.trees)
        if not donors:
            return forest.shares(self._table.values, rows)
        values = self._table.values.take(rows, axis=1)
        for test, others in donors.items():
            values[self._places[test]] = self._table.values[self._places[test]][:, others]
        return forest.shares(values)

    def impurity_shares(self, appraisal: Appraisal) -> Floats:
        """Each test's share of the fall in Gini impurity. It is quick, but gives noise a share too."""
        by_column = np.mean([forest.importances() for forest in appraisal.forests], axis=0)
        widths = [len(self._places[test]) for test in appraisal.panel]
        return np.add.reduceat(by_column, np.cumsum(widths) - widths)

    def importances(self, appraisal: Appraisal, tests: Panel) -> tuple[Floats, Floats]:
        """How much the loss rises when each test's values are shuffled, and the standard errors."""
        groups, donors = [self._places[test] for test in tests], self._random.permutation(self.training)
        misses, rises = appraisal.shares - self.truth, np.empty((len(tests), len(self.training)))
        n_pieces = 1 + len(tests) * misses.size // _MOST_CHANGES
        for forest, part in zip(appraisal.forests, self._parts or [np.arange(len(misses))], strict=True):
            for rows in np.array_split(part, n_pieces):
                changes = forest.changes(
                    self._table.values, self.training[rows], donors[rows], groups, out_of_bag=not self._parts
                )
                rises[:, rows] = self.weights[rows] * np.einsum(
                    "tik,tik->ti", changes, changes + 2 * misses[rows]
                )
        return rises.mean(axis=1), np.array([standard_error(own, self.cases) for own in rises])

    def _grown(self, panel: Panel, rows: Indexes, trees: int) -> Forest:
        positions = [position for test in panel for position in self._places[test]]
        return grow_forest(
            self._table,
            rows,
            positions,
            n_estimators=trees,
            class_weight=self._objective.class_weight,
            seed=self.seed,
        )

    def _unseen_shares(self, forests: list[Forest]) -> Floats:
        if not self._parts:
            return forests[0].out_of_bag_shares(self._table.values)
        shares = np.empty_like(self.truth)
        for forest, part in zip(forests, self._parts, strict=True):
            shares[part] = forest.shares(self._table.values, self.training[part])
        return shares


def _block(columns: Columns, test: Test) -> np.ndarray:
    """The rows of the forest's table that hold a test."""
    values, categories = columns.values[test], columns.categories.get(test, ())
    if 2 < len(categories) <= _MOST_INDICATORS:
        return values == np.reshape(categories, (-1, 1))
    return values[None]
