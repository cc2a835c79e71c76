"""A grown forest as plain data."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from rsbench.advice.plain_data import PlainData
from rsbench.evaluation.features import Matrix
from rsbench.evaluation.forest import Forest
from rsbench.kernels.classifiers.forest import NODE, VOTE, Trees
from rsbench.kernels.compiling import Floats

Positions = list[Annotated[int, Field(ge=0, lt=2**31)]]


class SavedTrees(PlainData):
    """Tree t starts at node t. The first four lists have an entry for each node.

    A node with a `count` of 0 sends a row on to node `first` if its `attribute` is at most the `threshold`,
    and otherwise to `first + 1`. Any other is a leaf, with `count` votes from vote `first` on. A vote gives
    its `share` to its `label`.
    """

    n_trees: PositiveInt
    attribute: Positions
    threshold: list[float]
    first: Positions
    count: Positions
    label: Positions
    share: list[float]

    @classmethod
    def of(cls, trees: Trees, classes: np.ndarray) -> Self:
        """`classes` has the number to store for each of the forest's own labels."""
        nodes, is_leaf = trees.nodes, trees.nodes["count"] > 0
        return cls(
            n_trees=len(trees.seeds),
            attribute=np.where(is_leaf, 0, nodes["attribute"]).tolist(),
            threshold=np.where(is_leaf, 0, nodes["threshold"]).tolist(),
            first=nodes["first"].tolist(),
            count=nodes["count"].tolist(),
            label=classes[trees.votes["label"]].tolist(),
            share=trees.votes["share"].tolist(),
        )

    @model_validator(mode="after")
    def _check_ways(self) -> Self:
        """The kernel checks no index, and would follow a circle for ever."""
        size = len(self.first)
        lengths = {size, len(self.attribute), len(self.threshold), len(self.count)}
        if len(lengths) > 1 or len(self.label) != len(self.share) or self.n_trees > size:
            raise ValueError("the lists of a forest differ in length")
        first, count = np.array(self.first), np.array(self.count)
        goes_on = (first > np.arange(size)) & (first + 1 < size)
        if not np.where(count > 0, first + count <= len(self.label), goes_on).all():
            raise ValueError("a node of a forest leads nowhere")
        return self

    def trees(self) -> Trees:
        nodes, votes = np.zeros(len(self.first), NODE), np.zeros(len(self.label), VOTE)
        for records in (nodes, votes):
            for name in records.dtype.names or ():
                records[name] = getattr(self, name)
        return Trees(np.zeros(self.n_trees, np.uint64), nodes, votes, np.zeros(0))


def forest_shares(saved: list[SavedTrees], X: Matrix, n_classes: int) -> Floats:
    forest = Forest.of_trees([each.trees() for each in saved], X.shape[1], n_classes)
    return forest.shares_of_matrix(X)
