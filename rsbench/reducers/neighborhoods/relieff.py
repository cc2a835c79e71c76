"""ReliefF."""

from math import ceil

import numpy as np

from rsbench.kernels.compiling import Floats
from rsbench.kernels.neighborhoods.relief import relief_weights
from rsbench.kernels.simd import LANES
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.reduct import INSEPARABLE, Reduct, Step
from rsbench.reducers.search import ascending


class ReliefF(Ranking):
    """Ranks by how much more near rows differ across classes than within them.

    Each row is compared with its 10 nearest rows in each class, by the sum of the attributes' distances. An
    attribute's weight rises with its mean distance to those of other classes, each by its share of the rows,
    and falls with that to those of the row's own. Rows tied at the tenth distance share the places that are
    left, so the order of the rows does not matter. The lowest index wins a tie of weights, and constant
    attributes rank last. It costs O(m·n²) time and O(m·n) memory.

    Parameters
    ----------
    k : how many to keep; by default the square root of their number, rounded up.

    Examples
    --------
    >>> ReliefF(k=1).fit([[0, 0], [1, 1], [0, 8], [1, 9]], list("aabb")).selected_.tolist()
    [1]
    """

    name = "relieff"
    source = "Kononenko (1994)"
    departure = "Every row is visited, and rows tied at the tenth distance share the places left equally."
    usual_grid = {"k": "1:10:1"}

    def rank(self, problem: Problem, count: int) -> Reduct:
        weights = _weights(problem)
        # A weight lies in [−1, 1].
        kept = ascending(np.where(problem.idle, 2, -weights))[:count].tolist()
        stop = "every attribute is weighed" if weights.any() else INSEPARABLE
        return Reduct(tuple(kept), stop, "weight", tuple(Step(a, float(weights[a])) for a in kept))


def _weights(problem: Problem) -> Floats:
    order = problem.labels.argsort(kind="stable")
    table, labels = np.ascontiguousarray(problem.values.T[order]), problem.labels[order]
    class_starts = labels.searchsorted(np.arange(problem.n_classes + 1))
    parts = in_slices(
        lambda start, stop: relief_weights(
            table, labels, class_starts, start * LANES, min(stop * LANES, len(table))
        ),
        ceil(len(table) / LANES),
        len(table) * table.size / 4,
    )
    return np.sum(parts, axis=0) / len(table)
