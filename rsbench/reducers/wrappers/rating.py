"""The panels along the orders of buying, and what the inner folds expect of each."""

from dataclasses import dataclass

import numpy as np

from rsbench.evaluation.prediction import Prediction
from rsbench.kernels.compiling import Floats
from rsbench.reducers.wrappers.inner_folds import InnerFolds, Search
from rsbench.reducers.wrappers.menu import Option
from rsbench.reducers.wrappers.objective import standard_error
from rsbench.reducers.wrappers.offers import Offers, Panel, Pricing, attributes_of
from rsbench.reducers.wrappers.screening import Doubt, doubts

# Each panel that is scored has this many times the tests of the one before, or at least one more.
_GROWTH = 1.15
# Panels of more tests take long to score and differ little, so they grow faster.
_LONG, _LONG_GROWTH = 100, 1.6
# In standard errors. More would buy less noise, but pass over many weak tests that count together.
_CLEAR_RISE = 1.5
# For a panel that passes over all the clear tests, as under a tight budget. It may be noise alone.
_SURE_RISE = 3.0
# On many rows, the best of several panels of noise rises clearly, but by less than this.
_LEAST_RISE = 0.03


@dataclass(frozen=True)
class Rating:
    """A panel, and how the panels that stand for it in the inner folds predict.

    Attributes
    ----------
    merit : the score, steadied by the Brier score. A cost of errors is left as it is.
    error : the standard error of the loss against all attributes.
    """

    panel: Panel
    bill: float
    doubt: Doubt
    by_fold: tuple[Panel, ...]
    score: float
    merit: float
    error: float

    @property
    def option(self) -> Option:
        return Option(self.panel, self.bill, self.score)


class Rater:
    """`of_all` is the inner folds' prediction from all attributes."""

    def __init__(self, search: Search, folds: InnerFolds, of_all: Prediction) -> None:
        self._search, self._folds, self._of_all = search, folds, of_all
        self._doubts = doubts(search, folds)

    def least_panel(self) -> Rating:
        """Of the included tests alone."""
        panel = self._search.offers.least_panel
        return self._rated([panel], [[panel]] * len(self._folds.rankings))[0]

    def along_orders(self) -> list[Rating]:
        """The panels of the clear attributes, of those in slight doubt as well, and of all."""
        offers = self._search.offers
        counts = (self._count_below(Doubt.SLIGHT), self._count_below(Doubt.GRAVE))
        wanted = [(count, pricing) for count in counts if count for pricing in offers.pricings]
        ratings = []
        for count, pricing in dict.fromkeys([*wanted, (len(self._doubts), Pricing.ADDED)]):
            for step in offers.steps:
                orders = self._folds.orders(count, pricing, step)
                whole, *by_fold = (_growing_panels(offers, order, step) for order in orders)
                bills = list(map(offers.bill, whole))
                ratings += self._rated(whole, [_nearest_in_bill(offers, own, bills) for own in by_fold])
        return ratings

    def beats_noise(self, rating: Rating) -> bool:
        """Whether the Brier score clearly rises when a panel's most doubtful tests are shuffled.

        To beat a smaller panel is not enough: a forest overfits one or two tests, and any noise smooths it.
        """
        [own] = self._folds.predictions([[panel] for panel in rating.by_fold])
        shuffled = self._folds.with_noise(rating.by_fold, self._count_below(rating.doubt))
        rises = self._brier_scores(shuffled) - self._brier_scores(own)
        clear = {attribute for attribute, doubt in self._doubts.items() if not doubt}
        by = _SURE_RISE if clear and clear.isdisjoint(attributes_of(rating.panel)) else _CLEAR_RISE
        error = standard_error(rises, self._search.table.cases[own.rows])
        return bool(rises.mean() > max(by * error, _LEAST_RISE))

    def _count_below(self, doubt: Doubt) -> int:
        return sum(own < doubt for own in self._doubts.values())

    def _rated(self, panels: list[Panel], by_fold: list[list[Panel]]) -> list[Rating]:
        search, ratings = self._search, []
        predictions = self._folds.predictions(by_fold)
        for panel, prediction, *stand_ins in zip(panels, predictions, *by_fold, strict=True):
            own_doubts = (self._doubts.get(attribute, Doubt.NONE) for attribute in attributes_of(panel))
            score = float(np.nan_to_num(search.objective.score(prediction)))
            rating = Rating(
                panel=panel,
                bill=search.offers.bill(panel),
                doubt=max(own_doubts, default=Doubt.NONE),
                by_fold=tuple(stand_ins),
                score=score,
                merit=self._merit(score, prediction),
                error=search.objective.lead(self._of_all, prediction, search.table.cases)[1],
            )
            ratings.append(rating)
        return ratings

    def _merit(self, score: float, prediction: Prediction) -> float:
        if self._search.objective.error_costs is not None:
            return score
        # A score moves only when a row changes its class, and on few rows that is mostly chance.
        return (score + 1 - float(self._brier_scores(prediction).mean()) / 2) / 2

    def _brier_scores(self, prediction: Prediction) -> Floats:
        shares = prediction.scores
        if not self._search.has_probabilities:
            shares = np.eye(shares.shape[1])[prediction.labels]
        return self._search.objective.brier_scores(prediction.truth, shares)


def _growing_panels(offers: Offers, order: list[int], step: int) -> list[Panel]:
    lengths = [0]
    while lengths[-1] < len(order):
        growth = _GROWTH if lengths[-1] < _LONG else _LONG_GROWTH
        lengths.append(min(max(int(lengths[-1] * growth), lengths[-1] + 1), len(order)))
    panels = (offers.coarser(offers.included.union(order[:length]), step) for length in lengths)
    return [panel for panel in panels if panel]


def _nearest_in_bill(offers: Offers, own: list[Panel], bills: list[float]) -> list[Panel]:
    """For each bill, a fold's panel that is nearest to it, and for the last bill the fold's last panel."""
    own_bills, turns = np.array([offers.bill(panel) for panel in own]), np.arange(len(own))
    found = []
    for turn, bill in enumerate(bills[:-1]):
        # Free tests leave the bill as it is, so of equal bills the nearest in turn is taken.
        found.append(own[np.lexsort((abs(turns - turn), abs(own_bills - bill)))[0]])
    return [*found, own[-1]]
