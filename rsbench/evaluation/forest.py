"""rsbench's own random forest, written from the definition of Breiman (2001).

A search that grows many forests on parts of one table makes a `RankedTable` once, and calls `grow_forest`.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import fsum, inf, isqrt, log2
from numbers import Integral, Real
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from rsbench.errors import InputError
from rsbench.evaluation.features import Matrix
from rsbench.kernels.classifiers.forest import (
    NODE,
    VOTE,
    Bootstrap,
    Indicators,
    Limits,
    Scratch,
    Trees,
    Unsigned,
    add_changes,
    add_votes,
    grow,
)
from rsbench.kernels.compiling import Floats, Indexes
from rsbench.kernels.threads import in_slices

MaxFeatures = Literal["sqrt", "log2"] | int | float | None
ClassWeight = Literal["balanced"] | Mapping[Hashable, float] | None

# The simple operations that one row costs at one node, for one attribute.
_VISIT = 10
# A 0/1 attribute is kept as a list of its ones if there is at most one in so many rows.
_ROWS_TO_A_ONE = 32
# The cells of a sparse table that are made dense at one time, to be predicted.
_BLOCK = 2**22
_NO_BOOTSTRAP = Bootstrap(np.zeros(0, np.int64), np.zeros(1, np.int64), np.zeros(0, np.int64), np.zeros(0))


@dataclass(frozen=True)
class RankedTable:
    """A table whose attributes have been sorted once. `values` and `places` have a row for each attribute.

    Only a table made by `of_sparse` has `indicators`, which then say where each attribute is.
    """

    values: Floats
    places: Unsigned
    labels: Unsigned
    n_classes: int
    indicators: Indicators | None = None

    @classmethod
    def of(cls, X: ArrayLike, labels: ArrayLike) -> Self:
        """`X` has a row for each object and no gaps. `labels` numbers the classes from 0."""
        values, codes = _by_attribute(X), np.asarray(labels)
        if not np.isfinite(values).all():
            raise InputError("fast_forest takes finite values only; fill the gaps first")
        if codes.shape != values.shape[1:] or codes.dtype.kind not in "iu" or codes.min() < 0:
            raise InputError("fast_forest needs one class for each row, as a whole number from 0")
        places = np.empty(values.shape, np.uint32)
        for attribute, column in enumerate(values):
            places[attribute, np.argsort(column, kind="stable")] = np.arange(len(column))
        return cls(values, places, codes.astype(np.uint32), int(codes.max()) + 1)

    @classmethod
    def of_sparse(cls, X: sparse.csr_matrix, labels: ArrayLike) -> Self:
        """The same table, in which rare categories take no more memory than their ones."""
        columns = sparse.csc_matrix(X, copy=True)
        columns.sum_duplicates()
        columns.eliminate_zeros()
        (n_rows, n_attributes), counts = columns.shape, np.diff(columns.indptr)
        is_dense = counts * _ROWS_TO_A_ONE > n_rows
        is_dense[np.arange(n_attributes).repeat(counts)[columns.data != 1]] = True
        lines = np.where(is_dense, is_dense.cumsum() - 1, -1).astype(np.int64)
        indicators = Indicators(lines, columns.indptr.astype(np.int64), columns.indices.astype(np.uint32))
        with_spare_line = np.column_stack([columns[:, is_dense].toarray(), np.zeros(n_rows)])
        return replace(cls.of(with_spare_line, labels), indicators=indicators)

    @property
    def n_attributes(self) -> int:
        return len(self.indicators.lines if self.indicators else self.values)


@dataclass(frozen=True)
class Forest:
    """Grown trees. Class shares have a column for each class of the whole table."""

    batches: list[Trees]
    bootstrap: Bootstrap
    rows: Indexes
    n_attributes: int
    n_classes: int

    @classmethod
    def of_trees(cls, batches: list[Trees], n_attributes: int, n_classes: int) -> Self:
        """Stored trees, which know nothing of the rows that they grew on."""
        return cls(batches, _NO_BOOTSTRAP, _NO_BOOTSTRAP.rows, n_attributes, n_classes)

    def shares(self, values: Floats, rows: ArrayLike | None = None) -> Floats:
        """The trees' mean class shares for `rows` of `values`, which is laid out as `RankedTable.values`."""
        return self._mean_votes(values, _positions("rows", rows, values.shape[1]), _NO_BOOTSTRAP)

    def shares_of_matrix(self, X: Matrix) -> Floats:
        """The same for `X`, which has a row for each object, and may be sparse."""
        if isinstance(X, np.ndarray):
            return self.shares(_by_attribute(X))
        size = max(_BLOCK // X.shape[1], 1)
        blocks = (X[start : start + size].T.toarray(order="C") for start in range(0, X.shape[0], size))
        return np.concatenate([self.shares(block) for block in blocks])

    def out_of_bag_shares(self, values: Floats) -> Floats:
        """For each row grown on, the shares among the trees that did not draw it: zeros if all did."""
        return self._mean_votes(values, _positions("rows", self.rows, values.shape[1]), self.bootstrap)

    def changes(
        self, values: Floats, rows: Indexes, donors: Indexes, groups: Sequence[range], out_of_bag: bool
    ) -> Floats:
        """`changes[g, i]`: how the shares of `rows[i]` move if it has the values of `donors[i]` in group g.

        A group is some attributes of the table, and no two overlap.
        """
        group_of = np.full(self.n_attributes, -1)
        for number, attributes in enumerate(groups):
            group_of[attributes] = number
        rows, donors = (
            _positions("rows", rows, values.shape[1]),
            _positions("donors", donors, values.shape[1]),
        )
        skipped = self.bootstrap if out_of_bag else _NO_BOOTSTRAP
        changes, counts = np.zeros((len(groups), len(rows), self.n_classes)), np.zeros(len(rows))
        for trees in self.batches:
            add_changes(trees, values, rows, skipped, donors, group_of, changes, counts)
        return changes / np.maximum(counts, 1)[:, None]

    def importances(self) -> Floats:
        """For each column grown on, its share of the fall in Gini impurity: zeros if nothing fell."""
        gains = np.sum([trees.gains for trees in self.batches], axis=0)
        return gains / (gains.sum() or 1.0)

    def _mean_votes(self, values: Floats, rows: Indexes, skipped: Bootstrap) -> Floats:
        if len(values) != self.n_attributes:
            raise InputError(f"the forest's table has {self.n_attributes} attributes, not {len(values)}")
        sums = np.zeros((len(rows), self.n_classes))

        def vote(start: int, stop: int) -> None:
            for trees in self.batches:
                add_votes(trees, values, rows[start:stop], skipped, sums[start:stop])

        n_trees = sum(len(trees.seeds) for trees in self.batches)
        in_slices(vote, len(rows), n_trees * len(rows) * log2(len(self.rows) + 1))
        totals = sums.sum(axis=1, keepdims=True)
        return np.divide(sums, totals, out=sums, where=totals > 0)


def grow_forest(
    table: RankedTable,
    rows: ArrayLike | None = None,
    columns: ArrayLike | None = None,
    *,
    n_estimators: int = 100,
    max_features: MaxFeatures = "sqrt",
    min_samples_leaf: int = 1,
    max_depth: int | None = None,
    class_weight: ClassWeight = None,
    seed: int = 0,
) -> Forest:
    """Grow a forest on the rows and columns at the given positions, by default all.

    The other rows have no effect on it. The settings are those of `FastForest`.

    >>> table = RankedTable.of([[5, 0], [3, 1], [4, 2], [5, 7], [3, 8], [4, 9]], [0, 0, 0, 1, 1, 1])
    >>> forest = grow_forest(table, rows=[0, 1, 4, 5], columns=[1])
    >>> forest.shares(table.values, [2, 3]).argmax(axis=1).tolist()
    [0, 1]
    """
    n_attributes, n_rows = table.n_attributes, len(table.labels)
    objects, attributes = _positions("rows", rows, n_rows), _positions("columns", columns, n_attributes)
    if len(objects) == 0:
        raise InputError("fast_forest needs at least one row to grow on")
    limits = Limits(
        tries=_tries(max_features, len(attributes)),
        leaf_rows=min(_positive("min_samples_leaf", min_samples_leaf), n_rows),
        depth=n_rows if max_depth is None else min(_positive("max_depth", max_depth), n_rows),
    )
    bootstrap = _bootstrap(objects, table.labels[objects], class_weight)
    seeds = np.random.SeedSequence(seed).generate_state(_positive("n_estimators", n_estimators), np.uint64)

    def grow_batch(start: int, stop: int) -> Trees:
        room = (stop - start) * len(objects)
        nodes, votes, gains = np.empty(2 * room, NODE), np.empty(room, VOTE), np.zeros(len(attributes))
        trees = Trees(seeds[start:stop].astype(np.uint64), nodes, votes, gains)
        scratch = Scratch.sized(n_rows, len(attributes), table.n_classes, table.indicators is not None)
        values, places = table.values, table.places
        if table.indicators:  # each batch writes the last line
            values, places = values.copy(), places.copy()
        n_nodes, n_votes = grow(
            values, places, table.indicators, table.labels, attributes, bootstrap, limits, trees, scratch
        )
        return trees._replace(nodes=nodes[:n_nodes].copy(), votes=votes[:n_votes].copy())

    visits = len(seeds) * len(objects) * log2(len(objects)) * limits.tries
    batches = in_slices(grow_batch, len(seeds), _VISIT * visits)
    return Forest(batches, bootstrap, objects, n_attributes, table.n_classes)


def _by_attribute(X: ArrayLike) -> Floats:
    return np.array(np.transpose(X), np.float64, order="C")


def _positions(name: str, given: ArrayLike | None, count: int) -> Indexes:
    """Checked here, since the kernels check no index."""
    if given is None:
        return np.arange(count, dtype=np.int64)
    positions = np.asarray(given)
    if positions.size and (
        positions.dtype.kind not in "iu" or positions.min() < 0 or positions.max() >= count
    ):
        raise InputError(f"{name} should be positions from 0 to {count - 1}")
    return positions.astype(np.int64)


def _positive(name: str, value: object) -> int:
    if not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name} cannot be {value!r}: it should be a whole number of at least 1")
    return int(value)


def _tries(max_features: object, n_columns: int) -> int:
    if max_features is None:
        return n_columns
    if max_features == "sqrt":
        return isqrt(n_columns)
    if max_features == "log2":
        return max(n_columns.bit_length() - 1, 1)
    if isinstance(max_features, Integral):
        return min(_positive("max_features", max_features), n_columns)
    if isinstance(max_features, Real) and 0 < float(max_features) <= 1:
        return max(int(float(max_features) * n_columns), 1)
    raise InputError(
        f"max_features cannot be {max_features!r}: it should be sqrt, log2, a count or a share up to 1"
    )


def _bootstrap(rows: Indexes, labels: Unsigned, class_weight: ClassWeight) -> Bootstrap:
    """As many draws as rows. With class weights, each class is drawn apart and gets its part of them.

    A class is drawn at most twice its size and weighted up for the rest, since more draws would leave
    no row of a rare class out of the bag.
    """
    if class_weight is None:
        return Bootstrap(rows, np.array([0, len(rows)]), np.array([len(rows)]), np.ones(1))
    present, sizes = np.unique(labels, return_counts=True)
    if class_weight == "balanced":
        parts = np.full(len(sizes), len(rows) // len(sizes))
    elif isinstance(class_weight, Mapping) and all(map(_is_weight, class_weight.values())):
        masses = sizes * np.array([class_weight.get(label, 1.0) for label in present.tolist()])
        parts = np.rint(len(rows) * masses / fsum(masses)).astype(np.int64).clip(min=1)
    else:
        raise InputError("class_weight should be balanced, or give classes weights above 0")
    draws = np.minimum(parts, 2 * sizes)
    by_class = rows[np.argsort(labels, kind="stable")]
    return Bootstrap(by_class, np.append(0, np.cumsum(sizes)), draws, parts / draws)


def _is_weight(value: object) -> bool:
    return isinstance(value, Real) and 0 < float(value) < inf
