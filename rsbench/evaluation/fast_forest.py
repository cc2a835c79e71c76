"""rsbench's own random forest as a scikit-learn classifier."""

from collections.abc import Hashable, Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from rsbench.errors import InputError
from rsbench.evaluation.features import Matrix
from rsbench.evaluation.forest import ClassWeight, MaxFeatures, RankedTable, grow_forest
from rsbench.kernels.compiling import Floats


class FastForest(ClassifierMixin, BaseEstimator):
    """A random forest: unpruned Gini trees on bootstrap samples, each split among a few random attributes.

    Every cut between two values is tried, and the threshold lies midway. The forest averages the class
    shares of the leaves, and of tied classes predicts the first. One seed gives one forest, on any machine
    and with any number of threads. Its draws are not those of scikit-learn's forest. A sparse matrix gives
    the same forest as a dense one.

    Parameters
    ----------
    n_estimators : the number of trees.
    max_features : the attributes tried at a node: "sqrt", "log2", a count, a share, or None for all.
        More are tried while none of them can split the node.
    min_samples_leaf : the fewest distinct rows in a leaf.
    max_depth : the most splits from the root to a leaf, or None for no limit.
    class_weight : None, "balanced" to give each class the same weight in every sample, or a mapping from
        classes to the weight of each of their rows, which is 1 for a class left out.
    random_state : a seed, a `RandomState` or None.

    Examples
    --------
    >>> FastForest(random_state=0).fit([[0], [1], [8], [9]], list("aabb")).predict([[2], [7]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        max_features: MaxFeatures = "sqrt",
        min_samples_leaf: int = 1,
        max_depth: int | None = None,
        class_weight: ClassWeight = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth
        self.class_weight = class_weight
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Matrix, y: ArrayLike) -> Self:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.forest_ = grow_forest(
            RankedTable.of_sparse(X, labels) if sparse.issparse(X) else RankedTable.of(X, labels),
            n_estimators=self.n_estimators,
            max_features=self.max_features,
            min_samples_leaf=self.min_samples_leaf,
            max_depth=self.max_depth,
            class_weight=_by_label(self.class_weight, self.classes_.tolist()),
            seed=int(check_random_state(self.random_state).randint(2**32, dtype=np.uint32)),
        )
        self.feature_importances_ = self.forest_.importances()
        return self

    def predict_proba(self, X: Matrix) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return self.forest_.shares_of_matrix(X)

    def predict(self, X: Matrix) -> NDArray[np.generic]:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


def _by_label(class_weight: ClassWeight, classes: list[Hashable]) -> ClassWeight:
    if not isinstance(class_weight, Mapping):
        return class_weight
    # A fold may lack a class, so a strange name is a mistake only if some class goes without a weight.
    strange = [name for name in class_weight if name not in classes]
    if strange and not all(name in class_weight for name in classes):
        raise InputError(f"class_weight names {strange[0]!r}, but the classes are {classes}")
    return {label: class_weight.get(name, 1.0) for label, name in enumerate(classes)}
