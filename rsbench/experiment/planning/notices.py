"""What a user should know about a data set's folds and bins before trusting its figures."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rsbench.errors import listing
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.model.cases import kinds_of_rows
from rsbench.model.problem import Problem, wild_cells
from rsbench.model.scales.fitted import Scales

CROWDED = 0.85
_FEW_TEST_ROWS = 15
_ROWS_TO_LOOK_AT = 2000


def fold_notices(dataset: PlannedDataset) -> Iterator[str]:
    table, resampling, wanted = dataset.table, dataset.resampling, dataset.validation.folds
    rows, cases, sizes = len(table), resampling.n_cases, np.bincount(table.labels)
    if resampling.n_folds > 1 and isinstance(wanted, int):
        if resampling.n_folds < wanted:
            yield f"too small for {wanted} folds, so it has {resampling.n_folds}."
        elif resampling.splitting == "folds" and (small := int((sizes < wanted).sum())):
            yield (
                f"{small} of {len(sizes)} classes have fewer rows than the {wanted} folds, "
                "and are spread as evenly as they go."
            )
    if resampling.n_folds == 1 and (tested := len(dataset.folds[0].test)) < _FEW_TEST_ROWS:
        yield f"only {tested} of {rows} rows are tested, so its figures are rough."
    if len(resampling.leaking):
        yield f"{len(resampling.leaking)} training rows are left out, since the test file repeats them."
    elif cases < rows:
        yield f"copies and groups stay in one fold, so {rows} rows count as {cases} cases."
    kinds = kinds_of_rows(table.conditions)
    if crossing := len(pd.unique(kinds * cases + table.cases)) - int(kinds.max()) - 1:
        copies = f"{crossing} of {rows} rows repeat another and may fall in another fold"
        if dataset.validation.duplicates == "split":
            yield f"{copies}, which makes accuracy optimistic."
        else:
            yield f"{copies}, as chance explains. If they are copies, name their case under groups."


def cell_notices(dataset: PlannedDataset) -> Iterator[str]:
    if wild := wild_cells(dataset.table.conditions):
        cells = (f"{cell.value:g} in {cell.column} of data row {cell.row + 1}" for cell in wild)
        yield (
            f"far from all other values, and scaled as the nearest of those: {listing(cells, 5)}. "
            "Mend any that is a mistake; `outliers: keep` takes them as they are."
        )


def bin_notices(dataset: PlannedDataset) -> Iterator[str]:
    """A long tail stretches equal bins until a varied column looks constant, and is dropped unseen."""
    table = dataset.table.conditions
    problem = Problem(table, dataset.table.labels)
    rows = slice(None, None, 1 + len(table) // _ROWS_TO_LOOK_AT)
    bins = Scales(problem, dataset.scaling).coded(problem, depth=1).codes[rows]
    # A bin that holds most rows holds the middle one.
    shares = (bins == np.sort(bins, axis=0)[len(bins) // 2]).mean(axis=0)
    crowded = [
        dataset.names[attribute]
        for attribute in np.flatnonzero(shares >= CROWDED)
        if _commonest(table.cells[table.schema.finest[attribute], rows]) < 0.5
    ]
    if crowded:
        yield (
            f"even at the finest scale, {CROWDED:.0%} of the rows or more share one bin of "
            f"{listing(crowded, 5)}. Try the scales' `method: quantile`, or give `cuts`."
        )


def _commonest(values: np.ndarray) -> float:
    return np.unique(values, return_counts=True)[1].max() / len(values)
