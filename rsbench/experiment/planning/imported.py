"""Reducts that were found elsewhere, as in MATLAB, on exported folds."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from rsbench.data.reading.records import read_records
from rsbench.digests import digest
from rsbench.errors import InputError, suggestion
from rsbench.execution.tasks import Failure
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.model.splits import Split


class _Line(NamedTuple):
    row: int
    attributes: list[int]
    scales: list[int]
    folds_id: str


# By data set, repeat and fold; 0 and 0 for the whole table.
Listed = dict[tuple[str, int, int], _Line]


def folds_id(dataset: PlannedDataset, repeat: int) -> str:
    """Goes out with the folds and comes back with the reducts: those of other folds saw our test rows."""
    trains = [split.train for split in dataset.folds if split.repeat == repeat]
    table, schema = dataset.table, dataset.table.conditions.schema
    # Numbered as they appear, the classes may be renamed, which changes no fold.
    labels = pd.factorize(table.labels)[0].astype(np.int32)
    data = digest(schema.columns, schema.categories, table.conditions.cells, labels, table.cases)
    return "f" + digest(data, *trains)[:8]  # the letter keeps it text in a spreadsheet


@dataclass(frozen=True)
class ImportedReducts:
    """The reducts that a file lists."""

    file: str
    index_base: int
    listed: Listed

    @classmethod
    def read(cls, parameters: dict[str, Any], label: str, base: Path) -> Self:
        for key in parameters.keys() - {"file", "index_base"}:
            raise InputError(f"imported has no parameter {key!r}; {suggestion(key, ['file', 'index_base'])}")
        if "file" not in parameters or parameters.get("index_base") not in (0, 1):
            raise InputError("imported needs a file, and index_base: 1 (as in MATLAB) or 0 (as in Python)")
        file = str(parameters["file"])
        listed: Listed = {}
        for row, record in read_records(base / file).items():
            cells = {column.lower(): cell for column, cell in record.items()}
            if not {"dataset", "attributes"} <= cells.keys():
                raise InputError(f"{file} needs the columns dataset, fold and attributes")
            if cells.get("algorithm", label) != label:
                continue
            repeat, fold, attributes, scales = (
                _numbers(cells.get(column, ""), f"{file}, row {row}, column {column}")
                for column in ("repeat", "fold", "attributes", "scales")
            )
            if len(repeat) > 1 or len(fold) > 1:
                raise InputError(f"{file}, row {row}: give each repeat and fold a row of its own")
            if len(set(attributes)) < len(attributes):
                raise InputError(f"{file}, row {row}: an attribute is listed twice; give numbers, not a mask")
            if scales and (len(scales) != len(attributes) or 0 in scales):
                raise InputError(f"{file}, row {row}: give one scale, from 1, for each attribute")
            place = (cells["dataset"], (*repeat, 1)[0], fold[0]) if any(fold) else (cells["dataset"], 0, 0)
            if place in listed:
                raise InputError(
                    f"{file}: rows {listed[place].row} and {row} are for the same fold; keep one"
                )
            listed[place] = _Line(row, attributes, scales, cells.get("folds_id", ""))
        if not listed:
            raise InputError(f"{file} has no reduct for {label!r}; its algorithm column must hold that label")
        return cls(file, parameters["index_base"], listed)

    @property
    def datasets(self) -> list[str]:
        return [name for name, _, _ in self.listed]

    @property
    def checksum(self) -> str:
        return digest(self.index_base, list(self.listed.items()))

    def check(self, dataset: PlannedDataset) -> None:
        valid = range(self.index_base, self.index_base + len(dataset.names))
        ids = {repeat: folds_id(dataset, repeat) for repeat in range(1, dataset.validation.repeats + 1)}
        for (name, repeat, fold), line in self.listed.items():
            if name != dataset.name:
                continue
            place = f"{self.file}, row {line.row}"
            if fold > dataset.n_folds or (fold and not repeat):
                raise InputError(
                    f"{place}: {name} has no fold {fold} of repeat {repeat}; "
                    f"they count from 1, and rsbench folds exports this config's {dataset.n_folds}"
                )
            if outside := [number for number in line.attributes if number not in valid]:
                raise InputError(
                    f"{place}: {name} has no attribute {outside[0]}; with index_base: "
                    f"{self.index_base} they count from {valid[0]} to {valid[-1]}"
                )
            if repeat in ids and not line.folds_id:
                raise InputError(f"{place}: a fold's reduct needs the folds_id that rsbench folds exported")
            if repeat in ids and line.folds_id != ids[repeat]:
                raise InputError(
                    f"{place}: its folds_id is of other folds or data, so it has seen these test rows; "
                    "export the folds again, and reduce them again"
                )

    def parameters(self, dataset: PlannedDataset, split: Split) -> dict[str, Any] | Failure:
        """Those of the reducer `fixed`. A reduct of the whole table never stands in for a fold's."""
        if (place := (dataset.name, split.repeat, split.fold)) not in self.listed:
            wanted = f"fold {split.fold} of repeat {split.repeat}" if split.fold else "the whole table"
            return Failure("skipped", f"{Path(self.file).name} has no reduct for {wanted}")
        _, attributes, scales, _ = self.listed[place]
        return {"attributes": [number - self.index_base for number in attributes], "at": scales or None}


def _numbers(cell: str, place: str) -> list[int]:
    words = re.findall(r"[^\s,;，、\[\]{}()]+", cell)
    if not all(re.fullmatch(r"[0-9]{1,9}(\.0*)?", word) for word in words):
        raise InputError(f"{place}: {cell!r:.40} is not whole numbers with spaces between them")
    return [int(float(word)) for word in words]
