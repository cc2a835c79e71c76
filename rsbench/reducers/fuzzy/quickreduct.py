"""Fuzzy-rough QuickReduct."""

from dataclasses import replace
from typing import Literal, cast

import numpy as np
import pandas as pd

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.kernels.fuzzy.nearest_enemy import build_tree, enemies_on_lines, enemies_with_each
from rsbench.kernels.simd import LANES, empty_lanes
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.fuzzy.similarity import in_lanes
from rsbench.reducers.reduct import INSEPARABLE, Reduct
from rsbench.reducers.search import forward_search


@with_parameters
class FuzzyQuickReduct(Reducer):
    """Adds the attribute that most enlarges the fuzzy positive region.

    Similarity on an attribute falls from 1 to 0 over one standard deviation; nominal values are similar
    only when equal. A row is positive to the degree that it is unlike every row of another class, and
    dependency is the mean of that. The search stops when no attribute raises it. This is the
    lower-approximation version of Jensen and Shen (2009). Ties go to the lowest index.

    A step takes O(n²·m) at worst, and much less where a k-d tree finds close rows of another class, or
    rows are already wholly positive. Memory is O(n·m).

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
        # A chosen attribute whose values lie 1 or more apart only splits the rows into blocks.
        self.blocks = np.zeros(problem.n_rows, np.int64)
        self.graded: list[int] = []
        # A wholly positive row is far from all its enemies, so only the other rows need each other.
        self.open = np.arange(problem.n_rows)
        # The open rows' distances, as they are and with each attribute added.
        self.least = np.zeros(problem.n_rows)
        self.nearest = np.ones(self.values.shape).T
        self.candidates = in_lanes(self.values.T)

    def scores(self, candidates: Indexes) -> Floats:
        if self.chosen:
            self.nearest = self._enemies(self.candidates)
        else:
            in_slices(self._enemies_on_lines, len(self.values), 20 * self.values.size)
        return np.array([self._dependency(self.nearest)[candidates], self.constant[candidates]])

    def add(self, attribute: int) -> None:
        distances = self.nearest[:, attribute]
        self.open, self.least = self.open[distances < 1], distances[distances < 1]
        self._include(attribute)

    def of_all(self) -> float:
        """The dependency of all attributes. It ends the search."""
        for attribute in sorted(set(range(len(self.values))).difference(self.chosen)):
            self._include(attribute)
        return float(self._dependency(self._enemies(np.zeros((len(self.labels), LANES))))[0])

    def _include(self, attribute: int) -> None:
        self.chosen.append(attribute)
        self.candidates[:, attribute] = 0
        levels, codes = np.unique(self.values[attribute, self.open], return_inverse=True)
        if (np.diff(levels) < 1).any():
            self.graded.append(attribute)
        else:
            self.blocks[self.open] = pd.factorize(self.blocks[self.open] * len(levels) + codes)[0]

    def _dependency(self, nearest: Floats) -> Floats:
        return (nearest.sum(axis=0) + (len(self.labels) - len(self.open))) / len(self.labels)

    def _enemies_on_lines(self, start: int, stop: int) -> None:
        values = self.values[start:stop]
        enemies_on_lines(values, values.argsort(), self.labels, self.nearest.T[start:stop])

    def _enemies(self, candidates: Floats) -> Floats:
        """`[open row, candidate]`: the distance on the chosen attributes and that one. Reorders the rows."""
        count = len(self.open)
        nearest = empty_lanes(count, candidates.shape[1] // LANES).reshape(count, candidates.shape[1])
        points = np.zeros((len(self.graded) + 1, count + LANES))
        points[0, :count] = self.blocks[self.open]
        points[1:, :count] = self.values[self.graded][:, self.open]
        order, nodes = np.arange(count), np.empty((2 * count + 1, 3), np.int64)
        boxes = np.empty((len(nodes), len(points), 2))
        build_tree(points, order, nodes, boxes)
        self.open, self.least = self.open[order], self.least[order]
        tree = (points, nodes, boxes, self.open, self.labels[self.open], self.least)
        in_slices(
            lambda i, j: enemies_with_each(*tree, candidates, self.additive, i, nearest[i:j]),
            count,
            count * (points.size / 20 + 10 * candidates.shape[1]),
        )
        return nearest
