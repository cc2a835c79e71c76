"""A few cells far from the rest stretch neither the scaling nor the bins."""

import json

import numpy as np
import pandas as pd
import pytest

from rsbench.model.problem import Preparation, Problem, wild_cells
from rsbench.model.scales.fitted import Scales
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable
from rsbench.reducers.registry import make_reducer
from tests.literal import scales as literal


def column(values, **options):
    return InformationTable.of(np.array(values, dtype=float)[:, None], **options)


def with_a_wild_cell():
    X = np.random.default_rng(0).normal(100, 15, (500, 6)).round(1)
    y = (X[:, 0] > 100).astype(int)
    X[7, 0] = 9999
    return X, y


@pytest.mark.parametrize("n_rows", [5, 19, 20, 70, 900])
def test_scaling_equals_the_definition(n_rows):
    rng = np.random.default_rng(n_rows)
    X = rng.normal(size=(n_rows, 120))
    X[:, :40] = rng.standard_cauchy((n_rows, 40))
    X[:, 40:60] *= rng.random((n_rows, 20)) < 0.03
    X[1:][rng.random((n_rows - 1, 120)) < 0.1] = np.nan
    for values in X.T[60:]:
        values[rng.integers(0, n_rows, rng.integers(0, 12))] = rng.choice([-999, 30, 9999])
    X[:, ::7].sort(axis=0)
    table = InformationTable.of(X)
    learned, expected = Preparation.learn(table), []
    for index, (values, scaled) in enumerate(zip(X.T, learned.apply(table), strict=True)):
        kept = literal.ordinary(values.tolist())
        low, high = kept[0], kept[-1]
        filled = np.array(literal.filled_and_clipped(values.tolist()))
        assert scaled == pytest.approx((filled - low) / (high - low or 1))
        expected += [(f"x{index}", row, v) for row, v in enumerate(values) if v < low or v > high]
    assert wild_cells(table) == expected
    assert bool(expected) == (n_rows >= 20)


def test_rare_flags_sparse_counts_and_categories_stay():
    frame = pd.DataFrame(
        {
            "flag": [0] * 199 + [1],
            "count": [0] * 197 + [1, 2, 90],
            "code": [*"ab" * 90, *"cdefghijklmnopqrstuv"],
        }
    )
    table = InformationTable.of(frame)
    assert wild_cells(table) == []
    assert Preparation.learn(table).apply(table)[:, -2:].tolist() == [[0, 1], [2 / 90, 1], [20, 21]]


def test_only_wild_cells_of_new_rows_are_clipped():
    new = column([-9999, -10, 50, 120, 9999])
    assert Preparation.learn(column(range(101))).apply(new).tolist() == [[0, -0.1, 0.5, 1.2, 1]]
    assert Preparation.learn(column(range(101), outliers="keep")).apply(new)[0, -1] == 99.99


def test_a_table_that_keeps_its_outliers_gets_the_literal_min_max():
    X, _ = with_a_wild_cell()
    assert wild_cells(InformationTable.of(X)) == [("x0", 7, 9999)]
    kept = InformationTable.of(pd.DataFrame(X), outliers="keep")
    for table in (kept, kept.rows(np.arange(500)), kept.keeping([0]), InformationTable.like(kept.schema, X)):
        assert wild_cells(table) == []
        assert (Preparation.learn(table).apply(table)[0] == (X[:, 0] - X[:, 0].min()) / np.ptp(X[:, 0])).all()


@pytest.mark.parametrize("method", ["nested_width", "std_merge"])
def test_bins_are_those_of_the_clipped_column(method):
    X, y = with_a_wild_cell()
    X[:, 1] = np.where(np.arange(500) == 3, -9999, y)
    clipped = X.copy()
    clipped[7, 0], clipped[3, 1] = np.sort(X[:, 0])[-2], 0
    problems = [Problem(InformationTable.of(each), y) for each in (X, clipped)]
    wild, tame = (Scales(each, Scaling(method=method)).coded(each).codes for each in problems)
    assert wild.tolist() == tame.tolist()


def test_own_cuts_and_given_scales_give_features_within_the_unit_range():
    values = [*range(99), 9999]
    table = InformationTable.of(pd.DataFrame({"a": values, "b@1": values}))
    scales = Scales(Problem(table, np.arange(100) % 2), Scaling(cuts={"a": [49, 500]}))
    assert scales.features(table, 0, 1)[[0, 98, 99]].tolist() == [0, 0.5, 1]
    assert scales.features(table, 1, 1)[[0, 49, 99]].tolist() == [0, 0.5, 1]


@pytest.mark.parametrize("name", ["msds", "neighborhood"])
def test_reducers_find_the_attribute_that_holds_a_wild_cell(name):
    assert 0 in make_reducer(name).fit(*with_a_wild_cell()).selected_


def test_a_preparation_survives_json():
    X, _ = with_a_wild_cell()
    X[:, 1], X[0, 2] = 3, np.nan
    table = InformationTable.of(X)
    learned = Preparation.learn(table)
    again = Preparation.from_data(json.loads(json.dumps(learned.as_data(), allow_nan=False)))
    assert (again.apply(table) == learned.apply(table)).all()
