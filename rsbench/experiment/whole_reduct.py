"""One reduct of one table, and an honest estimate of the accuracy that it keeps."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from rsbench.errors import InputError, described
from rsbench.execution.scheduler import Scheduler
from rsbench.execution.store import open_store
from rsbench.execution.tasks import Backend
from rsbench.experiment.config.schema import AlgorithmEntry
from rsbench.experiment.planning.algorithms import PlannedAlgorithm
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.plan import Plan
from rsbench.experiment.protocols import cross_validate, trials_of
from rsbench.experiment.records import Records
from rsbench.experiment.reducing import Reducing
from rsbench.model.costs import Prices
from rsbench.model.scales.fitted import Scales
from rsbench.progress import Progress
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
        problem = dataset.table.problem()
        parameters = algorithm.inherited_from(dataset) | algorithm.fixed
        task = Reducing(dataset.whole, algorithm.reducer, parameters, algorithm.prefilter)
        try:
            [reduct] = task.reducts(problem, [{}])
        except Exception as error:
            if not task.runs_user_code:
                raise
            raise InputError(f"{algorithm.label}: {described(error)}") from None
        prices = dataset.prices
        if issubclass(algorithm.reducer, CostSensitiveReducer):
            prices = Prices.of(parameters["costs"], problem.schema, parameters["lambda_"])
        cuts: list[Any] = [None] * len(reduct.selected)
        if reduct.scales:
            scales = problem.shared(Scales, parameters.get("scales") or dataset.scaling)
            cuts = list(map(scales.describe, reduct.selected, reduct.scales))
        return cls(dataset, algorithm, dataset.priced(reduct), prices, cuts)

    @property
    def attributes(self) -> list[str]:
        return [self.dataset.names[attribute] for attribute in self.reduct.selected]

    @property
    def ttc_of_all(self) -> float:
        return self.prices.total(range(len(self.dataset.names)))

    def reduced_table(self) -> pd.DataFrame:
        """The chosen columns as they were read, in their own order, then the class."""
        table = self.dataset.table
        schema = table.conditions.schema
        columns: dict[str, Any] = {}
        for i in self.reduct.columns(schema):
            cells, categories = table.conditions.cells[i], schema.categories[i]
            if categories is None:
                is_whole = not (np.nan_to_num(cells) % 1).any() and not (abs(cells) > 2**53).any()
                columns[schema.columns[i]] = pd.Series(cells, dtype="Int64" if is_whole else float)
            else:
                columns[schema.columns[i]] = pd.Categorical.from_codes(
                    np.nan_to_num(cells, nan=-1).astype(int), categories
                )
        return pd.DataFrame(columns | {self.dataset.target: np.array(self.dataset.classes)[table.labels]})


@dataclass(frozen=True)
class HeldOut:
    """The nested summary of an algorithm and of all attributes, and how many rows it used."""

    summary: pd.DataFrame
    rows: int


def held_out(plan: Plan, backend: Backend, progress: Progress) -> HeldOut:
    dataset = plan.datasets[0]
    if len(dataset.table) > MOST_ROWS_TO_VALIDATE and not dataset.n_test_rows:
        rows = np.random.default_rng(dataset.seed).choice(
            len(dataset.table), MOST_ROWS_TO_VALIDATE, replace=False
        )
        dataset = replace(dataset, table=dataset.table.rows(np.sort(rows)))
    everything = PlannedAlgorithm(
        "all attributes", AlgorithmEntry(name=AllAttributes.name), AllAttributes, {}, {}
    )
    plan = replace(plan, datasets=[dataset], algorithms=[plan.algorithms[0], everything])
    with open_store(None) as store:
        scheduler = Scheduler(store, backend, plan.config.time_limit, progress)
        evaluations = cross_validate(trials_of(plan, "nested"), scheduler)
    return HeldOut(Records(evaluations, plan.metrics).summary, len(dataset.table))
