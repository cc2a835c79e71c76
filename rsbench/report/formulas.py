"""Mathematics in display names, such as `FS-$\\delta_1$`.

A report holds each name as plain text, `FS-δ₁`. The formats that can set mathematics look the plain text up
in the report's `Formulas`, so a dollar in any other text stays a dollar.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from rsbench.errors import InputError

# The author's text, under the plain text that stands for it.
Formulas = Mapping[str, str]
Position = Literal["", "_", "^"]

_MATHEMATICS = re.compile(r"(?<!\\)\$(.+?)(?<!\\)\$")
_SCRIPT = re.compile(r"(?<!\\)([_^])\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+(?:\{[^{}]*\})?|.)")
_SMALL = {
    "_": dict(zip("0123456789+-,ijkmnp", "₀₁₂₃₄₅₆₇₈₉₊₋,ᵢⱼₖₘₙₚ", strict=True)),
    "^": dict(zip("0123456789+-*in", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻*ⁱⁿ", strict=True)),
}


def has_mathematics(name: str) -> bool:
    return bool(_MATHEMATICS.search(name))


def plain_text(name: str) -> str:
    """Refuses what matplotlib cannot set, and thereby any LaTeX that is not mathematics."""
    pieces = []
    for text, is_mathematics in _pieces(name):
        if is_mathematics:
            _check(text, name)
            text = "".join(_in_line(*run) for run in runs(text))
        pieces.append(text)
    return "".join(pieces)


def split(text: str, formulas: Formulas) -> Iterator[tuple[str, bool]]:
    """The text's pieces, each with whether it is the source of mathematics."""
    if not any(name in text for name in formulas):
        yield text, False
        return
    names = "|".join(map(re.escape, sorted(formulas, key=len, reverse=True)))
    for place, piece in enumerate(re.split(rf"(?<![A-Za-z0-9_])({names})(?![A-Za-z0-9_])", text)):
        yield from _pieces(formulas[piece]) if place % 2 else [(piece, False)]


def runs(source: str) -> Iterator[tuple[str, Position]]:
    """Mathematics as characters on, under or over the line."""
    end = 0
    for script in _SCRIPT.finditer(source):
        yield _characters(source[end : script.start()]), ""
        yield _characters(script[2]), "_" if script[1] == "_" else "^"
        end = script.end()
    yield _characters(source[end:]), ""


def _pieces(name: str) -> Iterator[tuple[str, bool]]:
    for place, piece in enumerate(_MATHEMATICS.split(name)):
        yield (piece, True) if place % 2 else (piece.replace("\\$", "$"), False)


def _check(source: str, name: str) -> None:
    from matplotlib.mathtext import MathTextParser

    try:
        if re.search(r"(?<!\\)[%#&]|\^\^", source):  # LaTeX reads these as commands
            raise ValueError
        MathTextParser("path").parse(f"${source}$")
    except ValueError:
        raise InputError(
            f"report.names: the mathematics in {name!r} cannot be set; mend it, or write \\$ for a dollar"
        ) from None


def _characters(source: str) -> str:
    from matplotlib.mathtext import get_unicode_index  # type: ignore[attr-defined, unused-ignore]

    def character(command: re.Match[str]) -> str:
        name = command[1]
        if not name.isalpha():
            return " " if name in ",;:! " else name
        try:
            return chr(get_unicode_index(command[0].rstrip()))
        except ValueError:  # a font, such as \mathrm, or a function, such as \log
            return "" if name.startswith(("math", "text", "operator", "bold")) else name

    return re.sub(r"[{}]", "", re.sub(r"\\([a-zA-Z]+|.) *", character, source))


def _in_line(text: str, position: Position) -> str:
    if position and set(text) <= set(_SMALL[position]):
        return "".join(map(_SMALL[position].__getitem__, text))
    return position + text
