"""Prices, and the rule that weighs a gain against a price."""

import json
from itertools import permutations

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


def shared(price, discounted):
    return {"price": price, "group": "A", "discounted": discounted}


def test_coarser_scales_follow_from_lambda_unless_they_are_priced():
    prices = Prices.of({"ward": 0, "mri": [900, 600, 400], "glucose": 12}, SCHEMA, 1.5)
    assert [prices.cost(0, scale) for scale in (1, 2, 3)] == [12, 9, 6]
    assert prices.total([1, 0], [3, 2]) == 409
    assert prices.total([0, 1, 2]) == 912
    assert prices == Prices.of([12, (900, 600, 400), 0], SCHEMA, 1.5)
    assert Prices.of(None, SCHEMA, 1.2).total([0, 1], [1, 2]) == 1.6


def test_without_lambda_a_price_holds_at_every_scale():
    prices = Prices.of([12, 900, 0], SCHEMA)
    assert [prices.cost(1, scale) for scale in (1, 2, 3)] == [900, 900, 900]
    assert Prices.of(None, SCHEMA).total([0, 1], [3, 2]) == 2
    assert not prices.uses_lambda
    assert Prices.of([12, 900, 0], SCHEMA, 1.5).uses_lambda
    assert not Prices.of([[3, 2, 1], [9, 6, 4], 0], SCHEMA, 1.5).uses_lambda


@pytest.mark.parametrize("name", ["msds", "common_scale", "min_cost"])
@pytest.mark.parametrize(("costs", "ttc"), [(None, 1), ([950, 900, 999], 900), ([[5, 5, 5], 9, 9], 5)])
def test_at_equal_prices_the_finest_scale_wins(name, costs, ttc):
    reducer = make_reducer(name, costs=costs).fit(X, Y)
    assert (reducer.reduct_.scales, reducer.ttc_) == ((1,), ttc)


def test_a_group_pays_its_shared_cost_once_in_any_order():
    prices = Prices.of([shared(7.27, 5.17), shared(5.2, 3.1), 15.5], SCHEMA)
    assert {prices.total(order) for order in permutations(range(3))} == {25.87}
    assert prices.total([1]) == 5.2
    assert prices.itemised([1, 2, 0]) == [5.2, 15.5, 5.17]
    assert prices.marginal([]).tolist() == pytest.approx([7.27, 5.2, 15.5])
    assert prices.marginal([0]).tolist() == pytest.approx([0, 3.1, 15.5])


def test_of_unequal_discounts_the_largest_is_not_granted():
    prices = Prices.of([shared(10, 9), shared(10, 4), 0], SCHEMA)
    assert prices.total([0, 1]) == prices.total([1, 0]) == 19
    assert (prices.marginal([0])[1], prices.marginal([1])[0]) == (9, 9)


def test_a_shared_cost_is_the_same_at_every_scale():
    prices = Prices.of([shared(14, 12), shared([9, 6, 4], [7, 4, 2]), 0], SCHEMA, 1.5)
    assert (prices.cost(0, 3), prices.cost(1, 3), prices.total([0, 1], [3, 3])) == (8, 4, 10)


def test_entries_are_plain_data_that_give_the_same_prices():
    prices = Prices.of([shared(7.27, 5.17), shared([9, 6, 4], 6.9), {"price": 3}], SCHEMA)
    assert prices.entries[0] == shared(7.27, 5.17)
    assert Prices.of(json.loads(json.dumps(prices.entries)), SCHEMA) == prices


@pytest.mark.parametrize("name", ["msds", "common_scale", "lambda_weighted"])
def test_reducers_pay_the_real_bill(name):
    bits = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "copy of b": [0, 1, 0, 1]})
    reducer = make_reducer(name, costs=[shared(100, 1), 50, shared(100, 1)]).fit(bits, list("abcc"))
    assert (sorted(reducer.selected_), reducer.ttc_) == ([0, 2], 101)


def test_a_budget_counts_the_real_bill():
    bits, costs = [[0, 0], [0, 1], [1, 0], [1, 1]], [shared(100, 1)] * 2
    assert make_reducer("msds", costs=costs, budget=101).fit(bits, list("abcc")).coverage_ == 1
    assert make_reducer("msds", costs=costs, budget=100.5).fit(bits, list("abcc")).ttc_ == 100


@pytest.mark.parametrize("costs", [np.array([9, 4, 1]), pd.Series({"mri": 4, "ward": 1, "glucose": 9})])
def test_arrays_and_series_are_price_lists(costs):
    assert make_reducer("msds", costs=costs).fit(X, Y).ttc_ == 4


@pytest.mark.parametrize("name", ["msds", "lambda_weighted"])
@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([1, -2, 1], "'mri' cannot cost -2"),
        ([1, np.nan, 1], "'mri' cannot cost nan"),
        ([1, [3, None, 1], 1], "'mri' cannot cost None"),
        ([1, "dear", 1], "'mri' cannot cost 'dear'"),
        ([1, shared(3, 4), 1], "'mri' costs 3, but 4 when discounted"),
        ([1, shared([9, 6, 1], 4), 1], "'mri' shares a cost of 5"),
        ([1, shared([9, 6, 4], [8, 4, 3]), 1], "'mri' shares a cost of 1"),
        ([1, shared([9, 6, 4], [8, 5]), 1], "'mri' has 2 discounted prices"),
        ([1, {"price": 3, "discounted": 2}, 1], "'mri' is discounted but in no group"),
        ([1, {"price": 3, "discount": 2}, 1], "did you mean 'discounted'"),
        ([1, {"group": "A"}, 1], "'mri' has no price"),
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
