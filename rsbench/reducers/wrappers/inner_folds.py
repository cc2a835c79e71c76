"""The search repeated in inner folds, to learn what each bill buys on rows that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rsbench.evaluation.features import Features
from rsbench.evaluation.judge import Judge
from rsbench.evaluation.prediction import Prediction
from rsbench.kernels.compiling import Indexes
from rsbench.kernels.threads import in_slices, limited_threads, watched
from rsbench.model.decision_table import DecisionTable
from rsbench.model.folds import INNER_FOLDS, assign_folds, fold_count
from rsbench.model.scales.settings import Scaling
from rsbench.reducers.wrappers.appraisal import Appraiser
from rsbench.reducers.wrappers.frontier import Frontier
from rsbench.reducers.wrappers.objective import Objective
from rsbench.reducers.wrappers.offers import Offers, Panel

# The folds of a table of this size are drawn twice, since one draw leaves much to chance.
_SMALL = range(50, 500)
# A large table needs only as many folds as hold this many rows.
_ENOUGH_HELD_OUT = 4000
# Trees times rows: a larger table has fewer trees in each forest, within these bounds.
_TREE_ROWS, _FEWEST_TREES, _MOST_TREES = 30_000, 30, 60


@dataclass(frozen=True, eq=False)
class Search:
    """What is searched, and how panels are judged. Without a `judge`, the search's own forests judge."""

    table: DecisionTable
    scaling: Scaling
    offers: Offers
    objective: Objective
    judge: Judge | None
    seed: int

    def frontier(self, held_out: Indexes) -> Frontier:
        """Of all other rows, which alone decide the bins and the filling of gaps too."""
        table = self.table
        training = np.delete(np.arange(len(table)), held_out)
        features = Features(
            table.conditions.rows(training), table.labels[training], self.scaling, self.offers.tests
        )
        trees = int(np.clip(_TREE_ROWS // len(table), _FEWEST_TREES, _MOST_TREES))
        columns = features.of(table.conditions)
        appraiser = Appraiser(columns, table.labels, table.cases, training, self.objective, trees, self.seed)
        return Frontier(appraiser, self.offers)


class InnerFolds:
    """`whole` is the frontier of all rows. The folds' own frontiers say how well such panels predict."""

    def __init__(self, search: Search) -> None:
        self._search, self._held_out = search, _held_out_rows(search.table, search.seed)
        wanted = [np.empty(0, dtype=np.int64), *self._held_out]

        def frontiers(start: int, stop: int) -> list[Frontier]:
            # The threads and the progress go by folds, not by the trees of each small forest.
            with limited_threads(1), watched(lambda done, total: None):
                return [search.frontier(rows) for rows in wanted[start:stop]]

        operations = 1e4 * len(wanted) * len(search.table) * len(search.offers.scale_counts)
        parts = in_slices(frontiers, len(wanted), operations)
        self.whole, *self._frontiers = (frontier for part in parts for frontier in part)
        self._predictions: dict[tuple[int, Panel], Prediction] = {}

    def prediction(self, choice: Callable[[Frontier], Panel]) -> Prediction:
        """Of the held-out rows, when each fold takes the panel that `choice` picks from its own frontier."""
        wanted = list(enumerate(map(choice, self._frontiers)))
        for fold, panel in wanted:
            if (fold, panel) not in self._predictions:
                self._predictions[fold, panel] = self._predict(fold, panel)
        return Prediction.pooled([self._predictions[key] for key in wanted])

    def _predict(self, fold: int, panel: Panel) -> Prediction:
        table, objective, judge = self._search.table, self._search.objective, self._search.judge
        frontier, rows = self._frontiers[fold], self._held_out[fold]
        appraiser = frontier.appraiser
        if not panel:
            # The same for every fold, or the folds' small differences would score below chance.
            shares = np.tile(np.bincount(table.labels) / len(table), (len(rows), 1))
            labels = objective.decide(shares)
        elif judge is None:
            is_everything = panel == frontier.everything.panel
            shares = appraiser.shares(
                frontier.everything if is_everything else frontier.appraisal(panel), rows
            )
            labels = objective.decide(shares)
        else:
            judge = judge.told_of(appraiser.columns, panel)
            X = judge.matrix(appraiser.columns, panel)
            # KNN breaks ties by position.
            training = np.random.default_rng(self._search.seed).permutation(appraiser.training)
            labels, shares = judge.classify(X[training], table.labels[training], X[rows], table.n_classes)
            if objective.error_costs is not None:
                labels = objective.decide(shares)
        return Prediction(rows, table.labels[rows], labels, shares)


def _held_out_rows(table: DecisionTable, seed: int) -> list[Indexes]:
    count = fold_count(table.labels, table.cases, INNER_FOLDS)
    held_out = []
    for repeat in range(2 if len(table) in _SMALL else 1):
        folds = assign_folds(table.labels, table.cases, count, seed + repeat)
        held_out += [np.flatnonzero(folds == fold) for fold in range(count)]
    enough = int(np.searchsorted(np.cumsum([len(rows) for rows in held_out]), _ENOUGH_HELD_OUT)) + 1
    return held_out[:enough]
