"""What the reducers on a linear similarity share: its radius, the table in lanes, and a ranking's loop."""

from collections.abc import Callable

import numpy as np

from rsbench.kernels.compiling import Floats
from rsbench.kernels.simd import LANES, empty_lanes
from rsbench.model.problem import Problem
from rsbench.reducers.fuzzy.columns import Thresholds
from rsbench.reducers.reduct import ALL_CONSTANT, Reduct, Step
from rsbench.reducers.search import lowest


def radii(problem: Problem, lambda_: float) -> Thresholds:
    """Each attribute's standard deviation over λ. Values of λ that relate the same rows give equal radii."""
    return Thresholds.at(problem, np.minimum(problem.values.std(axis=1), lambda_) / lambda_)


def zeros_in_lanes(*shape: int) -> Floats:
    """Zeros whose last axis is lengthened to whole lanes."""
    zeros = empty_lanes(*shape[:-1], -(-shape[-1] // LANES)).reshape(*shape[:-1], -1)
    zeros.fill(0)
    return zeros


def in_lanes(array: Floats) -> Floats:
    """A copy whose last axis is filled up to whole lanes with zeros."""
    padded = zeros_in_lanes(*array.shape)
    padded[..., : array.shape[-1]] = array
    return padded


def rank_greedily(problem: Problem, count: int, name: str, scores: Callable[[list[int]], Floats]) -> Reduct:
    """Take the attribute of largest `scores(chosen)`, `count` times. Constant attributes come last."""
    chosen: list[int] = []
    steps = []
    for candidates in (np.flatnonzero(~problem.constant), np.flatnonzero(problem.constant)):
        while len(candidates) and len(chosen) < count:
            found = np.zeros(1) if problem.constant[candidates[0]] else scores(chosen)[candidates]
            best = lowest(-found)
            chosen.append(int(candidates[best]))
            steps.append(Step(chosen[-1], float(found[best])))
            candidates = np.delete(candidates, best)
    return Reduct(tuple(chosen), ALL_CONSTANT if problem.constant.all() else "", name, tuple(steps))
