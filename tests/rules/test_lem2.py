"""LEM2 against RoughSets and its literal version."""

import numpy as np
import pytest

from rsbench.rules import lem2
from rsbench.rules.lem2 import LEM2
from tests.literal import rules as literal
from tests.rules.tables import ANSWERS, categories, coded, reference_split


@pytest.mark.parametrize("name", ["tiny", "lymphography"])
def test_the_rules_and_predictions_of_roughsets(name):
    (X, y, queries), answers = reference_split(name), ANSWERS["lem2"][name]
    nominal = range(X.shape[1])
    for kind in ("possible", "certain"):
        rules = LEM2(rules=kind, voting="laplace", nominal=nominal).fit(X, y).rules_.rules
        expected = [(answer["conditions"], answer["class"]) for answer in answers[kind]]
        assert [(coded(rule), int(rule.decision)) for rule in rules] == expected
    for rule, answer in zip(rules, answers["certain"], strict=True):
        expected = answer["support"], answer["confidence"], answer["laplace"], len(answer["rows"])
        assert (rule.support, rule.confidence, rule.weight, rule.covered) == pytest.approx(expected)
    for voting, predicted in answers["predict"].items():
        assert LEM2(voting=voting, nominal=nominal).fit(X, y).predict(queries).tolist() == predicted


@pytest.mark.parametrize("kind", ["certain", "possible"])
def test_equals_the_literal_version(kind):
    for seed in range(25):
        X, y = categories(seed)
        fitted = LEM2(rules=kind, nominal=range(X.shape[1])).fit(X, y)
        expected = literal.lem2(X.tolist(), y.tolist(), kind)
        assert [
            (list(map(tuple, coded(rule))), int(rule.decision)) for rule in fitted.rules_.rules
        ] == expected
        queries = X[::-1] + (X[::-1] == 2)
        assert fitted.predict(queries).tolist() == literal.predict_by_strength(X, y, expected, queries)


@pytest.mark.parametrize("kind", ["certain", "possible"])
@pytest.mark.parametrize(("rows", "most_sets"), [(64, 0), (128, 3), (193, 64), (260, 3)])
def test_sets_of_several_words_and_attributes_without_sets(kind, rows, most_sets, monkeypatch):
    monkeypatch.setattr(lem2, "_MOST_SETS", most_sets)
    random = np.random.default_rng(rows)
    X, y = random.integers(0, [2, 9, 3, 1, 5], (rows, 5)), random.integers(0, 3, rows)
    found = LEM2(rules=kind, nominal=range(5)).fit(X, y).rules_.rules
    expected = literal.lem2(X.tolist(), y.tolist(), kind)
    assert [(list(map(tuple, coded(rule))), int(rule.decision)) for rule in found] == expected
    for rule, (conditions, label) in zip(found, expected, strict=True):
        classes = y[list(literal.covered(X, conditions))]
        assert (rule.covered, rule.confidence) == (len(classes), pytest.approx((classes == label).mean()))
