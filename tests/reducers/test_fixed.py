"""A selection that was made elsewhere."""

import pandas as pd
import pytest

from rsbench.errors import InputError
from rsbench.reducers.registry import make_reducer

X = pd.DataFrame({"a": [0, 20, 60, 80, 100], "flag": [0, 0, 0, 0, 1]})
Y = list("xyyyx")


@pytest.mark.parametrize(
    ("parameters", "selected", "scales", "coverage"),
    [
        ({}, (), None, 0),
        ({"attributes": ["flag", 0]}, (1, 0), None, 1),
        ({"attributes": ["a"], "at": [3]}, (0,), (3,), 0.2),
        ({"attributes": ["a", "flag"], "at": [3, 3]}, (0, 1), (3, 1), 0.6),
    ],
)
def test_returns_the_selection_with_its_coverage(parameters, selected, scales, coverage):
    reduct = make_reducer("fixed", **parameters).fit(X, Y).reduct_
    assert (reduct.selected, reduct.scales, reduct.coverage) == (selected, scales, coverage)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"attributes": ["a", 0]}, "'a' is listed 2 times"),
        ({"attributes": [2]}, "not between 0 and 1"),
        ({"attributes": ["a"], "at": [1, 2]}, "2 scales for 1 attributes"),
        ({"attributes": ["a"], "at": [4]}, "'a' has no scale 4"),
    ],
)
def test_a_bad_selection_is_named(parameters, message):
    with pytest.raises(InputError, match=message):
        make_reducer("fixed", **parameters).fit(X, Y)
