"""The rivals of `min_cost`: the brute-force search of the tests, and HiGHS."""

from math import ceil
from time import perf_counter

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

import rsbench
from rsbench.model.labels import class_codes
from rsbench.model.problem import Problem
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable
from rsbench.reducers.exact.conflicts import Conflicts
from rsbench.reducers.partitions.system import DecisionSystem
from tests.literal.exact import least_cost
from tests.literal.partitions import multi_scale, price_list


def min_cost(X, y, costs, lambda_=None):
    table = multi_scale(X)
    return least_cost(table, y, price_list(table, costs, lambda_))


def fewest_by_highs(X, y, seconds, batch):
    """The size of the smallest cover that HiGHS finds in the time, and its lower bound.

    All pairs of rows would be millions of constraints. So each round adds the nearest pairs that the last
    solution fails on, `batch` at a time, and completes that solution greedily. HiGHS has the starting
    selection of `min_cost` to beat, and the clock runs only once that is known.
    """
    system = DecisionSystem(Problem(InformationTable.of(X), class_codes(y)[0]), Scaling(), 1)
    conflicts = Conflicts(system.coded.codes[:, None], system.by_decision.kinds, 1)
    best, bound = int(rsbench.make_reducer("min_cost", work_limit=0).fit(X, y).ttc_), 0
    chosen, pairs, end = np.zeros(X.shape[1], np.int16), [], perf_counter() + seconds
    while True:
        while len(needs := conflicts.find(chosen, batch)):
            pairs.append(needs == 1)
            chosen[pairs[-1].sum(axis=0).argmax()] = 1
        best = min(best, int(chosen.sum()))
        if bound >= best or (left := end - perf_counter()) <= 0:
            return best, bound
        result = milp(
            np.ones(len(chosen)),
            constraints=LinearConstraint(np.vstack(pairs), lb=1),
            integrality=1,
            bounds=Bounds(0, 1),
            options={"time_limit": left},
        )
        if result.x is not None:
            chosen, bound = result.x.round().astype(np.int16), max(bound, ceil(result.mip_dual_bound - 1e-6))
