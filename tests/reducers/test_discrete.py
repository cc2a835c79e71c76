"""Approximate reducts, DAAR, variable precision, tolerance and dominance."""

from itertools import combinations

import numpy as np
import pytest

from rsbench import InputError, make_reducer
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable
from rsbench.reducers.partitions.vprs import BetaDependency
from rsbench.reducers.relations.consistency import Consistency
from tests.literal import discrete as literal
from tests.reducers.test_partition_reducers import awkward_table
from tests.support import public_set, reference

ANSWERS = reference("discrete")


def discrete_set(name):
    """X, y, and the parameters that give the table of the reference answers."""
    X, y = public_set(name)
    if name == "lymphography":
        return X, y, {"nominal": list(X.columns)}
    return X, y, {"scales": {"method": "mdlp", "count": 1}}


@pytest.mark.parametrize(
    ("name", "parameters", "tables"),
    [
        ("approximate_reduct", {}, 30),
        ("approximate_reduct", {"epsilon": 0.3, "impurity": "entropy"}, 30),
        ("daar", {}, 12),
        ("daar", {"impurity": "entropy", "random_state": 4}, 8),
        ("vprs", {}, 30),
        ("vprs", {"beta": 0.6}, 30),
        ("tolerance", {}, 40),
    ],
    ids=str,
)
def test_equals_the_literal_version(name, parameters, tables):
    for seed in range(tables):
        X, y, nominal = awkward_table(seed)
        selected = make_reducer(name, nominal=nominal, **parameters).fit(X, y).selected_
        assert selected.tolist() == getattr(literal, name)(X, y, nominal=nominal, **parameters), seed


@pytest.mark.parametrize("name", ["lymphography", "wine", "glass"])
def test_the_approximate_reducts_of_roughsets(name):
    X, y, table = discrete_set(name)
    for impurity, answers in ANSWERS["approximate_reduct"][name].items():
        for epsilon, answer in answers.items():
            reducer = make_reducer("approximate_reduct", epsilon=float(epsilon), impurity=impurity, **table)
            assert sorted(reducer.fit(X, y).selected_) == answer


@pytest.mark.parametrize("name", ["lymphography", "wine", "glass"])
def test_daar_mostly_finds_what_roughsets_mostly_finds(name):
    X, y, table = discrete_set(name)
    [counts] = (counts for source, counts in ANSWERS["daar"][name].items() if source.startswith("RoughSets"))
    reducts = [make_reducer("daar", random_state=seed, **table).fit(X, y).selected_ for seed in range(20)]
    found = [",".join(map(str, sorted(reduct))) for reduct in reducts]
    assert set(found) <= set(counts) and max(found, key=found.count) == max(counts, key=counts.get)


def test_the_positive_regions_of_variable_precision():
    X, y, table = discrete_set("lymphography")
    problem = Problem(InformationTable.of(X, **table), np.unique(y, return_inverse=True)[1])
    whole = make_reducer("vprs").system(problem, depth=1).by_class
    for case in ANSWERS["vprs"]["lymphography"]:
        assert BetaDependency(whole, case["beta"]).of(case["attributes"]) * len(y) == pytest.approx(
            case["pos"]
        )


def test_tolerance_tells_apart_the_pairs_that_rseslib_does():
    rows = np.array(ANSWERS["tolerance"]["rows_class_last"], dtype=float)
    X, y, unordered = rows[:, :-1], rows[:, -1].astype(np.int32), np.zeros(4, dtype=bool)
    share = Consistency(X.T, y, unordered).consistent([0, 1, 2, 3]).mean()
    assert share * len(y) == ANSWERS["tolerance"]["pos_all_attributes_NumPy"]
    pairs = [Consistency(X[pair].T, y[pair], unordered) for pair in map(list, combinations(range(len(y)), 2))]
    enough = [
        attributes
        for size in range(1, 5)
        for attributes in map(list, combinations(range(4), size))
        if all(pair.consistent(attributes).all() == pair.consistent([0, 1, 2, 3]).all() for pair in pairs)
    ]
    minimal = [one for one in enough if not any(set(other) < set(one) for other in enough)]
    assert minimal == ANSWERS["tolerance"]["reducts_missing_matches_anything"]


def test_tolerance_on_more_rows_than_one_run():
    random = np.random.default_rng(0)
    X = random.integers(0, 4, (400, 12)).astype(float)
    y = (X[:, 3] + X[:, 7]) // 3
    X[random.random(X.shape) < 0.03] = np.nan
    assert make_reducer("tolerance").fit(X, y).selected_.tolist() == literal.tolerance(X, y)


def test_dominance_counts_the_rows_that_drsa_does():
    X, y = public_set("iris")
    labels = np.unique(y, return_inverse=True)[1][::5]
    consistency = Consistency(X.to_numpy()[::5].T, labels, np.ones(4, dtype=bool))
    for case in ANSWERS["dominance"]["cases"]:
        assert consistency.consistent(case["attributes"]).sum() == case["consistent_rows"]


def test_dominance_equals_the_literal_version():
    for seed in range(40):
        X, y, nominal = awkward_table(seed)
        X, settings = np.nan_to_num(X), {"nominal": nominal, "decreasing": range(seed % 2)}
        selected = make_reducer("dominance", **settings).fit(X, y).selected_
        assert selected.tolist() == literal.dominance(X, y, **settings), seed


def test_dominance_on_more_rows_than_one_run():
    X = np.random.default_rng(0).random((500, 9))
    y = np.digitize(X[:, 2] + X[:, 5] - X[:, 7], [0.2, 0.8])
    assert make_reducer("dominance").fit(X, y).selected_.tolist() == literal.dominance(X, y)


def test_the_order_of_the_classes():
    X, words = [[3, 1, 2], [2, 2, 3], [1, 3, 1]], ["low", "medium", "high"]
    assert make_reducer("dominance", order=words).fit(X, words).selected_.tolist() == [1]
    assert make_reducer("dominance", order=words[::-1]).fit(X, words).selected_.tolist() == [0]
    assert make_reducer("dominance").fit(X, ["2", "9", "10"]).selected_.tolist() == [1]
    assert make_reducer("dominance", order=[3, 2, 1]).fit(X, [1, 2, 3]).selected_.tolist() == [0]
    for order, message in [
        ((), "needs the order"),
        (words[:2], "lacks the class 'high'"),
        (words * 2, "twice"),
    ]:
        with pytest.raises(InputError, match=message):
            make_reducer("dominance", order=order).fit(X, words)


def test_of_two_text_classes_it_names_the_one_taken_for_the_higher():
    reduct = make_reducer("dominance").fit([[9, 0], [8, 1], [1, 0], [2, 1]], list("aabb")).reduct_
    assert reduct.selected == (0,) and reduct.stop.endswith("'a' is taken for the higher class")
