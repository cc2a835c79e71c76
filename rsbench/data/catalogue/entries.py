"""What is known about each data set of the catalogue."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rsbench.data.reading.options import span
from rsbench.shipped import DATASETS

UCI_LICENCE = "CC BY 4.0"

Kind = Literal["numeric", "mixed", "nominal", "wide"]


@dataclass(frozen=True)
class Entry:
    """One set of the catalogue.

    Attributes
    ----------
    attributes : how many the set is published with, `leaks` included.
    nominal : the nominal attributes, yes/no ones among them, as numbers from 1 or spans such as "3-7".
    leaks : attributes that give the class away, and are left out unless `keep` lists them.
    groups : a further column, before the class, whose rows must share a fold.
    twin_of : the set that holds the same cases. A comparison over many sets should count only one of them.
    classes : the number of rows with each label; empty for a private set.
    creators, doi : empty where they are not known.
    uci_id : None for a set that UCI does not hold.
    remarks : what a reader should know, above all where a paper and the data disagree.
    caution : whether the remarks matter so much that every load repeats them.
    file : for a set that is not bundled, the file that holds it at UCI.
    addresses : where UCI offers that file or an archive of it, the newest first.
    columns : the attributes' names, where that file has no header.
    identifiers : columns that ucimlrepo calls features although they only name a row.
    """

    name: str
    title: str
    rows: int
    attributes: int
    nominal: Sequence[int | str] = ()
    leaks: Sequence[str] = ()
    groups: str = ""
    twin_of: str = ""
    classes: dict[str, int] = field(default_factory=dict)
    creators: str = ""
    licence: str = UCI_LICENCE
    doi: str = ""
    uci_id: int | None = None
    remarks: Sequence[str] = ()
    caution: bool = False
    file: str = ""
    addresses: Sequence[str] = ()
    columns: Sequence[str] = ()
    identifiers: Sequence[str] = ()

    @property
    def is_bundled(self) -> bool:
        return (DATASETS / f"{self.name}.csv").is_file()

    @property
    def default_attributes(self) -> int:
        return self.attributes - len(self.leaks)

    @property
    def nominal_numbers(self) -> list[int]:
        return [number for numbers in self.nominal for number in span(numbers)]

    @property
    def kind(self) -> Kind:
        if self.default_attributes > self.rows:
            return "wide"
        if not self.nominal:
            return "numeric"
        return "nominal" if len(self.nominal_numbers) == self.attributes else "mixed"

    @property
    def credit(self) -> str:
        return citation(self.creators, self.title, self.uci_id, self.doi, self.licence)


def citation(creators: str, title: str, uci_id: int | None, doi: str, licence: str) -> str:
    """One line that credits a set's makers and states its licence."""
    parts = [
        creators,
        title,
        uci_id and f"UCI Machine Learning Repository, set {uci_id}",
        doi and f"doi:{doi}",
        f"Licence: {licence}",
    ]
    return " ".join(f"{part.rstrip('.')}." for part in parts if part)


CATALOGUE: dict[str, Entry] = {
    name: Entry(name, **facts)
    for name, facts in tomllib.loads((DATASETS / "catalogue.toml").read_text(encoding="utf-8")).items()
}
