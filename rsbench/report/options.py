"""What an author may choose about a report, without running anything again."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Self

from rsbench.report.statistics import ALPHA
from rsbench.results.manifest import Json


@dataclass(frozen=True)
class Options:
    """Whatever is None is taken from the run's config. `metrics` are derived from the stored predictions."""

    language: str | None = None
    style: str | None = None
    sd: str | None = None
    alpha: float | None = None
    tables: Sequence[str] | None = None
    metrics: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    """A config's `language` and `report`, with the options laid over them."""

    language: str = "en"
    style: str = "plain"
    sd: str = "folds"
    alpha: float = ALPHA
    tables: Sequence[str] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    marks: bool = True
    ranks: bool = True

    @classmethod
    def of(cls, config: Json, options: Options) -> Self:
        given = {key: value for key, value in asdict(options).items() if value and key != "metrics"}
        return cls(**{"language": config["language"], **config.get("report", {}), **given})
