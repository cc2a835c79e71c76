"""The costs of misclassification."""

import json

import pytest

from rsbench.errors import InputError
from rsbench.model.error_costs import ErrorCosts


def test_a_class_has_one_cost_or_one_for_each_prediction():
    costs = ErrorCosts.of({3: 1, "1": {2: 10, 3: 100}, 2.0: {1: 5, 2: 0.5, 3: 50}}, ["1", "2", "3"])
    assert costs.matrix.tolist() == [[0, 10, 100], [5, 0.5, 50], [1, 1, 0]]
    assert costs.expected([[1, 0, 1], [0, 2, 0], [3, 0, 3]]) == (100 + 1 + 3) / 10
    assert ErrorCosts.of(json.loads(json.dumps(costs.entries)), [1, 2, 3]).entries == costs.entries


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"ill": 5}, "no cost for missing the class 'well'"),
        ({"Ill": 5, "well": 1}, "no class 'Ill'; did you mean 'ill'"),
        ({"ill": {}, "well": 1}, "no cost for taking 'ill' for 'well'"),
        ({"ill": -5, "well": 1}, "taking 'ill' for 'well' cannot cost -5"),
        ([5, 1], "give each true class its cost"),
    ],
)
def test_bad_costs_are_named(costs, message):
    with pytest.raises(InputError, match=message):
        ErrorCosts.of(costs, ["ill", "well"])
