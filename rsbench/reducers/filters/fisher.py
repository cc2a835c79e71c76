"""The Fisher score."""

import numpy as np

from rsbench.kernels.compiling import SLACK, Flags, Floats
from rsbench.model.problem import Problem
from rsbench.reducers.filters.scoring import Filter, variances


class FisherScore(Filter):
    """Ranks by the variance between the classes over that within them.

    On numbers the order is that of scikit-learn's `f_classif`. For a nominal attribute, half the Gini
    impurity takes the place of the variance. An attribute that is constant in each class scores about 10⁹.
    It takes O(n·m) time.

    Examples
    --------
    >>> FisherScore(k=1).fit([[0, 0], [1, 1], [0, 8], [1, 9]], list("aabb")).selected_
    array([1])
    """

    name = "fisher_score"
    source = "Duda, Hart and Stork (2001)"
    measure = "Fisher score"

    def scores(self, problem: Problem, values: Floats, nominal: Flags) -> Floats:
        within = np.zeros(len(values))
        for label in range(problem.n_classes):
            rows = problem.labels == label
            within += rows.mean() * variances(values[:, rows], nominal)
        # The variance between the classes is the whole less that within them.
        return 1 / np.maximum(within / variances(values, nominal), SLACK) - 1
