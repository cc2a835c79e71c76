"""What a paper.yaml may say. docs/check-a-paper.md describes each key."""

from pathlib import Path
from typing import Literal

from pydantic import PositiveInt, ValidationError

from rsbench.data.reading.text import read_text
from rsbench.errors import InputError, explained, suggestion
from rsbench.experiment.config.document import Document
from rsbench.experiment.config.schema import Names, Section
from rsbench.papers.printed import PrintedFigure


class Method(Section):
    """A name in printed.csv's `algorithm` column: the config's label for it, its heading, and what it is."""

    algorithm: str = ""
    title: str = ""
    about: str = ""


class Caveat(Section):
    """A note on the printed figures that match all its other keys, and the judgement that they must get."""

    table: Names = []
    dataset: Names = []
    algorithm: Names = []
    classifier: Names = []
    quantity: Names = []
    judgement: Literal["not comparable", "not independent"] | None = None
    note: str

    def applies_to(self, figure: PrintedFigure) -> bool:
        wanted = self.model_dump(exclude={"judgement", "note"})
        return all(not names or getattr(figure, column) in names for column, names in wanted.items())


class Sweep(Section):
    """The algorithm that `rsbench sweep` runs on the paper's data for any of these parameters."""

    algorithm: str
    parameters: Names


class Facts(Section):
    title: str = ""
    citation: str = ""
    terms: Names = []
    config: str = "config.yaml"
    n_datasets: PositiveInt | None = None
    percent: bool = True
    methods: dict[str, Method] = {}
    classifiers: dict[str, str] = {}
    substitutes: dict[str, str] = {}
    compared: Names = []
    leak_free: Names = []
    caveats: list[Caveat] = []
    sweep: Sweep | None = None

    def label_of(self, method: str) -> str:
        return self.methods.get(method, Method()).algorithm or method

    def title_of(self, method: str) -> str:
        return self.methods.get(method, Method()).title or method


def read_facts(path: Path) -> Facts:
    """A paper needs no such file."""
    if not path.exists():
        return Facts()
    document = Document.parse(read_text(path), str(path))
    if not isinstance(document.data, dict | None):
        raise InputError(f"{path} should hold keys such as 'title:' and 'citation:'")
    try:
        return Facts.model_validate(document.data or {})
    except ValidationError as error:
        fault = error.errors()[0]
        key, *inner = fault["loc"]
        if fault["type"] == "extra_forbidden" and not inner:
            message = f"there is no key {key!r} here; {suggestion(key, Facts.model_fields)}"
        else:
            message = explained(fault)
        raise document.error(fault["loc"], message) from None
