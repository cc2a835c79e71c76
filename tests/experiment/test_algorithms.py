"""What reducers declare, prefilters, and the defaults that a config gives them."""

import time

import numpy as np
import pandas as pd
import pytest

import rsbench
from rsbench.experiment.config.loading import load_config
from rsbench.experiment.planning.plan import make_plan
from rsbench.reducers.contract import check_reducer
from tests.experiments import experiment, own_registry, planned, selected, two_classes  # noqa: F401


def test_a_plugins_ranking_is_fitted_once_and_cut_at_each_k(tmp_path):
    calls = []

    @rsbench.register
    @rsbench.declare(ranking=True)
    def backwards(X, y, shift=0):
        calls.append(shift)
        return np.roll(np.arange(X.shape[1])[::-1], shift)

    reducts = experiment(
        tmp_path, two_classes(), [{"name": "backwards", "k": "1:3:1", "shift": [0, 1]}]
    ).reducts
    assert sorted(calls) == [0] * 4 + [1] * 4
    assert set(reducts.numbers) == {"5", "5 4", "5 4 3", "1", "1 5", "1 5 4"}


def test_a_full_ranking_never_counts_as_keeping_everything(tmp_path):
    rsbench.register(lambda X, y: X.var(axis=0).argsort(), "order")
    rsbench.register(lambda X, y: [4, 3, 2, 1, 0], "needs_all")
    rsbench.register(lambda X, y, top=50: X.var(axis=0).argsort()[:top], "top")
    summary = experiment(tmp_path, two_classes(), ["order", "needs_all", "top"]).summary
    assert summary.status.tolist() == ["failed", "ok", "ok"] and "ranking=True" in summary.reason[0]
    with pytest.raises(rsbench.InputError, match="ranking=True"):
        planned(tmp_path, two_classes(), [{"name": "order", "k": 2}])


def test_a_plugin_gets_what_it_declares():
    @rsbench.register
    @rsbench.declare(supervised=False, takes_gaps=True)
    def gappy(X, y):
        assert y is None
        return np.isnan(X).any(axis=0)

    X = [[1, np.nan, 3], [2, 5, 4]]
    assert rsbench.make_reducer("gappy").fit(X).selected_.tolist() == [1]
    assert rsbench.make_reducer("gappy").fit(X, ["a", "b"]).selected_.tolist() == [1]


def test_depending_on_the_order_of_the_classes_must_be_declared():
    def highest_in_the_first_class(X, y):
        return [X[y == 0].mean(axis=0).argmax()]

    def faults():
        rsbench.register(highest_in_the_first_class, "ordered")
        return [each.check for each in check_reducer(rsbench.make_reducer("ordered")) if each.fault]

    assert any("Renaming the classes" in check for check in faults())
    rsbench.declare(ordered_classes=True)(highest_in_the_first_class)
    assert not any("Renaming the classes" in check for check in faults())


def test_each_grid_point_of_a_plugin_has_its_own_time(tmp_path):
    rsbench.register(lambda X, y, pause=0.0: time.sleep(pause) or [0], "sleepy")
    seconds = experiment(tmp_path, two_classes(), [{"name": "sleepy", "pause": [0, 0.05]}]).reducts.seconds
    assert (seconds[1::2] >= 0.05).all()


def test_a_prefilter_is_fitted_on_each_folds_training_rows(tmp_path):
    table, prices = two_classes(60, 20, signal=0.3), list(range(20, 0, -1))
    X, y = table.iloc[:, :-1], table["class"]
    algorithm = {"name": "msds", "prefilter": {"name": "relieff", "k": 6}}
    config = {"costs": prices, "scales": {"cuts": {"t": [0]}}}
    reducts = experiment(tmp_path, table, [algorithm], **config).reducts
    for fold in planned(tmp_path, table, [algorithm], **config).datasets[0].folds:
        rows = X.iloc[fold.train], y.iloc[fold.train]
        kept = np.sort(rsbench.make_reducer("relieff", k=6).fit(*rows).selected_)
        scales = {"cuts": {"t": [0]}} if 19 in kept else None
        msds = rsbench.make_reducer("msds", costs=[prices[a] for a in kept], scales=scales)
        msds.fit(rows[0].iloc[:, kept], rows[1])
        assert selected(reducts.numbers[fold.fold - 1]) == kept[msds.selected_].tolist()
        assert reducts.ttc[fold.fold - 1] == msds.ttc_
    with pytest.raises(rsbench.InputError, match="include names attributes that the prefilter may drop"):
        planned(tmp_path, table, [algorithm | {"name": "min_cost", "include": [0]}])


@pytest.mark.parametrize(
    ("costs", "ttc", "discount"),
    [([900, 800], 900, None), (None, 1, None), ({"prices": [900, 800], "lambda": 1.5}, 450, 1.5)],
)
def test_a_price_holds_at_every_scale_unless_lambda_is_given(tmp_path, costs, ttc, discount):
    results = experiment(
        tmp_path,
        two_classes(columns=2).assign(a=lambda t: t.a + 50 * (t["class"] == "no")),
        ["min_cost"],
        costs=costs,
    )
    assert (results.summary.ttc[0], results.manifest["datasets"][0]["discount"]) == (ttc, discount)


def test_drawn_costs_keep_the_papers_lambda(tmp_path):
    assert planned(tmp_path, two_classes(), ["msds"], costs={"high": 50}).datasets[0].discount == 1.5


def test_one_wild_cell_is_named_and_changes_next_to_nothing(tmp_path):
    X = np.random.default_rng(0).normal(100, 15, (300, 4)).round(1)
    table = pd.DataFrame(X, columns=list("abcd")).assign(**{"class": np.where(X[:, 0] > 100, "ill", "well")})
    algorithms = ["msds", "neighborhood", "all_attributes"]
    clean = experiment(tmp_path / "clean", table, algorithms).summary.accuracy
    table.loc[table.a.idxmax(), "a"] = 9999
    wild = experiment(tmp_path / "wild", table, algorithms)
    assert abs(wild.summary.accuracy - clean).max() < 0.04
    assert f"9999 in a of data row {table.a.idxmax() + 1}" in wild.manifest["notices"][0]
    assert experiment(tmp_path / "kept", table, algorithms, outliers="keep").summary.accuracy.max() < 0.8


def test_a_collection_stands_for_its_sets_and_one_may_have_its_own_keys():
    config = {
        "datasets": ["wide", {"name": "cleveland", "costs": "published"}],
        "algorithms": "all_attributes",
    }
    plan = make_plan(load_config(config))
    assert {"colon", "srbct"} < set(plan.names)
    assert plan.datasets[-1].prices.total(range(13)) == pytest.approx(323.97)
    config["datasets"] = [{"name": "colon", "scales": {"bins": 7}}, "wide", "wide"]
    assert make_plan(load_config(config)).datasets[0].scaling.bins == 7


def test_a_run_too_large_for_memory_is_refused_and_a_dry_run_counts_every_part(tmp_path):
    with pytest.raises(rsbench.InputError, match="80,010,000 results, over 5,000,000"):
        planned(
            tmp_path, two_classes(), [{"name": "msds", "delta": "-8:0:0.001"}], validation={"repeats": 1000}
        )
    studies = {"noise": {"labels": [0.1, 0.2]}, "cost_draws": {"count": 5}, "timing": {"rows": [0.5, 1]}}
    plan = planned(tmp_path, two_classes(), [{"name": "msds", "delta": [-1, 0]}], **studies)
    assert list(plan.amounts().values()) == [8, 24, 10, 12]
