"""UCI's cost files, in the layout of Turney (1995).

Each line is `name: values`. NAME.cost has the full price, NAME.expense the full and the discounted price, and
NAME.group each test's group, after a line that lists the groups.
"""

import math
from pathlib import Path
from typing import Any

from rsbench.data.reading.grid import tidy
from rsbench.data.reading.numbers import number
from rsbench.data.reading.text import decode, read_bytes
from rsbench.errors import InputError

_EXAMPLES = {".cost": "chol: 7.27", ".expense": "chol: 7.27, 5.17", ".group": "chol: A."}
SUFFIXES = tuple(_EXAMPLES)


def uci_prices(path: Path, encoding: str | None) -> tuple[dict[str, Any], str]:
    """Each attribute's entry, from the file and those beside it, and the words for how they were read."""
    named = path.suffix.lower()
    files = {
        suffix: path.with_suffix(suffix.upper() if path.suffix.isupper() else suffix) for suffix in SUFFIXES
    }
    files[named] = path
    read = {
        suffix: _lines(file, encoding) for suffix, file in files.items() if file == path or file.is_file()
    }
    if named == ".cost" and len(read) < len(SUFFIXES):
        lacking = [files[suffix].name for suffix in SUFFIXES if suffix not in read]
        remark = f"; no discounts, as {lacking[0]} is missing" if len(lacking) == 1 else ""
        return {name: price for name, (price,) in read[".cost"].items()}, f"UCI's layout{remark}"
    if ".expense" not in read:
        raise InputError(f"it holds only groups; put {files['.expense'].name} beside it")
    expenses, groups = read[".expense"], read.get(".group", {})
    full = {name: [price] for name, (price, _) in expenses.items()}
    for name in [*full, *read.get(".cost", full)]:
        if read.get(".cost", full).get(name) != full.get(name):
            raise InputError(
                f"{files['.cost'].name} and {files['.expense'].name} differ on the price of {name!r}; "
                "make them agree"
            )
    if unknown := [name for name in groups if name not in expenses]:
        raise InputError(f"{files['.group'].name} names {unknown[0]!r}, which has no price; give it one")
    entries: dict[str, Any] = {}
    for name, (price, discounted) in expenses.items():
        if name in groups:
            entries[name] = {"price": price, "group": groups[name][0], "discounted": discounted}
        elif price == discounted:
            entries[name] = price
        else:
            raise InputError(f"{name!r} is discounted; give its group in {files['.group'].name}, beside it")
    others = " and ".join(files[suffix].name for suffix in read if suffix != named)
    return entries, f"UCI's layout, with {others}" if others else "UCI's layout"


def _lines(file: Path, encoding: str | None) -> dict[str, list[Any]]:
    """The values after each name: numbers, or a group."""
    suffix = file.suffix.lower()
    found: dict[str, list[Any]] = {}
    for row, line in enumerate(decode(read_bytes(file), encoding)[0].split("\n"), 1):
        line = tidy(line.partition("|")[0])  # a comment, as in C4.5's files
        if not line or (suffix == ".group" and not found and ":" not in line):
            continue
        name, _, rest = (part.strip() for part in line.removesuffix(".").rpartition(":"))
        cells = [cell.strip() for cell in rest.split(",")]
        values = cells if suffix == ".group" else [number(cell, ".") for cell in cells]
        readable = (
            all(cells) if suffix == ".group" else all(math.isfinite(number(cell, ".")) for cell in cells)
        )
        if not (name and readable and len(cells) == len(_EXAMPLES[suffix].split(","))):
            raise InputError(f"line {row} of {file.name} is {line[:60]!r}; write it as {_EXAMPLES[suffix]!r}")
        if name in found:
            raise InputError(f"line {row} of {file.name} gives {name!r} again; keep one")
        found[name] = list(values)
    if not found and suffix != ".group":
        raise InputError(f"{file.name} holds no prices; write a line such as {_EXAMPLES[suffix]!r}")
    return found
