"""What an author may choose about a report, without running anything again."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """Whatever is None is taken from the run's config. `metrics` are derived from the stored predictions."""

    language: str | None = None
    style: str | None = None
    sd: str | None = None
    alpha: float | None = None
    metrics: tuple[str, ...] = ()
