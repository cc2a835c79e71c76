"""Metrics, clusterers, users' classifiers and the ways to split a table, from config to results."""

from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import rsbench
from rsbench.execution.local import LocalBackend
from rsbench.experiment.config.loading import load_config
from rsbench.experiment.planning.plan import make_plan
from rsbench.plugins import load_plugin
from tests.experiments import Recording, carried_out, experiment, own_registry, planned, two_classes  # noqa: F401

MRMR = {"name": "mrmr", "k": [1, 2, 5]}
MORE = ["auc", "mcc", "precision", "recall", "kappa"]


def test_adding_a_metric_refits_nothing_and_a_stored_folder_gives_it_too(tmp_path):
    config = {"table": two_classes(), "algorithms": [MRMR], "classifiers": ["logistic_regression", "svm"]}
    path = experiment(tmp_path, **config).path
    derived = rsbench.Results(path, more_metrics=tuple(MORE))
    tables = {name: getattr(derived, name) for name in ("folds", "grid", "summary")}
    results = experiment(tmp_path, backend=(backend := Recording()), metrics=MORE, **config)
    assert backend.jobs == []
    for name, frame in tables.items():
        pd.testing.assert_frame_equal(frame[MORE], getattr(results, name)[MORE])
    by_fold = results.predictions("table", "mrmr", "svm").groupby("fold")
    areas = [metrics.roc_auc_score(fold.actual == "yes", fold["score:yes"]) for _, fold in by_fold]
    assert results.summary.auc[1] == pytest.approx(np.mean(areas))
    assert results.summary.auc_sd[1] == pytest.approx(np.std(areas, ddof=1))


def rare_class():
    """Column a finds the rare class at the price of some false alarms, and b is constant."""
    ill = np.arange(200) < 20
    alarm = ill | (np.arange(200) >= 170)
    return pd.DataFrame(
        {"a": alarm + np.arange(200) % 7 / 100, "b": 1, "class": np.where(ill, "ill", "well")}
    )


@pytest.mark.parametrize("protocol", ["nested", "whole_table"])
@pytest.mark.parametrize(
    ("metric", "chosen"), [("accuracy", "[1]"), ("balanced_accuracy", "[0]"), ("auc", "[0]")]
)
def test_the_metric_drives_the_tuning(tmp_path, protocol, metric, chosen):
    algorithms = [{"name": "fixed", "attributes": [[1], [0]]}]
    config = {"classifiers": ["naive_bayes"], "validation": {"protocol": protocol, "folds": 4}}
    results = experiment(tmp_path, rare_class(), algorithms, metric=metric, **config)
    assert chosen in results.summary.parameters[0] and results.manifest["metric"] == metric


def test_a_users_metric_is_one_declaration(tmp_path):
    @rsbench.metric("Sensitivity", percent=True)
    def sensitivity(prediction):
        return prediction.confusion[0, 0] / prediction.confusion[0].sum()

    results = experiment(
        tmp_path, rare_class(), ["all_attributes"], classifiers="naive_bayes", metric="sensitivity"
    )
    assert results.summary.sensitivity[0] == 1
    assert results.manifest["metrics"][-1] == {"name": "sensitivity", "title": "Sensitivity", "percent": True}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"metrics": ["acu"]}, "there is no metric 'acu'"),
        ({"metric": "nmi"}, "a metric of clusterers"),
        ({"classifiers": []}, "classifiers is empty"),
        (
            {"clusterers": [{"name": "sklearn.cluster.AgglomerativeClustering", "memory": "."}]},
            "never runs code",
        ),
        ({"validation": {"folds": "loo"}}, "leave_one_out"),
    ],
)
def test_a_mistake_is_named(tmp_path, config, message):
    with pytest.raises(rsbench.InputError, match=message):
        planned(tmp_path, two_classes(), ["msds"], **config)


def test_kmeans_on_the_whole_of_iris_gives_the_published_scores(tmp_path):
    algorithms = [
        {"name": "fixed", "attributes": [3]},
        {"name": "fixed", "label": "grid", "attributes": [[0], [3]]},
    ]
    clusterers = [{"name": "kmeans", "n_init": 10}, "sklearn.cluster.AgglomerativeClustering"]
    validation = {"protocol": ["whole_table", "nested"], "folds": 3}
    config = {
        "datasets": "iris",
        "algorithms": algorithms,
        "clusterers": clusterers,
        "validation": validation,
    }
    summary = carried_out(make_plan(load_config(config)), tmp_path).summary
    assert set(summary.classifier) == {"kmeans", "sklearn.cluster.AgglomerativeClustering"}
    assert summary[["accuracy", "ari"]].iloc[0].tolist() == pytest.approx([0.96, 0.8857], abs=5e-5)
    assert summary.nmi.between(0.75, 0.9).all() and summary.macro_f1.isna().all()
    assert summary.query("protocol == 'nested'").optimistic.tolist() == [False, False, True, True]


def test_clusters_of_noise_score_chance_on_small_folds(tmp_path):
    table = two_classes(100, signal=0)
    config = {"classifiers": [], "clusterers": "kmeans", "validation": {"folds": 20}}
    summary = experiment(tmp_path, table, ["all_attributes"], **config).summary.iloc[0]
    assert summary.accuracy < 0.62 and summary.nmi < 0.05 and abs(summary.ari) < 0.05


def test_a_users_classifier_is_seeded_set_and_keyed_on_its_file(tmp_path):
    code = "from sklearn.ensemble import ExtraTreesClassifier\ntrees = ExtraTreesClassifier(n_estimators=3)\n"
    config = {"table": two_classes(), "algorithms": ["all_attributes"]}
    accuracies = []
    for text, judged in ((code, 8), (code, 0), (code + "# edited", 4)):
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
        load_plugin(tmp_path / "mine.py")
        classifiers = [{"name": "trees", "max_depth": 2}, "knn"]
        results = experiment(tmp_path, backend=(backend := Recording()), classifiers=classifiers, **config)
        assert backend.judged("test rows") == judged
        accuracies.append(results.summary.accuracy[0])
    by_path = {"name": "sklearn.ensemble.ExtraTreesClassifier", "n_estimators": 3, "max_depth": 2}
    assert accuracies == [experiment(tmp_path, classifiers=[by_path], **config).summary.accuracy[0]] * 3


def test_a_pipeline_or_a_class_is_registered_like_an_algorithm(tmp_path):
    rsbench.register(make_pipeline(StandardScaler(), LogisticRegression()), "scaled")
    rsbench.register(ExtraTreesClassifier)
    classifiers = [
        {"name": "scaled", "logisticregression__C": 2},
        {"name": "ExtraTreesClassifier", "n_estimators": 5},
    ]
    results = experiment(tmp_path, two_classes(signal=5), ["all_attributes"], classifiers=classifiers)
    assert results.summary.accuracy.tolist() == [1, 1]
    assert [judge["source"] for judge in results.manifest["classifiers"]] == ["plug-in"] * 2


def test_a_classifier_that_crashes_or_hangs_costs_only_its_own_cells(tmp_path):
    class Moody(ClassifierMixin, BaseEstimator):
        def __init__(self, mood="fine"):
            self.mood = mood

        def fit(self, X, y):
            import os
            import time

            if self.mood == "crashes":
                os._exit(1)
            time.sleep(600 if self.mood == "hangs" else 0)
            return self

        def predict(self, X):
            return np.full(len(X), 9 if self.mood == "invents" else 0)

    rsbench.register(Moody(), "moody")
    classifiers = [{"name": "moody", "mood": mood} for mood in ("crashes", "hangs", "invents", "fine")]
    config = {"classifiers": classifiers, "time_limit": 2, "validation": {"holdout": 0.5}}
    with closing(LocalBackend(1)) as backend:
        summary = experiment(tmp_path, two_classes(), ["all_attributes"], backend, **config).summary
    assert summary.status.tolist() == ["failed", "timed_out", "failed", "ok"]
    assert "not one of the classes" in summary.reason[2] and summary.accuracy[3] == 0.5


def test_leave_one_out_scores_all_rows_together(tmp_path):
    table = two_classes(40).iloc[5:]
    results = experiment(
        tmp_path, table, ["all_attributes"], validation={"folds": "leave_one_out"}, metrics="mcc"
    )
    X, y = table.iloc[:, :-1], table["class"]
    predicted = cross_val_predict(
        make_pipeline(MinMaxScaler(), KNeighborsClassifier()), X, y, cv=LeaveOneOut()
    )
    expected = [score(y, predicted) for score in (metrics.balanced_accuracy_score, metrics.matthews_corrcoef)]
    assert results.summary[["balanced_accuracy", "mcc"]].iloc[0].tolist() == pytest.approx(expected)
    assert len(results.folds) == 35 and results.summary[["accuracy_sd", "stability"]].isna().all(axis=None)


def test_each_repeat_of_a_hold_out_has_its_own_test_rows(tmp_path):
    results = experiment(tmp_path, two_classes(), [MRMR], validation={"holdout": 0.3, "repeats": 2})
    tested = results.predictions("table", "mrmr", "knn").groupby("repeat")
    assert [part.actual.value_counts().tolist() for _, part in tested] == [[9, 9]] * 2
    assert len({tuple(part.row) for _, part in tested}) == 2


def test_a_mixture_has_a_component_for_each_class(tmp_path):
    judges = {"classifiers": [], "clusterers": ["sklearn.mixture.GaussianMixture"]}
    assert experiment(tmp_path, two_classes(signal=5), ["all_attributes"], **judges).summary.ari[0] == 1


def test_a_tiny_hold_out_gets_a_notice(tmp_path):
    plan = planned(tmp_path, two_classes(), ["all_attributes"], validation={"holdout": 0.1})
    assert plan.notices() == ["table: only 6 of 60 rows are tested, so its figures are rough."]


def test_a_test_file_is_predicted_once_and_its_copies_are_not_trained_on(tmp_path):
    table = two_classes(80).assign(ward=["east", "west", "east", "east"] * 20)
    table.loc[79, "ward"] = "annex"
    table[57:].iloc[:, ::-1].to_csv(tmp_path / "test.csv", index=False)
    plan = planned(tmp_path, table[:60], ["all_attributes"], entry={"test": str(tmp_path / "test.csv")})
    [split] = plan.datasets[0].folds
    assert (split.train.tolist(), split.test.tolist()) == (list(range(57)), list(range(60, 83)))
    assert plan.notices() == ["table: 3 training rows are left out, since the test file repeats them."]
    predicted = carried_out(plan, tmp_path / "out").predictions("table", "all_attributes", "knn")
    assert predicted.actual.tolist() == table["class"][57:].tolist()


def with_test_rows(folder, training, test):
    test.to_csv(folder / "test.csv", index=False)
    return planned(folder, training, ["all_attributes"], entry={"test": str(folder / "test.csv")}).datasets[0]


def test_a_test_file_may_have_one_class(tmp_path):
    assert with_test_rows(tmp_path, two_classes(), two_classes(seed=1)[::2]).n_test_rows == 30


def test_a_test_file_that_leaves_no_training_row_is_refused(tmp_path):
    with pytest.raises(rsbench.InputError, match="nothing to train on"):
        with_test_rows(tmp_path, two_classes(), two_classes())


def test_a_test_file_is_spelt_as_the_training_rows(tmp_path):
    training = two_classes().assign(ward=["east", "west", "west"] * 20)
    test = two_classes(seed=1).assign(ward=["east.", "west", "west"] * 20).replace({"yes": "yes."})
    dataset = with_test_rows(tmp_path, training, test)
    assert dataset.classes == ("no", "yes")
    assert len(set(dataset.table.conditions.cells[-1])) == 2
    with pytest.raises(rsbench.InputError, match=r"'West' in 'ward'.*'west'"):
        with_test_rows(tmp_path, training, test.replace({"west": "West"}))


def test_patients_need_not_repeat_in_a_test_file(tmp_path):
    training = two_classes().assign(patient=np.arange(60) // 3)
    dataset = with_test_rows(tmp_path, training, two_classes(seed=1).assign(patient=np.arange(19, 79)))
    assert dataset.resampling.leaking.tolist() == [57, 58, 59]


def test_a_test_file_that_lacks_a_column_is_refused(tmp_path):
    two_classes(seed=1).drop(columns="b").to_csv(tmp_path / "test.csv", index=False)
    with pytest.raises(rsbench.InputError, match=r"test\.csv.*\bb\b"):
        planned(tmp_path, two_classes(), ["msds"], entry={"test": str(tmp_path / "test.csv")})


def test_a_metric_that_fails_gives_one_line(tmp_path):
    @rsbench.metric("Mean score")
    def mean_score(prediction):
        return prediction.scores[:, 1].mean()

    with pytest.raises(rsbench.InputError, match=r"mean_score gave no number: IndexError.*needs_scores=True"):
        experiment(tmp_path, two_classes(), [MRMR], metric="mean_score")


def test_many_categories_come_as_sparse_columns_with_the_same_results(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    codes = random.integers(0, 90, (400, 2))
    table = pd.DataFrame(np.char.add("v", codes.astype(str)), columns=["p", "q"])
    table = table.assign(x=random.random(400).round(3), **{"class": np.where(codes[:, 0] % 2, "no", "yes")})
    config = {"table": table, "algorithms": ["all_attributes"], "classifiers": ["knn", "svm", "naive_bayes"]}
    config["entry"] = {"keep": ["p"]}
    from_sparse = experiment(tmp_path / "sparse", **config).summary.accuracy
    monkeypatch.setattr("rsbench.evaluation.features._MOST_DENSE_COLUMNS", 1000)
    assert experiment(tmp_path / "dense", **config).summary.accuracy.equals(from_sparse)
