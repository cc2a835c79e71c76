"""In which order to buy the tests, as far as some training rows show."""

from functools import cache, cached_property

import numpy as np

from rsbench.kernels.compiling import Floats
from rsbench.reducers.wrappers.additive import AdditiveModel, terms_of
from rsbench.reducers.wrappers.appraisal import Appraiser
from rsbench.reducers.wrappers.offers import Offers, Panel, Pricing, attributes_of, measured
from rsbench.reducers.wrappers.relevance import p_values

_REFERENCE_TREES = 100
# Shuffling a column takes a pass through the forest, so a wide table has it done for its best columns only.
_MOST_SHUFFLED = 64
# The additive model's size is the square of this.
_MOST_TERMS = 400
# This share of a test's importance to the forest is added to its gain, for tests that count only together.
_IMPORTANCE_SHARE = 0.3
# At this p-value and above, a test is ranked as if it cost one mean price more.
_FULL_DOUBT = 0.02
_MOST_TRIMMED = 8
# With fewer rows in a class, the harm that a dropped test does to it can go unseen.
_FEWEST_TO_SEE_HARM = 50
# Of many tests that are tried, one will seem idle by chance. So without it the loss must fall to this share.
_IDLE = 0.97


class Ranking:
    """`p` says for each attribute how often noise would look as useful."""

    def __init__(self, appraiser: Appraiser, offers: Offers) -> None:
        self.appraiser, self._offers = appraiser, offers
        whole = measured(offers.scale_counts)
        forest = appraiser.appraise(whole, _REFERENCE_TREES)
        best = np.argsort(-appraiser.impurity_shares(forest), kind="stable")[:_MOST_SHUFFLED]
        rises, errors = np.zeros((2, len(whole)))
        rises[best], errors[best] = appraiser.importances(forest, tuple(whole[position] for position in best))
        attributes = attributes_of(whole)
        self.p = dict(zip(attributes, p_values(appraiser, whole, rises, errors).tolist(), strict=True))
        self._importances = np.zeros(len(offers.prices.attributes))
        self._importances[attributes] = np.maximum(rises, 0)
        self._known_terms: dict[int, Floats] = {}

    @cached_property
    def _by_evidence(self) -> list[int]:
        return [a for a in sorted(self.p, key=self.p.__getitem__) if a not in self._offers.included]

    def likeliest(self, count: int) -> Panel:
        """The included attributes, and this many others that look least like noise."""
        return measured(self._offers.included.union(self._by_evidence[:count]))

    def order(self, count: int, pricing: Pricing, step: int) -> list[int]:
        """The `count` likeliest, ordered so that each adds most, for its price, to the ones before it.

        One that the budget still allows, with all tests `step` offers coarser, goes before any that it
        does not.
        """
        offers, chosen = self._offers, sorted(self._offers.included)
        terms, rest = self._modelled(self._by_evidence[:count])
        if not terms:
            return []
        left = list(terms)
        terms |= {attribute: self._terms(attribute) for attribute in chosen}
        model = AdditiveModel(terms, self.appraiser.truth, self.appraiser.weights)
        for attribute in chosen:
            model.add(attribute)
        spent, savings = offers.bill(offers.coarser(chosen, step)), offers.savings(step)
        while left:
            prices = (offers.prices_by(pricing, chosen) + self._surcharges)[left]
            worth = (model.gains(left) + _IMPORTANCE_SHARE * self._importances[left]) / prices
            bills = spent + (offers.prices.marginal(chosen) - savings)[left]
            if (is_allowed := offers.allows(bills)).any():
                worth[~is_allowed] = -1
            position = int(worth.argmax())
            model.add(left[position])
            chosen.append(left.pop(position))
            spent = bills[position]
        return chosen[len(offers.included) :] + rest

    def trimmed(self, panel: Panel) -> Panel:
        """The panel, with its dearest tests dropped if that lowers the loss, or coarser at no higher loss.

        An early test can be made idle by those that follow it.
        """
        offers, appraiser = self._offers, self.appraiser
        loss = cache(lambda panel: appraiser.appraise(panel, _REFERENCE_TREES).loss)
        fewest = 1 if np.bincount(appraiser.labels).min() >= _FEWEST_TO_SEE_HARM else len(panel)
        for attribute in sorted(attributes_of(panel), key=offers.prices.cost, reverse=True)[:_MOST_TRIMMED]:
            for cheaper in offers.cheaper_panels(panel, attribute):
                share = _IDLE if len(cheaper) < len(panel) else 1
                if len(cheaper) >= fewest and loss(cheaper) <= share * loss(panel):
                    panel = cheaper
                    break
        return panel

    @cached_property
    def _surcharges(self) -> Floats:
        """For each attribute of the table. A low price alone must not make a doubtful test a bargain."""
        prices = self._offers.prices.marginal([])
        doubts = np.ones(len(prices))
        doubts[list(self.p)] = np.array(list(self.p.values())) / _FULL_DOUBT
        return (prices[list(self.p)].mean() or 1.0) * doubts.clip(1e-9, 1)

    def _modelled(self, attributes: list[int]) -> tuple[dict[int, Floats], list[int]]:
        """The terms of as many attributes as the model holds, by evidence for the price, and the rest."""
        prices = self._offers.prices.marginal([]) + self._surcharges
        # A p-value here is at most 3, and can round to 0.
        ranked = sorted(attributes, key=lambda a: np.log(self.p[a] / 3 + 1e-300) / prices[a])
        terms, size = {}, 0
        for attribute in ranked:
            if size >= _MOST_TERMS:
                break
            terms[attribute] = self._terms(attribute)
            size += len(terms[attribute])
        return terms, ranked[len(terms) :]

    def _terms(self, attribute: int) -> Floats:
        if attribute not in self._known_terms:
            self._known_terms[attribute] = terms_of(
                self.appraiser.columns, (attribute, 0), self.appraiser.training
            )
        return self._known_terms[attribute]
