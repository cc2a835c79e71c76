"""The league's config as a plan: whole, or narrowed to some of its sets and reducers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from rsbench.digests import digest
from rsbench.errors import InputError, suggestion
from rsbench.experiment.config.loading import load_config
from rsbench.experiment.config.schema import Config
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.plan import Plan, make_plan
from rsbench.shipped import CONFIGS

# The reducers that cannot fill every cell, and why.
LEFT_OUT = {
    "fruar": "it is too slow for the tables with thousands of attributes",
    "gbrs": "it is too slow for the tables with hundreds of attributes, and refuses them",
    "gb_backward": "it is too slow for the tables with hundreds of attributes, and refuses them",
    "dominance": "it needs ordered classes",
}


@cache
def league_config() -> Config:
    return load_config(CONFIGS / "league.yaml").config


def dataset_names(wanted: Sequence[str] = ()) -> list[str]:
    """Those of the league's sets that are wanted, or else all, in the league's order."""
    return _among([entry.source for entry in league_config().datasets], wanted, "data set")


def reducer_names(wanted: Sequence[str] = ()) -> list[str]:
    """The same for its reducers."""
    for name in wanted:
        if name in LEFT_OUT:
            raise InputError(f"{name} is not in the league, since {LEFT_OUT[name]}")
    return _among(list(dict.fromkeys(entry.name for entry in league_config().algorithms)), wanted, "reducer")


def _among(known: list[str], wanted: Sequence[str], what: str) -> list[str]:
    for name in wanted:
        if name not in known:
            raise InputError(f"the league has no {what} {name!r}; {suggestion(name, known)}")
    return [name for name in known if not wanted or name in wanted]


def league_plan(
    datasets: Sequence[str] = (), reducers: Sequence[str] = (), guest: Sequence[dict[str, Any]] = ()
) -> Plan:
    """`guest` holds the entries of a user's algorithm. It then is the control, and all is nested."""
    config = league_config().model_dump(by_alias=True, exclude_unset=True)
    datasets, reducers = dataset_names(datasets), reducer_names(reducers)
    entries = [*guest]
    for entry in config["algorithms"]:
        if entry["name"] not in reducers:
            continue
        if "datasets" not in entry:
            entries.append(entry)
        elif own := [name for name in entry["datasets"] if name in datasets]:
            entries.append(entry | {"datasets": own})
    config |= {"datasets": datasets, "algorithms": entries, "control": None}
    if guest:
        config["control"] = guest[0].get("label", guest[0]["name"])
        config["validation"]["protocol"] = ["nested"]
    return make_plan(replace(load_config(config), name="league"))


def only(plan: Plan, labels: Sequence[str]) -> Plan:
    return replace(plan, algorithms=[each for each in plan.algorithms if each.label in labels])


def checksum_of_folds(dataset: PlannedDataset) -> str:
    """Covers the cells, the classes and the folds, and is the same on every platform."""
    conditions = dataset.table.conditions
    cells = np.nan_to_num(conditions.cells, nan=np.inf)  # the bits of a NaN vary
    folds = [fold.checksum for fold in dataset.folds]
    return digest(cells, conditions.schema.nominal, dataset.table.labels.tolist(), folds)[:16]


def checksum_of_settings(reducer: str) -> str:
    """Covers all that the league's config says about a reducer and its judges."""
    config = league_config().model_dump(by_alias=True, exclude_unset=True)
    own = [entry for entry in config["algorithms"] if entry["name"] == reducer]
    return digest(config | {"algorithms": own})[:16]
