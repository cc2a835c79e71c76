"""configs/league.yaml follows the rules that docs/league.md gives."""

import pytest

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.league.budget import BUDGET, grid_for, sizes_for
from rsbench.league.planning import LEFT_OUT, dataset_names, league_config, reducer_names
from rsbench.league.standings import KINDS
from rsbench.reducers import BUILT_IN
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.registry import reducer_class


def test_the_sets_are_all_the_small_ones_without_twins():
    expected = [e.name for e in CATALOGUE.values() if e.is_bundled and not e.twin_of and e.rows <= 2500]
    assert sorted(dataset_names()) == sorted(expected) and len(expected) >= 40
    assert {CATALOGUE[name].kind for name in expected} == set(KINDS)
    assert all(entry.model_fields_set == {"name"} for entry in league_config().datasets)  # no leak is kept


def test_every_reducer_takes_part_or_has_a_reason():
    assert sorted([*reducer_names(), *LEFT_OUT, "fixed"]) == sorted(BUILT_IN)


@pytest.mark.parametrize("name", reducer_names())
def test_the_grid_follows_the_rule(name):
    reducer, entries = reducer_class(name), [e for e in league_config().algorithms if e.name == name]
    if issubclass(reducer, Ranking):
        given = {dataset: entry.parameters for entry in entries for dataset in entry.datasets}
        assert given == {d: {"k": sizes_for(CATALOGUE[d].default_attributes)} for d in dataset_names()}
    else:
        [entry] = entries
        assert entry.parameters == grid_for(reducer) and not entry.datasets
        assert entry.choose == ("best_accuracy" if reducer.cost_sensitive and entry.parameters else None)


def test_two_parameters_share_the_budget():
    assert BUDGET == 4
    assert grid_for(reducer_class("fsiar")) == {"k": [0.3, 0.7], "epsilon": [0.01, 0.04]}
