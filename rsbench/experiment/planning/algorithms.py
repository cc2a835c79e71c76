"""A config's algorithms: each a reducer, its grid, and the rule that picks its headline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np

from rsbench.errors import InputError, suggestion
from rsbench.experiment.config.document import Document
from rsbench.experiment.config.ranges import numbers
from rsbench.experiment.config.schema import AlgorithmEntry, Choose, ClassifierEntry
from rsbench.experiment.digests import as_json
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.exchange import IMPORTED, ImportedReducts
from rsbench.model.problem import Problem
from rsbench.reducers.base import Reducer
from rsbench.reducers.partitions.multiscale import CostSensitiveReducer, MultiScaleReducer
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.registry import reducer_class


@dataclass(frozen=True, eq=False)
class PlannedAlgorithm:
    """`fixed` has the parameters with one value and `grid` those with several, as the class names them."""

    label: str
    entry: AlgorithmEntry
    reducer: type[Reducer]
    fixed: dict[str, Any]
    grid: dict[str, list[Any]]
    imported: ImportedReducts | None = None

    @classmethod
    def of(cls, label: str, entry: AlgorithmEntry, index: int, document: Document, base: Path) -> Self:
        with document.at("algorithms", index):
            if entry.name == IMPORTED:
                imported = ImportedReducts.read(entry.parameters, label, base)
                return cls(label, entry, reducer_class("fixed"), {}, {}, imported)
            reducer = reducer_class(entry.name, entry.parameters)
        values, spelt = {}, {key.removesuffix("_"): key for key in reducer.parameter_types()}
        for name, given in entry.parameters.items():
            with document.at("algorithms", index, name):
                if (key := spelt.get(name.removesuffix("_"))) is None:
                    hint = suggestion(name, [*spelt, *AlgorithmEntry.model_fields])
                    raise InputError(f"{entry.name} has no parameter {name!r}; {hint}")
                if key in values:
                    raise InputError(f"{name.removesuffix('_')!r} is given twice; keep one")
                values[key] = _values(reducer, key, given)
        values = {key: values[key] for key in spelt.values() if key in values}
        fixed = {key: each[0] for key, each in values.items() if len(each) == 1}
        planned = cls(label, entry, reducer, fixed, {k: each for k, each in values.items() if len(each) > 1})
        with document.at("algorithms", index):
            can_be_sized = "k" in spelt and (issubclass(reducer, Ranking) or reducer.fingerprint)
            if entry.size_of and (not can_be_sized or "k" in values):
                raise InputError("size_of sets k, so it needs a reducer such as mrmr, with no k of its own")
            reducer(**fixed, **planned._first_point).checked()
        return planned

    def check(self, dataset: PlannedDataset) -> None:
        """Refuse parameters that do not fit a data set, such as an attribute that it lacks."""
        if self.imported:
            self.imported.check(dataset)
        given = [*self.fixed.items(), *((key, v) for key, values in self.grid.items() for v in values)]
        for key, value in given:
            if not (self.reducer.fingerprint or isinstance(value, Real | str | None)):
                # The reducer knows best, and two rows take it no time.
                rows = np.unique(dataset.sample.labels, return_index=True)[1][:2]
                problem = Problem(dataset.sample.table.rows(rows), dataset.sample.labels[rows])
                self.reducer(**self.parameters_on(dataset) | self._first_point | {key: value}).reduce(problem)

    @property
    def _first_point(self) -> dict[str, Any]:
        return {key: each[0] for key, each in self.grid.items()} | ({"k": 1} if self.entry.size_of else {})

    @property
    def n_points(self) -> int:
        return prod(map(len, self.grid.values()))

    @property
    def choose(self) -> Choose:
        return self.entry.choose or ("lowest_cost" if self.reducer.cost_sensitive else "best_accuracy")

    @cached_property
    def points(self) -> dict[str, dict[str, Any]]:
        """Each grid point under the text that names it in the results."""
        points = (dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values()))
        return {as_json(_as_typed(point)): point for point in points}

    def runs_on(self, dataset: str, protocol: str | None = None) -> bool:
        datasets, protocols = self.entry.datasets, self.entry.protocols
        return (not datasets or dataset in datasets) and (
            not (protocols and protocol) or protocol in protocols
        )

    def parameters_on(self, dataset: PlannedDataset) -> dict[str, Any]:
        """The fixed parameters, with the data set's scales and costs for a reducer that takes them."""
        inherited: dict[str, Any] = {}
        if issubclass(self.reducer, MultiScaleReducer):
            inherited["scales"] = dataset.scaling
        if "costs" in self.reducer.parameter_types():
            inherited["costs"] = dataset.costs
        if issubclass(self.reducer, CostSensitiveReducer):
            inherited["lambda_"] = dataset.pricing.lambda_
        return inherited | self.fixed

    def facts(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "name": self.entry.name,
            "source": self.reducer.source,
            "stands_in_for": self.reducer.stands_in_for,
            "fingerprint": self.imported.checksum if self.imported else self.reducer.fingerprint,
            "choose": self.choose,
            "size_of": self.entry.size_of,
            "cost_sensitive": self.reducer.cost_sensitive,
            "uses_scales": issubclass(self.reducer, MultiScaleReducer),
            "parameters": _as_typed(self.fixed),
            "grid": _as_typed(self.grid),
        }


def labels_of(entries: Sequence[ClassifierEntry]) -> list[str]:
    """An entry's label, or else its name, with what sets it apart from other entries of that name."""
    labels = []
    for entry in entries:
        namesakes = [other.parameters for other in entries if other.name == entry.name and not other.label]
        apart = [
            f"{key}={value}"
            for key, value in entry.parameters.items()
            if any(other.get(key) != value for other in namesakes)
        ]
        labels.append(entry.label or entry.name + (f"({', '.join(apart)})" if apart else ""))
    return labels


def _values(reducer: type[Reducer], key: str, given: Any) -> list[Any]:
    """A range or a list is a grid, unless the parameter itself takes a list."""
    if key == "nominal":
        raise InputError("nominal belongs to a data set's entry, so that classifiers know of it too")
    if isinstance(given, list) and (reducer.parameter_types()[key] is not Any or key == "costs"):
        try:
            return [reducer.check_parameter(key, given)]
        except InputError:
            if key in ("scales", "costs"):
                raise
    items = given if isinstance(given, list) else [given]
    if not items:
        raise InputError(f"{key.removesuffix('_')} is an empty list; give it a value")
    values = (reducer.check_parameter(key, value) for value in numbers(items))
    return list({as_json(value): value for value in values}.values())


def _as_typed(parameters: dict[str, Any]) -> dict[str, Any]:
    return {key.removesuffix("_"): value for key, value in parameters.items()}
