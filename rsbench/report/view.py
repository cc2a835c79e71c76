"""One protocol's share of a run, with the wording and the caveats that all sections have in common."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from rsbench.report.language import Language
from rsbench.report.pivot import Quantity, pivot
from rsbench.report.table import Cell, Table
from rsbench.results.manifest import AlgorithmFacts, DatasetFacts
from rsbench.results.reading import Results

SYMBOLS = {"delta": "δ", "epsilon": "ε", "lambda": "λ", "sigma": "σ"}


class Quantities:
    """The stored columns, as reports show them."""

    def __init__(self, say: Language) -> None:
        self.accuracy = Quantity("accuracy", say("Accuracy (%)"), unit=100, best=max)
        self.balanced_accuracy = Quantity(
            "balanced_accuracy", say("Balanced accuracy (%)"), unit=100, best=max
        )
        self.macro_f1 = Quantity("macro_f1", say("Macro F1 (%)"), unit=100, best=max)
        self.size = Quantity("n_attributes", say("Attributes"), digits=1, best=min)
        self.ratio = Quantity("reduction_ratio", say("Reduction ratio (%)"), digits=1, unit=100, best=min)
        self.ttc = Quantity("ttc", "TTC", digits=1, best=min, among="coverage")
        self.coverage = Quantity("coverage", say("Coverage (%)"), digits=1, unit=100, sd=False)
        self.time = Quantity("seconds", say("Time (ms)"), unit=1000, best=min)
        self.stability = Quantity("stability", say("Stability"), digits=4, best=max)


@dataclass(frozen=True)
class View:
    results: Results
    protocol: str
    language: str | None = None

    @cached_property
    def say(self) -> Language:
        return Language(self.language or self.config.get("language", "en"))

    @cached_property
    def shown(self) -> Quantities:
        return Quantities(self.say)

    @property
    def config(self) -> dict[str, Any]:
        return self.results.manifest["config"]

    @cached_property
    def datasets(self) -> list[DatasetFacts]:
        """Those that were loaded."""
        return [dataset for dataset in self.results.manifest["datasets"] if dataset["status"] == "ok"]

    @cached_property
    def algorithms(self) -> dict[str, AlgorithmFacts]:
        return {algorithm["label"]: algorithm for algorithm in self.results.manifest["algorithms"]}

    @cached_property
    def size_of(self) -> dict[str, str]:
        """Each algorithm that takes its size from another, with that other."""
        return {label: facts["size_of"] for label, facts in self.algorithms.items() if facts["size_of"]}

    def labels_of(self, reducer: str) -> list[str]:
        return [label for label, algorithm in self.algorithms.items() if algorithm["name"] == reducer]

    def of_searches(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows without `all_attributes`, which chooses nothing: it takes no time and never varies."""
        return frame[~frame.algorithm.isin(self.labels_of("all_attributes"))]

    @cached_property
    def classifiers(self) -> list[str]:
        return [classifier["label"] for classifier in self.results.manifest["classifiers"]]

    @cached_property
    def control(self) -> str:
        return self.config.get("control") or next(iter(self.algorithms))

    @cached_property
    def about_costs(self) -> bool:
        """Whether TTC says more than the number of attributes does."""
        return any(dataset["costs"] != "unit" for dataset in self.datasets) or any(
            algorithm["cost_sensitive"] for algorithm in self.algorithms.values()
        )

    @cached_property
    def summary(self) -> pd.DataFrame:
        return self.own(self.results.summary)

    @cached_property
    def grid(self) -> pd.DataFrame:
        return self.own(self.results.grid)

    def own(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[frame.protocol == self.protocol]

    def name(self, *parts: str) -> str:
        """A file name. Where a run holds both protocols, the honest one has the plain names."""
        both = len(self.results.manifest["protocols"]) > 1
        return "_".join([*parts, self.protocol] if both and self.protocol != "nested" else parts)

    def caption(self, text: str) -> str:
        if self.protocol == "nested":
            return self.say("{text}, nested validation", text=text)
        return self.say("{text}, whole-table protocol", text=text)

    @cached_property
    def optimism(self) -> str:
        """The note for whatever shows accuracy; it is empty under the nested protocol."""
        note = self.say("Accuracy is optimistic: the reducts were found on all rows, test rows included.")
        return "" if self.protocol == "nested" else note

    @cached_property
    def cost_note(self) -> str:
        """The note for whatever shows TTC."""
        say, sentences = self.say, []
        kinds = {
            "drawn": say("Costs are drawn at random, not real prices"),
            "given": say("Costs are as given"),
            "unit": say("No costs were given, so every attribute costs 1"),
        }
        for kind, text in kinds.items():
            names = [dataset["name"] for dataset in self.datasets if dataset["costs"] == kind]
            if len(names) == len(self.datasets) and names:
                sentences.append(say("{text}.", text=text))
            elif names:
                sentences.append(say("{text} ({names}).", text=text, names=say.list(names)))
        return say.paragraph([say("TTC is the total test cost."), *sentences])

    def time_note(self, labels: Iterable[str]) -> str:
        """The note for whatever shows the times of plug-ins beside those of built-in reducers."""
        timed = [label for label in dict.fromkeys(labels) if label not in self.labels_of("imported")]
        plugins = [label for label in timed if self.algorithms[label]["is_plugin"]]
        note = self.say(
            "Built-in reducers are compiled, so their times and those of plug-ins ({names}) "
            "compare programs, not methods.",
            names=self.say.list(plugins),
        )
        return note if 0 < len(plugins) < len(timed) else ""

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """The footnote of each algorithm that stands in for a published method."""
        return {
            label: self.say(
                "{label} stands in for {method}; it is not that method.", label=label, method=method
            )
            for label, algorithm in self.algorithms.items()
            if (method := algorithm.get("stands_in_for"))
        }

    def stand_in_notes(self, labels: Iterable[str]) -> list[str]:
        return [self.stand_ins[label] for label in dict.fromkeys(labels) if label in self.stand_ins]

    def label_cell(self, label: str, parameters: str = "") -> Cell:
        return Cell(f"{label} {settings_text(parameters)}".strip(), notes=tuple(self.stand_in_notes([label])))

    def by_algorithm(
        self,
        frame: pd.DataFrame,
        name: str,
        caption: str,
        quantities: Sequence[Quantity],
        notes: Iterable[str] = (),
        *,
        rows: Mapping[str, str] | None = None,
        average: bool = True,
    ) -> Table:
        """A table of data sets, and any further `rows`, against algorithms."""
        return pivot(
            frame,
            name,
            caption,
            rows={"dataset": self.say("Data set"), **(rows or {})},
            columns="algorithm",
            quantities=quantities,
            average=average,
            notes=notes,
            label_notes=self.stand_ins,
            say=self.say,
        )


def complete(frame: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """The rows of the data sets that finished every combination of `columns` in the frame."""
    done = frame[frame.status == "ok"]
    expected = len(frame.drop_duplicates(list(columns)))
    return done[done.groupby("dataset").dataset.transform("size") == expected]


def has(frame: pd.DataFrame, quantity: Quantity) -> bool:
    return bool(frame[quantity.column].notna().any())


def symbol(parameter: str) -> str:
    return SYMBOLS.get(parameter, parameter)


def percent_text(share: float) -> str:
    return f"{100 * share:.6g}%"


def value_text(value: object) -> str:
    """A parameter's value, as a config would give it."""
    if isinstance(value, float):
        return f"{value:z.12g}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def settings_text(parameters: Mapping[str, object] | str) -> str:
    """Parameters, or their stored JSON, as `δ=-1, k=0.1`."""
    values = json.loads(parameters or "{}") if isinstance(parameters, str) else parameters
    return ", ".join(f"{symbol(name)}={value_text(value)}" for name, value in values.items())
