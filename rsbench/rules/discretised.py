"""The training rows as the conditions that they meet."""

from typing import cast

import numpy as np
import pandas as pd

from rsbench.kernels.compiling import Codes, Indexes
from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Coded, Scales
from rsbench.model.scales.settings import Scaling
from rsbench.reducers.partitions.partition import Partition
from rsbench.rules.conditions import Condition, intervals


class Discretised:
    """Every attribute at scale 1. The rows are binned by the very cuts that the conditions show.

    Attributes
    ----------
    conditions : each category or interval of each attribute, by attribute and then by value.
    attributes : the attribute of each condition.
    met : `met[row, attribute]` is the number of the condition that the row meets.
    varies : which attributes have rows in more than one bin.
    classes_as_met : the classes in the order of their first rows.
    fill : what a gap is taken for, by name.
    by_class : all rows in one block, with the classes as kinds.
    """

    def __init__(self, problem: Problem, scaling: Scaling) -> None:
        self.labels, self.n_classes, self.n_rows = problem.labels, problem.n_classes, problem.n_rows
        self.classes_as_met: Indexes = pd.unique(self.labels).astype(np.int64)
        self.conditions: list[Condition] = []
        self.fill: dict[str, float | str] = {}
        schema, scales = problem.schema, Scales(problem, scaling)
        codes = np.empty((problem.n_rows, problem.n_attributes), dtype=np.int32)
        starts = [0]
        for attribute, column in enumerate(schema.finest.tolist()):
            name, fill = schema.columns[column], float(problem.preparation.fill[column])
            cells = np.where(np.isnan(problem.table.cells[column]), fill, problem.table.cells[column])
            if categories := schema.categories[column]:
                self.conditions += [Condition(attribute=name, equals=category) for category in categories]
                self.fill[name], codes[:, attribute] = categories[int(fill)], cells
            else:
                cuts = cast(list[float] | None, scales.describe(attribute, 1))
                if cuts is None:  # the table gives this scale, so each value is a bin
                    values = np.unique(cells)
                    cuts = ((values[:-1] + values[1:]) / 2).tolist()
                self.conditions += intervals(name, cuts)
                self.fill[name], codes[:, attribute] = fill, np.searchsorted(cuts, cells)
            starts.append(len(self.conditions))
        widths = np.diff(starts)
        self.attributes: Indexes = np.arange(len(widths)).repeat(widths)
        self.met: Codes = codes + np.array(starts[:-1], dtype=np.int32)
        self.varies = codes.max(axis=0) > codes.min(axis=0)
        narrow = codes.astype(np.uint8) if widths.max() <= 256 else codes
        self.by_class = Partition.whole(Coded(narrow, widths, np.arange(len(starts))), self.labels)

    def class_counts(self, groups: Codes | Indexes, n_groups: int) -> Indexes:
        """`counts[group, class]`, where `groups` has one number, or a row of numbers, for each row."""
        cells = groups.T.astype(np.int64) * self.n_classes + self.labels
        return np.bincount(cells.ravel(), minlength=n_groups * self.n_classes).reshape(n_groups, -1)
