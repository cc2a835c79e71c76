"""The reducers on fuzzy entropies against their literal definitions and the reference answers."""

import numpy as np
import pandas as pd
import pytest

from rsbench.errors import InputError
from rsbench.kernels import threads
from rsbench.reducers.fuzzy import fmiufs
from rsbench.reducers.registry import make_reducer
from tests.literal import fuzzy as literal
from tests.reducers.test_fuzzy import assert_same_steps, awkward_table, fit, overlapping_classes, problem_of
from tests.support import public_set, reference

GRIDS = {
    "fmiufs": [{"lambda_": lambda_, "k": k} for lambda_ in (0.1, 0.7, 2) for k in (None, 9)],
    "euiar": [{"lambda_": lambda_, "k": k} for lambda_ in (0.1, 0.7, 2) for k in (None, 9)],
    "hkcmi": [{"sigma": sigma, "epsilon": epsilon} for sigma in (0.01, 0.2, 1) for epsilon in (0.01, 0)],
    "fie": [{"epsilon": epsilon} for epsilon in (0.1, 0, 0.001)],
}
CASES = [(name, case) for name in GRIDS for case in reference("fuzzy_information")[name]["cases"]]
each_reducer = pytest.mark.parametrize("name", GRIDS)


def assert_equals_definition(name, X, y, **parameters):
    expected = getattr(literal, f"{name}_with_values")(X, y, **parameters)
    assert_same_steps(fit(name, X, y, **parameters), *expected)


@each_reducer
@pytest.mark.parametrize("seed", range(36))
def test_it_equals_its_definition(name, seed):
    X, y, nominal = awkward_table(seed, 60 if seed % 7 else 600)
    assert_equals_definition(name, X, y, nominal=nominal, **GRIDS[name][seed % len(GRIDS[name])])


@each_reducer
def test_a_wide_table_equals_the_definition(name):
    assert_equals_definition(name, np.random.default_rng(0).random((20, 70)), np.arange(20) % 3)


@pytest.mark.parametrize(("name", "case"), CASES)
def test_it_gives_the_reference_answers(name, case):
    X, y = public_set(case["data"])
    parameters = {key: case[key] for key in ("lambda", "sigma", "nominal") if key in case}
    if "lambda" in case:
        parameters["k"] = X.shape[1]
    reduct = fit(name, X.apply(pd.to_numeric), y, **parameters)
    assert list(reduct.selected) == case["order"]
    if "score_after_each" in case:
        assert_same_steps(reduct, case["order"], case["score_after_each"])


@each_reducer
def test_a_grid_equals_single_fits(name):
    X, y = overlapping_classes(50)
    grid = [make_reducer(name, **parameters) for parameters in GRIDS[name]]
    assert type(grid[0]).reduce_grid(problem_of(X, y), grid) == [each.fit(X, y).reduct_ for each in grid]


@each_reducer
def test_slices_and_threads_change_nothing(name, monkeypatch):
    monkeypatch.setattr(threads, "_WORTH_THREADS", 1)
    with threads.limited_threads(3):
        assert_equals_definition(name, *overlapping_classes(300))


@each_reducer
def test_the_stop_says_when_every_attribute_is_constant(name):
    assert "every attribute is constant" in fit(name, [[1, 2]] * 4, list("abab")).stop


def test_fmiufs_refuses_more_pairs_of_attributes_than_it_can_hold(monkeypatch):
    monkeypatch.setattr(fmiufs, "_MOST_ATTRIBUTES", 5)
    with pytest.raises(InputError, match="at most 5 attributes; this table has 6"):
        fit("fmiufs", *overlapping_classes(10))
