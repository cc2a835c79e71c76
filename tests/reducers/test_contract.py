"""What every reducer does, and the Python interface."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import rsbench
from rsbench import reducers
from rsbench.experiment.config.document import typed_value
from rsbench.experiment.config.ranges import numbers
from rsbench.reducers.contract import check_reducer
from tests.cli.typed import patients

# These choose without looking at the table.
BLIND = {"random_subset", "fixed"}

pytestmark = pytest.mark.filterwarnings("ignore:No features were selected")
each_reducer = pytest.mark.parametrize("name", reducers.BUILT_IN)


@pytest.fixture
def table(cli):
    table = patients()
    return table.drop(columns="diagnosis"), table.diagnosis


@each_reducer
def test_the_contract(name):
    findings = check_reducer(rsbench.make_reducer(name))
    assert {f.check: f.fault for f in findings if f.fault and not (f.convention and name in BLIND)} == {}


@each_reducer
def test_the_checks_of_scikit_learn(name):
    outcomes = check_estimator(rsbench.make_reducer(name), on_fail=None, on_skip=None)
    assert {each["check_name"]: each["exception"] for each in outcomes if each["status"] == "failed"} == {}


@each_reducer
def test_a_data_frame_keeps_its_names_and_values_through_a_pickle(name, table):
    X, y = table
    X.loc[3, "glucose"] = np.nan
    before = X.copy(), y.copy()
    reducer = pickle.loads(pickle.dumps(rsbench.make_reducer(name).set_output(transform="pandas").fit(X, y)))
    chosen = X.columns[np.sort(reducer.selected_)]
    assert reducer.transform(X).equals(X[chosen]) and list(reducer.get_feature_names_out()) == list(chosen)
    assert X.equals(before[0]) and y.equals(before[1])
    assert type(reducer) is getattr(reducers, type(reducer).__name__) and reducer.name == name


def typed_grid(text):
    return numbers(np.atleast_1d(typed_value(text, "")).tolist())


@pytest.mark.parametrize("name", [name for name in reducers.BUILT_IN if name != "fixed"])
def test_its_usual_grid_works_in_a_search_over_a_pipeline(name, table):
    reducer = rsbench.make_reducer(name)
    grid = {
        f"reduce__{reducer.parameter_key(key)}": typed_grid(values)[:2]
        for key, values in list(reducer.usual_grid.items())[:1]
    }
    pipeline = Pipeline([("reduce", reducer), ("classify", DecisionTreeClassifier(random_state=0))])
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(
        table[0].drop(columns="ward"), table[1]
    )
    assert search.best_score_ == 1


def test_a_reducer_on_arrays():
    X = np.array([[5, 0], [7, 100], [7, 900], [5, 1000]])
    reducer = rsbench.make_reducer("fsiar", k=0.1, epsilon=0.02).fit(X, ["a", "a", "b", "b"])
    assert reducer.selected_.tolist() == [1] and np.array_equal(reducer.transform(X), X[:, [1]])


def test_the_cheapest_tests(table):
    X, y = table[0][["glucose", "mri"]], table[1]
    tests = rsbench.make_reducer("min_cost", costs={"glucose": 12, "mri": [900, 600, 400]}).fit(X, y)
    assert (tests.selected_.tolist(), tests.scales_.tolist()) == ([0], [1])
    assert (tests.ttc_, tests.coverage_, tests.lower_bound_) == (12, 1, 12)
    assert tests.set_params(include="mri").fit(X, y).ttc_ == 400


def test_given_scales_are_one_attribute():
    X = pd.DataFrame({"a@1": [1, 2, 1, 2], "b@1": [1, 2, 3, 4], "a@2": [0] * 4, "b@2": [0, 0, 1, 1]})
    tests = rsbench.make_reducer("min_cost", costs={"a": [2, 1], "b": [9, 4]}).fit(X, list("ppqq"))
    assert (tests.selected_.tolist(), tests.scales_.tolist(), tests.ttc_) == ([1], [2], 4)
    assert tests.get_feature_names_out().tolist() == ["b@2"]


def test_an_at_sign_alone_is_only_a_name():
    X = pd.DataFrame({"speed@60": [0, 1], "speed@90": [0, 1]})
    assert rsbench.make_reducer("msds").fit(X, [0, 1]).schema_.names == ("speed@60", "speed@90")
    with pytest.raises(rsbench.InputError, match="must be named speed@1, speed@2"):
        rsbench.make_reducer("msds").fit(X.set_axis(["speed@1", "speed@3"], axis=1), [0, 1])


@pytest.mark.parametrize("backend", [None, "numpy_nullable", "pyarrow"])
def test_text_and_gaps_in_any_container(backend):
    rows = [[1, "p"], [np.nan, "p"], [3, "q"], [1, "q"]]
    X = pd.DataFrame(rows).convert_dtypes(dtype_backend=backend) if backend else rows
    reducer = rsbench.make_reducer("msds").fit(X, list("aabb"))
    assert (reducer.schema_.categories, reducer.selected_.tolist()) == ((None, ("p", "q")), [1])


def test_a_run_gives_a_summary(cli, no_files_of_reports):
    summary = rsbench.run("configs/msds_wine.yaml", settings=["folds=2"], jobs=1).summary
    assert set(summary.algorithm) == {"msds", "min_cost", "all_attributes"}
    assert summary.query("algorithm == 'all_attributes'").n_attributes.tolist() == [13, 13]
    assert summary.accuracy.between(0.6, 1).all()


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("fisar", {}, "did you mean 'fsiar'"),
        ("fsiar", {"eps": 1}, "did you mean 'epsilon'"),
        ("fsiar", {"k": 2}, "k cannot be 2"),
        ("msds", {"scales": {"bins": 1}}, "scales.bins cannot be 1"),
    ],
)
def test_a_bad_name_or_parameter(name, parameters, message):
    with pytest.raises(rsbench.InputError, match=message):
        rsbench.make_reducer(name, **parameters)


def test_columns_of_one_name_are_refused():
    with pytest.raises(rsbench.InputError, match="2 columns are named 'a'"):
        rsbench.make_reducer("msds").fit(pd.DataFrame([[0, 1], [1, 0]], columns=["a", "a"]), [0, 1])


def test_every_public_name_exists():
    assert all(callable(getattr(rsbench, name)) for name in rsbench.__all__)
