"""Multi-scale tables: made from numbers, from the user's cuts and groups, or given as columns."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from rsbench.errors import InputError
from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Binning, Scales
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable
from rsbench.reducers.registry import make_reducer
from tests.literal import partitions as literal
from tests.literal.scales import binned

GAP = np.nan
METHODS = ["nested_width", "std_merge", "quantile", "mdlp", "chimerge", "md_global"]


def fitted(columns, **scaling):
    table = InformationTable.of(pd.DataFrame(columns))
    problem = Problem(table, np.arange(len(table)) % 2)
    return problem, Scales(problem, Scaling(**scaling))


def features(scales, columns, scale, attribute=0):
    return scales.features(
        InformationTable.like(scales.schema, pd.DataFrame(columns)), attribute, scale
    ).tolist()


def groups_of_rows(values):
    return pd.factorize(pd.Series(list(values)))[0].tolist()


@pytest.mark.parametrize("method", ["nested_width", "std_merge"])
@pytest.mark.parametrize(("bins", "count"), [(2, 1), (4, 3), (5, 4), (120, 3)])
def test_bins_equal_the_definition(method, bins, count):
    rng = np.random.default_rng(bins)
    columns = {
        "normal": np.where(rng.random(300) < 0.1, GAP, rng.normal(size=300)),
        "on cut points": rng.integers(0, 25, 300) * 0.1,
        "skewed": rng.choice([0, 1, 2, 1000], 300),
        "yes or no": rng.choice([0, 7, GAP], 300),
    }
    problem, scales = fitted(columns, method=method, bins=bins, count=count, classifier_input="bins")
    coded = scales.coded(problem)
    for attribute, column in enumerate(columns.values()):
        expected = binned(column.tolist(), lambda own: literal.column_scales(own, method, bins, count))
        assert scales.counts[attribute] == len(expected)
        for test, values in zip(coded.tests(attribute), expected, strict=True):
            assert groups_of_rows(coded.codes[:, test]) == groups_of_rows(values)
            assert (
                scales.features(problem.table, attribute, coded.scale[test]) == coded.codes[:, test]
            ).all()
    assert (coded.codes < coded.widths).all()
    assert (scales.coded(problem, depth=1).codes == coded.codes[:, coded.starts[:-1]]).all()


def test_cut_points_are_described_in_the_columns_units():
    _, scales = fitted({"a": [-60, -7, 0, 5, 60], "b": [0, 7, 0, 0, 0], "c": [3] * 5, "d": list("xyxzx")})
    assert scales.counts == (3, 1, 1, 1)
    assert scales.describe(0, 3) == [-30, 0, 30]
    assert scales.describe(0, 2) == [-40, -30, -20, 0, 20, 30, 40]
    assert [scales.describe(attribute, 1) for attribute in (1, 2, 3)] == [[3.5], [], [["x"], ["y"], ["z"]]]


def test_a_few_values_stay_distinct_at_the_finest_scale():
    _, scales = fitted({"a": [0, 1, 100]}, classifier_input="bins")
    assert features(scales, {"a": [0, 1, 100]}, 1) == [0, 1, 12]
    assert features(scales, {"a": [0, 1, 100]}, 3) == [0, 0, 3]


def test_new_rows_are_imputed_and_fall_into_the_nearest_bin():
    _, scales = fitted({"a": [0, 10, 30, 70, 100], "constant": [5] * 5})
    new = {"a": [-50, 25, 26, GAP, 900], "constant": [0, 5, 9, GAP, 5]}
    assert features(scales, new, 3) == pytest.approx([0, 0, 1 / 3, 1 / 3, 1])
    assert features(scales, new, 1, attribute=1) == [0] * 5


@pytest.mark.parametrize("method", METHODS)
def test_a_gap_never_has_a_bin_of_its_own(method):
    rng = np.random.default_rng(0)
    classes = np.arange(60) % 2
    columns = {
        "flag": (rng.random(60) < 0.3) * 1.0,
        "three values": rng.choice([0.0, 1, 10], 60),
        "two clusters": classes * 100 + rng.normal(size=60),
        "own cuts": classes * 100 + rng.normal(size=60),
        "given@1": classes * 10.0,
    }
    for values in columns.values():
        values[:7] = GAP
    problem, scales = fitted(columns, method=method, cuts={"own cuts": [30, 70]})
    for codes in scales.coded(problem).codes.T:
        assert codes[0] in codes[7:]
    assert scales.describe(0, 1) == [0.5] and features(scales, columns, 1)[0] == 0


@pytest.mark.parametrize("method", METHODS)
def test_a_binning_kept_as_json_bins_new_rows_as_the_fitted_scales_do(method):
    rng = np.random.default_rng(1)
    columns = {"a": rng.integers(0, 25, 80) * 0.1 + np.arange(80) % 2, "b": rng.choice(list("xyz"), 80)}
    problem, scales = fitted(columns, method=method, classifier_input="bins", groups={"b": [["x", "z"]]})
    coded = scales.coded(problem)
    for test, (attribute, scale) in enumerate(zip(coded.attribute, coded.scale, strict=True)):
        binning = Binning(**json.loads(json.dumps(asdict(scales.binning(attribute, scale)), allow_nan=False)))
        assert binning.apply(problem.table.cells[attribute]).tolist() == coded.codes[:, test].tolist()
    binning = scales.binning(0, 1)
    assert np.add(binning.edges, binning.origin) == pytest.approx(scales.describe(0, 1), abs=1e-5)


def test_own_cuts_and_groups():
    columns = {"age": [10, 18, 19, 40, 41, 80], "ward": pd.Categorical([1, 2, 3, 4, 1, 1]), "x": range(6)}
    cuts, groups = {"age": [[65, 18, 40], [40]]}, {"ward": [[[1, 3.0]], [["2", 4, "closed"]]]}
    _, scales = fitted(columns, cuts=cuts, groups=groups, count=4, classifier_input="bins")
    assert scales.counts == (2, 3, 4)
    assert features(scales, columns, 1) == [0, 0, 1, 1, 2, 3]
    assert features(scales, columns, 2) == [0, 0, 0, 0, 1, 1]
    assert scales.describe(0, 1) == [18, 40, 65]
    assert scales.describe(1, 2) == [["1", "3"], ["2"], ["4"]]
    assert scales.describe(1, 3) == [["1", "3"], ["2", "4"]]
    assert features(scales, columns | {"ward": [1, 2, 3, 4, GAP, 99]}, 3, attribute=1) == [0, 1, 0, 1, 0, 2]


@pytest.mark.parametrize(
    ("scaling", "message"),
    [
        ({"bins": 1}, "scales.bins cannot be 1"),
        ({"bin": 3}, "scales.bin "),
        ({"cuts": {"age": [[40], [18, 40]]}}, "'age' are not nested: scale 2 cuts at 18"),
        ({"cuts": {"agee": [[40]]}}, "did you mean 'age'"),
        ({"cuts": {"ward": [[1]]}}, "'ward' is nominal"),
        ({"cuts": {"mark": [[1]]}}, "already gives the scales of 'mark'"),
        ({"groups": {"age": [[[10, 20]]]}}, "'age' is numeric"),
        ({"groups": {"ward": [[["a", "b"]], [["b", "c"]]]}}, "scale 3 splits a, b"),
        ({"groups": {"ward": [[["a", "b"], ["b", "c"]]]}}, "lists 'b' 2 times"),
        ({"groups": {"ward": [[["A", "B"]]]}}, "none of its values: a, b, c"),
    ],
)
def test_bad_settings_are_named(scaling, message):
    X = pd.DataFrame({"age": [10, 20, 50], "ward": list("abc"), "mark@1": [1, 2, 3]})
    with pytest.raises(InputError, match=message):
        make_reducer("msds", scales=scaling).fit(X, [0, 1, 0])


def test_equal_settings_hash_alike():
    one, other = Scaling(cuts={"a": [[1]], "b": [[2]]}), Scaling(cuts={"b": [[2.0]], "a": [[1]]})
    assert len({one, other, Scaling(cuts={"a": [[1]], "b": [[3]]})}) == 2


def test_given_scales_are_used_as_they_are():
    columns = {"mark@2": list("FFPP"), "other": [1, 2, 3, 4], "mark@1": [10, 11, 60, 110]}
    problem, scales = fitted(columns)
    assert scales.counts == (2, 3)
    assert scales.coded(problem).codes[:, :2].T.tolist() == [[0, 1, 2, 3], [0, 0, 1, 1]]
    assert features(scales, columns, 1) == [0, 0.01, 0.5, 1]
    assert scales.describe(0, 1) is None
    assert features(fitted(columns, classifier_input="bins")[1], columns, 1) == [10, 11, 60, 110]


def test_given_scales_must_be_nested():
    with pytest.raises(InputError, match="'mark' are not nested: rows 2 and 4 both have 60 in mark@1"):
        fitted({"mark@1": [10, 60, 70, 60], "mark@2": [0, 0, 1, 1]})


def test_gaps_in_given_scales_keep_them_nested():
    columns = {"mark@1": [10, 10, GAP, GAP, 90, 90, 50], "mark@2": ["F", None, "F", "P", "P", "P", "P"]}
    problem, scales = fitted(columns)
    fine, coarse = scales.coded(problem).codes.T
    assert coarse.tolist() == [0, 0, 0, 1, 1, 1, 1]
    assert fine.tolist() == [0, 0, 0, 1, 2, 2, 1]
    assert features(scales, {"mark@1": [10, 33], "mark@2": [None, None]}, 2) == [0, 1]


def test_at_scales_gives_what_was_paid_for_and_transform_the_columns():
    X = pd.DataFrame({"a": [0, 10, 30, 70, 100], "b@1": [1, 2, 3, 4, 5], "b@2": [0, 0, 0, 8, 8]})
    reducer = make_reducer("fixed", attributes=["b", 0], at=[2, 3], scales={"classifier_input": "bins"})
    reducer = clone(reducer).fit(X, list("aaabb"))
    assert reducer.at_scales(X).T.tolist() == [[0, 0, 1, 2, 3], [0, 0, 0, 8, 8]]
    assert reducer.transform(X).tolist() == X[["a", "b@2"]].to_numpy().tolist()
    assert make_reducer("fixed").fit(X, list("aaabb")).at_scales(X).shape == (5, 0)


def test_a_single_scale_needs_no_list_around_it():
    short = Scaling(cuts={"age": [30, 50]}, groups={"ward": [["a", "b"], ["c", 4]]})
    assert short.cuts == {"age": ((30, 50),)} and short.groups == {"ward": ((("a", "b"), ("c", "4")),)}
    assert Scaling(**short.model_dump()) == short


def test_a_list_of_rows_keeps_its_gaps_beside_text():
    rows = [[1, "p"], [2, "p"], [3, "q"], [4, GAP], [5, "q"]]
    tests = make_reducer("fixed", attributes=[1]).fit(rows, list("aabab"))
    assert tests.at_scales(rows).ravel().tolist() == [0, 0, 1, 0, 1]


@pytest.mark.parametrize("name", ["msds", "fsiar", "neighborhood"])
def test_huge_numbers_are_scaled_or_refused(name):
    X, y = np.array([[0, -1], [0, -0.9], [0, 0.9], [0, 1]]), list("aabb")
    assert make_reducer(name).fit(X * 1e300, y).selected_.tolist() == [1]
    with pytest.raises(InputError, match=r"row 1 of column 'x1' is -1e\+308, too large to scale"):
        make_reducer(name).fit(X * 1e308, y)
