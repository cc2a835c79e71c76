"""Ensembles of approximate reducts, and of the bireducts of Ślęzak and Janusz (2011)."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, sqrt
from typing import Literal

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from rsbench.kernels.compiling import Flags, Indexes
from rsbench.model.rows import distinct_rows
from rsbench.reducers.base import with_parameters
from rsbench.reducers.partitions.approximate import Epsilon, approximate_reduct
from rsbench.reducers.partitions.daar import adjusted_reduct
from rsbench.reducers.partitions.impurity import ImpurityName, SampledImpurity
from rsbench.reducers.partitions.partition import pruned
from rsbench.rules.base import RuleClassifier
from rsbench.rules.discretised import Discretised
from rsbench.rules.voting import CodedRules


@with_parameters
class ReductEnsemble(RuleClassifier):
    """A vote of many small reducts or bireducts.

    A member has a rule for each block of training rows that are equal on its attributes, and abstains on a
    row that is in none. A reduct votes for the block's majority class; of tied ones, that met first in the
    table. A bireduct votes for the class of a row drawn from the block, and then drops the attributes that
    the rows of the drawn classes do not need. Members vary because each step of their search looks at a
    random sample of the attributes.

    Parameters
    ----------
    members : `reducts` or `bireducts`.
    size : how many members there are.
    search : how a member finds its attributes: as the reducer `approximate_reduct` or `daar` does.
    epsilon : as in `approximate_reduct`.
    impurity : `gini` or `entropy`.
    candidates : how many attributes a step looks at; by default the square root of the number of those that
        are not constant, rounded up.
    random_state : the seed of all draws.

    Examples
    --------
    >>> X, y = [["no", 0], ["yes", 0], ["no", 1], ["yes", 1]], ["well", "well", "ill", "ill"]
    >>> ReductEnsemble(members="bireducts").fit(X, y).predict([["yes", 1]]).tolist()
    ['ill']
    """

    # It cuts each attribute on its own, so that a random sample of attributes is still of use.
    default_method = "mdlp"

    members: Literal["reducts", "bireducts"] = "reducts"
    size: PositiveInt = 100
    search: Literal["approximate_reduct", "daar"] = "approximate_reduct"
    epsilon: Epsilon = 0.2
    impurity: ImpurityName = "gini"
    candidates: PositiveInt | None = None
    random_state: NonNegativeInt | None = 0

    def induce(self, table: Discretised) -> CodedRules:
        return CodedRules.joined([block_rules(table, *member) for member in self.draw(table)])

    def draw(self, table: Discretised) -> Iterator[tuple[list[int], Flags]]:
        """Each member's attributes, and the rows whose classes it votes for."""
        random = np.random.default_rng(self.random_state)
        if not table.varies.any():
            yield [], np.ones(table.n_rows, dtype=np.bool_)
            return
        candidates = self.candidates or ceil(sqrt(table.varies.sum()))
        for _ in range(self.size):
            impurity = SampledImpurity(table.by_class, self.impurity, candidates, random)
            if self.search == "daar":
                attributes = list(adjusted_reduct(impurity, random).selected)
            else:
                attributes = list(approximate_reduct(impurity, self.epsilon).selected)
            if self.members == "bireducts":
                yield _bireduct(table, attributes, random)
            else:
                yield attributes, np.ones(table.n_rows, dtype=np.bool_)


def block_rules(table: Discretised, attributes: list[int], voters: Flags) -> CodedRules:
    """A rule of weight 1 for each block that has `voters`, with the majority class among those."""
    first, blocks = _blocks(table, attributes)
    counts = table.class_counts(blocks, len(first))
    votes = table.class_counts(np.where(voters, blocks, len(first)), len(first) + 1)[:-1]
    voting = np.flatnonzero(votes.any(axis=1))
    classes = table.classes_as_met[votes[voting][:, table.classes_as_met].argmax(axis=1)]
    return CodedRules(
        conditions=table.met[first[voting]][:, attributes].astype(np.int64).ravel(),
        lengths=np.full(len(voting), len(attributes)),
        classes=classes,
        weights=np.ones(len(voting)),
        covered=counts[voting].sum(axis=1),
        correct=counts[voting, classes],
    )


def _bireduct(
    table: Discretised, attributes: list[int], random: np.random.Generator
) -> tuple[list[int], Flags]:
    first, blocks = _blocks(table, attributes)
    running_counts = table.class_counts(blocks, len(first)).cumsum(axis=1)
    drawn_rows = random.integers(running_counts[:, -1:])
    kept = table.labels == (drawn_rows < running_counts).argmax(axis=1)[blocks]
    rows = table.by_class.rows[kept[table.by_class.rows]]
    if len(np.unique(table.labels[rows])) == 1:
        return [], kept
    together = replace(table.by_class, rows=rows, starts=np.array([0, len(rows)], dtype=np.int32))
    return pruned(together, attributes[::-1])[::-1], kept


def _blocks(table: Discretised, attributes: list[int]) -> tuple[Indexes, Indexes]:
    """A row of each block of rows that are equal on the attributes, and each row's block."""
    if not attributes:
        return np.zeros(1, dtype=np.int64), np.zeros(table.n_rows, dtype=np.int64)
    return distinct_rows(table.by_class.coded.codes[:, attributes])
