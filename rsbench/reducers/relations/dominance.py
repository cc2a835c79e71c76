"""The dominance relation, for ordered classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rsbench.errors import InputError, listing
from rsbench.kernels.compiling import SLACK, Codes, Floats, Indexes
from rsbench.model.problem import Problem
from rsbench.model.scales.settings import Text
from rsbench.reducers.base import Reducer, with_parameters
from rsbench.reducers.reduct import Reduct
from rsbench.reducers.relations.class_order import class_ranks
from rsbench.reducers.relations.consistency import Consistency, consistent_reduct


@with_parameters
class Dominance(Reducer):
    """For ordered classes, where better values should never mean a lower class.

    Two rows clash if the one of the lower class is at least as good on every attribute. Nominal values must
    be equal for that, so code graded words as numbers. Each step adds the attribute that leaves the most rows
    in no clash, also at no gain, until they are as many as under all attributes. Then each attribute that is
    not needed for that is dropped, the last added first. Ties go to the lowest index. A step takes at most
    O(n²·m) time, in O(n·m) memory.

    Parameters
    ----------
    order : the classes, the lowest first. Numbers need none, and three or more text classes must have one.
    decreasing : names or indexes of the attributes whose smaller values are better.

    Examples
    --------
    >>> X, y = [[1, 9], [3, 5], [2, 1]], ["poor", "fair", "good"]
    >>> Dominance(order=["poor", "fair", "good"], decreasing=[1]).fit(X, y).selected_
    array([1])
    """

    name = "dominance"
    source = "Greco, Matarazzo and Słowiński (2001)"
    departure = (
        "The relation is the source's, and the search is ours. Of two text classes that are given no order, "
        "the higher is that with the better scaled values on average."
    )
    ordered_classes = True

    order: Sequence[Text] = ()
    decreasing: Sequence[str | int] = ()

    def reduce(self, problem: Problem) -> Reduct:
        names = problem.class_names
        values = problem.values.copy()
        values[[problem.schema.index(attribute) for attribute in self.decreasing]] *= -1
        ranks, remark = class_ranks(names, self.order), ""
        if ranks is None:
            if len(names) > 2:
                raise InputError(
                    f"dominance needs the order of the classes {listing(names)}; give `order`, lowest first"
                )
            ranks = _by_mean(values[~problem.nominal], problem.labels, names)
            remark = f"; {names[ranks.argmax()]!r} is taken for the higher class"
        labels = ranks[problem.labels].astype(np.int32)
        reduct = consistent_reduct(Consistency(values, labels, ordered=~problem.nominal))
        return replace(reduct, stop=reduct.stop + remark)


def _by_mean(values: Floats, labels: Codes, names: Sequence[str]) -> Indexes:
    """The ranks of two classes by the mean of their rows' sums, or in a tie by their names."""
    totals = values.sum(axis=0)
    lead = totals[labels == 1].mean() - totals[labels == 0].mean()
    second_is_higher = lead > 0 if abs(lead) > SLACK else names[1] > names[0]
    return np.array([0, 1] if second_is_higher else [1, 0])
