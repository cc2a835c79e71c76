"""A paper is a folder: a config, the printed figures, and optionally paper.yaml."""

from dataclasses import dataclass
from pathlib import Path

from rsbench.errors import InputError, suggestion
from rsbench.papers.facts import Facts, read_facts
from rsbench.papers.printed import PrintedFigure, read_printed
from rsbench.shipped import CONFIGS

FACTS = "paper.yaml"
PRINTED = "printed.csv"
SHIPPED = {path.parent.name: path.parent for path in sorted(Path(__file__).parent.glob(f"*/*/{PRINTED}"))}
# The summary of a reproduction has folders of these names.
_TAKEN = ("tables", "figures", "pages")


@dataclass(frozen=True)
class Paper:
    """`key` names its results folder. One that was read back from results has no `folder`."""

    key: str
    facts: Facts
    printed: list[PrintedFigure]
    folder: Path | None = None

    @property
    def is_shipped(self) -> bool:
        return bool(self.folder and self.folder.resolve() in map(Path.resolve, SHIPPED.values()))

    @property
    def name(self) -> str:
        """For use within a sentence."""
        return self.key if "paper" in self.key.lower() else f"the {self.key} paper"

    @property
    def title(self) -> str:
        return self.facts.title or f"A check of {self.name}"

    @property
    def config(self) -> Path:
        assert self.folder
        return _config_of(self.folder, self.facts)

    @property
    def n_datasets(self) -> int:
        return self.facts.n_datasets or len({each.dataset for each in self.printed if not each.is_average})


def find_paper(name: str) -> Paper:
    """A shipped paper by its key, or the one in a folder."""
    folder = SHIPPED.get(name) or Path(name).expanduser()
    if folder.is_file():
        raise InputError(f"{name} is a file; give the paper's folder, {folder.absolute().parent}")
    if not folder.is_dir():
        raise InputError(
            f"there is no paper or folder {name!r}; {suggestion(name, SHIPPED)} "
            "(rsbench init --paper DIR starts a folder)"
        )
    facts = read_facts(folder / FACTS)
    for file in (_config_of(folder, facts), folder / PRINTED):
        if not file.is_file():
            raise InputError(f"{folder} has no {file.name}; rsbench init --paper DIR writes an example of it")
    key = folder.resolve().name
    key = f"{key}_paper" if key.lower() in _TAKEN else key
    return Paper(key, facts, read_printed(folder / PRINTED), folder)


def _config_of(folder: Path, facts: Facts) -> Path:
    """The folder's own, or else the shipped config of that name, which `rsbench run` finds too."""
    own, shipped = folder / facts.config, CONFIGS / facts.config
    return shipped if shipped.is_file() and not own.exists() else own
