"""Ensembles against the votes of scikit-rough and RoughSets, and against the definitions."""

import numpy as np
import pytest

from rsbench.rules.ensemble import ReductEnsemble
from tests.literal.discrete import mean_impurity
from tests.rules.tables import ANSWERS, categories, reference_split


def with_members(monkeypatch, name, members):
    """The fitted ensemble of these pairs of attributes and rows, and the rows to predict."""
    X, y, queries = reference_split(name)
    given = [(attributes, np.isin(np.arange(len(y)), rows or range(len(y)))) for attributes, rows in members]
    monkeypatch.setattr(ReductEnsemble, "draw", lambda self, table: given)
    return ReductEnsemble(nominal=range(X.shape[1])).fit(X, y), queries


def drawn_members(monkeypatch, X, y, **parameters):
    members, draw = [], ReductEnsemble.draw
    with monkeypatch.context() as patch:
        patch.setattr(ReductEnsemble, "draw", lambda *given: members.extend(draw(*given)) or members)
        ReductEnsemble(nominal=range(X.shape[1]), size=4, **parameters).fit(X, y)
    return members


@pytest.mark.parametrize("kind", ["reduct", "bireduct"])
def test_the_votes_of_scikit_rough(monkeypatch, kind):
    answers = ANSWERS["ensembles"]
    members = {
        "reduct": [(attributes, None) for attributes in answers["reducts"]],
        "bireduct": [(member["attributes"], member["rows"]) for member in answers["bireducts"]],
    }
    ensemble, queries = with_members(monkeypatch, "lymphography", members[kind])
    expected = np.array(answers[f"{kind}_vote_shares"])
    expected[expected[:, 0] < 0] = ensemble.class_counts_ / ensemble.class_counts_.sum()
    assert ensemble.predict_proba(queries) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("name", ["tiny", "lymphography"])
def test_one_reduct_has_the_rules_of_roughsets(monkeypatch, name):
    answers = ANSWERS["reduct_rules"][name]
    ensemble, queries = with_members(monkeypatch, name, [(answers["attributes"], None)])
    assert len(ensemble.rules_.rules) == answers["n_rules"]
    assert ensemble.predict(queries).tolist() == answers["predict"]


def consistent(X, y, attributes, rows):
    return mean_impurity(X[rows][:, attributes], y[rows], "gini") < 1e-12


@pytest.mark.parametrize("search", ["approximate_reduct", "daar"])
def test_a_bireduct_is_consistent_with_fewest_attributes_and_most_rows(monkeypatch, search):
    for seed in range(6):
        X, y = categories(seed)
        for attributes, rows in drawn_members(monkeypatch, X, y, members="bireducts", search=search):
            assert consistent(X, y, attributes, rows)
            assert not any(consistent(X, y, [b for b in attributes if b != a], rows) for a in attributes)
            for row in np.flatnonzero(~rows):
                assert not consistent(X, y, attributes, rows | (np.arange(len(y)) == row))


def test_members_are_varied_approximate_reducts(monkeypatch):
    X = np.random.default_rng(0).integers(0, 3, (60, 12))
    y = (X[:, :4].sum(axis=1) > 4).astype(int)
    limit = 0.1 * mean_impurity(X[:, []], y, "gini")
    members = [attributes for attributes, _ in drawn_members(monkeypatch, X, y, epsilon=0.1)]
    assert len(set(map(frozenset, members))) > 1
    for attributes in members:
        assert mean_impurity(X[:, attributes], y, "gini") <= limit
        assert all(mean_impurity(X[:, np.setdiff1d(attributes, a)], y, "gini") > limit for a in attributes)
