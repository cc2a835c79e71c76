"""The partition-based reducers against their literal versions, and on awkward tables."""

from itertools import product

import numpy as np
import pytest

from benchmarks.rivals import partitions as rival
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable
from rsbench.reducers.registry import make_reducer
from tests.literal import partitions as literal

SEARCHES = [
    "msds",
    "common_scale",
    "stepwise_scale",
    "coarse_cover",
    "quickreduct",
    "entropy_reduct",
    "johnson",
    "lambda_weighted",
]
SETTINGS = [
    *((name, {}) for name in [*SEARCHES, "mrmr"]),
    ("msds", {"lambda_": 1.5}),
    ("common_scale", {"lambda_": 1.5}),
    ("msds", {"delta": 0}),
    ("msds", {"delta": -4}),
    ("msds", {"complete": False}),
    ("entropy_reduct", {"core": False, "prune": True}),
    ("lambda_weighted", {"lambda_": 0}),
    ("mrmr", {"k": 9}),
]
PRICED = {"msds", "common_scale", "lambda_weighted"}


def awkward_table(seed):
    """A small table with ties, gaps, copies and constants, often inconsistent; and its nominal columns."""
    rng = np.random.default_rng(seed)
    n, m = rng.integers(4, 70), rng.integers(1, 7)
    makers = [
        lambda: rng.normal(size=n),
        lambda: rng.integers(0, 2, n),
        lambda: rng.integers(0, 9, n),
        lambda: rng.choice([0, 1, 100], n),
        lambda: np.where(rng.random(n) < 0.2, np.nan, rng.choice([0, 1, 1, 7][: rng.integers(2, 5)], n)),
        lambda: np.full(n, rng.choice([3, np.nan])),
    ]
    X = np.column_stack([makers[rng.integers(len(makers))]() for _ in range(m)]).astype(float)
    nominal = []
    if seed % 3 == 0:
        X = np.column_stack([X[:, -1], X])
    if seed % 4 == 0:
        X, nominal = np.column_stack([X, rng.integers(0, 4, n)]), [X.shape[1]]
    y = rng.integers(0, rng.integers(2, 5), n)
    y[:2] = 0, 1
    return X, y, nominal


def in_a_group(rng, cost):
    shared = int(rng.choice([0, 6, 6, 9]))
    return {"price": np.add(cost, shared).tolist(), "group": rng.integers(2), "discounted": np.ravel(cost)[0]}


def assert_literal(name, X, y, parameters, nominal=(), **scaling):
    reduct = make_reducer(name, nominal=nominal, scales=scaling, **parameters).fit(X, y).reduct_
    expected = getattr(literal, name)(X, y, nominal=nominal, **parameters, **scaling)
    assert list(reduct.selected) == list(expected)
    assert reduct.scales == (tuple(expected.values()) if isinstance(expected, dict) else None)
    table, selection = literal.multi_scale(X, nominal, **scaling), reduct.scales or [1] * len(expected)
    selection = dict(zip(expected, selection, strict=True))
    assert reduct.coverage == literal.coverage(table, y, selection)
    if name in PRICED:
        prices = literal.price_list(table, parameters.get("costs"), parameters.get("lambda_"))
        assert reduct.ttc == pytest.approx(literal.bill(prices, selection))


@pytest.mark.parametrize(("name", "parameters"), SETTINGS, ids=str)
def test_equals_the_literal_version(name, parameters):
    for seed in range(40):
        X, y, nominal = awkward_table(seed)
        rng = np.random.default_rng(seed)
        # Every other table has a price for each scale, in no order. Some tests are free.
        costs = [
            rng.integers(0, 9, 3).tolist() if seed % 2 and a not in nominal else int(rng.integers(0, 9))
            for a in range(X.shape[1])
        ]
        if seed % 3 == 1:
            costs = [in_a_group(rng, cost) for cost in costs]
        priced = {"costs": costs} if name in PRICED else {}
        method = "std_merge" if seed % 5 == 0 else "nested_width"
        assert_literal(name, X, y, parameters | priced, nominal, method=method, bins=2 + seed % 3)


@pytest.mark.parametrize("name", [*SEARCHES, "mrmr"])
@pytest.mark.parametrize("values", [64, 65, 300])
def test_attributes_with_more_values_than_a_word_or_a_byte_holds(name, values):
    rng = np.random.default_rng(values)
    X = np.column_stack([rng.integers(0, 3, 400), rng.permutation(400) % values, rng.integers(0, 5, 400)])
    assert_literal(name, X, rng.integers(0, 3, 400), {}, nominal=[1])


@pytest.mark.parametrize(
    ("name", "key", "values"),
    [
        ("msds", "delta", [-4, -1, -0.5, 0]),
        ("lambda_weighted", "lambda", [-2, -1, 0]),
        ("mrmr", "k", [3, 0, 5]),
    ],
)
def test_a_grid_equals_single_fits(name, key, values):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 12)), rng.integers(0, 3, 300)
    priced = {"costs": rng.integers(1, 200, 12)} if name in PRICED else {}
    grid = [make_reducer(name, **{key: value}, **priced).checked() for value in values]
    problem = Problem(InformationTable.of(X), y)
    make_reducer("coarse_cover", scales={"bins": 2}).checked().reduce(problem)
    for shared, single in zip(grid[0].reduce_grid(problem, grid), grid, strict=True):
        assert shared == single.reduce(Problem(InformationTable.of(X), y))


@pytest.mark.parametrize("name", ["msds", "coarse_cover", "entropy_reduct"])
def test_slicing_changes_nothing(name, monkeypatch):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(700, 6)), rng.integers(0, 3, 700)
    whole = make_reducer(name).fit(X, y).reduct_
    monkeypatch.setattr("rsbench.kernels.threads._WORTH_THREADS", 100)
    sliced = make_reducer(name).fit(X, y).reduct_
    assert (sliced.selected, sliced.scales) == (whole.selected, whole.scales)
    assert [step.value for step in sliced.steps] == pytest.approx([step.value for step in whole.steps])


@pytest.mark.parametrize("name", sorted(set(SEARCHES) - {"common_scale"}))
def test_parity_is_solved_without_the_constant_or_the_copies(name):
    bits = np.array(list(product([0, 1], repeat=3)))
    reducer = make_reducer(name).fit(np.column_stack([np.ones(8), bits, bits]), bits.sum(axis=1) % 2)
    assert sorted(reducer.selected_) == [1, 2, 3]
    assert reducer.coverage_ == 1


def test_msds_says_when_it_went_on_after_a_stall():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], list("abba")
    printed = make_reducer("msds", complete=False).fit(X, y)
    assert (printed.reduct_.selected, printed.coverage_, printed.completed_) == ((), 0, False)
    assert make_reducer("msds").fit(X, y).completed_
    assert not make_reducer("msds").fit(X, list("aabb")).completed_


def test_msds_buys_no_constant_for_the_rows_that_nothing_can_classify():
    X, y = [[5, 0], [5, 0], [5, 1], [5, 2]], list("abab")
    assert make_reducer("msds", costs=[1, 100]).fit(X, y).reduct_.selected == (1,)


@pytest.mark.parametrize("name", [*SEARCHES, "mrmr"])
def test_says_when_nothing_separates_the_classes(name):
    assert "nothing separates the classes" in make_reducer(name).fit([[1]] * 4, list("abab")).reduct_.stop


@pytest.mark.parametrize("name", [*SEARCHES, "mrmr"])
def test_two_rows(name):
    assert make_reducer(name).fit([[7, 0], [7, 1]], list("ab")).selected_[0] == 1


@pytest.mark.parametrize("name", [*SEARCHES, "mrmr"])
def test_units_and_row_order_change_nothing(name):
    rng = np.random.default_rng(2)
    X, y, order = rng.integers(0, 25, (120, 6)), rng.integers(0, 3, 120), rng.permutation(120)
    one, other = make_reducer(name).fit(X, y), make_reducer(name).fit((X * 0.001 + 7.3)[order], y[order])
    assert (one.reduct_.selected, one.reduct_.scales) == (other.reduct_.selected, other.reduct_.scales)


@pytest.mark.parametrize("delta", [-4, -1, 0])
def test_the_benchmarks_rival_does_the_same_job(delta):
    rng = np.random.default_rng(3)
    X, y, costs = rng.random((900, 8)), rng.integers(0, 2, 900), rng.integers(1, 200, 8)
    reducer = make_reducer("msds", delta=delta, costs=costs, lambda_=1.5).fit(X, y)
    assert reducer.completed_
    assert rival.msds(X, y, delta, costs) == reducer.selected_.tolist()
