"""Parts of messages. A hint is valid YAML, and covers every row or column that has the fault."""

import re
from collections.abc import Iterable

import numpy as np

from rsbench.data.reading.options import Column, ReadOptions

DECIMAL_FIX = "name the decimal mark with `decimal: point` or `decimal: comma`"
MOST_LISTED = 60

_PLAIN = re.compile(r"(?!(?i:true|false|null)$)[^\W\d][\w .()/@+-]*|[0-9]+-[0-9]+")
_LIST_HINT = re.compile(r"`(drop|drop_rows|keep|nominal): \[")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def hint(option: str, value: Column | Iterable[Column]) -> str:
    """An option as the user would write it."""
    written = _as_yaml(value) if isinstance(value, str | int) else f"[{', '.join(map(_as_yaml, value))}]"
    return f"`{option}: {written}`"


def _as_yaml(value: Column) -> str:
    if isinstance(value, int) or _PLAIN.fullmatch(value):
        return str(value)
    # Single quotes survive inside the double ones of a command line.
    return "'" + value.replace("'", "''") + "'"


def row_spans(rows: Iterable[int]) -> list[Column]:
    """Rising row numbers, with three or more in a row written as a span.

    >>> row_spans([2, 3, 7, 8, 9])
    [2, 3, '7-9']
    """
    numbers = np.fromiter(rows, int)
    spans: list[Column] = []
    for run in np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1):
        spans += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run.tolist()
    return spans


def leaving_out(rows: Iterable[int]) -> str:
    """The advice to leave out all these rows."""
    numbers = list(rows)
    if len(spans := row_spans(numbers)) > MOST_LISTED:
        return f"delete all {len(numbers):,} such rows"
    if len(numbers) == 1:
        return f"leave it out with {hint('drop_rows', spans)}"
    return f"leave out the {len(numbers):,} such rows with {hint('drop_rows', spans)}"


def keeping_given(message: str, options: ReadOptions) -> str:
    """A message whose hints also list what the user has listed already, since a list replaces the last."""

    def extended(start: re.Match[str]) -> str:
        return start[0] + "".join(f"{_as_yaml(given)}, " for given in getattr(options, start[1]))

    return _LIST_HINT.sub(extended, message)
