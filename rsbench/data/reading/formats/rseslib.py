"""Rseslib's tables: a line for each column, such as `age conditional, numeric`, above or beside the rows."""

import re
from pathlib import Path

from rsbench.data.reading.formats import delimited
from rsbench.data.reading.grid import Grid
from rsbench.data.reading.limits import check_shape
from rsbench.data.reading.options import ReadOptions
from rsbench.data.reading.text import read_text
from rsbench.data.reading.wording import hint
from rsbench.errors import InputError

_HEADER = re.compile(r"(?:\s|#[^\n]*+)*+\\beginheader\s(.*?)\\endheader", re.IGNORECASE | re.DOTALL)
_DECLARATION = re.compile(r"^\s*+[^#\s]++\s++(conditional|decision)\b", re.IGNORECASE | re.MULTILINE)
_WORD = re.compile(r'(?:"[^"]*"|[^\s,"])+')
_KEYWORDS = {"conditional", "decision", "numeric", "nominal", "text", "skip"}


def read(text: str, options: ReadOptions, header_file: Path) -> Grid:
    check_shape(text.count("\n"), 1)
    if inline := _HEADER.match(text):
        header, text = inline[1], "\n" * inline[0].count("\n") + text[inline.end() :]
    elif header_file.is_file():
        header = read_text(header_file, options.encoding)
        # Other programs write .hdr files too.
        if options.format is None and not _DECLARATION.search(header):
            return delimited.read(text, options)
    else:
        raise InputError(
            f"it has no \\beginheader … \\endheader, and there is no {header_file.name} beside it"
        )
    columns, gaps = _declarations(header)
    names, keywords = [name for name, _ in columns], [words for _, words in columns]
    decisions = [i for i, words in enumerate(keywords) if "decision" in words]
    if len(decisions) > 1 and options.target is None:
        raise InputError(f"it has several decisions; pick one, as in {hint('target', names[decisions[0]])}")
    rows = [",".join("?" if cell in gaps else cell for cell in _words(line)) for line in text.split("\n")]
    return delimited.grid_of(
        rows,
        ",",
        described="Rseslib" if inline else f"Rseslib, header in {header_file.name}",
        names=names,
        nominal=[i for i, words in enumerate(keywords) if "nominal" in words],
        allowed={i: set() for i, words in enumerate(keywords) if "numeric" in words},
        unlisted={i for i, words in enumerate(keywords) if words & {"skip", "text", "decision"}},
        target=decisions[0] if decisions else None,
    )


def _declarations(header: str) -> tuple[list[tuple[str, set[str]]], set[str]]:
    """Each column's name and keywords, and the marks of a gap."""
    columns, gaps = [], set()
    for name, *words in filter(None, map(_words, header.split("\n"))):
        keywords = {word.lower() for word in words} & _KEYWORDS
        if name.lower() == "missing_value":
            gaps.update(words)
        elif keywords:
            columns.append((name.strip('"'), keywords))
        elif name.lower() not in ("\\beginheader", "\\endheader"):
            raise InputError(f"its header gives {name[:40]!r} no type; add one, as in `conditional, numeric`")
    if not columns:
        raise InputError(
            "its header declares no column; add a line for each, as in `age conditional, numeric`"
        )
    return columns, gaps


def _words(line: str) -> list[str]:
    """Commas and spaces both part the words of a line, unless it is a comment."""
    return [] if line.lstrip().startswith("#") else _WORD.findall(line)
