"""What both rule classifiers do, and their rules as plain data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from rsbench import InputError
from rsbench.rules.ensemble import ReductEnsemble
from rsbench.rules.lem2 import LEM2
from rsbench.rules.ruleset import RuleSet
from tests.support import public_set

each_classifier = pytest.mark.parametrize(
    "classifier", [LEM2(), ReductEnsemble(size=5), ReductEnsemble(size=5, members="bireducts")], ids=repr
)


@each_classifier
def test_the_checks_of_scikit_learn(classifier):
    outcomes = check_estimator(classifier, on_fail=None, on_skip=None)
    assert {each["check_name"]: each["exception"] for each in outcomes if each["status"] == "failed"} == {}


@each_classifier
@pytest.mark.parametrize("scales", [None, {"method": "nested_width"}], ids=str)
def test_stored_rules_predict_alone(classifier, scales):
    X, y = public_set("wine")
    X = X.assign(cellar=np.where(X.proline > 700, "北", "007"), empty=np.nan).drop(columns="proline")
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.05)
    fitted, new = clone(classifier).set_params(scales=scales).fit(X[::2], y[::2]), X[1::2].copy()
    new.loc[new.index[::7], "cellar"] = "unseen"
    rules = RuleSet.model_validate_json(fitted.rules_.model_dump_json())
    needed = new[list(rules.fill)[::-1]]
    assert np.array_equal(rules.predict_proba(needed), fitted.predict_proba(new))
    assert rules.predict(needed).tolist() == fitted.predict(new).astype(str).tolist()
    assert fitted.score(new, y[1::2]) > 0.6
    with pytest.raises(InputError, match=f"lacks columns that the rules use: {needed.columns[0]}"):
        rules.predict(needed.iloc[:, 1:])


@each_classifier
def test_support_and_confidence_hold_in_the_units_of_the_table(classifier):
    X, y = public_set("iris")
    for rule in clone(classifier).fit(X, y).rules_.rules:
        rows = np.ones(len(X), dtype=bool)
        for condition in rule.conditions:
            rows &= X[condition.attribute].between(condition.above or 0, condition.at_most or 99, "right")
        assert (rule.support, rule.confidence) == (rows.mean(), (y[rows].astype(str) == rule.decision).mean())


@each_classifier
def test_with_nothing_to_go_by_the_commonest_class_wins(classifier):
    X = pd.DataFrame({"a": [1.0] * 5, "b": ["p"] * 5})
    fitted = clone(classifier).fit(X, list("xyyyz"))
    assert fitted.predict(X).tolist() == fitted.rules_.predict(X).tolist() == ["y"] * 5


def test_a_value_at_a_cut_is_in_the_lower_interval():
    X = pd.DataFrame({"dose": [1, 2, 3, 4, 5, 6]})
    fitted = LEM2(scales={"cuts": {"dose": [2, 4.5]}}).fit(X, list("aabbcc"))
    assert list(map(str, fitted.rules_.rules)) == ["dose ≤ 2 → a", "2 < dose ≤ 4.5 → b", "dose > 4.5 → c"]


def test_a_given_scale_is_read_at_its_finest():
    X = pd.DataFrame({"a@1": [1, 2, 3, 4], "a@2": [0, 0, 1, 1]})
    assert LEM2().fit(X, list("pqpq")).rules_.predict(X).tolist() == list("pqpq")


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (LEM2(rules="sure"), "LEM2: rules cannot be 'sure'"),
        (LEM2(nominal="x7"), "there is no attribute 'x7'"),
        (ReductEnsemble(epsilon=1), "epsilon cannot be 1"),
        (ReductEnsemble(scales={"bins": 1}), "scales.bins cannot be 1"),
    ],
)
def test_a_bad_parameter(classifier, message):
    with pytest.raises(InputError, match=message):
        classifier.fit([[0], [1]], ["a", "b"])
