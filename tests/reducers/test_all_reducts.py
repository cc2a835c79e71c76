import numpy as np
import pandas as pd
import pytest

import rsbench
from rsbench.errors import InputError
from tests.literal import exact
from tests.support import public_set, reference


def test_equals_brute_force():
    rng = np.random.default_rng(0)
    for _ in range(150):
        rows, width = rng.integers(3, 40), rng.integers(1, 8)
        X = rng.integers(rng.integers(1, 5, width), size=(rows, width))
        y = rng.permutation(np.arange(rows) % rng.integers(2, 5))
        assert rsbench.all_reducts(X, y) == exact.all_reducts(X, y)
        assert rsbench.core(X, y) == exact.core(X, y)


@pytest.mark.parametrize("case", reference("peers")["all_reducts"], ids=lambda case: case["dataset"])
def test_matches_the_peers(case):
    rows = np.array(case.get("rows", ()))
    X, y = (rows[:, :-1], rows[:, -1]) if len(rows) else public_set(case["dataset"])
    assert rsbench.all_reducts(X, y) == case["reducts"]
    assert rsbench.core(X, y) == case["core"]


def test_rows_with_the_same_possible_classes_need_not_differ():
    # The peers tell apart any unequal rows of different classes, and so would keep the second attribute.
    X, y = [[0, 0], [0, 0], [0, 1], [0, 1], [1, 0]], list("ababc")
    assert rsbench.all_reducts(X, y) == exact.all_reducts(X, y) == [[0]]


def test_the_reduct_is_empty_when_nothing_separates_the_classes():
    assert rsbench.all_reducts([[1]] * 4, list("abab")) == [[]]
    assert rsbench.core([[1]] * 4, list("abab")) == []


def test_every_value_is_a_category_and_a_gap_is_one_more():
    X = pd.DataFrame(
        {"doors": [2, 3, 4, "5more"], "dose": [0.1, 0.1, np.nan, np.nan], "ward": ["n", "n", None, "n"]}
    )
    assert rsbench.all_reducts(X, list("aabb")) == [[0], [1]]


def test_the_last_of_64_attributes_counts():
    X = np.zeros((3, 64))
    X[1, [0, 63]] = X[2, [62, 63]] = 1
    assert rsbench.all_reducts(X, list("abb")) == [[63], [0, 62]]


def test_the_core_has_no_limit():
    X = np.hstack([np.zeros((3, 99)), [[0], [1], [1]]])
    assert rsbench.core(X, list("abb")) == [99]


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (np.eye(65), "64 attributes"),
        (np.arange(30_001)[:, None], "30,000 distinct rows"),
        (np.repeat(np.eye(21, 20, -1), 2, axis=1), "250,000 reducts"),
    ],
)
def test_refuses_past_a_limit(X, message):
    with pytest.raises(InputError, match=message):
        rsbench.all_reducts(X, np.arange(len(X)) > 0)


def test_refuses_a_long_search(monkeypatch):
    monkeypatch.setattr("rsbench.reducers.exact.all_reducts.MOST_COMPARISONS", 1000)
    with pytest.raises(InputError, match="1,000 comparisons"):
        rsbench.all_reducts(np.random.default_rng(0).integers(3, size=(50, 12)), np.arange(50) % 2)


def test_refuses_labels_that_do_not_fit():
    with pytest.raises(InputError, match="each of the 3 labels"):
        rsbench.core([[0], [1]], list("aba"))
