"""Orange's headers: rows of names, types and flags, or one row of names such as `cD#kind`."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from rsbench.data.reading.grid import Grid, TextRow
from rsbench.data.reading.options import ReadOptions
from rsbench.data.reading.wording import hint
from rsbench.errors import InputError, listing

_TYPE_WORDS = {"continuous", "discrete", "string", "text", "time", "basket"}
_FLAG_WORDS = {"class", "meta", "ignore", "weight"}
_TYPES = {*_TYPE_WORDS, *"cdst"}
_FLAGS = {*_FLAG_WORDS, *"cmiw"}
_PREFIXED = re.compile(r"(?=\w)([cmiw]?)([CDST]?)#(.+)")


@dataclass(frozen=True)
class _Column:
    """`kind` and `flags` hold Orange's first letters: d for discrete, c for continuous or class."""

    name: str
    kind: str
    flags: set[str]


def with_declarations(grid: Grid, options: ReadOptions) -> Grid:
    """The grid with the names, types and roles of its Orange header, if it has one."""
    if grid.names is not None or options.header is False or options.format == "text":
        return grid
    top = options.skip_rows or 0
    rows = {row.number - top: row for row in islice(grid.rows(grid.numbers > top), 3)}
    names, types, flags = (rows.get(number, TextRow(number, [])) for number in (1, 2, 3))
    if _are_declarations(names, types, flags):
        columns = [_declared(i, names, types, flags) for i in range(names.filled[-1] + 1)]
        return _declaring(replace(grid, header_rows=top + 3), columns, options)
    if _are_prefixed(names):
        columns = list(map(_prefixed, names.cells[: names.filled[-1] + 1]))
        return _declaring(replace(grid, header_rows=top + 1), columns, options)
    if options.format == "orange":
        raise InputError("it has no Orange header, of names, types and flags; say `format: text`")
    return grid


def _are_declarations(names: TextRow, types: TextRow, flags: TextRow) -> bool:
    # A type may also list the values of a discrete column, and a flag may be `key=value`.
    if not names.filled or not all(cell in _TYPES or " " in cell for cell in filter(None, types.cells)):
        return False
    words = {word for cell in flags.cells for word in cell.split() if "=" not in word}
    if not types.filled or not words <= _FLAGS:
        return False
    if words & _FLAG_WORDS or {"continuous", "discrete"} & set(types.cells):
        return True
    # Letters alone could be data, were it not for the empty cells between the flags.
    return "c" in words and len(flags.filled) < len(types.filled)


def _declared(i: int, names: TextRow, types: TextRow, flags: TextRow) -> _Column:
    kind = "d" if " " in types.at(i) else types.at(i)[:1]
    return _Column(names.at(i), kind, {word[0] for word in flags.at(i).split() if word in _FLAGS})


def _are_prefixed(names: TextRow) -> bool:
    prefixed = [name for name in names.cells if "#" in name and _PREFIXED.fullmatch(name)]
    return any(name.startswith("cD#") for name in prefixed) or 1 < len(prefixed) == len(names.filled)


def _prefixed(name: str) -> _Column:
    found = _PREFIXED.fullmatch(name)
    return _Column(found[3], found[2].lower(), set(found[1])) if found else _Column(name, "", set())


def _declaring(grid: Grid, columns: list[_Column], options: ReadOptions) -> Grid:
    classes = [i for i, column in enumerate(columns) if "c" in column.flags]
    if len(classes) > 1 and options.target is None:
        names = [columns[i].name for i in classes]
        raise InputError(f"it flags {listing(names)} as classes; pick one, as in {hint('target', names[0])}")
    return replace(
        grid,
        described=f"Orange, {grid.described}",
        names=[column.name for column in columns],
        nominal=[i for i, column in enumerate(columns) if column.kind == "d"],
        allowed={i: set() for i, column in enumerate(columns) if column.kind == "c"},
        unlisted={i for i, column in enumerate(columns) if column.flags or column.kind in ("s", "b")},
        target=classes[0] if classes else None,
    )
