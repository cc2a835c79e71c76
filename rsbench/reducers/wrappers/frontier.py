"""The best panel at each bill, as far as some training rows show."""

from collections.abc import Callable
from math import ceil, inf

import numpy as np

from rsbench.kernels.compiling import Floats, Indexes
from rsbench.reducers.wrappers.appraisal import Appraisal, Appraiser
from rsbench.reducers.wrappers.offers import Offers, Panel, attributes_of, measured
from rsbench.reducers.wrappers.relevance import MOST_SHUFFLED, coarse_codes, discoveries, p_values

# As many as the classifier that is used in the end. Fewer would flatter the small panels.
REFERENCE_TREES = 100
_DROPPED_SHARE = 0.15
_MOST_FORWARD_STEPS = 8
_MOST_TRIMMED = 8
# An attribute with a p-value above the first is never chosen. One above the second may be noise.
_MOST_DOUBT, _LITTLE_DOUBT = 0.3, 0.001
# Coarser scales are tried for panels whose bills are this many times apart.
_BILLS_APART = 1.3


class Frontier:
    """Searches forward and backward among the attributes that do better than noise.

    Attributes
    ----------
    everything : the appraisal of all attributes.
    relevant : the included attributes, and those that do better than noise.
    doubtful : others that show some sign of use, from the likeliest.
    panels : by rising bill, each panel that has a lower loss than all cheaper ones.
    """

    def __init__(self, appraiser: Appraiser, offers: Offers) -> None:
        self.appraiser, self._offers = appraiser, offers
        self._seen: dict[Panel, Appraisal] = {}
        whole = measured(offers.scale_counts)
        self.everything = appraiser.appraise(whole, REFERENCE_TREES)
        codes = coarse_codes(appraiser.columns, whole, appraiser.training)
        self._codes = dict(zip(offers.scale_counts, codes, strict=True))
        p = p_values(appraiser, self.everything, codes)
        attributes = np.array(attributes_of(whole))
        self.relevant = offers.included.union(attributes[discoveries(p)].tolist())
        by_evidence = np.argsort(p, kind="stable")
        likely = attributes[by_evidence[p[by_evidence] < _MOST_DOUBT]].tolist()
        self.doubtful = [attribute for attribute in likely if attribute not in self.relevant]
        self._weakest_first = attributes[by_evidence[p[by_evidence] > _LITTLE_DOUBT]].tolist()[::-1]

        self._add_forward()
        self._drop_backward(self._split_prices)
        if offers.prices.shares_costs:
            self._drop_backward(self._savings)
        self._coarsen()
        self.panels = self._undominated()
        self._bills = [offers.bill(panel) for panel in self.panels]
        self._seen = {panel: self._seen[panel] for panel in self.panels}

    def appraisal(self, panel: Panel) -> Appraisal:
        if panel not in self._seen:
            self._seen[panel] = self.appraiser.appraise(panel)
        return self._seen[panel]

    def within(self, bill: float) -> Panel:
        """The best panel that costs no more, or else the cheapest."""
        return self.panels[max(int(np.searchsorted(self._bills, bill * (1 + 1e-12), "right")) - 1, 0)]

    def widened(self, share: float) -> Panel:
        """The relevant attributes, and this share of the doubtful ones."""
        return measured(self.relevant.union(self.doubtful[: ceil(share * len(self.doubtful))]))

    def trimmed(self, panel: Panel) -> Panel:
        """The panel, with its weakest and dearest tests dropped or made coarser where that raises no loss."""
        attributes = attributes_of(panel)
        weakest = [attribute for attribute in self._weakest_first if attribute in attributes]
        dearest = sorted(attributes, key=self._offers.prices.cost)[::-1]
        loss = self.appraiser.appraise(panel, REFERENCE_TREES).loss
        for attribute in dict.fromkeys(weakest[:_MOST_TRIMMED] + dearest[:_MOST_TRIMMED]):
            for cheaper in self._offers.economies(panel, attribute):
                if cheaper and (own := self.appraiser.appraise(cheaper, REFERENCE_TREES).loss) <= loss:
                    panel, loss = cheaper, own
                    break
        return panel

    def _add_forward(self) -> None:
        """Add the attribute that explains most of what the forest gets wrong, for its price."""
        offers, chosen = self._offers, set(self._offers.included)
        appraisal = self.appraisal(measured(chosen))
        for _ in range(_MOST_FORWARD_STEPS):
            prices = offers.prices.marginal(sorted(chosen))
            left = offers.budget - offers.bill(appraisal.panel)
            candidates = [a for a in sorted(self.relevant - chosen) if prices[a] <= left + 1e-9]
            residuals = self.appraiser.truth - appraisal.shares
            gains = np.array(
                [_explained(self._codes[a], residuals, self.appraiser.weights) for a in candidates]
            )
            if not (gains > 0).any():
                return
            chosen.add(candidates[int(_per_price(gains, prices[candidates]).argmax())])
            appraisal = self.appraisal(measured(chosen))

    def _drop_backward(self, prices: Callable[[set[int], list[int]], Floats]) -> None:
        """Drop the attributes that the forest misses least, for their `prices` among those kept."""
        appraiser, kept = self.appraiser, set(self.relevant)
        while True:
            appraisal = self.appraisal(measured(kept))
            optional = sorted(kept - self._offers.included)
            if len(optional) < 2:
                return
            if len(optional) > MOST_SHUFFLED:
                is_optional = np.isin(attributes_of(appraisal.panel), optional)
                worth, count = appraiser.impurity_shares(appraisal)[is_optional], len(optional) // 2
            else:
                rises, errors = appraiser.importances(appraisal, measured(optional))
                # With the error added, of two tests that seem idle the dearer goes first.
                worth, count = np.maximum(rises, 0) + errors / 2, max(int(_DROPPED_SHARE * len(optional)), 1)
            by_worth = np.argsort(-_per_price(worth, prices(kept, optional)), kind="stable")
            kept -= {optional[position] for position in by_worth[-count:]}

    def _coarsen(self) -> None:
        last_bill = inf
        for panel in reversed(self._undominated()):
            if (bill := self._offers.bill(panel)) * _BILLS_APART <= last_bill:
                last_bill = bill
                for coarser in self._offers.at_common_scales(panel):
                    self.appraisal(coarser)

    def _savings(self, kept: set[int], optional: list[int]) -> Floats:
        """What each test's going takes off the bill, which is little while others of its group stay."""
        return np.array([self._offers.prices.marginal(sorted(kept - {a}))[a] for a in optional])

    def _split_prices(self, kept: set[int], optional: list[int]) -> Floats:
        """What each test costs, with the cost that it shares split evenly among its group."""
        prices = self._offers.prices.attributes
        groups = [prices[attribute].group for attribute in kept]
        own = (prices[attribute] for attribute in optional)
        return np.array([p.finest - p.shared + p.shared / groups.count(p.group) for p in own])

    def _undominated(self) -> list[Panel]:
        found, least = [], inf
        for panel in sorted(self._seen, key=lambda panel: (self._offers.bill(panel), self._seen[panel].loss)):
            if self._seen[panel].loss < least:
                found.append(panel)
                # A forest of one test is too sure of itself, and can lose to no test and yet predict better.
                least = self._seen[panel].loss if panel else inf
        return found


def _per_price(gains: Floats, prices: Floats) -> Floats:
    """A free test counts as very cheap."""
    return gains / np.maximum(prices, 1e-9 * (prices.max() or 1))


def _explained(codes: Indexes, residuals: Floats, weights: Floats) -> float:
    """The residuals' weighted variance between the bins, less what chance would give."""
    centred = residuals - weights @ residuals / weights.sum()
    masses = np.bincount(codes, weights)
    sums = np.array([np.bincount(codes, weights * column) for column in centred.T])
    by_chance = np.bincount(codes, weights**2 * np.einsum("ij,ij->i", centred, centred))
    return float((((sums**2).sum(axis=0) - by_chance)[masses > 0] / masses[masses > 0]).sum())
