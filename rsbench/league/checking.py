"""Recomputes a seeded sample of the shipped cells, to find those that no longer come out the same."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.digests import seed_from
from rsbench.execution.scheduler import Scheduler
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.plan import Plan
from rsbench.experiment.protocols import cross_validate, trials_of
from rsbench.experiment.records import Records
from rsbench.experiment.trials import Trial
from rsbench.league.computing import headline_tables
from rsbench.league.planning import checksum_of_settings, only
from rsbench.league.stored import League

_CELL = ["dataset", "algorithm", "fold", "parameters"]


def changed_reducers(league: League, plan: Plan, reducers: Sequence[str], scheduler: Scheduler) -> list[str]:
    """Those with other settings than were shipped, or with another reduct, choice or score in the sample."""
    alike = [name for name in reducers if league.reducers.get(name) == checksum_of_settings(name)]
    changed = set(reducers) - set(alike)
    if alike:
        records = Records(cross_validate(list(_sample(plan, alike)), scheduler), plan.metrics)
        changed |= set(records.folds.algorithm[records.folds.status != "ok"])
        ours, theirs = (
            _cells(**headline_tables(records)),
            _cells(league.tables["folds"], league.tables["reducts"]),
        )
        both = ours.merge(theirs, how="left", indicator=True)
        changed |= set(both.algorithm[both["_merge"] == "left_only"])
    return [name for name in reducers if name in changed]


def _sample(plan: Plan, reducers: Sequence[str]) -> Iterator[Trial]:
    """For each reducer, one fold of one small set of each kind, with every classifier."""
    kinds = _small_sets(plan)
    for name in reducers:
        random = np.random.default_rng(seed_from("league sample", name))
        for datasets in kinds:
            dataset = datasets[random.integers(len(datasets))]
            fold = dataset.folds[random.integers(len(dataset.folds))]
            for trial in trials_of(replace(only(plan, [name]), datasets=[dataset]), "nested"):
                yield replace(trial, folds=[fold])


def _small_sets(plan: Plan) -> list[list[PlannedDataset]]:
    """The smaller half of each kind of table."""
    kinds: dict[str, list[PlannedDataset]] = {}
    for dataset in sorted(plan.datasets, key=lambda dataset: dataset.table.conditions.cells.size):
        kinds.setdefault(CATALOGUE[dataset.name].kind, []).append(dataset)
    return [datasets[: max(1, len(datasets) // 2)] for datasets in kinds.values()]


def _cells(folds: pd.DataFrame, reducts: pd.DataFrame) -> pd.DataFrame:
    scores = folds[[*_CELL, "classifier", "accuracy", "balanced_accuracy", "macro_f1"]]
    # Rounded twice, as the shipped ones have been.
    return scores.round(12).round(9).merge(reducts[[*_CELL, "numbers"]])
