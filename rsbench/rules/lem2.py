"""LEM2, the covering algorithm of Grzymala-Busse (1992)."""

from collections.abc import Iterator
from math import ceil
from typing import Literal

import numpy as np

from rsbench.kernels.bit_sets import as_bits
from rsbench.kernels.compiling import Indexes
from rsbench.kernels.rules.covering import Conditions, count_common, fill_sets, next_rule
from rsbench.model.rows import row_ranks
from rsbench.reducers.base import with_parameters
from rsbench.rules.base import RuleClassifier
from rsbench.rules.discretised import Discretised
from rsbench.rules.voting import CodedRules

# An attribute with at most so many conditions has a set of rows for each, which keeps memory linear.
_MOST_SETS = 64


@with_parameters
class LEM2(RuleClassifier):
    """Covers each class with short rules, one at a time.

    A rule grows by the condition that keeps the most uncovered rows of the target, until it covers no row
    outside it. Then each condition that is not needed for that is dropped, the first added first. As in
    RoughSets, a tie goes to the condition of largest Laplace estimate on its own, then to the lowest
    attribute and value; and a rule that later ones make redundant stays. A condition takes O(n·m) time.

    Parameters
    ----------
    rules : `certain` rules cover each class's lower approximation, and `possible` ones its upper one.
    voting : a rule's weight: its `strength`, the rows it covers times its conditions; the `laplace` estimate
        of its confidence; or 1, for `count`.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"cough": ["no", "yes", "no", "yes"], "fever": [36.5, 36.5, 39.5, 39.5]})
    >>> print(*LEM2().fit(X, ["well", "well", "ill", "ill"]).rules_.rules, sep="; ")
    fever > 38 → ill; fever ≤ 38 → well
    """

    # It keeps a consistent table consistent, so that certain rules can cover every row.
    default_method = "md_global"

    rules: Literal["certain", "possible"] = "certain"
    voting: Literal["strength", "laplace", "count"] = "strength"

    def induce(self, table: Discretised) -> CodedRules:
        conditions: list[int] = []
        facts = []
        for label, rule, n_covered, n_correct in self._covering(table):
            conditions += rule.tolist()
            facts.append((len(rule), label, n_covered, n_correct))
        lengths, classes, covered, correct = np.array(facts, dtype=np.int64).reshape(-1, 4).T.copy()
        weights: dict[str, np.ndarray] = {
            "strength": covered * lengths.astype(np.float64),
            "laplace": (correct + 1) / (covered + table.n_classes),
            "count": np.ones(len(facts)),
        }
        listed = np.array(conditions, dtype=np.int64)
        return CodedRules(listed, lengths, classes, weights[self.voting], covered, correct)

    def _covering(self, table: Discretised) -> Iterator[tuple[int, Indexes, int, int]]:
        """Each rule's class, its conditions, how many rows it covers, and how many of them have its class."""
        # In this order, the rows of a target lie in few words of a set.
        order = table.labels.argsort(kind="stable")
        conditions, preferred = _indexed(table, order), _by_preference(table)
        blocks = row_ranks(table.met)
        upper = table.class_counts(blocks, blocks.max() + 1) > 0
        targets = upper if self.rules == "possible" else upper & (upper.sum(axis=1, keepdims=True) == 1)
        for label in range(table.n_classes):
            inside = targets[blocks[order], label]
            target, outside, own = map(as_bits, (inside, ~inside, table.labels[order] == label))
            goal = target.copy()
            while goal.any():
                rule, covered = next_rule(conditions, preferred, target, outside, goal)
                goal &= ~covered
                yield label, rule, count_common(covered, target), count_common(covered, own)


def _indexed(table: Discretised, order: Indexes) -> Conditions:
    is_wide = np.bincount(table.attributes) > _MOST_SETS
    has_set = ~is_wide[table.attributes]
    sets = np.zeros((has_set.sum(), ceil(table.n_rows / 64)), np.int64)
    places = np.where(has_set, has_set.cumsum() - 1, -1)
    conditions = Conditions(
        table.attributes, table.met[order].T.copy(), sets, places, np.flatnonzero(is_wide)
    )
    fill_sets(conditions)
    return conditions


def _by_preference(table: Discretised) -> Indexes:
    """The conditions in the order in which they win ties. Those on constant attributes are of no use."""
    counts = table.class_counts(table.met, len(table.conditions))
    laplace = (counts.max(axis=1) + 1) / (counts.sum(axis=1) + table.n_classes)
    order = np.argsort(-laplace, kind="stable")
    return order[table.varies[table.attributes[order]]]
