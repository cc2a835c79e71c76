"""A paper is a config, its printed figures, and the code that holds stored results against them."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from rsbench.papers.claims import Claim
from rsbench.papers.comparison import Comparison
from rsbench.report.document import Item
from rsbench.report.pivot import records
from rsbench.report.view import View
from rsbench.results.manifest import DatasetFacts
from rsbench.results.reading import Results

# In a paper's results folder: the paper's key, and any worked example as it was computed.
MARKER = "paper.json"

PROTOCOL_TITLES = {"whole_table": "Ours, whole table", "nested": "Ours, nested"}


class Run:
    """A paper's stored results, with ways to look a figure up."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.views = {protocol: View(results, protocol) for protocol in results.manifest["protocols"]}
        self.view = self.views["nested"]
        self.datasets: dict[str, DatasetFacts] = {
            facts["name"]: facts for facts in results.manifest["datasets"]
        }

    @cached_property
    def example(self) -> Any:
        return json.loads((self.results.path / MARKER).read_text(encoding="utf-8"))["example"]

    @cached_property
    def _headlines(self) -> dict[tuple[str, ...], dict[str, Any]]:
        keys = ("protocol", "dataset", "algorithm", "classifier")
        return {tuple(row[key] for key in keys): row for row in records(self.results.summary)}

    def headline(self, protocol: str, dataset: str, algorithm: str, classifier: str = "") -> dict[str, Any]:
        """A row of the summary. Where there is none, its `status` and `reason` say so."""
        key = (protocol, dataset, algorithm, classifier or self.view.classifiers[0])
        return self._headlines.get(key) or {"status": "skipped", "reason": "Not part of this run."}

    def summary(self, protocol: str, algorithms: Iterable[str]) -> pd.DataFrame:
        """These algorithms' headlines, in this order within each data set."""
        order = {label: position for position, label in enumerate(algorithms)}
        frame = self.views[protocol].summary
        frame = frame[frame.algorithm.isin(order)]
        places = {"dataset": {name: i for i, name in enumerate(self.datasets)}, "algorithm": order}
        return frame.sort_values(["dataset", "algorithm"], key=lambda c: c.map(places[c.name]), kind="stable")


@dataclass(frozen=True)
class Paper:
    """`key` also names its config.

    Attributes
    ----------
    n_datasets : how many data sets the paper has.
    methods : the algorithms that are compared; the config's others only feed one table or figure.
    main_tables : the names of the tables that a terminal shows.
    stand_ins : for a set that may be out of reach, another to use, under its own name.
    example : computes the paper's worked example, as plain values.
    """

    key: str
    citation: str
    n_datasets: int
    methods: tuple[str, ...]
    items: Callable[[Run], Iterable[Item]]
    comparisons: Callable[[Run], Iterable[Comparison]]
    claims: Callable[[Run], Iterable[Claim]]
    main_tables: tuple[str, ...]
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    example: Callable[[], Any] = dict


def printed(name: str, as_text: bool = False) -> pd.DataFrame:
    """A file of printed figures; as text, they keep their trailing zeros."""
    return pd.read_csv(Path(__file__).parent / "printed" / f"{name}.csv", dtype=str if as_text else None)


def with_parameters(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with a column for each parameter that its grid varies."""
    return frame.join(
        pd.DataFrame([json.loads(text or "{}") for text in frame.parameters], index=frame.index)
    )
