"""Which panel to advise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import Self

from rsbench.evaluation.prediction import Prediction
from rsbench.reducers.reduct import INSEPARABLE
from rsbench.reducers.wrappers.inner_folds import InnerFolds, Search
from rsbench.reducers.wrappers.menu import Menu
from rsbench.reducers.wrappers.offers import measured
from rsbench.reducers.wrappers.rating import Rater, Rating
from rsbench.reducers.wrappers.screening import has_signal

NOTHING_PREDICTS = f"{INSEPARABLE}: no tests predict them clearly better than a guess"
ONLY_NOISE_IS_LEFT = "all attributes score higher on inner folds, but no further test clearly beats noise"
# The cheapest panel to pass is often a lucky one, so merit is weighed against the bill.
_WEIGHT_OF_FULL_BILL = 0.03
# In a wider table the full bill is taken to be this many mean prices, or a chance point would buy thousands.
_MOST_IN_FULL_BILL = 100
# The merit that each level of doubt takes from a panel.
_HANDICAP = 0.01
# A panel that passes by this many standard errors owes nothing to luck, so no dearer one is considered.
_SURE = 3.0


@dataclass(frozen=True)
class _Standard:
    """What a unit of the bill and a level of doubt take from the merit, and the least score that passes.

    Under costs of errors only the total counts, so no score passes.
    """

    per_bill: float
    per_doubt: float
    least_score: float = inf

    @classmethod
    def of(cls, search: Search, of_all: Prediction, guess: Prediction, tolerance: float) -> Self:
        objective, everything = search.objective, measured(search.offers.scale_counts)
        if objective.error_costs is not None:
            _, error = objective.lead(of_all, guess, search.table.cases)
            return cls(per_bill=1.0, per_doubt=error / 2)
        full_bill = search.offers.bill(everything) * min(_MOST_IN_FULL_BILL / len(everything), 1)
        return cls(_WEIGHT_OF_FULL_BILL / (full_bill or 1), _HANDICAP, objective.score(of_all) - tolerance)

    def trusted_merit(self, rating: Rating) -> float:
        return rating.merit - self.per_doubt * rating.doubt

    def net_merit(self, rating: Rating) -> float:
        return self.trusted_merit(rating) - self.per_bill * rating.bill

    def passes(self, rating: Rating, by: float = 0) -> bool:
        """With `by` standard errors to spare. An empty panel never does."""
        return bool(rating.panel) and rating.score - by * rating.error >= self.least_score


def make_menu(search: Search, tolerance: float) -> Menu:
    """`tolerance` is in the units of the score."""
    offers, folds = search.offers, InnerFolds(search)
    guess, of_all = folds.predictions([[(), measured(offers.scale_counts)]] * len(folds.rankings))
    rater, standard = Rater(search, folds, of_all), _Standard.of(search, of_all, guess, tolerance)
    cheapest = rater.least_panel()
    if not has_signal(search, folds, of_all, guess):
        return Menu.of_one(cheapest.option, NOTHING_PREDICTS)
    ratings = sorted([cheapest, *rater.along_orders()], key=lambda each: (each.bill, len(each.panel)))
    chosen, reason = _chosen(search, ratings, standard)
    while chosen.doubt and not rater.beats_noise(chosen):
        ratings = [rating for rating in ratings if rating.doubt < chosen.doubt]
        chosen, reason = _chosen(search, ratings, standard)
    if reason == ONLY_NOISE_IS_LEFT and chosen.score <= search.objective.score(guess):
        return Menu.of_one(cheapest.option, NOTHING_PREDICTS)
    panel = folds.whole.trimmed(chosen.panel)
    return _menu_around(replace(chosen, panel=panel, bill=offers.bill(panel)), reason, ratings, standard)


def _chosen(search: Search, ratings: list[Rating], standard: _Standard) -> tuple[Rating, str]:
    """Of the panels that pass the one of most net merit, or else the highest score, and the reason."""
    wanted = _worth_considering(ratings, standard)
    affordable = [rating for rating in wanted if search.offers.affords(rating.panel)]
    is_limited = len(affordable) < len(wanted)
    if search.objective.error_costs is not None:
        rivals = "other panel within the budget" if is_limited else "other panel"
        reason = f"no {rivals} has a clearly lower total of bill and expected cost of errors"
        return max(affordable, key=standard.net_merit), reason
    if passing := list(filter(standard.passes, affordable)):
        reason = "these tests stay within the tolerance on inner folds, and no cheaper ones predict as surely"
        return max(passing, key=standard.net_merit), reason
    best = max(affordable, key=lambda rating: rating.score - standard.per_doubt * rating.doubt)
    if is_limited:
        return best, "no tests that clearly beat noise score higher within the budget"
    return best, ONLY_NOISE_IS_LEFT


def _worth_considering(ratings: list[Rating], standard: _Standard) -> list[Rating]:
    """No dearer than a clear panel that surely passes, and no more doubtful than that of most net merit.

    The budget has no part in this, so that a tight one does not make cheap noise the best buy.
    """
    sure_bills = (each.bill for each in ratings if not each.doubt and standard.passes(each, by=_SURE))
    most = min(sure_bills, default=inf)
    cheap = [rating for rating in ratings if rating.bill <= most]
    best = max((rating for rating in cheap if rating.panel), key=standard.net_merit, default=cheap[0])
    return [rating for rating in cheap if rating.doubt <= best.doubt]


def _menu_around(advice: Rating, reason: str, ratings: list[Rating], standard: _Standard) -> Menu:
    """The dearer rows have no handicap, so that they show what the doubtful tests might add."""
    cheaper = [each for each in ratings if each.bill < advice.bill or not each.panel] if advice.panel else []
    dearer = [rating for rating in ratings if rating.bill > advice.bill]
    rows = [*_frontier(cheaper, standard.trusted_merit), *_frontier([advice, *dearer], lambda r: r.merit)]
    return Menu(tuple(rating.option for rating in rows), advice.option, reason)


def _frontier(ratings: list[Rating], worth: Callable[[Rating], float]) -> list[Rating]:
    """Those that are worth more than all before them, and each panel once."""
    kept, best = {}, -inf
    for rating in ratings:
        if worth(rating) > best:
            kept[rating.panel], best = rating, worth(rating)
    return list(kept.values())
