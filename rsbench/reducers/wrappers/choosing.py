"""Which panel to advise."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import isotonic_regression

from rsbench.evaluation.prediction import Prediction
from rsbench.reducers.reduct import INSEPARABLE
from rsbench.reducers.wrappers.frontier import Frontier
from rsbench.reducers.wrappers.inner_folds import InnerFolds, Search
from rsbench.reducers.wrappers.objective import Labels, Objective
from rsbench.reducers.wrappers.offers import Panel

NOTHING_PREDICTS = f"{INSEPARABLE}: on held-out rows, no tests predict them clearly better than a guess"
# These are in standard errors. Of many panels, the first to pass is more often lucky than not.
_MARGIN = 0.5
# Chance gives these leads once in a hundred times, and once in six.
_CLEAR, _SLIGHT = 2.33, 1.0
_WIDER_SHARES = (1 / 8, 1 / 4, 1 / 2, 1)


@dataclass(frozen=True)
class Option:
    """A panel, and the score on inner folds of the panels that the same search finds for its bill."""

    panel: Panel
    bill: float
    score: float


@dataclass(frozen=True)
class Menu:
    """The `options` by rising bill, among which is the `advice`, and why that was chosen."""

    options: tuple[Option, ...]
    advice: Option
    reason: str

    @classmethod
    def of_one(cls, option: Option, reason: str) -> "Menu":
        return cls((option,), option, reason)

    def shortened(self, most: int) -> "Menu":
        """With the advice, and an even spread of the options that score higher than all cheaper ones."""
        useful = [self.options[0]]
        for option in self.options[1:]:
            if option.score > useful[-1].score:
                useful.append(option)
        spread = np.linspace(0, len(useful) - 1, most - 1).round().astype(int)
        kept = {self.advice, *(useful[position] for position in spread)}
        return Menu(tuple(option for option in self.options if option in kept), self.advice, self.reason)

    def within(self, bill: float) -> Panel:
        """The dearest panel that costs no more, or else the cheapest."""
        fitting = [option for option in self.options if option.bill <= bill * (1 + 1e-12)]
        return (fitting[-1] if fitting else self.options[0]).panel


def make_menu(search: Search, tolerance: float) -> Menu:
    """`tolerance` is in the units of the score."""
    offers, objective, cases = search.offers, search.objective, search.table.cases
    folds = InnerFolds(search)
    whole = folds.whole
    guess = folds.prediction(lambda frontier: ())
    of_all = folds.prediction(lambda frontier: frontier.everything.panel)
    of_best = folds.prediction(lambda frontier: frontier.panels[-1]) if whole.relevant else guess
    held_out = {
        panel: folds.prediction(partial(Frontier.within, bill=offers.bill(panel))) if panel else guess
        for panel in whole.panels
    }
    # No fold has to do with less than its best, just because that costs a little more than ours.
    held_out[whole.panels[-1]] = of_best
    score_of_all = objective.score(of_all)
    _, error = objective.lead(of_all, of_best, cases)
    if objective.score(of_best) < score_of_all - tolerance - _SLIGHT * error:
        # Attributes that are too weak to pass one by one are probably needed together.
        for share in _WIDER_SHARES:
            if offers.bill(panel := whole.widened(share)) > offers.bill(whole.panels[-1]):
                held_out[panel] = folds.prediction(partial(Frontier.widened, share=share))
    options = [Option(panel, offers.bill(panel), objective.score(own)) for panel, own in held_out.items()]

    if objective.error_costs is None and not predicts(objective, of_best, of_all, guess, cases):
        return Menu.of_one(options[0], NOTHING_PREDICTS)
    position, reason = _chosen(search, options, score_of_all - tolerance, _MARGIN * error)
    chosen = options[position]
    panel = whole.trimmed(chosen.panel)
    advice = Option(panel, offers.bill(panel), chosen.score)
    cheaper = [option for option in options[:position] if option.bill < advice.bill or not option.panel]
    return Menu((*cheaper, advice, *options[position + 1 :]), advice, reason)


def predicts(
    objective: Objective, chosen: Prediction, of_all: Prediction, guess: Prediction, cases: Labels
) -> bool:
    """The chosen attributes have passed a test against noise already, so a slighter lead will do for them."""
    return objective.is_ahead(of_all, guess, cases, _CLEAR) or objective.is_ahead(
        chosen, guess, cases, _SLIGHT
    )


def _chosen(search: Search, options: list[Option], least: float, margin: float) -> tuple[int, str]:
    """The first option to score `least` and the `margin`, or else the first with the highest score."""
    # More money cannot buy less, so a dip or a peak is chance, and is averaged with its neighbours.
    scores = isotonic_regression(np.nan_to_num([option.score for option in options])).x
    n_affordable = max(sum(search.offers.affords(option.panel) for option in options), 1)
    affordable = scores[:n_affordable]
    if search.objective.error_costs is not None:
        totals = np.array([option.bill for option in options[:n_affordable]]) - affordable
        return int(totals.argmin()), "no other panel has a lower total of bill and expected cost of errors"
    first = 1 if n_affordable > 1 and not options[0].panel else 0
    position = first + int(np.argmax(affordable[first:] >= min(least + margin, affordable[-1])))
    if scores[position] >= least:
        return position, "no cheaper panel stays safely within the tolerance on inner folds"
    if n_affordable < len(options):
        return position, "no panel scores clearly higher within the budget"
    return position, "all attributes score higher on inner folds, but no further test does better than noise"
