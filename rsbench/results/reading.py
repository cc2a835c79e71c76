"""A results folder, as a run writes it and as every report reads it. docs/results.md gives the format."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from rsbench.errors import InputError
from rsbench.results.folder import MANIFEST, from_csv

FORMAT_VERSION = 1

CELL = ["protocol", "dataset", "algorithm"]
METRICS = ["accuracy", "balanced_accuracy", "macro_f1"]
SIZES = ["n_attributes", "reduction_ratio", "ttc", "coverage", "seconds"]
# Each metric, size and cost as a mean and an sd over folds; then classification and reduct stability.
AGGREGATES = [f"{name}{suffix}" for name in METRICS + SIZES for suffix in ("", "_sd")]
AGGREGATES += ["stability", "jaccard", "kuncheva", "nogueira"]
# `status` is ok, failed, timed_out or skipped. Unless it is ok, there is a reason and no figure.
STATUS = ["status", "reason"]

COLUMNS = {
    # `chosen` marks the rows behind the headline.
    "folds": [*CELL, "parameters", "classifier", "repeat", "fold", *METRICS, *SIZES, "chosen", *STATUS],
    # `repeat` and `fold` are 0 for a reduct of the whole table. A reducer's details follow as more columns.
    "reducts": [
        *CELL,
        "parameters",
        "repeat",
        "fold",
        "attributes",
        "numbers",
        "scales",
        *SIZES,
        "stop",
        *STATUS,
    ],
    "grid": [*CELL, "parameters", "classifier", *AGGREGATES, *STATUS],
    # `parameters` is the grid point behind the headline, where all folds have the same one.
    "summary": [*CELL, "classifier", "choose", "parameters", *AGGREGATES, *STATUS],
    # `kind` is labels or attributes. Level 0 is included.
    "noise": ["kind", "level", *CELL, "classifier", *AGGREGATES, *STATUS],
    # On the whole table. `chosen` marks the grid point of highest coverage, then lowest TTC.
    "cost_draws": ["distribution", "draw", *CELL[1:], "parameters", "scales", *SIZES, "chosen", *STATUS],
    # `axis` is rows or attributes; `size` is how many of them the share holds.
    "timing": ["axis", "share", "size", *CELL[1:], "seconds", *STATUS],
}
_TEXT = [*CELL, *STATUS, "parameters", "classifier", "choose", "attributes", "numbers", "scales", "stop"]


@dataclass(frozen=True)
class Results:
    """The stored tables of one run, as DataFrames. That of an experiment that was not asked for is empty.

    Rows are in the config's order. `parameters` is a JSON object of the values that the grid varies.
    """

    path: Path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        path = self.path / MANIFEST
        try:
            manifest = json.loads(path.read_text(encoding="utf-8"))
            version = int(manifest["format_version"])
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{self.path} holds no finished run: it has no readable manifest.json") from None
        if version > FORMAT_VERSION:
            raise InputError(f"{self.path} has format version {version}; upgrade rsbench to open it")
        return manifest

    def _table(self, name: str) -> pd.DataFrame:
        if name not in self.manifest["tables"]:
            return pd.DataFrame(columns=COLUMNS[name])
        path = self.path / f"{name}.csv"
        try:
            frame = from_csv(path, _TEXT)
            return frame[COLUMNS[name] + [column for column in frame if column not in COLUMNS[name]]]
        except (OSError, ValueError, KeyError) as error:
            raise InputError(f"{path} is missing or damaged ({error}); run its config again") from None

    @cached_property
    def folds(self) -> pd.DataFrame:
        return self._table("folds")

    @cached_property
    def reducts(self) -> pd.DataFrame:
        return self._table("reducts")

    @cached_property
    def grid(self) -> pd.DataFrame:
        return self._table("grid")

    @cached_property
    def summary(self) -> pd.DataFrame:
        return self._table("summary")

    @cached_property
    def noise(self) -> pd.DataFrame:
        return self._table("noise")

    @cached_property
    def cost_draws(self) -> pd.DataFrame:
        return self._table("cost_draws")

    @cached_property
    def timing(self) -> pd.DataFrame:
        return self._table("timing")
