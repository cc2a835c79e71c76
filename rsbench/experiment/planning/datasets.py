"""A config's data sets: read, priced and split into folds."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.data.dataset import Dataset
from rsbench.data.prices import read_prices
from rsbench.data.reading.files import dataset_name, matching
from rsbench.errors import InputError
from rsbench.experiment.config.schema import Config, Costs, DatasetEntry, Distribution, Validation
from rsbench.experiment.digests import digest, seed_from
from rsbench.experiment.splits import Sample, Split
from rsbench.model.costs import Prices
from rsbench.model.folds import assign_folds, fold_count, units_of
from rsbench.model.labels import class_codes
from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Scales
from rsbench.model.scales.settings import Scaling
from rsbench.model.table import InformationTable


@dataclass(frozen=True, eq=False)
class PlannedDataset:
    """`costs` holds a price for each attribute's name, or None where every test costs 1."""

    name: str
    sample: Sample
    target: str
    classes: list[str]
    scaling: Scaling
    pricing: Costs
    costs: dict[str, Any] | None
    validation: Validation
    seed: int
    notes: tuple[str, ...]
    credit: str

    @classmethod
    def of(cls, name: str, dataset: Dataset, entry: DatasetEntry, config: Config, base: Path) -> Self:
        table = InformationTable.of(dataset.X)
        labels, classes = class_codes(dataset.y)
        units = units_of(table, dataset.groups, config.validation.duplicates == "together")
        if units.max() == 0:
            raise InputError("all rows are in one group, which leaves nothing to test on")
        own_scales = entry.scales.model_dump(exclude_unset=True) if entry.scales else {}
        scaling = Scaling.model_validate(config.scales.model_dump() | own_scales)
        pricing = entry.costs or config.costs
        if "lambda_" not in pricing.model_fields_set:
            pricing = pricing.model_copy(update={"lambda_": config.costs.lambda_})
        costs, notes = pricing.prices, dataset.notes
        if isinstance(costs, str):
            costs, note = read_prices(base / costs)
            notes += (note,)
        prices = Prices.of(costs, table.schema, pricing.lambda_)
        if costs or scaling.cuts or scaling.groups or table.schema.names != table.schema.columns:
            prices.check(Scales(Problem(table, labels), scaling))  # a user's own, before any work
        planned = cls(
            name=name,
            sample=Sample(table, labels, units),
            target=str(dataset.y.name),
            classes=classes,
            scaling=scaling,
            pricing=pricing,
            costs=None if costs is None else dict(zip(table.schema.names, prices.entries, strict=True)),
            validation=config.validation,
            seed=config.seed,
            notes=tuple(map(_writable, notes)),
            credit=dataset.credit,
        )
        return planned.with_drawn_costs(pricing.distribution, 1) if pricing.distribution else planned

    def with_drawn_costs(self, distribution: Distribution, draw: int) -> Self:
        """The first draw is the one that cross-validation uses."""
        random = np.random.default_rng(seed_from(self.seed, self.name, "costs", draw))
        drawn = draw_costs(distribution, self.pricing.low, self.pricing.high, len(self.names), random)
        return replace(self, costs=dict(zip(self.names, drawn, strict=True)))

    def with_attributes(self, attributes: list[int]) -> Self:
        table = self.sample.table.keeping(attributes)

        def kept(by_name: dict[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in by_name.items() if name in table.schema.attributes}

        own = self.scaling.model_dump()
        scaling = Scaling.model_validate(own | {key: kept(own[key] or {}) for key in ("cuts", "groups")})
        return replace(
            self,
            sample=replace(self.sample, table=table),
            scaling=scaling,
            costs=self.costs and kept(self.costs),
        )

    @property
    def names(self) -> tuple[str, ...]:
        return self.sample.table.schema.names

    @cached_property
    def prices(self) -> Prices:
        return Prices.of(self.costs, self.sample.table.schema, self.pricing.lambda_)

    @cached_property
    def whole(self) -> Split:
        return Split(np.arange(len(self.sample.labels)), seed_from(self.seed, "whole"))

    @cached_property
    def n_folds(self) -> int:
        return fold_count(self.sample.labels, self.sample.units, self.validation.folds)

    @cached_property
    def folds(self) -> list[Split]:
        """Every fold of every repeat."""
        splits = []
        for repeat in range(1, self.validation.repeats + 1):
            seed = seed_from(self.seed, "folds", repeat)
            fold_of_row = assign_folds(self.sample.labels, self.sample.units, self.n_folds, seed) + 1
            splits += [
                Split(np.flatnonzero(fold_of_row != fold), seed_from(seed, fold), repeat, fold)
                for fold in range(1, self.n_folds + 1)
            ]
        return splits

    def facts(self) -> dict[str, Any]:
        table = self.sample.table
        return {
            "name": self.name,
            "status": "ok",
            "reason": "",
            "rows": len(table),
            "attributes": len(self.names),
            "classes": len(self.classes),
            "nominal": int(table.schema.nominal[table.schema.finest].sum()),
            "missing": int(np.isnan(table.cells).sum()),
            "folds": self.n_folds,
            "sha256": digest(table.cells, self.sample.labels),
            "credit": self.credit,
            "notes": list(self.notes),
            "scales": self.scaling,
            "costs": self.pricing.kind,
            "lambda": self.pricing.lambda_,
            "prices": self.costs,
        }


def draw_costs(
    distribution: Distribution, low: int, high: int, count: int, random: np.random.Generator
) -> list[int]:
    """Whole numbers from `low` to `high`."""
    if distribution == "normal":
        drawn = np.round(random.normal((low + high) / 2, (high - low) / 6, count))
    elif distribution == "pareto":  # of shape 1, bounded to the range
        drawn = low - 1 + np.floor(1 / random.uniform(1 / (high - low + 2), 1, count))
    else:
        drawn = random.integers(low, high + 1, count).astype(float)
    return np.clip(drawn, low, high).astype(int).tolist()


def sources_of(entry: DatasetEntry, base: Path) -> list[tuple[str, str | Path]]:
    """The name and source of each data set of an entry: a folder or glob has one for each file."""
    path = base / os.path.expanduser(entry.source)  # noqa: PTH111  # Path's raises for an unknown ~name
    is_many = path.is_dir() or (not path.exists() and any(sign in entry.source for sign in "*?["))
    if is_many and not entry.stack and entry.source not in CATALOGUE:
        return [(_writable(dataset_name(file)), file.absolute()) for file in matching(path)]
    default = entry.source if entry.source.startswith("uci:") else _writable(dataset_name(path))
    return [((entry.path and entry.name) or default, entry.source)]


def _writable(text: str) -> str:
    """A file from a Windows archive may be named in bytes that are not text here."""
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace")
