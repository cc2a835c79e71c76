"""How long work tells whoever waits for it how far it is."""

from collections.abc import Callable

# Called with what is going on, how much of it is done, and how much there is.
Progress = Callable[[str, int, int | None], None]


def silent(description: str, done: int, total: int | None) -> None:
    """The progress of a run that nobody watches."""
