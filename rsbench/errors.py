"""The errors that users see as one line, without a traceback."""

import re
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from traceback import extract_tb
from typing import Any

_REASONS = {
    **dict.fromkeys(("model_type", "dict_type"), "it should hold keys and values"),
    **dict.fromkeys(("list_type", "tuple_type"), "it should be a list"),
    "string_type": "it should be text",
    "extra_forbidden": "there is no such key",
}


class InputError(ValueError):
    """A call, config or file that the user can mend. The message names the place and the fix."""


class UnavailableError(InputError):
    """A known data set that cannot be had here. The message says which file to get and where to put it."""


@contextmanager
def interruptible() -> Iterator[None]:
    """Restores a Ctrl-C that came while a kernel returned several arrays: numba makes it a SystemError."""
    try:
        yield
    except SystemError as error:
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise


def suggestion(name: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else the choices."""
    choices = list(known)
    by_lower_case = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(str(name).lower(), by_lower_case, n=1):
        return f"did you mean {by_lower_case[nearest[0]]!r}?"
    return f"choose from {listing(choices, 25)}" if choices else "there is none to choose from"


def listing(names: Iterable[object], most: int = 8) -> str:
    """Names joined by commas, cut short so that a message stays one readable line."""
    words = [str(name) for name in names]
    return ", ".join(words[:most]) + (f" and {len(words) - most} more" if len(words) > most else "")


def explained(fault: Mapping[str, Any], *within: str) -> str:
    """One of pydantic's faults in the words of a config, which has lists and keys but no tuples or models."""
    # A place also holds positions, and the names of the types that a union tried.
    steps = [str(step) for step in (*within, *fault["loc"]) if step not in ("str", "int", "float")]
    place = ".".join(step for step in steps if step.isidentifier())
    if fault["type"] == "missing":
        return f"{place} is missing"
    if fault["type"] == "value_error":
        return f"{place}: {fault['ctx']['error']}"
    reason = _REASONS.get(fault["type"]) or re.sub(r"^\w+ should", "it should", fault["msg"])
    return f"{place} cannot be {fault['input']!r:.60}: {reason.split(', unable')[0].split(' after valid')[0]}"


def is_library(file: Path) -> bool:
    """Whether a file is part of Python, of an installed package or of rsbench, and so not the user's own."""
    folders = (Path(__file__).parent, Path(sysconfig.get_path("stdlib")))
    return bool({"site-packages", "dist-packages"} & set(file.parts)) or any(
        map(file.is_relative_to, folders)
    )


def described(error: BaseException) -> str:
    """An exception as one line, with the last line of the user's own code that it passed through."""
    message = " ".join(str(error).split())[:300]
    if isinstance(error, InputError):
        return message
    own = [
        f" ({Path(frame.filename).name}, line {frame.lineno})"
        for frame in extract_tb(error.__traceback__)
        if frame.filename.endswith(".py") and not is_library(Path(frame.filename))
    ]
    return f"{type(error).__name__}: {message}{own[-1] if own else ''}"
