"""The fuzzy reducers against their literal definitions, the reference answers and awkward tables."""

import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest

from benchmarks.rivals import fuzzy as rivals
from rsbench.errors import InputError
from rsbench.kernels import threads
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable
from rsbench.reducers import tiles
from rsbench.reducers.fuzzy import fruar, fsiar, model
from rsbench.reducers.fuzzy.columns import Columns, Thresholds
from rsbench.reducers.fuzzy.quickreduct import FuzzyDependency, in_deviations
from rsbench.reducers.registry import make_reducer
from tests.literal import fuzzy as literal
from tests.reducers.test_neighborhoods import tall_table
from tests.support import public_set, reference

NAMES = ["fsiar", "fixed_threshold_mg", "fruar", "fuzzy_quickreduct"]
XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 2), [0, 1, 1, 0] * 2


def awkward_table(seed, most_rows=60):
    """X, y and the nominal columns: ties, gaps, outliers, copies, constants and clashing classes."""
    rng = np.random.default_rng(seed)
    rows = rng.integers(2, most_rows)
    y = rng.permutation(np.arange(rows) % min(rng.integers(2, 5), rows))
    kinds = [
        lambda: rng.integers(0, 4, rows) + y % 2,
        lambda: rng.normal(y, 1),
        lambda: rng.normal(y, 2).round(1),
        lambda: rng.integers(0, 2, rows),
        lambda: rng.lognormal(0, 3, rows),
        lambda: np.where(rng.random(rows) < 0.2, np.nan, rng.integers(0, 9, rows)),
        lambda: np.full(rows, rng.choice([3, np.nan])),
    ]
    drawn = rng.integers(0, len(kinds), rng.integers(1, 7))
    X = np.array([kinds[kind]() for kind in drawn], dtype=float).T
    X[rng.integers(0, rows, rows // 5)] = X[rng.integers(0, rows, rows // 5)]
    if seed % 4 == 0:
        X[:, -1], drawn[-1] = X[:, 0], drawn[0]
    return X, y, np.flatnonzero(drawn == 0).tolist()


def problem_of(X, y):
    return Problem(InformationTable.of(X), pd.factorize(np.asarray(y), sort=True)[0])


def fit(name, X, y, **parameters):
    return make_reducer(name, **parameters).fit(X, y).reduct_


def assert_same_steps(reduct, selected, values):
    assert list(reduct.selected) == selected
    assert [step.value for step in reduct.steps] == pytest.approx(values, abs=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_every_ranked_distance_equals_the_sorted_one(seed):
    X, y, _ = awkward_table(seed, 25)
    problem = problem_of(X, y)
    first, second = np.triu_indices(len(y), 1)
    ordered = np.sort(abs(problem.values[:, first] - problem.values[:, second])).T
    columns = Columns(problem)
    for rank in range(1, len(ordered) + 1):
        expected = ordered[[rank - 1, min(rank, len(ordered) - 1)]]
        assert (columns.ranked_distances(rank) == expected).all()
        assert (columns.close_pairs(expected[0]) == (ordered <= expected[0]).sum(axis=0)).all()


@pytest.mark.parametrize("seed", range(120))
def test_fsiar_equals_its_definition(seed, monkeypatch):
    if seed % 7 < 2:
        monkeypatch.setattr(model, "_MOST_CELLS", 30)
    X, y, nominal = awkward_table(seed, 60 if seed % 20 else 700)
    rng = np.random.default_rng(seed)
    parameters = {
        "k": rng.choice([0.001, 0.1, 0.3, 0.6, 0.9, 0.999]),
        "m": rng.choice([0, 0.5, 1]),
        "sigma": rng.choice([0.3, 1, 4]),
        "epsilon": rng.choice([0, 0.01, 0.1]),
        "groups": [rng.permutation(X.shape[1])[:size].tolist() for size in (3, 2)[: seed % 3]],
        "nominal": nominal,
    }
    selected, of_all, of_selected = literal.fsiar_with_values(X, y, **parameters)
    reduct = fit("fsiar", X, y, **parameters)
    assert list(reduct.selected) == selected
    assert reduct.details == pytest.approx({"fsi_all": of_all, "fsi_selected": of_selected}, abs=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_fixed_threshold_equals_its_definition(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(model, "_MOST_CELLS", 30)
    X, y, nominal = awkward_table(seed)
    parameters = {"delta": [0, 0.1, 0.25, 0.5, 2][seed % 5], "epsilon": seed % 3 / 50, "nominal": nominal}
    expected = literal.fixed_threshold_mg(X, y, **parameters)
    reduct = fit("fixed_threshold_mg", X, y, **parameters)
    d, _ = literal.distances(X, nominal)
    lower, _ = literal.approximations(d, y, [parameters["delta"]] * len(d), 1, np.c_[expected], nominal)
    assert_same_steps(reduct, expected, np.maximum.accumulate(lower.max(axis=1)).mean(axis=1))


@pytest.mark.parametrize(("seed", "delta"), list(enumerate([0.01, 0.05, 0.15, 0.4])))
def test_approximations_of_flags_counts_and_numbers_over_several_tiles(seed, delta):
    rng, rows = np.random.default_rng(seed), 1200
    X = np.c_[rng.random((rows, 2)) < 0.05, rng.poisson(0.3, rows), rng.normal(size=(rows, 3))]
    y, family = rng.integers(0, 3, rows), [[0], [2], [3], [0, 1], [1, 2, 4], [3, 5]]
    problem = problem_of(X, y)
    thresholds = Thresholds.at(problem, delta)
    depths = model.as_depths(model.fuzzy_decision(problem, thresholds, 0.5).copy(), 0.5)
    cells = model.approximate(problem, thresholds, 0.5, depths, family)
    expected, _ = literal.approximations(literal.distances(X)[0], y, [delta] * 6, 0.5, family, ())
    lower = cells.lower[:, cells.offsets[:-1, None] + cells.codes]
    np.testing.assert_allclose(lower.swapaxes(0, 1), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("seed", range(60))
def test_fruar_equals_its_definition(seed):
    X, y, nominal = awkward_table(seed, 35)
    parameters = {
        "lambda_": [0.1, 0.4, 0.7, 1, 3][seed % 5],
        "tol": [0, None, 0.02][seed % 3],
        "nominal": nominal,
    }
    assert_same_steps(fit("fruar", X, y, **parameters), *literal.fruar_with_values(X, y, **parameters))


@pytest.mark.parametrize("seed", range(60))
def test_fuzzy_quickreduct_equals_its_definition(seed):
    X, y, nominal = awkward_table(seed, 40 if seed % 5 else 400)
    parameters = {
        "tnorm": "lukasiewicz" if seed % 3 else "min",
        "sd": "sample" if seed % 2 else "population",
        "nominal": nominal,
    }
    expected = literal.fuzzy_quickreduct_with_values(X, y, **parameters)
    assert_same_steps(fit("fuzzy_quickreduct", X, y, **parameters), *expected)


@pytest.mark.parametrize("seed", range(20))
def test_fuzzy_quickreduct_equals_its_definition_on_flags_and_categories(seed):
    random = np.random.default_rng(seed)
    X = (random.random((60, 12)) < random.uniform(0, 0.4, 12)).astype(float)
    X[:, 0], X[:, 5] = 1, random.integers(0, 6, 60)
    y = (X[:, 1:5].sum(axis=1) + (random.random(60) < 0.2)).astype(int) % 3
    expected = literal.fuzzy_quickreduct_with_values(X, y, nominal=[5])
    assert_same_steps(fit("fuzzy_quickreduct", X, y, nominal=[5]), *expected)


@pytest.mark.parametrize("case", reference("papers")["fsiar"], ids=lambda case: case["dataset"])
def test_fsiar_gives_the_reference_answers(case):
    reducer = make_reducer("fsiar", k=case["k"], epsilon=case["epsilon"]).fit(*public_set(case["dataset"]))
    assert reducer.selected_.tolist() == case["selected"]
    assert reducer.fsi_all_ == pytest.approx(case["fsi_all"], abs=1e-8)
    assert reducer.fsi_selected_ == pytest.approx(case["fsi_selected"], abs=1e-8)


def test_fsiar_is_not_decided_by_units_or_row_order():
    X, y = public_set("dermatology")
    expected = fit("fsiar", X, y, k=0.6, epsilon=0.035).selected
    assert fit("fsiar", X[::-1] * 0.1 + 7, y[::-1], k=0.6, epsilon=0.035).selected == expected


@pytest.mark.parametrize("case", reference("fruar")["cases"], ids="{0[dataset]}-{0[lambda]}".format)
def test_fruar_gives_the_reference_answers(case):
    if case["dataset"] == "example":
        example = reference("fruar")["example"]
        X, y, nominal = example["rows"], [0, 1] * 3, [number - 1 for number in example["nominal"]]
    else:
        (X, y), nominal = public_set(case["dataset"]), []
    selected = [number - 1 for number in case["selected"]]
    reduct = fit("fruar", X, y, lambda_=case["lambda"], tol=0, nominal=nominal)
    assert_same_steps(reduct, selected, case["relevance"][: len(selected)])


@pytest.mark.parametrize("tnorm", ["lukasiewicz", "min"])
@pytest.mark.parametrize("seed", range(2))
def test_fuzzy_quickreduct_equals_its_definition_over_many_tiles(seed, tnorm, monkeypatch):
    monkeypatch.setattr(tiles, "_GROUP", 3)
    X, y, nominal = tall_table(seed)
    settings = {"tnorm": tnorm, "nominal": nominal}
    expected = literal.fuzzy_quickreduct_with_values(X, y, **settings)
    assert_same_steps(fit("fuzzy_quickreduct", X, y, **settings), *expected)


@pytest.mark.parametrize("case", reference("peers")["fuzzy_quickreduct"], ids=lambda case: case["dataset"])
def test_fuzzy_quickreduct_gives_the_peers_answers(case):
    sd = {"sd": "sample", "sd_population": "population"}[case["similarity"]]
    reduct = fit("fuzzy_quickreduct", *public_set(case["dataset"]), tnorm=case["t_norm"], sd=sd)
    assert_same_steps(reduct, case["order"], case["gamma_after_each"])


@pytest.mark.parametrize(
    "case",
    [
        c
        for c in reference("peers")["fuzzy_dependency"]
        if c["similarity"] == "sd" and c["t_norm"] != "product"
    ],
    ids=lambda case: case["t_norm"],
)
def test_fuzzy_dependency_gives_the_peers_values(case):
    X, y = public_set(case["dataset"])
    problem = problem_of(X.iloc[:, case["attrs"]], y)
    measure = FuzzyDependency(problem, in_deviations(problem, "sample"), case["t_norm"])
    measure.scores(np.array([0]))
    measure.add(0)
    assert measure.of_everything() == pytest.approx(case["gamma"], abs=1e-9)


def test_a_grid_equals_single_fits_and_shares_approximations(monkeypatch):
    X, y, _ = awkward_table(1, 120)
    points = product([0.1, 0.5], np.linspace(0, 1, 11), [0.02, 0, 0.01, 0.3])
    grid = [make_reducer("fsiar", k=k, m=m, epsilon=epsilon) for k, m, epsilon in points]
    expected = [reducer.fit(X, y).reduct_ for reducer in grid]
    calls, approximate = [], model.approximate
    monkeypatch.setattr(model, "approximate", lambda *given: calls.append(given) or approximate(*given))
    assert fsiar.FSIAR.reduce_grid(problem_of(X, y), grid) == expected
    assert 2 <= len(calls) <= 4


def test_fsiar_holds_no_approximation_for_every_attribute_and_class(monkeypatch):
    rows, width, classes = 500, 40, 50
    X, y = np.random.default_rng(0).random((rows, width)), np.arange(rows) % classes
    expected = fit("fsiar", X, y, k=0.01).selected
    monkeypatch.setattr(model, "_MOST_CELLS", rows * width)
    tracemalloc.start()
    selected = fit("fsiar", X, y, k=0.01).selected
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert selected == expected
    assert peak < 4 * rows * width * classes


@pytest.mark.parametrize("lambda_", [0.3, 1, 3])
def test_fruar_equals_its_definition_over_several_lanes(lambda_):
    X, y = np.random.default_rng(0).normal(size=(24, 20)).round(1), np.arange(24) % 2
    parameters = {"lambda_": lambda_, "tol": 0.03}
    assert_same_steps(fit("fruar", X, y, **parameters), *literal.fruar_with_values(X, y, **parameters))


def test_values_of_lambda_that_relate_the_same_rows_share_a_search(monkeypatch):
    X, y = np.random.default_rng(0).integers(0, 3, (40, 6)), np.arange(40) % 2
    grid = [make_reducer("fruar", lambda_=lambda_, tol=tol) for lambda_ in (1, 2, 3) for tol in (0, 0.1)]
    expected = [reducer.fit(X, y).reduct_ for reducer in grid]
    calls, measure = [], fruar.measure_shortfalls
    monkeypatch.setattr(fruar, "measure_shortfalls", lambda *given: calls.append(given) or measure(*given))
    assert fruar.FRUAR.reduce_grid(problem_of(X, y), grid) == expected
    assert 0 < len(calls) <= X.shape[1]


@pytest.mark.parametrize("tnorm", ["lukasiewicz", "min"])
def test_fuzzy_quickreduct_equals_its_definition_on_a_sparse_table(tnorm):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.random((300, 18)) < 0.05, rng.normal(size=(300, 2))])
    y = rng.integers(0, 3, 300)
    expected = literal.fuzzy_quickreduct_with_values(X, y, tnorm=tnorm)
    assert_same_steps(fit("fuzzy_quickreduct", X, y, tnorm=tnorm), *expected)


def test_groups_are_named_and_kept_whole():
    X = pd.DataFrame(XOR[0], columns=["left", "right"]).assign(noise=[0] * 4 + [1] * 4)
    reduct = fit("fsiar", X, XOR[1], k=0.2, groups={"eyes": ["right", 0]})
    assert [(step.attribute, step.note) for step in reduct.steps] == [
        (0, "core, group eyes"),
        (1, "core, group eyes"),
    ]
    assert reduct.details == {"fsi_all": 0, "fsi_selected": 0}


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"eyes": ["x0", "xx1"]}, "group 'eyes': there is no attribute 'xx1'; did you mean 'x1'"),
        ([[0], [2]], "group 2: attribute index 2 is not between 0 and 1"),
        ([[]], "group 1 is empty"),
        (["x0", "x1"], "groups: it should be a list of lists"),
    ],
)
def test_bad_groups_are_refused(groups, message):
    with pytest.raises(InputError, match=message):
        fit("fsiar", *XOR, groups=groups)


def test_fsiar_keeps_everything_when_fsi_is_infinite():
    reduct = fit("fsiar", *XOR)
    assert reduct.selected == (0, 1)
    assert reduct.details["fsi_all"] == np.inf
    assert "infinite" in reduct.stop


def test_fsiar_says_when_the_decision_is_blurred():
    reduct = fit("fsiar", *XOR, k=0.9)
    assert len(reduct.selected) == 1
    assert "blurred" in reduct.stop


def test_fuzzy_quickreduct_solves_xor_and_owns_up_to_a_stall():
    assert fit("fuzzy_quickreduct", *XOR).selected == (0, 1)
    bits = np.array(list(product([0, 1], repeat=3)))
    assert fit("fuzzy_quickreduct", bits, bits.sum(axis=1) % 2).stop.endswith("all together reach 1")


@pytest.mark.parametrize("name", NAMES)
def test_the_stop_says_when_nothing_separates_the_classes(name):
    assert "nothing separates the classes" in fit(name, [[1]] * 4, list("abab")).stop


@pytest.mark.parametrize("name", NAMES)
def test_the_first_useful_column_wins(name):
    X = [[np.nan, 3, 0, 0], [np.nan, 3, 0, 0], [np.nan, 3, 9, 9], [np.nan, 3, 9, 9]]
    assert fit(name, X, list("aabb")).selected == (2,)


def overlapping_classes(rows):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, rows)
    return rng.normal(y[:, None] * rng.random(6), 1).round(2), y


@pytest.mark.parametrize(
    ("name", "parameters"),
    [*((name, {}) for name in NAMES), ("fsiar", {"k": 0.6, "groups": [[0, 3], [2, 4]]})],
)
def test_slices_and_threads_change_nothing(name, parameters, monkeypatch):
    X, y = overlapping_classes(300)
    expected = fit(name, X, y, **parameters)
    monkeypatch.setattr(threads, "_WORTH_THREADS", 1)
    with threads.limited_threads(3):
        reduct = fit(name, X, y, **parameters)
    assert_same_steps(reduct, list(expected.selected), [step.value for step in expected.steps])


@pytest.mark.parametrize("name", NAMES)
def test_the_benchmark_rival_and_the_literal_version_agree(name):
    X, y = overlapping_classes(40)
    assert getattr(rivals, name)(X, y) == getattr(literal, name)(X, y) == list(fit(name, X, y).selected)
