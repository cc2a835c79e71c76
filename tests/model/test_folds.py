import numpy as np
import pandas as pd
import pytest

import rsbench
from rsbench.evaluation.judge import Judge
from rsbench.model.folds import assign_folds, fold_count, held_out
from tests.experiments import (
    carried_out,
    experiment,
    own_registry,  # noqa: F401
    planned,
    two_classes,
)


@pytest.mark.parametrize("sizes", [(50, 50), (7, 5), (3,) * 16, (61, 23, 9, 1), (1, 1, 30)])
def test_classes_and_rows_are_spread_as_evenly_as_they_go(sizes):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    counts = pd.crosstab(assign_folds(labels, np.arange(len(labels)), 10, seed=1), labels).to_numpy()
    assert len(counts) == 10
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(axis=1)) <= 1


def test_folds_are_shuffled_by_the_seed():
    first, again, other = (assign_folds(np.arange(40) % 2, np.arange(40), 4, seed) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).mean() > 0.5


def test_cases_stay_whole_and_folds_stay_stratified():
    random = np.random.default_rng(0)
    cases = random.integers(0, 100, 400)
    labels = (cases % 4 == 0).astype(int)
    folds = assign_folds(labels, cases, 5, seed=0)
    assert pd.Series(folds).groupby(cases).nunique().max() == 1
    assert np.ptp(pd.crosstab(folds, labels).to_numpy(), axis=0).max() <= 2


def test_the_names_of_the_classes_change_no_fold():
    labels = np.random.default_rng(0).integers(0, 3, 50)
    assert (assign_folds(labels, np.arange(50), 4, 0) == assign_folds(2 - labels, np.arange(50), 4, 0)).all()


@pytest.mark.parametrize(
    ("cases", "wanted", "count"), [(149, 150, 149), (149, 10, 10), (12, 20, 12), (9, 10, 3)]
)
def test_too_many_folds_become_leave_one_out_unless_the_table_is_tiny(cases, wanted, count):
    assert fold_count(np.arange(cases) % 3, np.arange(cases), wanted) == count


def test_a_hold_out_takes_its_share_of_each_class_in_whole_cases():
    cases = np.arange(200) // 2
    labels = (cases < 20).astype(int)
    test = held_out(labels, cases, 0.3, seed=1)
    assert np.bincount(labels[test]).tolist() == [48, 12]
    assert set(np.bincount(cases[test])) == {0, 2}
    assert test.tolist() != held_out(labels, cases, 0.3, seed=2).tolist()


def test_copies_and_groups_stay_together_in_outer_and_inner_folds(tmp_path, monkeypatch):
    # Column a is the same within a patient, so a value on both sides would show a split.
    table = two_classes(40).assign(patient=[f"p{i // 2}" for i in range(40)], a=np.arange(40) // 2 * 1.5)
    table = pd.concat([table, table.assign(patient=table.patient + "x")])
    rsbench.register(lambda X, y, size=1: list(range(size)), "first_few")
    plan = planned(tmp_path, table, [{"name": "first_few", "size": [1, 2]}], entry={"groups": "patient"})
    for fold in plan.datasets[0].folds:
        assert not set(table.a.iloc[fold.train]) & set(table.a.iloc[fold.test])
    shared = []

    def classify(self, train_X, train_y, X, n_classes, scored):
        if len(X) < 80:
            shared.append(set(train_X[:, 0]) & set(X[:, 0]))
        return np.zeros(len(X), np.int32), np.zeros((len(X), n_classes))[scored]

    monkeypatch.setattr(Judge, "classify", classify)
    carried_out(plan, tmp_path / "out")
    assert shared == [set()] * (4 * 5 * 2)


def test_every_algorithm_gets_the_same_folds_and_each_repeat_its_own(tmp_path):
    seen = {"one": [], "two": []}
    rsbench.register(lambda X, y, who="": seen[who].append(X.tobytes()) or [0], "spy")
    algorithms = [{"name": "spy", "who": who} for who in seen]
    plan = planned(tmp_path, two_classes(), algorithms, validation={"folds": 4, "repeats": 3})
    results = carried_out(plan, tmp_path / "out")
    assert sorted(seen["one"]) == sorted(seen["two"])
    assert len(set(seen["one"])) == 12
    for repeat in (1, 2, 3):
        tested = [fold.test for fold in plan.datasets[0].folds if fold.repeat == repeat]
        assert sorted(np.concatenate(tested)) == list(range(60))
    assert results.folds.groupby(["repeat", "fold"]).size().tolist() == [2] * 12
    accuracy = results.folds.accuracy[:12]
    assert results.summary.accuracy[0] == pytest.approx(accuracy.mean())
    assert results.summary.accuracy_sd[0] == pytest.approx(accuracy.std(ddof=1))


@pytest.mark.parametrize("classes", ["a" * 7 + "b" * 5, "a" * 12 + "b" * 12 + "c"])
def test_small_classes_run_with_one_notice(tmp_path, classes):
    table = two_classes(len(classes)).assign(**{"class": list(classes)})
    algorithms = ["msds", {"name": "fsiar", "k": [0.1, 0.9]}]
    results = experiment(
        tmp_path, table, algorithms, classifiers=["knn", "svm", "naive_bayes"], validation={}
    )
    assert set(results.folds.status) == {"ok"}
    assert results.folds.fold.max() == 10
    (notice,) = results.manifest["notices"]
    assert "spread as evenly as they go" in notice


def test_repeats_that_are_split_get_a_notice(tmp_path):
    table = pd.DataFrame({"a": [0, 1] * 15, "b": [0, 0, 1] * 10, "class": ["x", "y"] * 15})
    [notice] = planned(tmp_path, table, ["all_attributes"]).notices()
    assert notice.startswith("table: 26 of 30 rows repeat another")
