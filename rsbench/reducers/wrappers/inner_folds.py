"""The search repeated in inner folds, to learn what each bill buys on rows that it has not seen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from threading import Lock
from typing import TypeVar

import numpy as np

from rsbench.errors import InputError, described
from rsbench.evaluation.features import Features, Test
from rsbench.evaluation.judge import Judge
from rsbench.evaluation.prediction import Prediction
from rsbench.kernels.compiling import Indexes
from rsbench.kernels.threads import in_slices, limited_threads, watched
from rsbench.model.decision_table import DecisionTable
from rsbench.model.folds import INNER_FOLDS, assign_folds, fold_count
from rsbench.model.scales.settings import Scaling
from rsbench.reducers.wrappers.appraisal import Appraiser
from rsbench.reducers.wrappers.objective import Objective
from rsbench.reducers.wrappers.offers import Offers, Panel, Pricing, attributes_of
from rsbench.reducers.wrappers.ranking import Ranking

T = TypeVar("T")

# One draw of folds leaves much to chance, so they are drawn until they hold this many rows, or so often.
_WANTED_HELD_OUT, _MOST_REPEATS = 1000, 4
# A large table needs only as many folds as hold this many rows.
_ENOUGH_HELD_OUT = 4000
# Trees times rows: a larger table has fewer trees in each forest, within these bounds.
_TREE_ROWS, _FEWEST_TREES, _MOST_TREES = 30_000, 30, 60
# A judge has one random generator, and catches the warnings of the whole process, so threads take turns.
_JUDGING = Lock()


@dataclass(frozen=True, eq=False)
class Search:
    """What is searched, and how panels are judged. Without a `judge`, the search's own forests judge."""

    table: DecisionTable
    scaling: Scaling
    offers: Offers
    objective: Objective
    judge: Judge | None
    seed: int

    @property
    def has_probabilities(self) -> bool:
        return self.judge is None or self.judge.has_probabilities

    def ranking(self, held_out: Indexes) -> Ranking:
        """Of all other rows, which alone decide the bins and the filling of gaps too."""
        table = self.table
        training = np.delete(np.arange(len(table)), held_out)
        features = Features(
            table.conditions.rows(training), table.labels[training], self.scaling, self.offers.tests
        )
        trees = int(np.clip(_TREE_ROWS // len(table), _FEWEST_TREES, _MOST_TREES))
        columns = features.of(table.conditions)
        appraiser = Appraiser(columns, table.labels, table.cases, training, self.objective, trees, self.seed)
        return Ranking(appraiser, self.offers)


class InnerFolds:
    """`whole` is the ranking of all rows, and `rankings` are those of each fold's training rows."""

    def __init__(self, search: Search) -> None:
        self._search, self._held_out = search, _held_out_rows(search.table, search.seed)
        wanted = [np.empty(0, dtype=np.int64), *self._held_out]
        self.whole, *self.rankings = self._each(lambda fold: search.ranking(wanted[fold]), len(wanted))
        self._predictions: list[dict[Panel, Prediction]] = [{} for _ in self.rankings]

    def orders(self, count: int, pricing: Pricing, step: int) -> list[list[int]]:
        """The order of buying of all rows, and then each fold's."""
        rankings = [self.whole, *self.rankings]
        return self._each(lambda fold: rankings[fold].order(count, pricing, step), len(rankings))

    def predictions(self, panels: Sequence[Sequence[Panel]]) -> list[Prediction]:
        """Of all held-out rows, for each choice, when each fold takes its own `panels[fold][choice]`."""

        def of_fold(fold: int) -> list[Prediction]:
            known = self._predictions[fold]
            for panel in panels[fold]:
                if panel not in known:
                    known[panel] = self._predict(fold, panel, {})
            return [known[panel] for panel in panels[fold]]

        return [Prediction.pooled(own) for own in zip(*self._each(of_fold, len(panels)), strict=True)]

    def with_noise(self, panels: Sequence[Panel], trusted: int) -> Prediction:
        """From each fold's panel, when all but the `trusted` likeliest tests have another row's values."""

        def of_fold(fold: int) -> Prediction:
            kept = attributes_of(self.rankings[fold].likeliest(trusted))
            others = np.random.default_rng(self._search.seed + fold).permutation(self._held_out[fold])
            return self._predict(fold, panels[fold], {t: others for t in panels[fold] if t[0] not in kept})

        return Prediction.pooled(self._each(of_fold, len(panels)))

    def _each(self, work: Callable[[int], T], count: int) -> list[T]:
        def part(start: int, stop: int) -> list[T]:
            # The threads and the progress go by folds, not by the trees of each small forest.
            with limited_threads(1), watched(lambda done, total: None):
                return [work(fold) for fold in range(start, stop)]

        operations = 1e4 * count * len(self._search.table) * len(self._search.offers.scale_counts)
        return [result for results in in_slices(part, count, operations) for result in results]

    def _predict(self, fold: int, panel: Panel, donors: Mapping[Test, Indexes]) -> Prediction:
        table, objective, judge = self._search.table, self._search.objective, self._search.judge
        appraiser, rows = self.rankings[fold].appraiser, self._held_out[fold]
        if not panel:
            # The same for every fold, or the folds' small differences would score below chance.
            shares = np.tile(np.bincount(table.labels) / len(table), (len(rows), 1))
            labels = objective.decide(shares)
        elif judge is None:
            shares = appraiser.shares(panel, rows, donors)
            labels = objective.decide(shares)
        else:
            judge = judge.told_of(appraiser.columns, panel)
            values = {test: appraiser.columns.values[test].copy() for test in panel}
            for test, others in donors.items():
                values[test][rows] = values[test][others]
            X = judge.matrix(replace(appraiser.columns, values=values), panel)
            # KNN breaks ties by position.
            training = np.random.default_rng(self._search.seed).permutation(appraiser.training)
            try:
                with _JUDGING:
                    labels, shares = judge.classify(
                        X[training], table.labels[training], X[rows], table.n_classes
                    )
            except Exception as error:  # Each classifier has errors of its own for rows that it cannot fit.
                raise InputError(
                    f"keep_accuracy: {judge.name} failed on an inner fold: {described(error)}"
                ) from None
            if objective.error_costs is not None:
                labels = objective.decide(shares)
        return Prediction(rows, table.labels[rows], labels, shares)


def _held_out_rows(table: DecisionTable, seed: int) -> list[Indexes]:
    count = fold_count(table.labels, table.cases, INNER_FOLDS)
    held_out = []
    for repeat in range(min(ceil(_WANTED_HELD_OUT / len(table)), _MOST_REPEATS)):
        folds = assign_folds(table.labels, table.cases, count, seed + repeat)
        held_out += [np.flatnonzero(folds == fold) for fold in range(count)]
    enough = int(np.searchsorted(np.cumsum([len(rows) for rows in held_out]), _ENOUGH_HELD_OUT)) + 1
    return held_out[:enough]
