"""What is known about each data set that the papers name."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field

from rsbench.shipped import DATASETS

UCI_LICENCE = "CC BY 4.0"


@dataclass(frozen=True)
class Entry:
    """One set of the catalogue.

    Attributes
    ----------
    classes : the number of rows with each label; empty for a private set.
    creators, doi : empty where they are not known.
    uci_id : None for a set that UCI does not hold.
    remarks : what a reader should know, above all where a paper and the data disagree.
    caution : whether the remarks matter so much that every load repeats them.
    importable : whether to download it through ucimlrepo, which serves few sets whole.
    file : for a set that is not bundled, the file that holds it at UCI.
    addresses : where UCI offers that file or an archive of it, the newest first.
    columns : the attributes' names, where that file has no header.
    identifiers : columns that ucimlrepo calls features although they only name a row.
    """

    name: str
    title: str
    rows: int
    attributes: int
    classes: dict[str, int] = field(default_factory=dict)
    creators: str = ""
    licence: str = UCI_LICENCE
    doi: str = ""
    uci_id: int | None = None
    remarks: Sequence[str] = ()
    caution: bool = False
    importable: bool = False
    file: str = ""
    addresses: Sequence[str] = ()
    columns: Sequence[str] = ()
    identifiers: Sequence[str] = ()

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
