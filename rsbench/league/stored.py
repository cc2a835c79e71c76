"""The league's results as the package ships them. docs/league.md gives the format."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pandas as pd

from rsbench.digests import versions
from rsbench.errors import InputError
from rsbench.results.folder import from_csv, to_csv
from rsbench.results.migrations import migrated_table
from rsbench.results.schema import FORMAT_VERSION, TEXT

SHIPPED = Path(__file__).with_name("shipped")
FACTS = "league.json"
TABLES = ("summary", "folds", "reducts", "times")


def libraries() -> dict[str, str]:
    """The versions that results may depend on. The tests hold the shipped ones to rsbench's own code."""
    return {name: version for name, version in versions().items() if name not in ("rsbench", "python")}


@dataclass(frozen=True)
class League:
    """`datasets` has the checksum of each set's folds, and `reducers` that of each reducer's settings."""

    libraries: dict[str, str]
    datasets: dict[str, str]
    reducers: dict[str, str]
    tables: dict[str, pd.DataFrame]

    @classmethod
    def read(cls, folder: Path = SHIPPED) -> Self:
        try:
            facts = json.loads((folder / FACTS).read_text(encoding="utf-8"))
            version = facts.pop("format_version")
            stored = {name: from_csv(folder / f"{name}.csv.gz", TEXT) for name in TABLES}
        except (OSError, EOFError, ValueError, KeyError) as error:
            raise InputError(f"the league's results in {folder} are missing or damaged ({error})") from None
        tables = {name: migrated_table(name, frame, version) for name, frame in stored.items()}
        return cls(**facts, tables=tables)

    def write(self, folder: Path = SHIPPED) -> None:
        """Equal results give equal bytes."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, frame in self.tables.items():
            (folder / f"{name}.csv.gz").write_bytes(gzip.compress(to_csv(frame.round(12)), mtime=0))
        facts = {
            "format_version": FORMAT_VERSION,
            "libraries": self.libraries,
            "datasets": self.datasets,
            "reducers": self.reducers,
        }
        (folder / FACTS).write_text(json.dumps(facts, indent=1) + "\n", encoding="utf-8")

    def nested(self, table: str, datasets: Sequence[str], reducers: Sequence[str]) -> pd.DataFrame:
        frame = self.tables[table]
        return frame[
            (frame.protocol == "nested") & frame.dataset.isin(datasets) & frame.algorithm.isin(reducers)
        ]


def in_order(frame: pd.DataFrame, datasets: Sequence[str], algorithms: Sequence[str]) -> pd.DataFrame:
    """By data set and then by algorithm, as a run writes its rows."""
    places = {"dataset": list(datasets).index, "algorithm": list(algorithms).index}
    return frame.sort_values(
        list(places),
        key=lambda column: column.map(places[str(column.name)]),
        kind="stable",
        ignore_index=True,
    )
