"""Which panel to advise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

from rsbench.reducers.reduct import INSEPARABLE
from rsbench.reducers.wrappers.inner_folds import InnerFolds, Search
from rsbench.reducers.wrappers.menu import Menu
from rsbench.reducers.wrappers.offers import measured
from rsbench.reducers.wrappers.rating import Rater, Rating
from rsbench.reducers.wrappers.screening import Doubt, has_signal

NOTHING_PREDICTS = f"{INSEPARABLE}: no tests predict them clearly better than a guess"
ONLY_NOISE_IS_LEFT = "all attributes score higher on inner folds, but no further test clearly beats noise"
# The cheapest panel to pass is often a lucky one, so merit is weighed against the bill. All tests weigh this
# much, and in a wider table so many of them do, or a chance point would buy thousands.
_WEIGHT_OF_FULL_BILL, _MOST_IN_FULL_BILL = 0.03, 100
# The merit that each level of doubt takes from a panel.
_HANDICAP = 0.01
# A panel that passes by this many standard errors owes nothing to luck, so no dearer one is considered.
_SURE = 3.0


@dataclass(frozen=True)
class _Weights:
    """What a unit of the bill and a level of doubt count for, in merit."""

    bill: float
    doubt: float

    def trusted_merit(self, rating: Rating) -> float:
        return rating.merit - self.doubt * rating.doubt

    def net_merit(self, rating: Rating) -> float:
        return self.trusted_merit(rating) - self.bill * rating.bill


def make_menu(search: Search, tolerance: float) -> Menu:
    """`tolerance` is in the units of the score."""
    offers, objective, folds = search.offers, search.objective, InnerFolds(search)
    everything = measured(offers.scale_counts)
    guess, of_all = folds.predictions([[(), everything]] * len(folds.rankings))
    rater = Rater(search, folds, of_all)
    cheapest = rater.least_panel()
    if not has_signal(search, folds, of_all, guess):
        return Menu.of_one(cheapest.option, NOTHING_PREDICTS)

    if objective.error_costs is None:
        full_bill = offers.bill(everything) * min(_MOST_IN_FULL_BILL / len(everything), 1)
        weights = _Weights(bill=_WEIGHT_OF_FULL_BILL / (full_bill or 1), doubt=_HANDICAP)
        least = objective.score(of_all) - tolerance
    else:
        _, error = objective.lead(of_all, guess, search.table.cases)
        weights, least = _Weights(bill=1.0, doubt=error / 2), inf
    ratings = sorted([cheapest, *rater.along_orders()], key=lambda each: (each.bill, len(each.panel)))
    needed, unrefuted = _doubt_needed(_up_to_first_sure(ratings, least), rater, weights)
    trusted = [rating for rating in ratings if rating.doubt <= needed]
    if objective.error_costs is None and max(rating.score for rating in trusted) <= objective.score(guess):
        return Menu.of_one(cheapest.option, NOTHING_PREDICTS)

    chosen, reason = _chosen(search, trusted, least, weights)
    panel = folds.whole.trimmed(chosen.panel)
    advice = replace(chosen, panel=panel, bill=offers.bill(panel))
    return _menu_around(advice, reason, [each for each in ratings if each.doubt <= unrefuted], weights)


def _up_to_first_sure(ratings: list[Rating], least: float) -> list[Rating]:
    clear = (rating for rating in ratings if rating.panel and not rating.doubt)
    most = min((each.bill for each in clear if each.score - _SURE * each.error >= least), default=inf)
    return [rating for rating in ratings if rating.bill <= most]


def _doubt_needed(ratings: list[Rating], rater: Rater, weights: _Weights) -> tuple[Doubt, Doubt]:
    """That of the best panel whose doubtful tests beat noise, and the most doubt that was not refuted.

    The budget has no part in this, or a tight one would be spent on cheap noise.
    """
    for most in (Doubt.GRAVE, Doubt.SLIGHT):
        panels = [rating for rating in ratings if rating.panel and rating.doubt <= most]
        best = max(panels, key=weights.net_merit, default=ratings[0])
        if not best.doubt or rater.lead_over_noise(best) > weights.doubt * Doubt.GRAVE:
            return best.doubt, most
    return Doubt.NONE, Doubt.NONE


def _chosen(search: Search, ratings: list[Rating], least: float, weights: _Weights) -> tuple[Rating, str]:
    """Of the panels that score `least` the one of most net merit, or else the highest score, and why."""
    affordable = [rating for rating in ratings if search.offers.affords(rating.panel)]
    is_limited = len(affordable) < len(ratings)
    if search.objective.error_costs is not None:
        rivals = "other panel within the budget" if is_limited else "other panel"
        reason = f"no {rivals} has a clearly lower total of bill and expected cost of errors"
        return max(affordable, key=weights.net_merit), reason
    if passing := [
        each for each in _up_to_first_sure(affordable, least) if each.panel and each.score >= least
    ]:
        reason = "no cheaper panel stays as safely within the tolerance on inner folds"
        return max(passing, key=weights.net_merit), reason
    reason = "no panel scores clearly higher within the budget" if is_limited else ONLY_NOISE_IS_LEFT
    return max(affordable, key=lambda rating: rating.score), reason


def _menu_around(advice: Rating, reason: str, ratings: list[Rating], weights: _Weights) -> Menu:
    """The dearer rows have no handicap, so that they show what the doubtful tests might add."""
    cheaper = [
        each for each in ratings if each.bill < advice.bill or len(each.panel) == 0 < len(advice.panel)
    ]
    dearer = [rating for rating in ratings if rating.bill > advice.bill]
    rows = [*_frontier(cheaper, weights.trusted_merit), *_frontier([advice, *dearer], lambda r: r.merit)]
    return Menu(tuple(rating.option for rating in rows), advice.option, reason)


def _frontier(ratings: list[Rating], worth: Callable[[Rating], float]) -> list[Rating]:
    """Those that are worth more than all before them, and each panel once."""
    kept, best = {}, -inf
    for rating in ratings:
        if worth(rating) > best:
            kept[rating.panel], best = rating, worth(rating)
    return list(kept.values())
