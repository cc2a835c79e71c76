"""A multi-scale table: every attribute's scales, learned from the fitted rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import floor, log10

import numpy as np

from rsbench.errors import InputError, listing, suggestion
from rsbench.kernels.compiling import Flags, Floats, Indexes
from rsbench.kernels.partitions.binning import Bins, encode, few_values, fill_occupied_bins
from rsbench.kernels.threads import in_slices
from rsbench.model.problem import Problem
from rsbench.model.scales import discretisers, nested_bins
from rsbench.model.scales.given import GivenScales
from rsbench.model.scales.nested_bins import NestedBins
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


@dataclass(frozen=True)
class Binning:
    """One test as plain data, which JSON keeps exactly: `Binning(**dataclasses.asdict(binning))`.

    A cell gives `values[k]`, where k is the number of `edges` that `cell − origin` exceeds. A gap is `fill`.
    """

    fill: float
    origin: float
    edges: list[float]
    values: list[float]

    def apply(self, cells: Floats) -> Floats:
        """What a classifier gets for one column's cells."""
        filled = np.where(np.isnan(cells), self.fill, cells)
        return np.array(self.values)[np.searchsorted(self.edges, filled - self.origin)]


class Scales:
    """Every attribute's scales.

    Attributes
    ----------
    counts : how many scales each attribute has.
    planned : how many it would have if these rows showed more than two of its values.
    """

    def __init__(self, problem: Problem, scaling: Scaling) -> None:
        self.scaling, self.schema = scaling, problem.schema
        schema, preparation = problem.schema, problem.preparation
        _check_names(scaling, schema)
        self._preparation, self._fill = preparation, preparation.fill.copy()
        # A column's edges are in these units, and count from this origin.
        self._origin = preparation.low.copy()
        self._unit = np.where(np.isinf(preparation.span), 1.0, preparation.span)
        by_method = ~problem.nominal & ~schema.given
        by_method[[schema.index(name) for name in scaling.cuts]] = False
        self._from_rows: set[int] = set()
        learned = self._prescribed(np.flatnonzero(~by_method)) | self._learn(
            problem, np.flatnonzero(by_method)
        )
        self._bins = [learned[attribute] for attribute in range(problem.n_attributes)]
        self.counts = tuple(len(bins.merged) for bins in self._bins)
        self.planned = tuple(np.where(by_method, scaling.count, self.counts).tolist())

        sizes = [len(bins.edges) for bins in self._bins]
        self._edges = np.concatenate([bins.edges for bins in self._bins]) * self._unit[schema.finest].repeat(
            sizes
        )
        self._edge_starts = np.cumsum([0, *sizes])
        fill_occupied_bins(
            problem.table.cells, schema.finest, self._fill, self._origin, self._edges, self._edge_starts
        )
        self._given = {
            attribute: GivenScales(problem, schema.names[attribute])
            for attribute in np.flatnonzero(schema.given).tolist()
        }

    def features(self, table: InformationTable, attribute: int, scale: int) -> Floats:
        """What a classifier gets for the rows of `table`. For a nominal column, the code of its group."""
        column = self.schema.column(attribute, scale)
        if binning := self.binning(attribute, scale):
            return binning.apply(table.cells[column])
        values = self._given[attribute].values(table, scale)
        if self.scaling.classifier_input == "bins":
            return values
        return self._preparation.of_columns([column]).scaled(values[None])[0]

    def binning(self, attribute: int, scale: int) -> Binning | None:
        """The rule that `features` follows, or None for a given scale, which has no bins."""
        if attribute in self._given:
            return None
        column, learned = self.schema.finest[attribute], self._preparation
        origin = float(self._origin[column])
        edges = self._edges[self._edge_starts[attribute] : self._edge_starts[attribute + 1]]
        values = self._bins[attribute].merged[scale - 1].astype(np.float64)
        if not self.schema.nominal[column] and self.scaling.classifier_input == "scaled":
            first, last = values[
                edges.searchsorted([learned.least[column] - origin, learned.most[column] - origin])
            ]
            values = (values - first) / (last - first) if last > first else np.zeros(len(values))
        changes = np.diff(values) != 0
        return Binning(
            float(self._fill[column]),
            origin,
            edges[changes].tolist(),
            values[np.append(True, changes)].tolist(),
        )

    def describe(self, attribute: int, scale: int) -> list[float] | list[list[str]] | None:
        """The cut points in the column's own units, or the groups of values, or None for a given scale.

        They are for reading, and may be rounded. `binning` has the exact rule.
        """
        if attribute in self._given:
            return None
        bins, column = self._bins[attribute], self.schema.finest[attribute]
        if (categories := self.schema.categories[column]) is not None:
            groups: dict[int, list[str]] = {}
            for category, group in zip(categories, bins.merged[scale - 1, :-1].tolist(), strict=True):
                groups.setdefault(group, []).append(category)
            return list(groups.values())
        if cuts := self.scaling.cuts.get(self.schema.names[attribute]):
            return sorted(set(cuts[scale - 1]))
        if attribute in self._from_rows:
            return bins.at(scale).tolist()
        low, span = float(self._origin[column]), float(self._unit[column])
        # Six digits of the range, which hides the slack and the noise of rounding.
        return [round(low + edge * span, 6 - floor(log10(span))) + 0.0 for edge in bins.at(scale).tolist()]

    def coded(self, problem: Problem, depth: int | None = None) -> Coded:
        """The bins of the fitted rows at the `depth` finest scales; by default at all."""
        scales = [
            (self._given[attribute].codes.max(axis=1) + 1).tolist()
            if attribute in self._given
            else bins.widths
            for attribute, bins in enumerate(self._bins)
        ]
        widths = np.array([width for own in scales for width in own[:depth]])
        starts = np.cumsum([0, *(len(own[:depth]) for own in scales)])
        merged = np.concatenate([bins.merged[:depth] for bins in self._bins], axis=None)
        layout = (
            self.schema.finest,
            self._fill,
            self._origin,
            self._edges,
            self._edge_starts,
            merged,
            starts,
        )
        codes = np.empty((problem.n_rows, len(widths)), dtype=np.uint8 if widths.max() <= 256 else np.int32)
        in_slices(lambda i, j: encode(problem.table.cells, *layout, codes, i, j), len(codes), codes.size)
        for attribute, given in self._given.items():
            codes[:, starts[attribute] : starts[attribute + 1]] = given.codes[:depth].T
        return Coded(codes, widths, starts)

    def _prescribed(self, attributes: Indexes) -> dict[int, NestedBins]:
        """The bins that the table or the settings dictate."""
        schema, found = self.schema, {}
        for attribute in attributes.tolist():
            name, column = schema.names[attribute], schema.finest[attribute]
            if schema.given[attribute]:
                found[attribute] = NestedBins.of_cuts([()] * len(schema.attributes[name]))
            elif (categories := schema.categories[column]) is not None:
                found[attribute] = nested_bins.grouped(categories, self.scaling.groups.get(name, ()))
            else:
                scales = [self._in_units(cuts, column) for cuts in self.scaling.cuts[name]]
                found[attribute] = NestedBins.of_cuts(scales)
        return found

    def _learn(self, problem: Problem, attributes: Indexes) -> dict[int, NestedBins]:
        """The bins that the method gives these numeric attributes."""
        scaling, columns = self.scaling, self.schema.finest
        few = _few_values(problem, attributes, scaling.bins)
        two_valued = {attribute for attribute, values in few.items() if len(values) <= 2}
        varied = [attribute for attribute in attributes.tolist() if attribute not in two_valued]
        if scaling.method == "nested_width":
            found = dict.fromkeys(varied, nested_bins.nested_width(scaling.bins, scaling.count))
        elif scaling.method == "std_merge":
            found = {each: nested_bins.std_merge(problem.values[each], scaling.count) for each in varied}
        else:
            cuts = dict(
                zip(
                    attributes.tolist(),
                    discretisers.cut_points(problem, columns[attributes], scaling),
                    strict=True,
                )
            )
            found = {attribute: NestedBins.of_cuts(cuts[attribute], slack=0) for attribute in varied}
            self._from_rows = set(varied)
            self._origin[columns[varied]], self._unit[columns[varied]] = 0, 1
        for attribute, values in few.items():
            ascending = self._in_units(values, columns[attribute])
            if attribute in two_valued:
                found[attribute] = nested_bins.between(ascending)
            elif scaling.method not in discretisers.SUPERVISED:
                found[attribute] = nested_bins.separating(found[attribute], ascending)
        return found

    def _in_units(self, values: Iterable[float], column: int) -> tuple[float, ...]:
        """The distinct values in the units of the column's edges, ascending."""
        origin, unit = float(self._origin[column]), float(self._unit[column])
        return tuple(sorted({(value - origin) / unit for value in values}))


def _few_values(problem: Problem, attributes: Indexes, most: int) -> dict[int, list[float]]:
    """The distinct values of those attributes that have no more than `most`."""
    cells, columns = problem.table.cells, problem.schema.finest
    found, counts = np.empty((len(cells), most + 1)), np.empty(len(cells), dtype=np.int64)
    few_values(cells, problem.preparation.low, problem.preparation.span, found, counts)
    return {
        attribute: found[columns[attribute], : counts[columns[attribute]]].tolist()
        for attribute in attributes[counts[columns[attributes]] <= most].tolist()
    }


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
            if set(categories).isdisjoint(value for group in groups for value in group):
                raise InputError(
                    f"scales.groups: scale {scale} of {name!r} has none of its values: {listing(categories)}"
                )
