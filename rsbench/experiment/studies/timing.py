"""The time of a reduction, on shares of the rows or of the attributes."""

from math import nan
from statistics import median
from typing import NamedTuple

import numpy as np
import pandas as pd

from rsbench.digests import seed_from
from rsbench.execution.scheduler import Scheduler
from rsbench.experiment.choosing import first_failure, succeeded
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.plan import TIMED_SUBSETS, Plan
from rsbench.experiment.reducing import Fit, find_reducts
from rsbench.model.splits import Split


class TimingRow(NamedTuple):
    """`size` is how many rows or attributes the share holds."""

    axis: str
    share: float
    size: int
    dataset: str
    algorithm: str
    seconds: float = nan
    status: str = "ok"
    reason: str = ""


def timing_table(plan: Plan, scheduler: Scheduler) -> pd.DataFrame:
    fits: dict[TimingRow, list[Fit]] = {}
    for axis, shares in plan.config.timing:
        for dataset in plan.datasets:
            for share in sorted(shares):
                fits |= _timed(plan, dataset, axis, share)
    found = find_reducts((fit for subsets in fits.values() for fit in subsets), scheduler, "Timing")
    rows = []
    for row, subsets in fits.items():
        reducts = [reduct for fit in subsets for reduct in found[fit]]
        if failure := first_failure(reducts):
            rows.append(row._replace(status=failure.status, reason=failure.reason))
        else:
            rows.append(row._replace(seconds=median(reduct.seconds or 0.0 for reduct in succeeded(reducts))))
    return pd.DataFrame(rows)


def _timed(plan: Plan, dataset: PlannedDataset, axis: str, share: float) -> dict[TimingRow, list[Fit]]:
    n_rows = len(dataset.table)
    total, least = (n_rows, 2) if axis == "rows" else (len(dataset.names), 1)
    size = max(round(share * total), least)
    subsets = []
    for subset in range(TIMED_SUBSETS):
        seed = seed_from(dataset.seed, "timing", subset)
        shuffled = np.random.default_rng(seed).permutation(total)
        if axis == "rows":
            subsets.append((dataset, Split(n_rows, seed, unused=shuffled[size:])))
        else:
            subsets.append((dataset.with_attributes(sorted(shuffled[:size].tolist())), Split(n_rows, seed)))
    return {
        TimingRow(axis, share, size, dataset.name, algorithm.label): [
            Fit(part, algorithm, split) for part, split in subsets
        ]
        for algorithm in plan.standalone_on(dataset.name)
    }
