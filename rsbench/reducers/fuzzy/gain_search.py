"""A forward search that stops on a small gain, and whose scores serve every threshold of a grid."""

from dataclasses import replace

import numpy as np

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.model.problem import Problem
from rsbench.reducers.reduct import ALL_CONSTANT, Reduct
from rsbench.reducers.search import forward_search


class Remembered:
    """A measure that is worked out once for a selection, however many searches pass it."""

    name: str
    # The value that nothing can improve on, if there is one.
    most = np.inf

    def __init__(self) -> None:
        self._known: dict[tuple[int, ...], Floats] = {}

    def measure(self, chosen: Indexes) -> Floats:
        """The measure with each attribute added. One that cannot win or tie may get any score that loses."""
        raise NotImplementedError

    def after(self, chosen: tuple[int, ...]) -> Floats:
        if chosen not in self._known:
            self._known[chosen] = self.measure(np.array(chosen, np.int64))
        return self._known[chosen]


class _Selection:
    lower_is_better = False

    def __init__(self, problem: Problem, measure: Remembered) -> None:
        self.name, self.measure, self.constant = measure.name, measure, problem.constant
        self.chosen: tuple[int, ...] = ()

    def scores(self, candidates: Indexes) -> Floats:
        return np.array([self.measure.after(self.chosen), self.constant])[:, candidates]

    def add(self, attribute: int) -> None:
        self.chosen += (attribute,)


def search_by_gain(problem: Problem, measure: Remembered, least_gain: float) -> Reduct:
    reduct = forward_search(
        _Selection(problem, measure),
        problem.n_attributes,
        enough=lambda value: value >= measure.most - SLACK,
        least_gain=least_gain,
        empty_value=0.0,
        reached=f"{measure.name} is as large as it can be",
    )
    return replace(reduct, stop=ALL_CONSTANT) if problem.constant.all() else reduct


def short_of_all(problem: Problem, reduct: Reduct) -> Reduct:
    """If a search took every attribute, drop the last again, as the code of Yuan et al. does."""
    if 1 < len(reduct.selected) == problem.n_attributes:
        stop = "every attribute was taken, so the last one is dropped again"
        return replace(reduct, selected=reduct.selected[:-1], steps=reduct.steps[:-1], stop=stop)
    return reduct
