"""Cost-blind coarsening, one attribute at a time."""

import numpy as np

from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Coded
from rsbench.reducers.partitions.multiscale import MultiScaleReducer
from rsbench.reducers.partitions.partition import pruned
from rsbench.reducers.reduct import Reduct, Step


class StepwiseScale(MultiScaleReducer):
    """Drops or coarsens each attribute in turn, and ignores prices.

    All attributes start at scale 1. The weakest is visited first: the one that alone leaves the most pairs of
    rows of different classes together, then the lowest index. Of identical attributes, the first is kept.
    No attribute of the result can be dropped or coarsened without losing coverage. It takes
    O(n·m·(scales + log m)) time.

    Examples
    --------
    >>> tests = StepwiseScale().fit([[1, 10], [1, 20], [2, 70], [1, 90]], list("aabb"))
    >>> tests.selected_, tests.scales_
    (array([1]), array([3]))
    """

    name = "stepwise_scale"
    source = "rsbench's own, after the stepwise optimal scale selection of Li, Hu and Wang (2017)"
    stands_in_for = "the msds paper's other rival that ignores costs, [16]"
    departure = "Of identical attributes it drops the last first, so that the first is kept."

    def reduce(self, problem: Problem) -> Reduct:
        system = self.system(problem)
        coded = system.coded
        finest = coded.starts[:-1]
        pairs = system.by_class.pairs_after()[finest]
        tests = pruned(
            system.by_decision,
            finest[np.argsort(-pairs, kind="stable")],
            substitutes=lambda test: coded.tests(coded.attribute[test])[:0:-1],
        )
        selected = tuple(
            next(
                twin
                for twin in np.flatnonzero(pairs == pairs[kept]).tolist()
                if _identical(coded, twin, kept)
            )
            for kept in coded.attribute[tests]
        )
        scales = tuple(coded.scale[tests].tolist())
        return Reduct(
            selected=selected,
            stop=system.stop("no attribute can be dropped or coarsened without losing coverage"),
            steps=tuple(Step(kept, scale=scale) for kept, scale in zip(selected, scales, strict=True)),
            scales=scales,
            coverage=float(bool(selected)),
        )


def _identical(coded: Coded, one: int, other: int) -> bool:
    return one == other or np.array_equal(
        coded.codes[:, coded.tests(one)], coded.codes[:, coded.tests(other)]
    )
