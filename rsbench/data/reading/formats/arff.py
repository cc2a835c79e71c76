"""Weka's ARFF and KEEL's variant of it: declared columns above delimited rows."""

import csv
import re
from dataclasses import dataclass
from typing import Self

from rsbench.data.reading.formats.delimited import grid_of
from rsbench.data.reading.grid import Grid, tidy
from rsbench.data.reading.limits import check_shape, check_size
from rsbench.data.reading.options import ReadOptions
from rsbench.data.reading.wording import counted, hint
from rsbench.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_ROLE = re.compile(r"@(input|output)s?\s+(.*)", re.IGNORECASE)
_NUMERIC = re.compile(r"numeric|real|integer", re.IGNORECASE)
_QUOTED_OR_COMMENT = re.compile(rf"(?<![^\s,{{])(?:{_QUOTED}|%.*)")
_FIRST_CATEGORY = re.compile(r'\{\s*((?:"[^"]*")+|[^,}]*)')
_ROW_WEIGHT = re.compile(r"\s*([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*\}")
_ATTRIBUTE_WEIGHT = re.compile(r"(?<=[}\w])\s*\{[0-9.eE]+\}$")
_SPARSE_CELL = re.compile(r'\s*([0-9]{1,9})\s+((?:"[^"]*")+|[^,]*)\s*(?:,|$)')


def read(text: str, options: ReadOptions) -> Grid:
    check_shape(text.count("\n"), 1)
    lines = text.replace("\0", "").split("\n")
    header = _Header.of(lines)
    header.check(options)
    names, kinds = header.names, header.kinds
    rows = [""] * header.length + [_as_csv(line) for line in lines[header.length :]]
    weights = _take_weights(rows)
    if sparse := [i for i, row in enumerate(rows) if row.startswith("{")]:
        # A cell that a sparse row omits is zero, or the first category.
        zeros = [first[1] if (first := _FIRST_CATEGORY.match(kind)) else "0" for kind in kinds]
        check_shape(len(sparse), len(names))
        check_size(len(sparse) * len(",".join(zeros)), len(text))
        for i in sparse:
            rows[i] = _dense(rows[i], zeros, i + 1)
    sample = [row for row in rows[header.length : header.length + 100] if row]
    delimiter = options.delimiter or ("," if any("," in row for row in sample) else " ")
    typed = [i for i, kind in enumerate(kinds) if kind.startswith("{") or _NUMERIC.match(kind)]
    inputs = header.inputs
    return grid_of(
        rows,
        delimiter,
        described="KEEL" if header.outputs else "ARFF",
        names=names,
        nominal=[i for i, kind in enumerate(kinds) if kind.startswith("{")],
        allowed={i: _categories(kinds[i]) for i in typed},
        unlisted={i for i, name in enumerate(names) if name and name.lower() not in inputs},
        target=next((names.index(name) for name in header.outputs if name in names), None),
        doubts=_weight_doubts(weights),
    )


@dataclass(frozen=True)
class _Header:
    """The lines down to @data: each column's name and type, and KEEL's @inputs and @outputs."""

    length: int
    names: list[str]
    kinds: list[str]
    inputs: set[str]
    outputs: list[str]

    @classmethod
    def of(cls, lines: list[str]) -> Self:
        names: list[str] = []
        kinds: list[str] = []
        roles: dict[str, list[str]] = {}
        for number, line in enumerate(map(str.strip, lines), 1):
            if line.lower().startswith("@data"):
                inputs = {name.lower() for name in roles.get("input", names) if name}
                return cls(number, names, kinds, inputs, roles.get("output", []))
            if attribute := _ATTRIBUTE.match(line):
                names.append(tidy(_unquoted(attribute[1])))
                kinds.append(_ATTRIBUTE_WEIGHT.sub("", _as_csv(attribute[2])))
                if not attribute[2] or attribute[2].lower().startswith("relational"):
                    raise InputError(f"line {number} needs a type: numeric, string, date or {{categories}}")
            elif role := _ROLE.match(line):
                roles[role[1].lower()] = [tidy(_unquoted(name.strip())) for name in role[2].split(",")]
        raise InputError("it has no @data line; if it is a plain table, say `format: text`")

    def check(self, options: ReadOptions) -> None:
        if not self.names:
            raise InputError("it has no @attribute lines above @data")
        if unknown := self.inputs - {name.lower() for name in self.names}:
            raise InputError(
                f"@inputs lists {min(unknown)!r}, which no @attribute line declares; mend or remove it"
            )
        if options.target is None and (len(self.outputs) > 1 or not set(self.outputs) <= set(self.names)):
            fix = hint("target", self.names[-1])
            raise InputError(f"@outputs must name one attribute; pick the class, as in {fix}")


def _take_weights(rows: list[str]) -> list[float]:
    """Cut the weight off each row, and blank those that weigh nothing. A row without one weighs 1."""
    weights = []
    for i, row in enumerate(rows):
        start, _, end = row.rpartition("{")
        if start and _ROW_WEIGHT.fullmatch(end):
            weights.append(float(end[:-1]))
            rows[i] = start.rstrip().removesuffix(",").rstrip() if weights[-1] else ""
        elif row:
            weights.append(1)
    return weights


def _weight_doubts(weights: list[float]) -> tuple[str, ...]:
    """Repeating a row by its weight would put its copies on both sides of a split."""
    doubts = []
    if len(positive := set(weights) - {0}) > 1:
        doubts.append(
            f"The file weights its rows, from {min(positive):g} to {max(positive):g}, "
            "but each row counts once here."
        )
    if 0 in weights:
        doubts.append(f"The table leaves out {counted(weights.count(0), 'row')} of weight 0.")
    return tuple(doubts)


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
