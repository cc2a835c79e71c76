"""The search that tolerance and dominance share: keep the rows that clash with no row of another class."""

import numpy as np

from rsbench.kernels.compiling import SLACK, Codes, Flags, Floats, Indexes
from rsbench.kernels.relations.clashes import freed_rows
from rsbench.kernels.threads import in_slices
from rsbench.reducers.reduct import INSEPARABLE, Reduct
from rsbench.reducers.search import backward_pass, forward_search


class Consistency:
    """The share of rows that are told apart from every row of another class.

    Parameters
    ----------
    values : `values[attribute, row]`. A NaN tells no rows apart.
    ordered : the attributes that tell two rows apart only if the higher class has the larger value.
    """

    name = "share of consistent rows"
    lower_is_better = False

    def __init__(self, values: Floats, labels: Codes, ordered: Flags) -> None:
        order = labels.argsort(kind="stable")
        self._values, self._labels, self._ordered = values.take(order, axis=1), labels[order], ordered
        self.n_attributes = len(values)
        varies = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
        self._idle = ~varies & varies.any()
        self._chosen: list[int] = []
        # A clash has two sides, so a row that is in none need never be looked at again.
        self._clashing_values, self._clashing_labels = self._values, self._labels

    def consistent(self, attributes: list[int], rows: range | None = None) -> Flags:
        """Which rows are in no clash. They are in the order of their classes, and by default all."""
        *others, last = attributes
        rows = rows or range(len(self._labels))
        return self._freed(self._values, self._labels, others, np.array([last]), rows)[:, last]

    def keeps(self, attributes: list[int], consistent: Flags) -> bool:
        """Whether those rows stay consistent. Where one does not, the first few rows mostly show it."""
        start = 0
        while start < len(consistent):
            stop = min(start + max(start // 4, 32), len(consistent))
            if (consistent[start:stop] & ~self.consistent(attributes, range(start, stop))).any():
                return False
            start = stop
        return True

    def scores(self, candidates: Indexes) -> Floats:
        values, labels = self._clashing_values, self._clashing_labels
        self._latest = self._freed(values, labels, self._chosen, candidates, range(len(labels)))
        shares = 1 - np.count_nonzero(~self._latest, axis=0) / len(self._labels)
        return np.where(self._idle, -np.inf, shares)[candidates]

    def add(self, attribute: int) -> None:
        """Add one of the candidates that were scored last."""
        left = np.flatnonzero(~self._latest[:, attribute])
        self._clashing_values = self._clashing_values.take(left, axis=1)
        self._clashing_labels = self._clashing_labels[left]
        self._chosen.append(attribute)

    def _freed(
        self, values: Floats, labels: Codes, chosen: list[int], candidates: Indexes, rows: range
    ) -> Flags:
        class_starts = np.append(0, np.bincount(labels).cumsum())
        classes = class_starts[labels], class_starts[labels + 1]
        arrays = (values, self._ordered, *classes, np.array(chosen, dtype=np.int64), candidates)
        operations = len(rows) * len(labels) * (1 + len(chosen) / 8)
        return np.vstack(
            in_slices(lambda i, j: freed_rows(*arrays, rows.start + i, rows.start + j), len(rows), operations)
        )


def consistent_reduct(consistency: Consistency) -> Reduct:
    """Add attributes, also at no gain, until they do as well as all; then drop those that are not needed."""
    consistent = consistency.consistent(list(range(consistency.n_attributes)))
    goal = float(consistent.mean())
    reduct = forward_search(
        consistency,
        consistency.n_attributes,
        enough=lambda share: share >= goal - SLACK,
        empty_value=0.0,
        reached="the selection is as good as all attributes"
        if goal
        else f"{INSEPARABLE}: every row clashes with one of another class",
    )
    return backward_pass(reduct, lambda rest: consistency.keeps(rest, consistent))
