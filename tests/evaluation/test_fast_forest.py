import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import check_estimator

from rsbench.errors import InputError
from rsbench.evaluation.fast_forest import FastForest
from rsbench.evaluation.forest import RankedTable, grow_forest
from rsbench.kernels.threads import limited_threads
from tests.literal import forest as literal
from tests.support import public_set


def random_table(seed, rows, columns, classes=3):
    """Columns range from constant to free of ties, and the first one tells something of the class."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.append(np.arange(classes), random.binomial(classes - 1, 0.3, rows - classes)))
    X = random.integers(0, random.choice([1, 2, 5, 1000], columns), (rows, columns)).astype(float)
    X[:, 0] = random.normal(y).round(1)
    return X, y


def assert_literal(X, y, n_trees, tries, leaf, depth, class_weight):
    table = RankedTable.of(X, y)
    settings = {"min_samples_leaf": leaf, "max_depth": depth, "class_weight": class_weight}
    forest = grow_forest(table, n_estimators=n_trees, max_features=tries, seed=len(y), **settings)
    seeds = np.concatenate([trees.seeds for trees in forest.batches])
    trees = [literal.tree(X, y, seed, tries, leaf, depth, class_weight) for seed in seeds]
    shares, weights, gains = map(np.array, zip(*trees, strict=True))
    left_out = (weights == 0)[:, :, None]
    assert forest.shares(table.values) == pytest.approx(shares.mean(axis=0))
    out_of_bag = (shares * left_out).sum(axis=0) / left_out.sum(axis=0).clip(min=1)
    assert forest.out_of_bag_shares(table.values) == pytest.approx(out_of_bag)
    assert forest.importances() == pytest.approx(gains.sum(axis=0) / (gains.sum() or 1), abs=1e-9)


@pytest.mark.parametrize("seed", range(24))
def test_the_kernel_grows_the_literal_trees(seed):
    random = np.random.default_rng(seed)
    X, y = random_table(seed, random.integers(8, 200), random.integers(1, 7), random.integers(2, 7))
    leaf, depth, class_weight = [1, 1, 4][seed % 3], [None, 3][seed // 12], [None, "balanced"][seed % 2]
    assert_literal(X, y, 3, random.integers(1, 4), leaf, depth, class_weight)


def test_the_kernel_orders_thousands_of_rows():
    X, y = random_table(0, 9000, 2)
    assert_literal(X.clip(max=9), y, 1, 2, 1, 2, None)


def test_a_seed_gives_one_forest_with_any_number_of_threads():
    X, y = random_table(1, 2000, 9)
    answers = []
    for threads, seed in [(1, 0), (3, 0), (1, 1)]:
        with limited_threads(threads):
            model = FastForest(class_weight="balanced", random_state=seed).fit(X, y)
            answers.append((model.predict_proba(X).tolist(), model.feature_importances_.tolist()))
    assert len(model.forest_.batches) > 1
    assert answers[0] == answers[1] != answers[2]


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_forest_on_part_of_a_table_is_that_of_the_part_alone(class_weight):
    X, y = random_table(2, 300, 8)
    rows, columns = np.arange(0, 300, 2), [6, 0, 3]
    whole, part = RankedTable.of(X, y), RankedTable.of(X[rows][:, columns], y[rows])
    within = grow_forest(whole, rows, columns, class_weight=class_weight)
    alone = grow_forest(part, class_weight=class_weight)
    others = RankedTable.of(X[rows + 1][:, columns], y[rows + 1])
    assert within.shares(whole.values, rows + 1) == pytest.approx(alone.shares(others.values))
    assert within.out_of_bag_shares(whole.values) == pytest.approx(alone.out_of_bag_shares(part.values))
    assert within.importances() == pytest.approx(alone.importances())


def test_without_columns_a_forest_gives_the_shares_of_the_classes():
    X, y = random_table(3, 200, 2)
    table = RankedTable.of(X, y)
    assert grow_forest(table, columns=[]).shares(table.values)[0] == pytest.approx(
        np.bincount(y) / 200, abs=0.02
    )


def test_balanced_samples_leave_rows_of_a_rare_class_out_of_the_bag():
    table = RankedTable.of(np.arange(500)[:, None], np.repeat([0, 1], [490, 10]))
    shares = grow_forest(table, class_weight="balanced").out_of_bag_shares(table.values)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert shares[491:].argmax(axis=1).all()


@pytest.mark.parametrize("pair", [(1 + 2**-52, 1 + 2**-51), (1e308, 1.7e308), (0, 5e-324)])
def test_extreme_values_are_told_apart(pair):
    table = RankedTable.of(np.repeat(pair, 10)[:, None], np.repeat([0, 1], 10))
    assert grow_forest(table).shares(table.values, [0, 19]).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_it_is_as_accurate_as_the_forest_of_scikit_learn(class_weight):
    differences = []
    for name in ["glass", "ionosphere", "sonar", "wdbc", "wine"]:
        X, y = (part.to_numpy() for part in public_set(name))
        for seed in range(8):
            X_fit, X_test, y_fit, y_test = train_test_split(
                X, y, test_size=0.5, stratify=y, random_state=seed
            )
            ours, theirs = (
                kind(30, class_weight=class_weight, random_state=seed).fit(X_fit, y_fit).predict(X_test)
                for kind in (FastForest, RandomForestClassifier)
            )
            differences.append(
                balanced_accuracy_score(y_test, ours) - balanced_accuracy_score(y_test, theirs)
            )
    assert abs(np.mean(differences)) < 3 * np.std(differences) / np.sqrt(len(differences))


def test_it_passes_the_checks_of_scikit_learn():
    check_estimator(FastForest(10), on_skip=None)


def test_class_weights_go_by_the_names_of_the_classes():
    X, y = np.zeros((40, 1)), np.repeat(["ill", "well"], [10, 30])
    assert FastForest(class_weight={"ill": 9}).fit(X, y).predict_proba([[0]])[0] == pytest.approx(
        [0.75, 0.25]
    )
    with pytest.raises(InputError, match="'sick'"):
        FastForest(class_weight={"sick": 9}).fit(X, y)


@pytest.mark.parametrize(
    "name, value",
    [
        ("n_estimators", 0),
        ("max_features", "half"),
        ("max_features", 1.5),
        ("min_samples_leaf", 0.1),
        ("max_depth", -1),
        ("class_weight", "even"),
        ("class_weight", {0: -1}),
        ("rows", [4]),
        ("rows", [True, False, True, True]),
        ("columns", [-1]),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(InputError, match=name):
        grow_forest(RankedTable.of(np.eye(4), [0, 0, 1, 1]), **{name: value})


def test_gaps_are_refused():
    with pytest.raises(InputError, match="fill the gaps"):
        RankedTable.of([[0], [np.nan]], [0, 1])


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("seed", range(6))
def test_sparse_categories_give_the_forest_of_the_dense_table(seed, class_weight, monkeypatch):
    """A rare class gets weights that are not whole, with which the order of each sum counts."""
    monkeypatch.setattr("rsbench.evaluation.forest._BLOCK", 50_000)
    random, rows = np.random.default_rng(seed), 900
    numbers, y = random_table(seed, rows, 1 + seed % 3, classes=4)
    indicators = [np.eye(count)[random.integers(0, count, rows)] for count in (3, 40, 300)]
    rare_counts = 2.0 * (random.random((rows, 1)) < 0.01)
    X = np.hstack([*indicators, numbers, rare_counts])
    forest = FastForest(5, min_samples_leaf=1 + seed % 2, class_weight=class_weight, random_state=seed)
    expected, importances = forest.fit(X, y).predict_proba(X), forest.feature_importances_
    found = forest.fit(sparse.csr_matrix(X), y).predict_proba(sparse.csr_matrix(X))
    assert np.array_equal(found, expected) and np.array_equal(forest.feature_importances_, importances)


def test_a_sparse_table_has_no_line_for_a_rare_category():
    table = RankedTable.of_sparse(sparse.identity(5000, format="csr"), np.arange(5000) % 2)
    assert (table.n_attributes, table.values.shape) == (5000, (1, 5000))
