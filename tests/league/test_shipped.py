"""The shipped results are whole, small, and what today's code computes."""

from dataclasses import replace

import pandas as pd
import pytest

from rsbench.errors import InputError
from rsbench.league.checking import changed_reducers
from rsbench.league.computing import computed, refreshed
from rsbench.league.planning import checksum_of_folds, dataset_names, league_plan, reducer_names
from rsbench.league.stored import SHIPPED, League


def test_a_sample_of_every_reducer_comes_out_as_shipped(league, scheduler):
    plan = league_plan()
    assert league.datasets == {d.name: checksum_of_folds(d) for d in plan.datasets}, "run make league"
    assert changed_reducers(league, plan, reducer_names(), scheduler) == [], "run make league-refresh"


def test_every_cell_is_filled(league):
    summary, pairings = league.tables["summary"], len(dataset_names()) * len(reducer_names())
    assert list(league.reducers) == reducer_names()
    assert summary.accuracy.count() == len(summary) == pairings * 3 * 2
    assert league.tables["folds"].accuracy.count() == pairings * 3 * 5
    assert league.tables["times"].cpu_seconds.count() == pairings


def test_the_headlines_are_the_means_of_the_folds(league):
    keys = ["protocol", "dataset", "algorithm", "classifier"]
    means = league.tables["folds"].groupby(keys).accuracy.mean()
    assert (league.tables["summary"].set_index(keys).accuracy[means.index] - means).abs().max() < 1e-10


def test_they_take_under_3_mb():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 3_000_000


@pytest.mark.parametrize(
    ("table", "column", "value"), [("folds", "accuracy", 0.5), ("reducts", "numbers", "")]
)
def test_the_sample_finds_a_changed_reducer(league, scheduler, table, column, value):
    frame = league.tables[table].copy()
    frame.loc[frame.algorithm == "johnson", column] = value
    stale, reducers = replace(league, tables=league.tables | {table: frame}), ["quickreduct", "johnson"]
    assert changed_reducers(stale, league_plan(["wine"], reducers), reducers, scheduler) == ["johnson"]


def test_other_settings_count_as_a_change(league, scheduler):
    stale = replace(league, reducers={"johnson": "other"})
    assert changed_reducers(stale, league_plan(["iris"], ["johnson"]), ["johnson"], scheduler) == ["johnson"]


def test_a_refresh_equals_a_whole_computation_and_keeps_the_others(scheduler, tmp_path):
    plan = league_plan(["iris", "zoo"], ["all_attributes", "johnson", "variance"])
    computed(plan, scheduler).write(tmp_path / "whole")
    whole = League.read(tmp_path / "whole")
    summary = whole.tables["summary"].copy()
    summary.loc[summary.algorithm != "variance", "accuracy"] = 0
    stale = replace(whole, tables=whole.tables | {"summary": summary})

    partly = refreshed(stale, plan, ["johnson"], scheduler).tables["summary"]
    assert set(partly.algorithm[partly.accuracy == 0]) == {"all_attributes"}
    refreshed(stale, plan, ["johnson", "all_attributes"], scheduler).write(tmp_path / "refreshed")
    for name, frame in League.read(tmp_path / "refreshed").tables.items():
        pd.testing.assert_frame_equal(frame, whole.tables[name])
    with pytest.raises(InputError, match="run `make league`"):
        refreshed(replace(whole, libraries={"numpy": "1"}), plan, ["johnson"], scheduler)


def test_damaged_results_are_refused(tmp_path):
    with pytest.raises(InputError, match="missing or damaged"):
        League.read(tmp_path)
