"""A multi-scale table: every attribute's scales, learned from the fitted rows."""

from dataclasses import dataclass
from functools import cached_property
from math import floor, log10

import numpy as np

from rsbench.errors import InputError, listing, suggestion
from rsbench.kernels.compiling import Flags, Floats, Indexes
from rsbench.kernels.partitions.binning import Bins, encode, few_values
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.model.scales import ladders
from rsbench.model.scales.given import GivenScales
from rsbench.model.scales.ladders import Ladder
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable, Schema


@dataclass(frozen=True, eq=False)
class Coded:
    """The fitted rows as bin numbers. A test is an attribute at a scale; they go by attribute, then scale.

    Attributes
    ----------
    codes : `codes[row, test]`, from 0 to `widths[test]` − 1.
    starts : the tests of attribute a are `range(starts[a], starts[a + 1])`.
    """

    codes: Bins
    widths: Indexes
    starts: Indexes

    def tests(self, attribute: int) -> range:
        """An attribute's tests, the finest first."""
        return range(self.starts[attribute], self.starts[attribute + 1])

    @cached_property
    def attribute(self) -> Indexes:
        """Each test's attribute."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @cached_property
    def scale(self) -> Indexes:
        """Each test's scale, from 1."""
        return np.arange(len(self.widths)) - self.starts[self.attribute] + 1

    @cached_property
    def useful(self) -> Flags:
        """The tests that a search may take: those that are not constant, if there are any."""
        varies = self.codes.max(axis=0) > self.codes.min(axis=0)
        return varies if varies.any() else ~varies


class Scales:
    """Every attribute's scales.

    Attributes
    ----------
    counts : how many scales each attribute has.
    planned : how many it would have if these rows showed more than two of its values.
    """

    def __init__(self, problem: Problem, scaling: Scaling) -> None:
        self.scaling, self.schema = scaling, problem.schema
        self._fill, self._low = problem.preparation.fill, problem.preparation.low
        self._constant = np.isinf(problem.preparation.span)
        self._span = np.where(self._constant, 1.0, problem.preparation.span)
        schema = self.schema
        self._given = {
            attribute: GivenScales(problem, name)
            for attribute, (name, columns) in enumerate(schema.attributes.items())
            if schema.columns[columns[0]] != name
        }
        _check_names(scaling, schema)
        self._ladders = self._learn(problem.table)
        self.counts = tuple(len(ladder.merged) for ladder in self._ladders)
        self.planned = tuple(
            count if nominal or attribute in self._given or name in scaling.cuts else scaling.count
            for attribute, (name, nominal, count) in enumerate(
                zip(schema.names, problem.nominal.tolist(), self.counts, strict=True)
            )
        )

    def features(self, table: InformationTable, attribute: int, scale: int) -> Floats:
        """What a classifier gets for the rows of `table`. For a nominal column, the code of its group."""
        column = self.schema.column(attribute, scale)
        low, span = self._low[column], self._span[column]
        if attribute in self._given:
            values, ends = self._given[attribute].values(table, scale), np.array([low, low + span])
        else:
            ladder, cells = self._ladders[attribute], table.cells[column]
            edges, merged = ladder.edges * span, ladder.merged[scale - 1].astype(np.float64)
            values = merged[edges.searchsorted(np.where(np.isnan(cells), self._fill[column], cells) - low)]
            ends = merged[edges.searchsorted([0, span])]
        if self.schema.nominal[column] or self.scaling.classifier_input == "bins":
            return values
        if self._constant[column] or ends[0] == ends[1]:
            return np.zeros(len(table))
        return (values - ends[0]) / (ends[1] - ends[0])

    def describe(self, attribute: int, scale: int) -> list[float] | list[list[str]] | None:
        """The cut points in the column's own units, or the groups of values, or None for a given scale."""
        if attribute in self._given:
            return None
        ladder, column = self._ladders[attribute], self.schema.finest[attribute]
        if (categories := self.schema.categories[column]) is not None:
            groups: dict[int, list[str]] = {}
            for category, group in zip(categories, ladder.merged[scale - 1, :-1].tolist(), strict=True):
                groups.setdefault(group, []).append(category)
            return list(groups.values())
        if cuts := self.scaling.cuts.get(self.schema.names[attribute]):
            return sorted(set(cuts[scale - 1]))
        low, span = float(self._low[column]), float(self._span[column])
        # Six digits of the range, which hides the slack and the noise of rounding.
        return [round(low + edge * span, 6 - floor(log10(span))) + 0.0 for edge in ladder.at(scale).tolist()]

    def coded(self, problem: Problem, depth: int | None = None) -> Coded:
        """The bins of the fitted rows at the `depth` finest scales; by default at all."""
        scales = [
            (self._given[attribute].codes.max(axis=1) + 1).tolist()
            if attribute in self._given
            else ladder.widths
            for attribute, ladder in enumerate(self._ladders)
        ]
        widths = np.array([width for own in scales for width in own[:depth]])
        starts = np.cumsum([0, *(len(own[:depth]) for own in scales)])
        columns, sizes = self.schema.finest, [len(ladder.edges) for ladder in self._ladders]
        edges = np.concatenate([ladder.edges for ladder in self._ladders]) * self._span[columns].repeat(sizes)
        merged = np.concatenate([ladder.merged[:depth] for ladder in self._ladders], axis=None)
        layout = (columns, self._fill, self._low, edges, np.cumsum([0, *sizes]), merged, starts)
        codes = np.empty((problem.n_rows, len(widths)), dtype=np.uint8 if widths.max() <= 256 else np.int32)
        in_slices(lambda i, j: encode(problem.table.cells, *layout, codes, i, j), len(codes), codes.size)
        for attribute, given in self._given.items():
            codes[:, starts[attribute] : starts[attribute + 1]] = given.codes[:depth].T
        return Coded(codes, widths, starts)

    def _learn(self, table: InformationTable) -> list[Ladder]:
        cells, scaling = table.cells, self.scaling
        found, counts = np.empty((len(cells), scaling.bins + 1)), np.empty(len(cells), dtype=np.int64)
        few_values(cells, found, counts)
        learned = []
        for attribute, (name, (column, *coarser)) in enumerate(self.schema.attributes.items()):
            if attribute in self._given:
                ladder = Ladder.of_cuts([()] * (1 + len(coarser)))
            elif (categories := self.schema.categories[column]) is not None:
                ladder = ladders.grouped(categories, scaling.groups.get(name, ()))
            elif name in scaling.cuts:
                ladder = Ladder.of_cuts([self._scaled(np.array(cuts), column) for cuts in scaling.cuts[name]])
            else:
                few = found[column, : counts[column]] if counts[column] <= scaling.bins else None
                ladder = self._binned(cells[column], column, few)
            learned.append(ladder)
        return learned

    def _binned(self, cells: Floats, column: int, few: Floats | None) -> Ladder:
        """The ladder of an ordinary numeric column. `few` are its values, if no more than the bins."""
        if few is not None and len(few) <= 2:
            with_gap = np.append(few, np.nan) if np.isnan(cells).any() else few
            return ladders.between(tuple(sorted(set(self._scaled(with_gap, column).tolist()))))
        if self.scaling.method == "std_merge":
            ladder = ladders.std_merge(self._scaled(cells, column), self.scaling.count)
        else:
            ladder = ladders.nested_width(self.scaling.bins, self.scaling.count)
        if few is None:
            return ladder
        return ladders.separating(ladder, tuple(sorted(set(self._scaled(few, column).tolist()))))

    def _scaled(self, values: Floats, column: int) -> Floats:
        filled = np.where(np.isnan(values), self._fill[column], values)
        return (filled - self._low[column]) / self._span[column]


def _check_names(scaling: Scaling, schema: Schema) -> None:
    for key, names, other in (("cuts", scaling.cuts, "groups"), ("groups", scaling.groups, "cuts")):
        for name in names:
            if name not in schema.attributes:
                raise InputError(
                    f"scales.{key}: there is no attribute {name!r}; {suggestion(name, schema.names)}"
                )
            column = schema.attributes[name][0]
            if schema.columns[column] != name:
                raise InputError(
                    f"scales.{key}: the table already gives the scales of {name!r}; leave it out"
                )
            if schema.nominal[column] != (key == "groups"):
                kind = "nominal" if schema.nominal[column] else "numeric"
                raise InputError(f"scales.{key}: {name!r} is {kind}; give it {other} instead")
    for name, scales in scaling.groups.items():
        categories = schema.categories[schema.attributes[name][0]] or ()
        for scale, groups in enumerate(scales, 2):
            if not any(value in categories for group in groups for value in group):
                raise InputError(
                    f"scales.groups: scale {scale} of {name!r} has none of its values: {listing(categories)}"
                )
