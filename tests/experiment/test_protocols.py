import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import rsbench
from rsbench.evaluation.predicting import Predictor
from rsbench.evaluation.registry import make_judge
from rsbench.model.decision_table import DecisionTable
from rsbench.model.folds import assign_folds
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.reduct import Reduct
from tests.experiments import (
    Recording,
    carried_out,
    experiment,
    own_registry,  # noqa: F401
    planned,
    selected,
    two_classes,
)

BOTH = {"protocol": ["nested", "whole_table"], "folds": 4}
FSIAR = {"name": "fsiar", "k": [0.1, 0.5, 0.9], "epsilon": [0, 0.02, 0.05]}
CLASSIFIERS = {
    "knn": (KNeighborsClassifier, {"n_neighbors": 3}),
    "cart": (DecisionTreeClassifier, {"random_state": 3}),
    "random_forest": (RandomForestClassifier, {"random_state": 3, "n_estimators": 5}),
    "svm": (SVC, {}),
    "naive_bayes": (GaussianNB, {}),
}


@with_parameters
class Scripted(Reducer):
    """Answers as `answer` says: the attributes, the coverage and the TTC, with slashes between."""

    name = "scripted"
    answer: str = "a/1/1"

    def reduce(self, problem):
        letters, coverage, ttc = self.answer.split("/")
        attributes = tuple(map(problem.schema.index, letters))
        return Reduct(attributes, "as told", coverage=float(coverage), ttc=float(ttc))


@pytest.fixture(autouse=True)
def registered():
    rsbench.register(Scripted)


def scripted(*answers, **entry):
    return {"name": "scripted", "answer": list(answers), **entry}


def mixed_table():
    table = two_classes(80, 4)
    random = np.random.default_rng(1)
    table.insert(2, "ward", np.where(table.a > 1, "north", random.choice(["east", "south", "west"], 80)))
    table.loc[7, "ward"] = "lone"
    return table.mask((random.random(table.shape) < 0.05) & (table.columns != "class"))


def test_pure_noise_scores_chance_unless_the_whole_table_is_reduced(tmp_path):
    summaries = []
    for seed in range(8):
        table = two_classes(60, 100, seed, signal=0)
        defaults = planned(tmp_path / str(seed), table, [FSIAR], validation={})
        assert defaults.config.validation.protocol == ["nested"]
        both = {"protocol": BOTH["protocol"]}
        summaries.append(experiment(tmp_path / str(seed), table, [FSIAR], validation=both).summary)
    accuracy = pd.concat(summaries).groupby("protocol").accuracy.mean()
    assert accuracy["nested"] == pytest.approx(0.5, abs=0.06)
    assert accuracy["whole_table"] > 0.6


def plain_features(X, train, attributes):
    """All rows, as scikit-learn prepares them from the training rows."""
    numeric = make_pipeline(SimpleImputer(), MinMaxScaler())
    nominal = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore"))
    steps = [(nominal if X.columns[i] == "ward" else numeric, [i]) for i in sorted(attributes)]
    return make_column_transformer(*steps, sparse_threshold=0).fit(X.iloc[train]).transform(X)


@pytest.mark.parametrize("protocol", BOTH["protocol"])
def test_results_equal_plain_scikit_learn_on_the_same_folds(tmp_path, protocol):
    table = mixed_table()
    X, y = table.drop(columns="class"), table["class"].to_numpy(dtype=str)
    classifiers = [{"name": name, **parameters} for name, (_, parameters) in CLASSIFIERS.items()]
    validation = {"protocol": protocol, "folds": 4}
    plan = planned(
        tmp_path, table, ["fsiar", "all_attributes"], classifiers=classifiers, validation=validation
    )
    results = carried_out(plan, tmp_path / "out")
    for algorithm in ("fsiar", "all_attributes"):
        expected, correct, reducts = [], {name: [] for name in CLASSIFIERS}, []
        for fold in plan.datasets[0].folds:
            seen = fold.train if protocol == "nested" else slice(None)
            reducts.append(rsbench.make_reducer(algorithm).fit(X.iloc[seen], y[seen]).selected_.tolist())
            features, test = plain_features(X, fold.train, reducts[-1]), fold.test
            shuffled = np.random.default_rng(fold.seed).permutation(fold.train)
            for name, (cls, parameters) in CLASSIFIERS.items():
                predicted = cls(**parameters).fit(features[shuffled], y[shuffled]).predict(features)
                correct[name].append(predicted == y)
                pair = y[test], predicted[test]
                f1 = f1_score(*pair, average="macro")
                expected.append([accuracy_score(*pair), balanced_accuracy_score(*pair), f1, len(reducts[-1])])
        folds, stored, summary = (
            frame[frame.algorithm == algorithm] for frame in (results.folds, results.reducts, results.summary)
        )
        ours = folds.sort_values("fold", kind="stable")
        np.testing.assert_allclose(
            ours[["accuracy", "balanced_accuracy", "macro_f1", "n_attributes"]], expected
        )
        assert list(map(selected, stored.numbers)) == (reducts if protocol == "nested" else reducts[:1])
        agreement = [np.mean([a == b for a, b in combinations(each, 2)]) for each in correct.values()]
        np.testing.assert_allclose(summary.stability, agreement)
        jaccard = np.mean([len({*a} & {*b}) / len({*a, *b}) for a, b in combinations(reducts, 2)])
        np.testing.assert_allclose(summary.jaccard, jaccard if protocol == "nested" else np.nan)


def test_nothing_of_a_test_fold_reaches_the_reduct_or_the_choice(tmp_path):
    table, algorithms = mixed_table(), [FSIAR, {"name": "msds", "delta": [-2, 0], "choose": "best_accuracy"}]
    plan = planned(tmp_path / "before", table, algorithms)
    test = plan.datasets[0].folds[0].test
    table.loc[test, ["a", "b", "c", "d"]] = np.random.default_rng(0).normal(50, 100, (len(test), 4))
    table.loc[test, "ward"] = "annex"
    before, after = carried_out(plan, tmp_path / "out"), experiment(tmp_path / "after", table, algorithms)
    for name, columns in (("reducts", ["numbers", "scales", "stop"]), ("folds", ["chosen", "n_attributes"])):
        old, new = (getattr(results, name).set_index("fold")[columns] for results in (before, after))
        assert old.loc[1].equals(new.loc[1])
        assert not old.equals(new)


@pytest.mark.parametrize("method", ["nested_width", "std_merge", "quantile", "chimerge"])
def test_nothing_of_a_test_fold_reaches_imputation_scaling_or_cut_points(tmp_path, method):
    dataset = planned(tmp_path, mixed_table(), ["msds"]).datasets[0]
    table, fold = dataset.table, dataset.folds[0]
    cells, labels = table.conditions.cells.copy(), table.labels.copy()
    cells[:, fold.test], labels[fold.test] = [[90], [-90], [1], [np.nan], [7]], 0
    changed = DecisionTable(InformationTable(table.conditions.schema, cells), labels, table.cases)
    tests = tuple((attribute, scale) for attribute in range(5) for scale in (0, 1, 2))
    old, new = (
        Predictor(each, fold, make_judge("knn"), Scaling(method=method), tests) for each in (table, changed)
    )
    np.testing.assert_array_equal(old._training.one_hot(tests), new._training.one_hot(tests))
    np.testing.assert_array_equal(new._everything.one_hot(tests)[new._rows], old._training.one_hot(tests))


def test_nested_best_accuracy_is_chosen_on_five_inner_folds(tmp_path):
    table, answers = two_classes(80, signal=0.4), ["abcde", "ab", "cd", "a", "b"]
    plan = planned(tmp_path, table, [scripted(*(f"{letters}/1/1" for letters in answers))])
    results, (dataset,), expected = carried_out(plan, tmp_path / "out"), plan.datasets, []
    for fold in dataset.folds:
        rows = np.random.default_rng(fold.seed).permutation(fold.train)
        y = dataset.table.labels[rows]
        inner = PredefinedSplit(assign_folds(y, rows, 5, fold.seed))
        scaled = [MinMaxScaler().fit_transform(table.loc[rows, list(letters)]) for letters in answers]
        ratings = [cross_val_score(KNeighborsClassifier(), X, y, cv=inner).mean().round(9) for X in scaled]
        expected.append(min(range(5), key=lambda i: (-ratings[i], len(answers[i]))))
    chosen = results.folds[results.folds.chosen]
    assert (chosen.index % 5).tolist() == expected
    assert len(set(expected)) > 1
    assert results.summary.accuracy[0] == pytest.approx(chosen.accuracy.mean())
    assert results.summary.parameters[0] == ""


def test_whole_table_reports_the_best_grid_point(tmp_path):
    validation = {"protocol": "whole_table"}
    results = experiment(
        tmp_path, two_classes(), [scripted("e/1/1", "a/1/1", "d/1/1")], validation=validation
    )
    assert results.summary.parameters[0] == '{"answer": "a/1/1"}'
    assert results.summary.accuracy[0] == results.grid.accuracy.max() > results.grid.accuracy.min()
    assert results.reducts[["repeat", "fold"]].to_numpy().tolist() == [[0, 0]] * 3


@pytest.mark.parametrize(
    ("choose", "answers", "winner"),
    [
        (
            "best_accuracy",
            ["e/1/1", "ab/1/1", "b/1/9", "a/1/1"],
            2,
        ),  # a tie: fewer attributes, then the first
        ("lowest_cost", ["a/0.9/1", "ab/1/7", "abc/1/6"], 2),  # coverage, then cost
        ("lowest_cost", ["ab/1/5", "e/1/5", "a/1/5", "c/1/6"], 1),  # then fewer attributes, then the first
    ],
)
def test_choose_rules_and_their_ties(tmp_path, choose, answers, winner):
    table = two_classes().assign(a=lambda t: t.a + 50 * (t["class"] == "yes"), b=lambda t: t.a)
    summary = experiment(tmp_path, table, [scripted(*answers, choose=choose)], validation=BOTH).summary
    assert [json.loads(each)["answer"] for each in summary.parameters] == [answers[winner]] * 2


def test_mean_averages_over_the_grid_and_then_over_folds(tmp_path):
    results = experiment(tmp_path, two_classes(), [scripted("a/1/2", "cde/0.5/6", choose="mean")])
    summary = results.summary.iloc[0]
    assert results.folds.chosen.all()
    assert (summary.n_attributes, summary.reduction_ratio, summary.ttc, summary.coverage) == (2, 0.4, 4, 0.75)
    assert summary.accuracy == pytest.approx(results.folds.accuracy.mean())
    assert summary.accuracy_sd == pytest.approx(results.folds.groupby("fold").accuracy.mean().std())
    assert summary.stability == pytest.approx(results.grid.stability.mean())


def test_cost_sensitive_reducers_choose_by_cost(tmp_path):
    results = experiment(tmp_path, two_classes(), [{"name": "msds", "delta": "-4:0:1"}], costs={"high": 200})
    best = results.folds.sort_values(["coverage", "ttc"], ascending=[False, True]).groupby("fold").ttc.first()
    assert results.summary.choose[0] == "lowest_cost"
    assert results.folds[results.folds.chosen].ttc.tolist() == best.tolist()


def test_each_distinct_reduct_is_evaluated_once_in_a_fold(tmp_path):
    algorithms = [scripted("ab/1/1", "ba/1/1", "c/1/1"), scripted("abcde/1/1", label="x"), "all_attributes"]
    experiment(tmp_path, two_classes(), algorithms, backend := Recording(), validation=BOTH)
    assert backend.judged("test rows") == 3 * 4
    assert backend.judged("inner folds") == 2 * 4


def test_an_empty_reduct_predicts_the_training_majority(tmp_path):
    table = two_classes(40).assign(**{"class": ["rare"] * 12 + ["common"] * 28})
    summary = experiment(tmp_path, table, [scripted("/0/0")], classifiers=list(CLASSIFIERS)).summary
    assert summary[["accuracy", "balanced_accuracy", "n_attributes"]].values.tolist() == [[0.7, 0.5, 0]] * 5


def test_size_of_keeps_as_many_as_the_other_headline_in_each_fold(tmp_path):
    algorithms = [{"name": "random_subset", "size_of": "fsiar"}, FSIAR]
    folds = experiment(
        tmp_path, two_classes(60, 12), algorithms, classifiers=["knn", "cart"], validation=BOTH
    ).folds
    sizes = folds[folds.chosen].pivot(index=["protocol", "classifier", "fold"], columns="algorithm")[
        "n_attributes"
    ]
    assert sizes.fsiar.tolist() == sizes.random_subset.tolist()
    assert sizes.fsiar.nunique() > 1


def test_a_failed_point_shows_with_its_reason_and_no_average_hides_it(tmp_path):
    algorithms = [
        scripted("a/1/1", "z/1/1", "aa/1/1"),
        {"name": "random_subset", "size_of": "scripted"},
        "msds",
    ]
    results = experiment(tmp_path, two_classes(), algorithms)
    assert results.grid.status.tolist() == ["ok", "failed", "failed", "skipped", "ok"]
    assert "an index twice" in results.grid.reason[2]
    assert results.summary.status.tolist() == ["failed", "skipped", "ok"]
    assert results.summary.accuracy.isna().tolist() == [True, True, False]
    assert "no attribute 'z'" in results.summary.reason[0]
    assert results.manifest["failures"]


def test_a_scale_that_only_the_whole_table_has_is_the_coarsest_in_a_fold(tmp_path):
    table = pd.DataFrame({"a": [0.0] * 8 + [9.0] * 7 + [8.0], "class": ["no"] * 8 + ["yes"] * 8})
    results = experiment(
        tmp_path,
        table,
        ["min_cost"],
        validation={"protocol": "whole_table", "folds": 4},
        costs={"lambda": 1.5},
    )
    assert int(results.reducts.scales[0]) > 1
    assert results.folds.accuracy.tolist() == [1] * 4


def test_four_rows_and_a_thousand_columns(tmp_path):
    algorithms = ["msds", FSIAR, "neighborhood", "all_attributes"]
    results = experiment(
        tmp_path, two_classes(4, 1000), algorithms, classifiers=list(CLASSIFIERS), validation={}
    )
    assert set(results.summary.status) == {"ok"}
    assert set(results.folds.fold) == {1, 2}
    assert results.manifest["notices"] == ["table: too small for 10 folds, so it has 2."]


def test_when_nothing_separates_the_classes_accuracy_is_the_majoritys(tmp_path):
    table, algorithms = pd.DataFrame({"x": 1, "class": list("abab")}), ["msds", "fsiar", "neighborhood"]
    results = experiment(tmp_path, table, algorithms, classifiers=list(CLASSIFIERS), validation={})
    assert results.summary.accuracy.tolist() == [0.5] * 15
    assert results.reducts.stop.str.contains("separates").all()


def test_knn_ties_do_not_favour_the_class_that_a_file_lists_first(tmp_path):
    table = pd.DataFrame({"x": 1, "class": ["rare"] * 20 + ["common"] * 180})
    assert experiment(tmp_path, table, ["all_attributes"]).summary.accuracy[0] == 0.9
