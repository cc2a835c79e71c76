"""A run's results under the names that its author wants printed."""

import logging
from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rsbench.errors import InputError, suggestion
from rsbench.report.formulas import plain_text
from rsbench.report.language import one_line
from rsbench.results.manifest import Manifest
from rsbench.results.reading import Results


def plain_names(names: Mapping[str, str]) -> dict[str, str]:
    return {label: one_line(plain_text(name)) for label, name in names.items()}


def check_names(names: Mapping[str, str], kinds: Sequence[Collection[str]]) -> None:
    """`kinds` holds the labels of the data sets, of the algorithms and of the judges."""
    shown, known = plain_names(names), [label for labels in kinds for label in labels]
    for labels in kinds:
        taken: dict[str, str] = {}
        for label in labels:
            if (other := taken.setdefault(shown.get(label, label), label)) != label:
                raise InputError(f"report.names: {other} and {label} would look alike; give each its own")
    for label in names:
        # No refusal: a run of only some of a config's data sets is usual.
        if label not in known:
            logging.getLogger(__name__).warning(
                "report.names: the run has no %r; %s", label, suggestion(label, known)
            )


@dataclass(frozen=True)
class Renamed(Results):
    """`names` holds the plain display name of each label that has one."""

    stored: Results
    names: Mapping[str, str]

    @cached_property
    def manifest(self) -> Manifest:
        manifest = deepcopy(self.stored.manifest)
        for dataset in manifest["datasets"]:
            dataset["name"] = self._name(dataset["name"])
        for algorithm in manifest["algorithms"]:
            algorithm["label"] = self._name(algorithm["label"])
            algorithm["size_of"] = algorithm["size_of"] and self._name(algorithm["size_of"])
        for judge in manifest["classifiers"]:
            judge["label"] = self._name(judge["label"])
        if control := manifest["config"].get("control"):
            manifest["config"]["control"] = self._name(control)
        return manifest

    def _name(self, label: str) -> str:
        return self.names.get(label, label)

    def _table(self, name: str) -> pd.DataFrame:
        frame = getattr(self.stored, name)
        columns = frame.columns.intersection(["dataset", "algorithm", "classifier"])
        return frame.assign(**{column: frame[column].map(self._name) for column in columns})
