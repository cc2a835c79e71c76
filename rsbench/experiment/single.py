"""One reduct of one table, and an honest estimate of the accuracy that it keeps."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from rsbench.errors import InputError, described
from rsbench.experiment.config.schema import AlgorithmEntry
from rsbench.experiment.execution.store import Store
from rsbench.experiment.execution.work import Progress, Work
from rsbench.experiment.execution.workers import Backend
from rsbench.experiment.planning.algorithms import PlannedAlgorithm
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.plan import Plan
from rsbench.experiment.protocols import Condition, cross_validate
from rsbench.experiment.records import summary_row
from rsbench.experiment.splits import Sample
from rsbench.model.costs import Prices
from rsbench.model.problem import Problem
from rsbench.model.scales.fitted import Scales
from rsbench.reducers.controls.baselines import AllAttributes
from rsbench.reducers.partitions.multiscale import CostSensitiveReducer
from rsbench.reducers.reduct import Reduct

MOST_ROWS_TO_VALIDATE = 5000


@dataclass(frozen=True)
class Reduction:
    """`cuts` has for each chosen attribute its cut points, its groups of values, or None."""

    dataset: PlannedDataset
    algorithm: PlannedAlgorithm
    reduct: Reduct
    prices: Prices
    cuts: list[Any]

    @classmethod
    def of(cls, plan: Plan) -> Self:
        """The plan's one algorithm on all rows of its one data set."""
        if len(plan.datasets) * len(plan.algorithms) > 1:
            raise InputError("one reduct needs one table and one algorithm; for more use run")
        [dataset], [algorithm] = plan.datasets, plan.algorithms
        if algorithm.grid or algorithm.imported:
            raise InputError("one reduct needs one value of each parameter; for a grid use sweep or run")
        problem = Problem(dataset.sample.table, dataset.sample.labels)
        parameters = algorithm.parameters_on(dataset)
        if "random_state" in algorithm.reducer.parameter_types():
            parameters.setdefault("random_state", dataset.whole.seed)
        try:
            reduct = algorithm.reducer(**parameters).reduce(problem)
        except Exception as error:
            if not algorithm.reducer.fingerprint:
                raise
            raise InputError(f"{algorithm.label}: {described(error)}") from None
        prices = dataset.prices
        if issubclass(algorithm.reducer, CostSensitiveReducer):
            prices = Prices.of(parameters["costs"], problem.schema, parameters["lambda_"])
        cuts: list[Any] = [None] * len(reduct.selected)
        if reduct.scales:
            scales = problem.shared(Scales, parameters.get("scales") or dataset.scaling)
            cuts = list(map(scales.describe, reduct.selected, reduct.scales))
        return cls(dataset, algorithm, reduct, prices, cuts)

    @property
    def attributes(self) -> list[str]:
        return [self.dataset.names[attribute] for attribute in self.reduct.selected]

    @property
    def ttc(self) -> float:
        own = self.reduct.ttc
        return self.prices.total(self.reduct.selected, self.reduct.scales) if own is None else own

    @property
    def ttc_of_all(self) -> float:
        return self.prices.total(range(len(self.dataset.names)))

    def reduced_table(self) -> pd.DataFrame:
        """The chosen columns as they were read, in their own order, then the class."""
        sample = self.dataset.sample
        schema = sample.table.schema
        columns: dict[str, Any] = {}
        for i in self.reduct.columns(schema):
            cells, categories = sample.table.cells[i], schema.categories[i]
            if categories is None:
                is_whole = not (np.nan_to_num(cells) % 1).any() and not (abs(cells) > 2**53).any()
                columns[schema.columns[i]] = pd.Series(cells, dtype="Int64" if is_whole else float)
            else:
                columns[schema.columns[i]] = pd.Categorical.from_codes(
                    np.nan_to_num(cells, nan=-1).astype(int), categories
                )
        return pd.DataFrame(columns | {self.dataset.target: np.array(self.dataset.classes)[sample.labels]})


@dataclass(frozen=True)
class HeldOut:
    """The nested summary of an algorithm and of all attributes, and how many rows it used."""

    summary: pd.DataFrame
    rows: int


def held_out(plan: Plan, backend: Backend, progress: Progress) -> HeldOut:
    dataset = plan.datasets[0]
    sample = dataset.sample
    if len(sample.labels) > MOST_ROWS_TO_VALIDATE:
        random = np.random.default_rng(dataset.seed)
        rows = np.sort(random.choice(len(sample.labels), MOST_ROWS_TO_VALIDATE, replace=False))
        units = pd.factorize(sample.units[rows])[0].astype(sample.units.dtype)
        sample = Sample(sample.table.rows(rows), sample.labels[rows], units)
    everything = PlannedAlgorithm(
        "all attributes", AlgorithmEntry(name=AllAttributes.name), AllAttributes, {}, {}
    )
    plan = replace(
        plan, datasets=[replace(dataset, sample=sample)], algorithms=[plan.algorithms[0], everything]
    )
    with closing(sqlite3.connect(":memory:")) as memory:
        work = Work(Store(memory), backend, plan.config.time_limit, progress)
        cells = cross_validate(plan, work, [Condition("nested")])
    return HeldOut(pd.DataFrame(map(summary_row, cells)), len(sample.labels))
