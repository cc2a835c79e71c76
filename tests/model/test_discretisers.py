"""Scales whose cut points come from the rows: quantiles, and the supervised methods."""

from itertools import pairwise
from math import ceil

import numpy as np
import pytest

from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Scales
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable
from rsbench.reducers.registry import make_reducer
from tests.literal import scales as literal
from tests.support import public_set, reference

METHODS = ["quantile", "mdlp", "chimerge", "md_global"]


def cuts(X, y, scale=1, **scaling):
    problem = Problem(InformationTable.of(X), np.unique(y, return_inverse=True)[1])
    scales = Scales(problem, Scaling(**scaling))
    return [scales.describe(a, min(scale, count)) for a, count in enumerate(scales.counts)]


def random_table(seed):
    """Whole numbers, so that midpoints are exact and ties are common."""
    rng = np.random.default_rng(seed)
    y = rng.integers(0, 2 + seed % 3, 60)
    X = (rng.normal(size=(60, 3)) * [1, 3, 8] + y[:, None] * [1, 12, 10]).round()
    return X, y.tolist()


@pytest.mark.parametrize("name", ["iris", "wine", "glass"])
def test_cuts_equal_those_of_other_programs(name):
    X, y = public_set(name)
    answers = reference("discretisers")
    for method in ("mdlp", "md_global"):
        if name in answers[method]:
            assert cuts(X, y, method=method) == [pytest.approx(own) for own in answers[method][name]]
    for alpha, expected in answers["chimerge"].get(name, {}).items():
        assert cuts(X, y, method="chimerge", significance=alpha) == [pytest.approx(own) for own in expected]


@pytest.mark.parametrize("seed", range(12))
def test_cuts_equal_the_definitions(seed):
    X, y = random_table(seed)
    columns = X.T.tolist()
    assert cuts(X, y, method="mdlp") == [literal.mdlp(column, y) for column in columns]
    chosen = literal.md_global(columns, y)
    for scale, parts, alpha in ((1, [4, 6, 8], 0.05), (2, [4, 6], 0.01), (3, [4], 0.002)):
        assert cuts(X, y, scale, method="quantile") == [literal.quantile(column, parts) for column in columns]
        assert cuts(X, y, scale, method="chimerge") == [literal.chimerge(each, y, alpha) for each in columns]
        halved = [sorted(own[: ceil(len(own) / 2 ** (scale - 1))]) for own in chosen]
        assert cuts(X, y, scale, method="md_global") == halved


def test_coarser_scales_of_mdlp_keep_its_first_cuts():
    X, y = np.arange(200.0)[:, None], np.repeat([0, 1, 2, 3], [20, 80, 50, 50])
    found = [cuts(X, y, scale, method="mdlp")[0] for scale in (1, 2, 3)]
    assert found == [[19.5, 99.5, 149.5], [99.5, 149.5], [99.5]]


@pytest.mark.parametrize("method", METHODS)
def test_scales_are_nested_and_ignore_the_order_of_rows(method):
    X, y = random_table(1)
    X[::9, 1] = np.nan
    found = [cuts(X, y, scale, method=method) for scale in (1, 2, 3)]
    for finer, coarser in pairwise(found):
        assert all(set(few) <= set(many) for many, few in zip(finer, coarser, strict=True))
    assert cuts(X[::-1], y[::-1], method=method) == found[0]


@pytest.mark.parametrize("method", METHODS)
def test_skewed_values_are_told_apart_and_odd_columns_do_no_harm(method):
    skewed = 10.0 ** np.linspace(-20, 20, 40)
    X = np.column_stack([np.full(40, np.nan), np.ones(40), np.arange(40) % 2, skewed])
    y = skewed > 1
    reducer = make_reducer("msds", scales={"method": method}).fit(X, y)
    assert reducer.selected_.tolist() == [3]
    assert cuts(X, y, method=method)[:3] == [[], [], [0.5]]
    values = reducer.at_scales(X).ravel()
    assert values[~y].max() < values[y].min()


def test_a_value_on_a_cut_falls_below_it():
    X, y = np.repeat([[5.4], [5.5], [5.6], [5.7]], 10, axis=0), np.repeat([0, 1], 20)
    reducer = make_reducer("fixed", attributes=[0], scales={"method": "mdlp"}).fit(X, y)
    assert reducer.at_scales(np.array([[5.55], [5.5500001]])).ravel().tolist() == [0, 1]
