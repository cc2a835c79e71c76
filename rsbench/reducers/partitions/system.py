"""A decision system: the binned rows, and what all attributes together can say of each row's class."""

from functools import cached_property

import numpy as np

from rsbench.kernels.compiling import Codes, Flags, Indexes
from rsbench.kernels.partitions.refining import WORD, count_outside
from rsbench.model.problem import Problem
from rsbench.model.rows import distinct_rows, row_ranks
from rsbench.model.scales.fitted import Scales
from rsbench.model.scales.settings import Scaling
from rsbench.reducers.partitions.partition import Partition, Tests
from rsbench.reducers.reduct import INSEPARABLE

INSEPARABLE_AT_SCALES = f"{INSEPARABLE} at these scales"


class DecisionSystem:
    """Get it through `problem.shared(DecisionSystem, scaling, depth)`. A depth of 1 keeps scale 1 alone.

    Attributes
    ----------
    by_class : all rows in one block, with the classes as kinds.
    residue : the blocks of several classes that remain under all attributes at scale 1.
    """

    def __init__(self, problem: Problem, scaling: Scaling, depth: int | None) -> None:
        self.scales = problem.shared(Scales, scaling)
        self.coded = self.scales.coded(problem, depth)
        self.labels, self.n_classes, self.n_rows = problem.labels, problem.n_classes, problem.n_rows
        self.by_class = Partition.whole(self.coded, self.labels)
        self.residue = self.by_class.refined(self.coded.starts[:-1])

    @cached_property
    def by_decision(self) -> Partition:
        """All rows in one block, with the generalised decisions as kinds. Settled means full coverage."""
        return self._with_residue_as(self._decisions[0])

    @cached_property
    def by_certainty(self) -> Partition:
        """As `by_class`, with the residue as one more kind. Settled means the γ of all attributes."""
        return self._with_residue_as(np.zeros(len(self.residue.starts) - 1, dtype=np.int64))

    @cached_property
    def by_distribution(self) -> Partition:
        """With the class shares as kinds. Settled means that the entropy is that of all attributes."""
        counts = self._residue_counts()
        return self._with_residue_as(row_ranks(counts / counts.sum(axis=1, keepdims=True)))

    def outside(self, partition: Partition) -> int:
        """The rows of a refinement of `by_decision` that are outside the positive region."""
        if partition.settled:
            return 0
        constant = np.zeros((self.n_rows, 1), dtype=self.coded.codes.dtype)
        arrays = (self.labels, partition.kinds, self._decisions[1], partition.rows, partition.starts)
        return int(count_outside(constant, *arrays)[0])

    def outside_after(self, partition: Partition, pure: bool = False) -> Indexes:
        """`outside` after refining by each test.

        With `pure`, for a refinement of `by_class`, the rows in blocks of more than one class.
        """
        allowed = np.eye(self.n_classes, dtype=np.bool_) if pure else self._decisions[1]
        arrays = (self.coded.codes, self.labels, partition.kinds, allowed, partition.rows)
        outside = partition.summed(lambda starts: count_outside(*arrays, starts))
        for test in self._wide_tests:
            refined = partition.refined([test])
            outside[test] = len(refined.rows) if pure else self.outside(refined)
        return outside

    def coverage(self, tests: Tests) -> float:
        """The share of rows whose block under `tests` holds no class that all attributes rule out."""
        return (
            (self.n_rows - self.outside(self.by_decision.refined(tests))) / self.n_rows if len(tests) else 0.0
        )

    def stop(self, reason: str) -> str:
        """Why a search stopped: for `reason`, unless even all attributes rule out no class for any row."""
        return INSEPARABLE_AT_SCALES if self.by_decision.settled else reason

    @cached_property
    def _wide_tests(self) -> list[int]:
        return np.flatnonzero(self.coded.widths > WORD).tolist()

    @cached_property
    def _decisions(self) -> tuple[Indexes, Flags]:
        """The generalised decision of each block of the residue, and the classes in each kind."""
        classes = self._residue_counts() > 0
        first, which = distinct_rows(classes)
        return which, np.vstack([np.eye(self.n_classes, dtype=np.bool_), classes[first]])

    def _residue_counts(self) -> Indexes:
        """`counts[block, class]` of the residue."""
        cells = self.residue.blocks * self.n_classes + self.labels[self.residue.rows]
        return np.bincount(cells, minlength=(len(self.residue.starts) - 1) * self.n_classes).reshape(
            -1, self.n_classes
        )

    def _with_residue_as(self, extra_kinds: Indexes) -> Partition:
        if self.residue.settled:
            return self.by_class
        kinds: Codes = self.labels.copy()
        kinds[self.residue.rows] = self.n_classes + extra_kinds[self.residue.blocks]
        return Partition.whole(self.coded, kinds)
