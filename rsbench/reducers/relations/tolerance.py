"""The tolerance relation, for tables with gaps."""

import numpy as np

from rsbench.model.problem import Problem
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.reduct import Reduct
from rsbench.reducers.relations.consistency import Consistency, consistent_reduct


class Tolerance(MultiScaleReducer):
    """Takes a gap to match any value, instead of filling it; on discrete values.

    An attribute tells two rows apart only if both values are known and differ. A row is consistent if it is
    told apart from every row of another class. Each step adds the attribute that makes the most rows
    consistent, also at no gain, until they are as many as under all attributes. Then each attribute that is
    not needed for that is dropped, the last added first. Ties go to the lowest index. A step takes at most
    O(n²·m) time, in O(n·m) memory.

    Examples
    --------
    >>> Tolerance().fit([[0, 0], [None, 1], [1, 1], [1, 1]], list("abbb")).selected_
    array([1])
    """

    name = "tolerance"
    source = "Kryszkiewicz (1998)"
    departure = (
        "The relation is the source's. The search is ours, and keeps the number of consistent rows instead "
        "of each row's set of tolerated classes."
    )
    takes_gaps = True

    def reduce(self, problem: Problem) -> Reduct:
        bins = self.system(problem, depth=1).coded.codes.T
        values = np.where(np.isnan(problem.table.cells[problem.schema.finest]), np.nan, bins)
        unordered = np.zeros(problem.n_attributes, dtype=np.bool_)
        return consistent_reduct(Consistency(values, problem.labels, unordered))
