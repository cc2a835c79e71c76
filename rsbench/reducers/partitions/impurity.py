"""The impurity of the classes in the blocks, as a measure for the forward search."""

from typing import Literal

import numpy as np

from rsbench.kernels.compiling import SLACK, Floats, Indexes
from rsbench.reducers.partitions.partition import Partition, Tests
from rsbench.reducers.reduct import Reduct
from rsbench.reducers.search import backward_pass

ImpurityName = Literal["gini", "entropy"]


class Impurity:
    """The Gini impurity or the entropy of the classes in a row's block, as a mean over the rows.

    Attributes
    ----------
    whole : all rows in one block.
    partition : the blocks under the attributes added so far.
    """

    lower_is_better = True

    def __init__(self, whole: Partition, kind: ImpurityName) -> None:
        self.whole = self.partition = whole
        self.n_attributes = len(whole.coded.widths)
        self._is_gini = kind == "gini"
        self.name = "Gini impurity" if self._is_gini else "conditional entropy"

    def of(self, attributes: Tests) -> float:
        blocks = self.whole.refined(attributes)
        return blocks.gini() if self._is_gini else blocks.entropy()

    def after(self, partition: Partition) -> Floats:
        """The impurity after refining by each test."""
        return partition.gini_after() if self._is_gini else partition.entropy_after()

    def scores(self, candidates: Indexes) -> Floats:
        return np.where(self.whole.coded.useful, self.after(self.partition), np.inf)[candidates]

    def add(self, attribute: int) -> None:
        self.partition = self.partition.refined([attribute])

    def pruned(self, reduct: Reduct, limit: float) -> Reduct:
        """The reduct without the attributes that it does not need for an impurity of at most `limit`."""
        return backward_pass(reduct, lambda rest: self.of(rest) <= limit + SLACK)


class SampledImpurity(Impurity):
    """Each step looks at a fresh random sample of the unused attributes, so that reducts vary."""

    def __init__(self, whole: Partition, kind: ImpurityName, size: int, random: np.random.Generator) -> None:
        super().__init__(whole, kind)
        self._size, self._random = size, random

    def scores(self, candidates: Indexes) -> Floats:
        coded = self.whole.coded
        sample = self._random.permutation(np.flatnonzero(coded.useful[candidates]))[: self._size]
        tests = candidates[sample]
        scores = np.full(len(candidates), np.inf)
        scores[sample] = self.after(self.partition.with_tests(coded.codes[:, tests], coded.widths[tests]))
        return scores
