"""What `keep_accuracy` buys, on tables whose right answer is known."""

import time

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rsbench import InputError, make_reducer
from rsbench.evaluation.judge import Judge
from rsbench.kernels.threads import limited_threads
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable
from rsbench.reducers.wrappers import relevance, sample
from rsbench.reducers.wrappers.menu import Menu, Option

PRICES = {"scan": 300, "assay": 20, "age": 5, "noise": 0.01, "free": 0}
HALVES = {"cuts": {name: [[0.25, 0.5, 0.75], [0.5]] for name in ("scan", "age")}}


def clinic(rows=200, seed=0):
    """The class needs `age`, and `scan` or its cheap near-twin `assay`."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.random((rows, 5)), columns=list(PRICES))
    X["assay"] = X.scan + X.assay / 200
    return X, np.where(X.scan + X.age > 1, "ill", "well")


def fitted(X, y, **parameters):
    return make_reducer("keep_accuracy", **parameters).fit(X, y)


def bought(X, y, **parameters):
    return set(fitted(X, y, **parameters).get_feature_names_out())


def test_it_buys_the_cheap_twin_and_no_noise():
    tests = fitted(*clinic(), costs=PRICES)
    assert (set(tests.get_feature_names_out()), tests.ttc_, tests.scales_) == ({"assay", "age"}, 25, None)


@pytest.mark.parametrize(
    "parameters", [{}, {"classifier": "random_forest"}, {"error_costs": {0: 900, 1: 900}}]
)
def test_noise_is_not_bought_to_smooth_a_forest_of_one_test(parameters):
    X, y = np.random.default_rng(0).normal(size=(1000, 3)), np.arange(1000) % 2
    X[:, 0] += 1.5 * y
    menu = make_reducer("keep_accuracy", costs=[100, 1, 1], **parameters).menu(
        Problem(InformationTable.of(X), y)
    )
    assert menu.advice.panel == ((0, 0),)
    assert [option.panel for option in menu.options] == [(), ((0, 0),)]


def test_doubtful_tests_are_bought_where_they_count_together():
    y = np.arange(200) % 2
    X = np.random.default_rng(0).normal(size=(200, 41)) + np.outer(y, [0.8] + [0.25] * 40)
    assert len(fitted(X, y).selected_) >= 15


def test_no_dearer_panel_is_bought_once_one_is_surely_within_the_tolerance():
    y = np.arange(1000) % 2
    X = np.random.default_rng(0).normal(size=(1000, 5)) + np.outer(y, [3, 2, 2, 2, 2])
    assert fitted(X, y, costs=[1, 2, 2, 2, 1000], tolerance=15).selected_.tolist() == [0]


def test_a_wide_tolerance_buys_less():
    assert bought(*clinic(), costs=PRICES, tolerance=40) == {"age"}


def test_constraints():
    X, y = clinic()
    assert bought(X, y, costs=PRICES, exclude="assay") == {"scan", "age"}
    assert bought(X, y, costs=PRICES, include="noise") == {"assay", "age", "noise"}
    tests = fitted(X, y, costs=PRICES, budget=10)
    assert tests.ttc_ == 5 and "budget" in tests.reduct_.stop
    assert fitted(X, y, costs=PRICES, budget=1).reduct_.selected == ()


def test_a_shared_cost_is_paid_once():
    drawn = {"group": "blood", "price": 100, "discounted": 1}
    assert fitted(*clinic(), costs=PRICES | {"scan": drawn, "age": drawn}).ttc_ == 101


def test_a_coarser_scale_is_taken_only_where_it_is_cheaper():
    X, _ = clinic()
    y, scales = X.scan > 0.5, {"cuts": {"scan": [[0.25, 0.5], [0.5]]}}
    X = X[["scan", "noise"]]
    assert fitted(X, y, costs=[9, 1], scales=scales).scales_ is None
    assert fitted(X, y, costs=[[9, 9], 1], scales=scales).scales_ is None
    tests = fitted(X, y, costs=[[9, 4], 1], scales=scales)
    assert (tests.reduct_.tests, tests.ttc_) == (((0, 2),), 4)


@pytest.mark.parametrize(
    ("costs", "weight", "expected"), [([[9, 4], [1, 1]], 1 / 3, (0, 2)), ([[9, 8], [9, 4]], 2 / 3, (1, 2))]
)
def test_a_budget_that_only_a_coarse_scale_meets(costs, weight, expected):
    X = clinic(400)[0][["scan", "age"]]
    y = X.scan + weight * X.age > (1 + weight) / 2
    assert fitted(X, y, costs=costs, scales=HALVES, budget=4).reduct_.tests == (expected,)


@pytest.mark.parametrize("cases", [np.arange(100), np.zeros(100, dtype=int)])
def test_an_included_test_stays_within_the_budget_where_nothing_predicts(cases):
    problem = Problem(InformationTable.of(clinic(100)[0][["scan", "age"]]), np.arange(100) % 2, cases)
    parameters = {"costs": [[9, 4], 1], "scales": HALVES, "include": ["scan"]}
    reduct = make_reducer("keep_accuracy", budget=4, **parameters).reduce(problem)
    assert (reduct.tests, reduct.ttc) == (((0, 2),), 4) and reduct.stop.startswith("nothing separates")
    with pytest.raises(InputError, match="cost 4, which is over the budget"):
        make_reducer("keep_accuracy", budget=3, **parameters).reduce(problem)


def test_a_budget_is_not_spent_on_a_panel_that_scores_below_a_guess():
    X = pd.DataFrame(np.random.default_rng(3).integers(2, size=(300, 6)), columns=list("abcdef"))
    assert bought(X, X.b ^ X.e, budget=1) == set()


def test_the_least_total_cost_is_claimed_only_within_the_budget():
    tests = fitted(*clinic(), costs=PRICES, error_costs={"ill": 400, "well": 400}, budget=6)
    assert tests.ttc_ == 5 and "within the budget" in tests.reduct_.stop


@pytest.mark.parametrize("seed", range(3))
def test_nothing_predicts_shuffled_classes(seed):
    X, y = clinic(120, seed)
    reduct = fitted(X, np.random.default_rng(seed).permutation(y)).reduct_
    assert reduct.selected == () and reduct.stop.startswith("nothing separates the classes")


def test_copies_of_rows_do_not_make_noise_predict():
    X, y = clinic(60)
    y = np.random.default_rng(0).permutation(y)
    assert fitted(pd.concat([X] * 4), np.tile(y, 4)).reduct_.selected == ()


def test_the_cases_of_an_experiment_stay_together():
    random, cases = np.random.default_rng(0), np.repeat(np.arange(30), 8)
    X = random.random((30, 4))[cases] + random.normal(0, 0.02, (240, 4))
    table, reducer = InformationTable.of(X), make_reducer("keep_accuracy")
    assert reducer.reduce(Problem(table, cases % 2, np.arange(240))).selected
    assert reducer.reduce(Problem(table, cases % 2, cases)).selected == ()


def test_attributes_that_count_only_together():
    X = pd.DataFrame(np.random.default_rng(0).integers(2, size=(300, 6)), columns=list("abcdef"))
    assert bought(X, X.b ^ X.e) == {"b", "e"}


def test_a_cheap_proxy_is_not_bought_beside_the_test_that_it_stands_for():
    X, y = clinic(600)
    X["assay"] = X.scan + np.random.default_rng(1).normal(0, 0.3, len(X))
    assert bought(X, y, costs=PRICES) == {"scan", "age"}


def test_a_budget_goes_on_one_strong_test_before_a_weak_bargain():
    X, _ = clinic(400)
    assert bought(X, X.assay + X.age / 3 > 0.65, costs=PRICES | {"age": 1}, budget=20) == {"assay"}


@pytest.mark.parametrize("seed", range(3))
def test_many_weak_attributes_predict_together(seed):
    random, y = np.random.default_rng(seed), np.arange(100) % 2
    X = random.normal(size=(100, 60)) + 0.3 * y[:, None]
    assert len(fitted(X, y).selected_) >= 3


@pytest.mark.parametrize("seed", range(5))
def test_a_perfect_attribute_is_found_in_few_rows(seed):
    X, y = np.random.default_rng(seed).random((25, 8)), np.arange(25) < 4
    X[:, 3] += 2 * y
    assert fitted(X, y).selected_.tolist() == [3]


def test_a_small_class_does_not_hide_that_something_predicts():
    X, _ = clinic(80)
    y = np.where(X.age.rank() <= 3, "rare", np.where(X.age > 0.85, "old", "young"))
    assert "age" in bought(X, y)


def test_a_short_menu_keeps_the_advice_and_the_cheapest_useful_panel():
    bills = [0, 1, 2, 3, 50, 97, 98, 99, 100]
    options = tuple(Option(((n, 0),), bill, n / 10) for n, bill in enumerate(bills))
    menu = Menu(options, options[-2], "").shortened(4)
    assert [option.bill for option in menu.options] == [0, 1, 50, 99]


def test_a_rare_class_keeps_its_test():
    X, _ = clinic(400)
    y = np.where(X.noise > 0.97, "rare", np.where(X.age > 0.5, "old", "young"))
    assert bought(X, y, costs=PRICES | {"noise": 500}) == {"age", "noise"}


@pytest.mark.parametrize(("error", "expected"), [(4, set()), (40, {"age"}), (400, {"age", "assay"})])
def test_dearer_errors_buy_more_tests(error, expected):
    assert bought(*clinic(400), costs=PRICES, error_costs={"ill": error, "well": error}) == expected


@pytest.mark.parametrize("parameters", [{"classifier": "knn"}, {"metric": "auc"}, {"metric": "accuracy"}])
def test_other_classifiers_and_metrics(parameters):
    assert bought(*clinic(), costs=PRICES, **parameters) == {"assay", "age"}


def test_the_threads_change_nothing():
    X, y = clinic()
    problem, menus = Problem(InformationTable.of(X), (y == "ill").astype(int)), []
    for count in (1, 2):
        with limited_threads(count):
            menus.append(make_reducer("keep_accuracy", costs=PRICES).menu(problem))
    assert menus[0] == menus[1] and menus[0].options[0].score == 0.5


def test_threads_use_the_classifier_in_turn(monkeypatch):
    classify, running, at_once = Judge.classify, [], []

    def counted(judge, *arguments):
        running.append(judge)
        time.sleep(0.001)
        at_once.append(len(running))
        running.pop()
        return classify(judge, *arguments)

    monkeypatch.setattr(Judge, "classify", counted)
    with limited_threads(2):
        fitted(*clinic(), classifier="cart")
    assert max(at_once) == 1


def test_a_classifier_that_refuses_the_rows_is_named():
    X, y = clinic()
    with pytest.raises(InputError, match="QuadraticDiscriminantAnalysis failed on an inner fold"):
        fitted(X, ["odd", *y[1:]], classifier="sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis")


def test_a_classifier_that_fails_in_its_own_way_is_named():
    y = np.arange(40) % 2
    with pytest.raises(InputError, match="lda failed on an inner fold"):
        fitted(np.column_stack([y, np.random.default_rng(0).random(40)]), y, classifier="lda")


def test_weak_tests_beyond_the_budget_do_not_let_it_be_spent_on_noise():
    y, effects = np.arange(100) % 2, [1, 0.4, 0.4, 0.4, 0.4, 0, 0, 0]
    X = np.random.default_rng(8).normal(size=(100, 8)) + np.outer(y, effects)
    assert bought(X, y, costs=[100] * 5 + [1] * 3, budget=10) == set()


def test_a_large_table_is_sampled_with_its_rare_class(monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", 500)
    X = np.random.default_rng(0).random((5000, 1))
    table, classes = sample.sample_of(Problem(InformationTable.of(X), (np.arange(5000) < 20) * 1), True, 0)
    assert 400 < len(table) < 600 and (classes[table.labels] == 1).sum() == 20


def test_too_few_rows_get_the_exact_reduct():
    tests = fitted([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], list("abba"), costs=[2, 3, 9])
    assert tests.ttc_ == 5 and "too few" in tests.reduct_.stop


def test_the_tests_against_noise_are_the_textbook_ones():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=300)
    values = random.integers(9, size=300) + (labels == 1)
    expected = stats.kruskal(*(values[labels == label] for label in range(3))).pvalue
    table = np.array([values, values > 4])
    ranks, levels = (
        stats.rankdata(table, axis=1) - 0.5,
        stats.rankdata(table, "dense", axis=1).astype(int) - 1,
    )
    assert relevance._of_ranks(ranks, levels, labels) == pytest.approx([expected, 1])
    fifths, by_size = relevance._bins(ranks, levels)
    assert fifths.tolist() == [((values < v).sum() + (values == v).sum() / 2) // 60 for v in values]
    assert (by_size == (table[1] != stats.mode(table[1]).mode)).all()
    p = random.random(50) ** 4
    assert (relevance.discoveries(p, 0.05) == (stats.false_discovery_control(p) <= 0.05)).all()
    of_noise = relevance._of_association(random.integers(5, size=(2000, 300)), labels, 0)
    assert 0.02 < (of_noise < 0.05).mean() < 0.07


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"metric": "acuracy"}, "did you mean 'accuracy'"),
        ({"metric": "nmi"}, "a metric of clusterers"),
        ({"include": "aeg"}, "include: there is no attribute 'aeg'"),
        ({"include": "age", "exclude": "age"}, "both name 'age'"),
        ({"include": "scan", "budget": 10}, "cost 300, which is over the budget"),
        ({"error_costs": {"ill": 5}}, "no cost for missing the class 'well'"),
        ({"error_costs": {"ill": 5, "well": 1}, "classifier": "svm"}, "needs probabilities"),
    ],
)
def test_bad_parameters(parameters, message):
    with pytest.raises(InputError, match=message):
        fitted(*clinic(), costs=PRICES, **parameters)
