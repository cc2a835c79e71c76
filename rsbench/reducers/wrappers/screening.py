"""Whether anything predicts the class, and which attributes may be noise."""

from enum import IntEnum

import numpy as np

from rsbench.evaluation.prediction import Prediction
from rsbench.reducers.wrappers.inner_folds import InnerFolds, Search
from rsbench.reducers.wrappers.offers import measured
from rsbench.reducers.wrappers.relevance import discoveries, p_of_all

# Two levels and a lead in standard errors. Shuffled classes pass one of the three about once in 20 times.
_ANY_ALONE, _ALL_TOGETHER, _CLEAR_LEAD = 0.01, 0.02, 3.0
_FALSE_DISCOVERY_RATE, _CLEAR, _LIKELY = 0.05, 0.01, 0.1


class Doubt(IntEnum):
    """Whether an attribute may be noise. A panel is as doubtful as its most doubtful test."""

    NONE = 0
    SLIGHT = 1
    GRAVE = 2


def has_signal(search: Search, folds: InnerFolds, of_all: Prediction, guess: Prediction) -> bool:
    """Whether the held-out rows, one attribute, or all together show more than chance would."""
    whole, cases = folds.whole, search.table.cases
    # On few rows, noise beside the one attribute that predicts can hide it from the forest of all.
    [of_likeliest] = folds.predictions([[ranking.likeliest(1)] for ranking in folds.rankings])
    if any(search.objective.is_ahead(own, guess, cases, _CLEAR_LEAD) for own in (of_all, of_likeliest)):
        return True
    if discoveries(np.array(list(whole.p.values())), _ANY_ALONE).any():
        return True
    return p_of_all(whole.appraiser, measured(search.offers.scale_counts)) <= _ALL_TOGETHER


def doubts(search: Search, folds: InnerFolds) -> dict[int, Doubt]:
    """For each attribute that is not included anyway."""
    attributes = [attribute for attribute in folds.whole.p if attribute not in search.offers.included]
    p = np.array([folds.whole.p[attribute] for attribute in attributes])
    is_clear = discoveries(p, _FALSE_DISCOVERY_RATE) & (p <= _CLEAR)
    levels = np.select([is_clear, p < _LIKELY], [Doubt.NONE, Doubt.SLIGHT], Doubt.GRAVE)
    return dict(zip(attributes, map(Doubt, levels), strict=True))
