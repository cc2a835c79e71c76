"""Fuzzy-rough QuickReduct."""

from dataclasses import replace
from typing import Literal, cast

import numpy as np

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.kernels.fuzzy.nearest_enemy import enemies_on_lines, enemies_with_each
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.reduct import INSEPARABLE, Reduct
from rsbench.reducers.search import forward_search


@with_parameters
class FuzzyQuickReduct(Reducer):
    """Adds the attribute that most enlarges the fuzzy positive region.

    Similarity on an attribute falls from 1 to 0 over one standard deviation; nominal values are similar
    only when equal. A row is positive to the degree that it is unlike every row of another class, and
    dependency is the mean of that. The search stops when no attribute raises it. This is the
    lower-approximation version of Jensen and Shen (2009). Ties go to the lowest index.

    A step takes O(n²·m) at worst, and much less where rows have a close row of another class or are
    already wholly positive. Memory is O(n·m).

    Parameters
    ----------
    tnorm : how the similarities on several attributes combine.
    sd : whether the standard deviation divides by n − 1, or by n as in fuzzy-rough-learn.

    Examples
    --------
    >>> X = [[5, 0.0], [7, 0.1], [5, 0.9], [7, 1.0]]
    >>> FuzzyQuickReduct().fit(X, ["a", "a", "b", "b"]).selected_.tolist()
    [1]
    """

    name = "fuzzy_quickreduct"
    source = "Jensen and Shen (2009)"
    departure = "After the first step, the search also stops at a step that gains nothing."

    tnorm: Literal["lukasiewicz", "min"] = "lukasiewicz"
    sd: Literal["sample", "population"] = "sample"

    def reduce(self, problem: Problem) -> Reduct:
        measure = FuzzyDependency(problem, self.tnorm, self.sd)
        reduct = forward_search(
            measure,
            problem.n_attributes,
            enough=lambda dependency: dependency >= 1 - SLACK,
            least_gain=0.0,
            empty_value=0.0,
            reached="every row is wholly in the positive region",
        )
        # The dependency of all attributes only words the stop, so it is left until few rows are open.
        reached = cast(float, reduct.steps[-1].value)
        if reached >= 1 - SLACK:
            return reduct
        of_all = measure.of_all()
        if of_all <= SLACK:
            stop = f"{INSEPARABLE}: every row has a copy in another class"
        elif of_all - reached <= SLACK:
            stop = "dependency equals that of all attributes"
        else:
            stop = f"{reduct.stop}, although all together reach {of_all:.6g}"
        return replace(reduct, stop=stop)


class FuzzyDependency:
    """The mean distance, up to 1, to the nearest row of another class, in standard deviations.

    One minus the similarity is the sum of the attributes' distances under Łukasiewicz's t-norm, and the
    largest of them under the minimum.
    """

    name = "dependency"
    lower_is_better = False

    def __init__(self, problem: Problem, tnorm: str, sd: str) -> None:
        spread = problem.values.std(axis=1, ddof=int(sd == "sample"))
        self.constant = problem.constant
        self.values = problem.values / np.where(problem.nominal | self.constant, 1, spread)[:, None]
        self.labels = problem.labels
        self.additive = tnorm == "lukasiewicz"
        self.chosen: list[int] = []
        # The rows that are not yet wholly positive, and their distances with each attribute added.
        self.open = np.arange(problem.n_rows)
        self.nearest = np.ones(self.values.shape)

    def scores(self, candidates: Indexes) -> Floats:
        if self.chosen:
            self.nearest = np.ones((len(self.values), len(self.open)))
            self.nearest[candidates] = self._enemies(self.chosen, self.values[candidates])
        else:
            in_slices(self._enemies_on_lines, len(self.values), 20 * self.values.size)
        return np.array([self._dependency(self.nearest), self.constant])[:, candidates]

    def add(self, attribute: int) -> None:
        self.open = self.open[self.nearest[attribute] < 1]
        if not self.chosen:
            order = self.values[attribute].argsort()
            self.values, self.labels = self.values.take(order, axis=1), self.labels[order]
            self.open = np.sort(order.argsort()[self.open])
        self.chosen.append(attribute)

    def of_all(self) -> float:
        """The dependency of all attributes."""
        others = sorted(set(range(len(self.values))).difference(self.chosen))
        return float(
            self._dependency(self._enemies(self.chosen + others, np.zeros((1, len(self.labels)))))[0]
        )

    def _dependency(self, nearest: Floats) -> Floats:
        return (nearest.sum(axis=1) + (len(self.labels) - len(self.open))) / len(self.labels)

    def _enemies_on_lines(self, start: int, stop: int) -> None:
        values = self.values[start:stop]
        enemies_on_lines(values, values.argsort(), self.labels, self.nearest[start:stop])

    def _enemies(self, attributes: list[int], candidates: Floats) -> Floats:
        """`[candidate, open row]`: the distance on the attributes and that candidate."""
        chosen, by_row = self.values[attributes], np.ascontiguousarray(candidates.T)
        nearest = np.ones((len(self.open), len(candidates)))
        in_slices(
            lambda i, j: enemies_with_each(
                chosen, by_row, self.labels, self.additive, self.open[i:j], nearest[i:j]
            ),
            len(self.open),
            len(self.open) * (chosen.size + candidates.size) / 20,
        )
        return nearest.T
