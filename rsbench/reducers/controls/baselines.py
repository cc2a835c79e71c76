"""What a reducer has to beat: all attributes, and a random few."""

import numpy as np
from pydantic import NonNegativeInt

from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.reduct import Reduct


class AllAttributes(Reducer):
    """Keeps every attribute."""

    name = "all_attributes"
    supervised = False

    def reduce(self, problem: Problem) -> Reduct:
        return Reduct(tuple(range(problem.n_attributes)), "every attribute is kept")


@with_parameters
class RandomSubset(Ranking):
    """Draws `k` attributes at random.

    Parameters
    ----------
    random_state : the seed. An experiment gives each fold its own.
    """

    name = "random_subset"
    supervised = False

    random_state: NonNegativeInt = 0

    def rank(self, problem: Problem, count: int) -> Reduct:
        shuffled = np.random.default_rng(self.random_state).permutation(problem.n_attributes)
        return Reduct(tuple(shuffled[:count].tolist()), "they were drawn at random")
