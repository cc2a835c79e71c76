"""The classifiers that judge a reduct: scikit-learn's, with its parameters and defaults.

They take most of a run, so `predict` goes by faster roads to the same predictions. The one departure is
KNN's fixed rule for ties, which scikit-learn leaves to its choice of search.
"""

import warnings
from collections.abc import Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from rsbench.errors import InputError, suggestion
from rsbench.experiment.classifiers.forest import is_compiled, predict_by_trees
from rsbench.experiment.classifiers.knn import predict_by_neighbours
from rsbench.experiment.classifiers.svm import predict_by_margins, predict_by_planes, suits_margins
from rsbench.kernels.compiling import Codes, Floats, Indexes
from rsbench.kernels.equal_rows import copies

# Import paths, so that a run loads only the parts of scikit-learn that it uses.
CLASSIFIERS = {
    "knn": "sklearn.neighbors:KNeighborsClassifier",
    "cart": "sklearn.tree:DecisionTreeClassifier",
    "random_forest": "sklearn.ensemble:RandomForestClassifier",
    "svm": "sklearn.svm:SVC",
    "naive_bayes": "sklearn.naive_bayes:GaussianNB",
}


def plain_estimator(name: str, parameters: Mapping[str, Any], seed: int) -> Any:
    """The scikit-learn estimator that defines the result. It runs on one thread, whatever `n_jobs` says."""
    settings = {"random_state": seed_of(parameters, seed), "n_jobs": None}
    settings = {key: value for key, value in settings.items() if key in parameter_names(name)}
    return resolve_name(CLASSIFIERS[name])(**{**parameters, **settings})


def seed_of(parameters: Mapping[str, Any], seed: int) -> int:
    """The user's `random_state` if there is one. An empty one would make a run unrepeatable."""
    given = parameters.get("random_state")
    return int(seed if given is None else given)


@cache
def parameter_names(name: str) -> list[str]:
    return list(resolve_name(CLASSIFIERS[name])().get_params())


def check_classifier(name: str, parameters: Mapping[str, Any]) -> None:
    """Refuse an unknown name or parameter, or a value that fails on a small table."""
    if name not in CLASSIFIERS:
        raise InputError(f"unknown classifier {name!r}; {suggestion(name, CLASSIFIERS)}")
    for key in parameters:
        if key not in (known := parameter_names(name)):
            raise InputError(f"classifier {name} has no parameter {key!r}; {suggestion(key, known)}")
    if isinstance(parameters.get("class_weight"), Mapping | list):
        # The classifier sees class codes, so weights given by label would go to the wrong classes.
        raise InputError(f"classifier {name}: class_weight cannot name classes; use class_weight: balanced")
    if parameters:
        try_out(name, parameters)


def try_out(name: str, parameters: Mapping[str, Any]) -> None:
    priors = parameters.get("priors")
    X = np.arange(200.0).reshape(100, 2) / 200
    y = np.arange(len(X), dtype=np.int32) % max(len(priors) if isinstance(priors, list) else 2, 2)
    try:
        with warnings.catch_warnings(action="ignore"):
            resolve_name(CLASSIFIERS[name])(**parameters).fit(X, y)
            predict(name, parameters, 0, X, y, X)
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise InputError(f"classifier {name}: {' '.join(str(error).split())}") from None


def predict(
    name: str, parameters: Mapping[str, Any], seed: int, train_X: Floats, train_y: Codes, X: Floats
) -> Codes:
    """Train on `train_X` and `train_y`, and give the class code of each row of `X`.

    The parameters must have passed `check_classifier`. With nothing to learn, the answer is the majority.
    """
    sizes = np.bincount(train_y)
    if sizes.max() == len(train_y) or not X.size or (name == "naive_bayes" and (train_X == train_X[0]).all()):
        return np.full(len(X), sizes.argmax(), np.int32)
    kinds, earlier = copies(X)
    distinct = X[earlier == 0]
    labels: Codes | Indexes
    if is_compiled(name, parameters):
        labels = predict_by_trees(name, parameters, seed_of(parameters, seed), train_X, train_y, distinct)
    elif name == "svm" and suits_margins(parameters, train_X, distinct):
        labels = predict_by_margins(parameters, train_X, train_y, distinct)
    else:
        with blas().limit(limits=1):
            if name == "knn":
                labels = predict_by_neighbours(parameters, train_X, train_y, distinct)
            else:
                labels = predict_by_estimator(
                    plain_estimator(name, parameters, seed), train_X, train_y, distinct
                )
    return labels.astype(np.int32)[kinds]


def predict_by_estimator(estimator: Any, train_X: Floats, train_y: Codes, X: Floats) -> Codes:
    from sklearn import config_context

    with config_context(assume_finite=True, skip_parameter_validation=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")  # they are classes all the same
        estimator.fit(train_X, train_y)
        if getattr(estimator, "kernel", None) == "linear" and not estimator.break_ties:
            return predict_by_planes(estimator, X)
        return estimator.predict(X)


@cache
def blas() -> ThreadpoolController:
    """NumPy's BLAS and SciPy's, which libsvm uses. Finding them is slow, so it is done once."""
    import scipy.linalg  # noqa: F401

    return ThreadpoolController().select(user_api="blas")
