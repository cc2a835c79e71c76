"""Weka's ARFF and KEEL's variant of it: declared columns above delimited rows."""

import csv
import re

from rsbench.data.reading.formats.delimited import grid_of
from rsbench.data.reading.grid import Grid, tidy
from rsbench.data.reading.limits import check_shape, check_size
from rsbench.data.reading.options import ReadOptions
from rsbench.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_ROLE = re.compile(r"@(input|output)s?\s+(.*)", re.IGNORECASE)
_NUMERIC = re.compile(r"numeric|real|integer", re.IGNORECASE)
_QUOTED_OR_COMMENT = re.compile(rf"(?<![^\s,{{])(?:{_QUOTED}|%.*)")
_FIRST_CATEGORY = re.compile(r'\{\s*((?:"[^"]*")+|[^,}]*)')
_SPARSE_CELL = re.compile(r'\s*([0-9]{1,9})\s+((?:"[^"]*")+|[^,]*)\s*(?:,|$)')


def read(text: str, options: ReadOptions) -> Grid:
    check_shape(text.count("\n"), 1)
    lines = text.replace("\0", "").split("\n")
    names, kinds, roles = [], [], {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            names.append(tidy(_unquoted(attribute[1])))
            kinds.append(_as_csv(attribute[2]))
            if not attribute[2] or attribute[2].lower().startswith("relational"):
                raise InputError(f"line {number} needs a type: numeric, string, date or {{categories}}")
        elif declared := _ROLE.match(line):
            roles[declared[1].lower()] = [tidy(_unquoted(name.strip())) for name in declared[2].split(",")]
    else:
        raise InputError("it has no @data line; if it is a plain table, say `format: text`")
    if not names:
        raise InputError("it has no @attribute lines above @data")
    inputs, outputs = {name.lower() for name in roles.get("input", names) if name}, roles.get("output", [])
    if unknown := inputs - {name.lower() for name in names}:
        raise InputError(
            f"@inputs lists {min(unknown)!r}, which no @attribute line declares; mend or remove it"
        )
    if options.target is None and (len(outputs) > 1 or not set(outputs) <= set(names)):
        raise InputError(f"@outputs must name one attribute; pick the class, as in `target: {names[-1]}`")
    rows = [""] * number + [_as_csv(line) for line in lines[number:]]
    if sparse := [i for i, row in enumerate(rows) if row.startswith("{")]:
        # A cell that a sparse row omits is zero, or the first category.
        zeros = [first[1] if (first := _FIRST_CATEGORY.match(kind)) else "0" for kind in kinds]
        check_shape(len(sparse), len(names))
        check_size(len(sparse) * len(",".join(zeros)), len(text))
        for i in sparse:
            rows[i] = _dense(rows[i], zeros, i + 1)
    sample = [row for row in rows[number : number + 100] if row]
    delimiter = options.delimiter or ("," if any("," in row for row in sample) else " ")
    return grid_of(
        rows,
        delimiter,
        described="KEEL" if outputs else "ARFF",
        names=names,
        nominal=[i for i, kind in enumerate(kinds) if kind.startswith("{")],
        allowed={
            i: _categories(kind)
            for i, kind in enumerate(kinds)
            if kind.startswith("{") or _NUMERIC.match(kind)
        },
        unlisted={i for i, name in enumerate(names) if name and name.lower() not in inputs},
        target=names.index(outputs[0]) if outputs and outputs[0] in names else None,
    )


def _categories(kind: str) -> set[str]:
    """What `{a, b}` or `{a b}` lists; nothing, for any other type."""
    inside = kind[1:].removesuffix("}") if kind.startswith("{") else ""
    cells = csv.reader([inside], delimiter="," if "," in inside else " ", skipinitialspace=True)
    return set(map(tidy, next(cells)))


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", _unescaped, token[1:-1]) if token.startswith(("'", '"')) else token


def _unescaped(escape: re.Match[str]) -> str:
    return " " if escape[1] in "nrt" else escape[1]


def _as_csv(line: str) -> str:
    """A line without its comment, and quoted as CSV is."""

    def requoted(token: re.Match[str]) -> str:
        return "" if token[0].startswith("%") else '"' + _unquoted(token[0]).replace('"', '""') + '"'

    plain = "'" not in line and '"' not in line and "%" not in line
    return (line if plain else _QUOTED_OR_COMMENT.sub(requoted, line)).strip()


def _dense(row: str, zeros: list[str], number: int) -> str:
    cells, inside, at = zeros.copy(), row[1:-1].strip(), 0
    while (cell := _SPARSE_CELL.match(inside, at)) and int(cell[1]) < len(cells):
        cells[int(cell[1])], at = cell[2], cell.end()
    if at < len(inside) or row.count("}") < row.count("{") or not row.endswith("}"):
        raise InputError(f"row {number} is not a sparse row, {{index value, …}}, of {len(cells)} attributes")
    return ",".join(cells)
