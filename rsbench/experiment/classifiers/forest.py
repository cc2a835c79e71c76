"""CART and the random forest on the compiled tree, with scikit-learn's predictions for the same seed."""

from collections.abc import Mapping
from math import ceil, log2, sqrt
from typing import Any

import numpy as np

from rsbench.kernels.classifiers.trees import SEEDS, Counters, Limits, Training, add_tree, rank_columns
from rsbench.kernels.compiling import Codes, Floats, Indexes
from rsbench.kernels.equal_rows import copies

TREE_DEFAULTS = {
    "criterion": "gini",
    "max_features": None,
    "max_depth": None,
    "min_samples_split": 2,
    "min_samples_leaf": 1,
    "bootstrap": False,
    "n_estimators": None,
    "n_jobs": None,
    "random_state": None,
}
DEFAULTS = {
    "cart": TREE_DEFAULTS,
    "random_forest": {**TREE_DEFAULTS, "max_features": "sqrt", "bootstrap": True, "n_estimators": 100},
}


def is_compiled(name: str, parameters: Mapping[str, Any]) -> bool:
    """Whether the compiled tree covers this classifier and all of these parameters."""
    return (
        name in DEFAULTS
        and parameters.keys() <= DEFAULTS[name].keys()
        and parameters.get("criterion", "gini") == "gini"
    )


def predict_by_trees(
    name: str, parameters: Mapping[str, Any], seed: int, train_X: Floats, train_y: Codes, X: Floats
) -> Indexes:
    settings: dict[str, Any] = {**DEFAULTS[name], **parameters}
    seeds = [seed]
    if name == "random_forest":
        seeds = np.random.RandomState(seed).randint(SEEDS, size=settings["n_estimators"]).tolist()
    training, limits = ranked(train_X, train_y), limits_of(settings, *train_X.shape)
    n_ranks, n_classes = int(training.ranks.max()) + 1, int(train_y.max()) + 1
    counters = Counters(
        in_node=np.empty(n_classes, np.int64),
        on_left=np.empty(n_classes, np.int64),
        classes=np.empty(n_classes, np.uint32),
        by_rank=np.zeros((n_ranks, n_classes), np.int64),
        seen=np.zeros(n_ranks // 64 + 1, np.uint64),
    )
    queries, shares = np.ascontiguousarray(X.T, np.float32), np.zeros((len(X), n_classes))
    for tree_seed in seeds:
        add_tree(training, limits, counters, tree_seed, bool(settings["bootstrap"]), queries, shares)
    # The division can round two sums to a tie, as it does in scikit-learn.
    return (shares / len(seeds)).argmax(axis=1)


def ranked(X: Floats, y: Codes) -> Training:
    kinds, earlier = copies(np.column_stack([X, y]))
    columns = np.ascontiguousarray(X[earlier == 0].T, np.float32)
    ranks, values = np.empty(columns.shape, np.uint32), np.empty_like(columns)
    rank_columns(columns, columns.argsort(axis=1), ranks, values)
    return Training(ranks, values, y[earlier == 0].astype(np.uint32), kinds)


def limits_of(settings: Mapping[str, Any], n_rows: int, n_features: int) -> Limits:
    """The settings as counts. A float is a fraction of the rows or features."""
    features = settings["max_features"]
    if isinstance(features, float):
        features *= n_features
    else:
        named = {None: n_features, "sqrt": sqrt(n_features), "log2": log2(n_features)}
        features = named.get(features, features)
    split, leaf = (
        ceil(size * n_rows) if isinstance(size, float) else int(size)
        for size in (settings["min_samples_split"], settings["min_samples_leaf"])
    )
    return Limits(max(int(features), 1), int(settings["max_depth"] or n_rows), max(split, 2 * leaf), leaf)
