"""LEM2, the covering algorithm of Grzymala-Busse (1992)."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from rsbench.kernels.compiling import Flags, Indexes
from rsbench.kernels.rules.covering import next_rule
from rsbench.model.rows import row_ranks
from rsbench.reducers.base import with_parameters
from rsbench.rules.base import RuleClassifier
from rsbench.rules.discretised import Discretised
from rsbench.rules.voting import CodedRules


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
        for label, rule, rows in self._covering(table):
            conditions += rule.tolist()
            facts.append(
                (len(rule), label, np.count_nonzero(rows), np.count_nonzero(table.labels[rows] == label))
            )
        lengths, classes, covered, correct = np.array(facts, dtype=np.int64).reshape(-1, 4).T.copy()
        weights: dict[str, np.ndarray] = {
            "strength": covered * lengths.astype(np.float64),
            "laplace": (correct + 1) / (covered + table.n_classes),
            "count": np.ones(len(facts)),
        }
        listed = np.array(conditions, dtype=np.int64)
        return CodedRules(listed, lengths, classes, weights[self.voting], covered, correct)

    def _covering(self, table: Discretised) -> Iterator[tuple[int, Indexes, Flags]]:
        """Each rule's class, its conditions and the rows that it covers."""
        arrays = (table.met, np.ascontiguousarray(table.met.T), table.attributes, _by_preference(table))
        blocks = row_ranks(table.met)
        upper = table.class_counts(blocks, blocks.max() + 1) > 0
        targets = upper if self.rules == "possible" else upper & (upper.sum(axis=1, keepdims=True) == 1)
        for label in range(table.n_classes):
            outside = ~targets[blocks, label]
            goal = np.flatnonzero(~outside)
            while len(goal):
                rule, covered = next_rule(*arrays, outside, goal)
                goal = goal[~covered[goal]]
                yield label, rule, covered


def _by_preference(table: Discretised) -> Indexes:
    """The conditions in the order in which they win ties. Those on constant attributes are of no use."""
    counts = table.class_counts(table.met, len(table.conditions))
    laplace = (counts.max(axis=1) + 1) / (counts.sum(axis=1) + table.n_classes)
    order = np.argsort(-laplace, kind="stable")
    return order[table.varies[table.attributes[order]]]
