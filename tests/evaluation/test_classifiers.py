"""Every classifier gives scikit-learn's predictions, and KNN keeps its rule for ties."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from rsbench.experiment.classifiers import CLASSIFIERS, check_classifier, plain_estimator, predict
from rsbench.experiment.classifiers.forest import is_compiled
from rsbench.experiment.classifiers.svm import ROUNDS_AS_LIBSVM, predict_by_planes, suits_margins

from rsbench.errors import InputError
from rsbench.kernels.classifiers import margins
from rsbench.kernels.equal_rows import copies
from tests.literal.classifiers import knn
from tests.support import public_set

KINDS = ["continuous", "bins", "scaled_bins", "sparse", "near_values", "many_classes"]


def table(kind, seed):
    """Training rows, their labels, and all rows. Class 1 never occurs."""
    random = np.random.default_rng([seed, KINDS.index(kind)])
    n, m = random.integers(20, 300), random.integers(1, 14)
    X = random.random((n, m))
    n_classes = 25 if kind == "many_classes" else random.integers(2, 5)
    y = ((X[:, 0] + random.random(n)) / 2 * n_classes).astype(np.int32)
    y += y > 0
    if kind in {"bins", "scaled_bins"}:
        X = np.floor(X * random.choice([2, 3, 8], m)) / (7 if kind == "scaled_bins" else 1)
    elif kind == "sparse":
        X *= random.random((n, m)) < random.choice([0, 0.05, 0.3], m)
        X = np.column_stack([X, X[:, 0], random.random(n) < 0.5])
    elif kind == "near_values":
        X = np.round(X * 2) / 2 + random.integers(0, 6, (n, m)) * 6e-8
    return X[: n * 4 // 5], y[: n * 4 // 5], X


def assert_same_as_plain(name, parameters, seed, train_X, train_y, X):
    expected = plain_estimator(name, parameters, seed).fit(train_X, train_y).predict(X)
    assert_array_equal(predict(name, parameters, seed, train_X, train_y, X), expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("cart", {}),
        ("cart", {"max_depth": 3, "random_state": 5}),
        ("cart", {"max_features": "log2", "min_samples_leaf": 3}),
        ("cart", {"max_features": 0.5, "min_samples_split": 0.1}),
        ("random_forest", {"n_estimators": 4}),
        ("random_forest", {"n_estimators": 3, "max_features": 2, "min_samples_leaf": 0.03}),
        ("random_forest", {"n_estimators": 2, "max_features": None, "min_samples_split": 7}),
        ("random_forest", {"n_estimators": 3, "bootstrap": False, "max_depth": 4, "n_jobs": -1}),
    ],
)
def test_compiled_trees_are_scikit_learns(name, parameters, kind):
    assert is_compiled(name, parameters)
    for seed in range(8):
        train_X, train_y, X = table(kind, seed)
        midpoints = (X[1:] + X[:-1]) / 2
        assert_same_as_plain(name, parameters, seed, train_X, train_y, np.vstack([X, midpoints]))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("random_forest", {}),
        ("random_forest", {"n_estimators": 3, "class_weight": "balanced"}),
        ("cart", {"criterion": "entropy"}),
        ("cart", {"ccp_alpha": 0.02}),
        ("svm", {}),
        ("svm", {"kernel": "linear", "break_ties": True}),
        ("naive_bayes", {}),
    ],
)
def test_other_settings_are_scikit_learns(name, parameters, kind):
    assert_same_as_plain(name, parameters, 2**32 - 1, *table(kind, 1))


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("kind", KINDS)
def test_linear_svm_is_scikit_learns(kind):
    for seed in range(10):
        assert_same_as_plain("svm", {"kernel": "linear", "C": 1 + seed % 3}, seed, *table(kind, seed))


needs_libsvms_rounding = pytest.mark.skipif(not ROUNDS_AS_LIBSVM, reason="libsvm rounds differently here")


def assert_same_planes(X, y, C):
    svm = plain_estimator("svm", {"kernel": "linear", "C": C, "decision_function_shape": "ovo"}, 0).fit(X, y)
    sign = -1 if len(svm.classes_) == 2 else 1
    expected = np.zeros((len(svm.classes_) - 1, len(X)))
    expected[:, svm.support_] = sign * svm.dual_coef_
    queries = np.ascontiguousarray(X[:40].T, np.float32)
    expected_heights = sign * svm.decision_function(X[:40]).reshape(len(X[:40]), -1)
    for pair, (first, second) in enumerate(combinations(range(len(svm.classes_)), 2)):
        positive, negative = (np.flatnonzero(y == svm.classes_[k]) for k in (first, second))
        columns = np.ascontiguousarray(X[np.r_[positive, negative]].T, np.float32)
        weights, intercept = margins.fit_plane(columns, len(positive), float(C))
        assert_array_equal(weights, np.r_[expected[second - 1, positive], expected[first, negative]])
        assert intercept == sign * svm.intercept_[pair]
        assert_array_equal(margins.heights(columns, weights, intercept, queries), expected_heights[:, pair])


def whole_table(seed):
    """Small whole numbers of either sign, with duplicates, conflicts and constant columns."""
    random = np.random.default_rng(seed)
    n, m = random.choice([2, 5, 30, 120, 300]), random.integers(1, 9)
    X = random.integers(0, random.choice([1, 2, 3, 12], m), (n, m)) - random.choice([0, 2])
    noisy = X @ random.normal(size=m) + random.choice([0.01, 1, 10]) * random.normal(size=n)
    return X.astype(float), (noisy.argsort().argsort() * random.choice([2, 2, 3, 9]) // n).astype(np.int32)


@needs_libsvms_rounding
@pytest.mark.parametrize("C", [0.003, 0.1, 1, 7.3])
def test_compiled_svm_has_libsvms_solution_to_the_last_bit(C):
    for seed in range(60):
        X, y = whole_table(seed)
        parameters = {"kernel": "linear", "C": C}
        assert suits_margins(parameters, X)
        assert_same_planes(X, y, C)
        assert_same_as_plain("svm", parameters, 0, X, 2 * y, np.vstack([X, X[::-1] - X]))


@needs_libsvms_rounding
def test_pauses_and_a_full_cache_leave_the_svm_unchanged(monkeypatch):
    monkeypatch.setattr(margins, "_WORK_PER_CALL", 0)
    monkeypatch.setattr(margins, "_CACHED_PRODUCTS", 0)
    for seed in range(20):
        assert_same_planes(*whole_table(seed), 0.7)


@needs_libsvms_rounding
@pytest.mark.parametrize(
    "name",
    ["musk", "person", "image", "ionosphere", "wpbc", "wdbc", "wine", "glass", "abalone", "qsar", "hill"],
)
def test_compiled_svm_has_libsvms_solution_on_binned_public_sets(name):
    X, y = public_set(name)
    X = X.select_dtypes("number").iloc[:, :12]
    bins = ((X - X.min()) / (X.max() - X.min()) * 11).round().fillna(0).to_numpy(float)
    assert_same_planes(bins, np.unique(y, return_inverse=True)[1], 1)


@pytest.mark.parametrize(
    ("parameters", "value"),
    [
        ({"kernel": "linear"}, 0.5),
        ({"kernel": "linear"}, 4097),
        ({"kernel": "linear"}, 1e200),
        ({"kernel": "linear", "C": np.inf}, 1),
        ({"kernel": "linear", "class_weight": "balanced"}, 1),
        ({"kernel": "linear", "max_iter": 5}, 1),
        ({"C": 2}, 1),
    ],
)
def test_other_svms_are_left_to_scikit_learn(parameters, value):
    X = np.array([[0.0], [value]])
    assert not suits_margins(parameters, X, np.eye(1))
    assert not suits_margins(parameters, np.eye(1), X)


def test_rows_on_a_plane_go_where_libsvm_sends_them():
    X = np.array([[a, b] for a in range(8) for b in range(8)]) / 7
    svm = plain_estimator("svm", {"kernel": "linear"}, 0).fit([[1 / 7, 3 / 7], [3 / 7, 1 / 7]], [0, 1])
    assert_array_equal(predict_by_planes(svm, X), svm.predict(X))


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"n_neighbors": 2},
        {"n_neighbors": 3, "weights": "distance", "algorithm": "kd_tree"},
        {"p": 1},
        {"p": 3, "weights": "distance"},
        {"metric": "infinity"},
        {"metric": "cosine"},
        {"metric": "sqeuclidean"},
    ],
)
def test_knn_is_scikit_learns_without_ties(parameters):
    for seed in range(5):
        random = np.random.default_rng(seed)
        X, y = random.random((200, 3 + 9 * seed)), random.integers(0, 4, 150, np.int32)
        assert_same_as_plain("knn", parameters, seed, X[:150], y, X)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "parameters",
    [
        {"n_neighbors": 1},
        {"n_neighbors": 2},
        {"n_neighbors": 70},
        {"n_neighbors": 1000},
        {"n_neighbors": 4, "weights": "distance"},
        {"n_neighbors": 3, "p": 1},
    ],
)
def test_knn_keeps_its_rule_for_ties(parameters, kind):
    for seed in range(3):
        rows = table(kind, seed)
        assert_array_equal(predict("knn", parameters, 0, *rows), knn(*rows, **parameters))


def test_knn_is_right_across_blocks_and_far_from_the_centre():
    random = np.random.default_rng(0)
    X = random.random((900, 4)) * 1e-5 + random.integers(0, 2, (900, 1))
    y = random.integers(0, 5, 800, np.int32)
    assert_array_equal(predict("knn", {"n_neighbors": 3}, 0, X[:800], y, X), knn(X[:800], y, X, 3))


@pytest.mark.parametrize("parameters", [{"n_neighbors": 2}, {"p": 1}, {"weights": "distance"}])
def test_scaled_bins_tie_as_the_integers_do(parameters):
    for seed in range(10):
        train_X, train_y, X = table("bins", seed)
        scaled = predict("knn", parameters, 0, train_X / 7, train_y, X / 7)
        assert_array_equal(scaled, predict("knn", parameters, 0, train_X, train_y, X))


@pytest.mark.parametrize("far", [1e25, -1e200])
def test_knn_answers_for_a_row_far_outside_the_training_range(far):
    train_X, train_y = np.array([[0.0], [0.5], [1.0]]), np.array([1, 1, 0], np.int32)
    assert predict("knn", {"n_neighbors": 3}, 0, train_X, train_y, np.array([[far]])) == [1]


def test_the_earlier_row_wins_a_tied_distance_and_the_lower_class_a_tied_vote():
    train_X, train_y, X = np.array([[0.1], [0.3]]), np.array([2, 0], np.int32), np.array([[0.2]])
    assert predict("knn", {"n_neighbors": 1}, 0, train_X, train_y, X) == [2]
    assert predict("knn", {"n_neighbors": 2}, 0, train_X, train_y, X) == [0]


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_nothing_to_learn_gives_the_majority(name):
    y = np.array([3, 1, 3, 1, 0], np.int32)
    assert predict(name, {}, 0, np.empty((5, 0)), y, np.empty((2, 0))).tolist() == [1, 1]
    assert predict(name, {}, 0, np.eye(5), np.full(5, 2, np.int32), np.eye(5)).tolist() == [2] * 5
    y[0] = 1
    assert predict(name, {}, 0, np.full((5, 2), 0.1), y, np.eye(2)).tolist() == [1, 1]


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_layout_of_the_arrays_does_not_matter(name):
    train_X, train_y, X = table("continuous", 0)
    by_column = predict(name, {}, 0, np.asfortranarray(train_X), train_y, np.asfortranarray(X))
    assert_array_equal(by_column, predict(name, {}, 0, train_X, train_y, X))


def test_copies_are_numbered_by_first_appearance():
    X = table("bins", 0)[2][:, :3]
    rows = [tuple(row) for row in X]
    kinds, earlier = copies(X)
    assert earlier.tolist() == [rows[:place].count(row) for place, row in enumerate(rows)]
    assert_array_equal(X[earlier == 0][kinds], X)


def test_the_estimator_is_seeded_and_on_one_thread():
    forest = plain_estimator("random_forest", {"n_jobs": -1, "random_state": None}, 7)
    assert (forest.n_jobs, forest.random_state) == (None, 7)
    assert plain_estimator("cart", {"random_state": 0}, 7).random_state == 0


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("kn", {}, "did you mean 'knn'"),
        ("knn", {"n_neighbours": 3}, "did you mean 'n_neighbors'"),
        ("knn", {"n_neighbors": 0}, "n_neighbors"),
        ("knn", {"n_neighbors": None}, "knn"),
        ("knn", {"metric": "mahalanobis"}, "knn"),
        ("knn", {"metric": "precomputed"}, "knn"),
        ("cart", {"n_estimators": 3}, "no parameter 'n_estimators'"),
        ("cart", {"random_state": "one"}, "random_state"),
        ("random_forest", {"max_depth": 2.5}, "max_depth"),
        ("random_forest", {"bootstrap": False, "oob_score": True}, "bootstrap"),
        ("svm", {"kernel": "straight"}, "kernel"),
        ("svm", {"class_weight": {1: 5}}, "use class_weight: balanced"),
        ("naive_bayes", {"priors": [0.5, 0.9]}, "priors"),
    ],
)
def test_a_bad_classifier_is_refused_in_one_line(name, parameters, message):
    with pytest.raises(InputError, match=message) as caught:
        check_classifier(name, parameters)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("knn", {"n_neighbors": 500}),
        ("random_forest", {"n_estimators": 2, "max_features": 30, "max_samples": 500}),
        ("naive_bayes", {"priors": [0.2, 0.3, 0.5]}),
    ],
)
def test_a_value_that_suits_a_larger_table_is_accepted(name, parameters):
    assert check_classifier(name, parameters) is None
