"""A paper's stored results, with ways to look a figure up."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import isclose
from typing import Final, TypedDict

import pandas as pd

from rsbench.report.pivot import Record, records
from rsbench.results.manifest import AlgorithmFacts, DatasetFacts
from rsbench.results.reading import Results

WHOLE_TABLE: Final = "whole_table"
NESTED: Final = "nested"
# Nested, on the data as rsbench reads and splits it by default. It also names that run's folder.
LEAK_FREE = "leak_free"
PROTOCOL_TITLES = {WHOLE_TABLE: "Whole table", NESTED: "Nested", LEAK_FREE: "Leak-free"}


class Changes(TypedDict):
    """How a set's leak-free data differ from the paper's: the `leaks` removed, and any other `reading`."""

    leaks: list[str]
    reading: list[str]


def absent(reason: str) -> Record:
    return {"status": "skipped", "reason": reason}


@dataclass(frozen=True)
class Run:
    """`changes` has the sets whose leak-free data differ.

    It is None for a folder of 1.0.0, which had no leak-free run.
    """

    results: Results
    changes: Mapping[str, Changes] | None

    @cached_property
    def protocols(self) -> list[str]:
        """The paper's own comes first."""
        return [each for each in (WHOLE_TABLE, NESTED) if each in self.results.manifest["protocols"]]

    @property
    def protocols_with_leak_free(self) -> list[str]:
        return [*self.protocols, LEAK_FREE] if self.changes else self.protocols

    @cached_property
    def datasets(self) -> dict[str, DatasetFacts]:
        return {facts["name"]: facts for facts in self.results.manifest["datasets"]}

    @cached_property
    def loaded(self) -> list[str]:
        return [name for name, facts in self.datasets.items() if facts["status"] == "ok"]

    @cached_property
    def algorithms(self) -> dict[str, AlgorithmFacts]:
        """Of entries that share a label, the first."""
        first: dict[str, AlgorithmFacts] = {}
        for facts in self.results.manifest["algorithms"]:
            first.setdefault(facts["label"], facts)
        return first

    @cached_property
    def judges(self) -> list[str]:
        return [facts["label"] for facts in self.results.manifest["classifiers"]]

    @property
    def control(self) -> str:
        return self.results.manifest["config"].get("control") or next(iter(self.algorithms))

    def is_stand_in(self, label: str) -> bool:
        return label in self.algorithms and bool(self.algorithms[label]["stands_in_for"])

    @cached_property
    def leak_free(self) -> Results | None:
        return Results(self.results.path / LEAK_FREE) if self.changes else None

    def summary(self, protocol: str) -> pd.DataFrame:
        """The headlines. A set that has no leak keeps its nested ones as leak-free."""
        frame = self.results.summary
        if protocol != LEAK_FREE:
            return frame[frame.protocol == protocol]
        nested = self.summary(NESTED)
        if not (self.leak_free and self.changes):
            return nested
        rerun = self.leak_free.summary
        unchanged = nested[nested.algorithm.isin(rerun.algorithm) & ~nested.dataset.isin(self.changes)]
        return pd.concat([unchanged, rerun], ignore_index=True)

    def grid(self, protocol: str, algorithm: str) -> pd.DataFrame:
        grid = self.results.grid
        return with_grid_columns(grid[(grid.protocol == protocol) & (grid.algorithm == algorithm)])

    def headline(self, protocol: str, dataset: str, algorithm: str, judge: str) -> Record:
        """Where there is none, its `status` and `reason` say so."""
        return self._headlines.get((protocol, dataset, algorithm, judge)) or self._why_not(
            dataset, algorithm, judge
        )

    def grid_point(
        self, protocol: str, dataset: str, algorithm: str, judge: str, parameters: Mapping[str, str]
    ) -> Record:
        """The one row of the grid that has these values."""
        headline = self.headline(protocol, dataset, algorithm, judge)
        if headline["status"] == "skipped":
            return headline
        found = [
            row
            for row in self._grid_points.get((protocol, dataset, algorithm, judge), ())
            if _has_values(self.parameters_of(row), parameters)
        ]
        if len(found) > 1:
            return absent("Several points of the config's grid have these parameters; name the others too.")
        return found[0] if found else absent("No point of the config's grid has these parameters.")

    def parameters_of(self, row: Record) -> dict[str, object]:
        return self.algorithms[row["algorithm"]]["parameters"] | json.loads(row["parameters"] or "{}")

    def selection(self, row: Record) -> Record:
        """The reduct behind a whole-table row, with its attributes and scales in the attributes' order."""
        if row["status"] != "ok":
            return row
        reduct = self._whole_reducts.get((row["dataset"], row["algorithm"], row["parameters"]))
        if reduct is None or row["protocol"] != WHOLE_TABLE:
            return absent("This result does not come from one reduct of the whole table.")
        numbers, scales = reduct["numbers"].split(), reduct["scales"].split()
        order = sorted(range(len(numbers)), key=lambda place: int(numbers[place]))
        return {
            **reduct,
            "attributes": " ".join(numbers[place] for place in order),
            "scales": " ".join(scales[place] for place in order if scales),
        }

    def _why_not(self, dataset: str, algorithm: str, judge: str) -> Record:
        if dataset not in self.datasets:
            return absent("The data set is not part of this run.")
        if algorithm not in self.algorithms:
            return absent(f"The config has no algorithm {algorithm}.")
        if judge not in self.judges:
            return absent(f"The config has no classifier {judge}.")
        return absent("The algorithm was not run on this set under this protocol.")

    @cached_property
    def _headlines(self) -> dict[tuple[str, ...], Record]:
        return {_case(row): row for row in records(self.results.summary)}

    @cached_property
    def _grid_points(self) -> dict[tuple[str, ...], list[Record]]:
        points: dict[tuple[str, ...], list[Record]] = {}
        for row in records(self.results.grid):
            points.setdefault(_case(row), []).append(row)
        return points

    @cached_property
    def _whole_reducts(self) -> dict[tuple[str, ...], Record]:
        reducts = self.results.reducts
        whole = records(reducts[reducts.protocol == WHOLE_TABLE])
        return {(row["dataset"], row["algorithm"], row["parameters"]): row for row in whole}


def with_grid_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with a column for each parameter that its grid varies."""
    values = [json.loads(text or "{}") for text in frame.parameters]
    return frame.join(pd.DataFrame(values, index=frame.index))


def by_case(
    frame: pd.DataFrame, cases: list[str], columns: str, figure: str, expected: Iterable[object]
) -> pd.DataFrame:
    """A row for each case that has the figure for all `expected` values of `columns`."""
    finished = frame[frame.status == "ok"].reindex(columns=[*cases, columns, figure])
    wide = finished.pivot_table(index=cases, columns=columns, values=figure, sort=False)
    return wide.reindex(columns=list(expected)).dropna().astype(float)


def _case(row: Record) -> tuple[str, ...]:
    return row["protocol"], row["dataset"], row["algorithm"], row["classifier"]


def _has_values(point: Mapping[str, object], wanted: Mapping[str, str]) -> bool:
    def is_equal(value: object, typed: str) -> bool:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return isclose(value, pd.to_numeric(typed, errors="coerce"), abs_tol=1e-12)
        return str(value).lower() == typed.lower()

    return all(is_equal(point.get(name), typed) for name, typed in wanted.items())
