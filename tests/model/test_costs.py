"""Prices, and the rule that weighs a gain against a price."""

import numpy as np
import pandas as pd
import pytest

from rsbench.errors import InputError
from rsbench.model.costs import Prices, best_buy
from rsbench.model.table import InformationTable
from rsbench.reducers.registry import make_reducer

X = pd.DataFrame({"glucose": [1, 2, 8, 9], "mri": [1, 2, 8, 9], "ward": list("xyxy")})
Y = list("aabb")
SCHEMA = InformationTable.of(X).schema


def test_coarser_scales_follow_from_lambda_unless_they_are_priced():
    prices = Prices.of({"ward": 0, "mri": [900, 600, 400], "glucose": 12}, SCHEMA, 1.5)
    assert [prices.cost(0, scale) for scale in (1, 2, 3)] == [12, 9, 6]
    assert prices.total([1, 0], [3, 2]) == 409
    assert prices.total([0, 1, 2]) == 912
    assert prices == Prices.of([12, (900, 600, 400), 0], SCHEMA, 1.5)
    assert Prices.of(None, SCHEMA, 1.2).total([0, 1], [1, 2]) == 1.6


@pytest.mark.parametrize("costs", [np.array([9, 4, 1]), pd.Series({"mri": 4, "ward": 1, "glucose": 9})])
def test_arrays_and_series_are_price_lists(costs):
    assert make_reducer("msds", costs=costs).fit(X, Y).ttc_ == 2


@pytest.mark.parametrize("name", ["msds", "lambda_weighted"])
@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([1, -2, 1], "'mri' cannot cost -2"),
        ([1, np.nan, 1], "'mri' cannot cost nan"),
        ([1, [3, None, 1], 1], "'mri' cannot cost None"),
        ([1, "dear", 1], "'mri' cannot cost 'dear'"),
        ([1, 2], "2 prices are given for 3 attributes"),
        ({"glucose": 1, "ward": 1}, "no price for 'mri'"),
        ({"glucose": 1, "MRI": 1, "ward": 1}, "no attribute 'MRI'; did you mean 'mri'"),
        ([1, [3, 2], 1], "'mri' has 3 scales but a list of 2"),
        ([1, 1, [3, 2, 1]], "'ward' has 1 scale but a list of 3"),
    ],
)
def test_bad_prices_are_named(name, costs, message):
    with pytest.raises(InputError, match=message):
        make_reducer(name, costs=costs).fit(X, Y)


def test_a_column_that_turns_two_valued_keeps_its_price_list():
    reducer = make_reducer("msds", costs=[[5, 3, 2]]).fit([[0], [0], [1], [1]], Y)
    assert (reducer.reduct_.scales, reducer.ttc_) == ((1,), 5)


def test_a_finer_scale_may_be_the_cheaper_one():
    reducer = make_reducer("msds", costs=[[7, 2, 9], 50, 1]).fit(X, Y)
    assert (reducer.reduct_.selected, reducer.reduct_.scales, reducer.ttc_) == ((0,), (2,), 2)


@pytest.mark.parametrize(
    ("gains", "prices", "exponent", "best"),
    [
        ([9, 2, 3, 0], [1, 0, 0, 0], -1, 2),
        ([9, 2, 3, 0], [1, 0, 0, 0], 0, 0),
        ([1, 3], [0.1, 0.1 * 3], -1, 0),
        ([1, 2], [1e-200, 1e-200], -4, 1),
        ([0, 0], [1, 0], -1, None),
    ],
)
def test_best_buy(gains, prices, exponent, best):
    assert best_buy(np.array(gains), np.array(prices, dtype=float), exponent) == best
