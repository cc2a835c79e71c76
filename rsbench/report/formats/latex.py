"""Tables and the captions of figures as LaTeX. A table needs only booktabs."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import ceil

from rsbench.report.figure import Figure
from rsbench.report.formats.typesetting import PADDING, Fit, fitted
from rsbench.report.formulas import Formulas, split
from rsbench.report.language import has_chinese
from rsbench.report.styles import STYLES, Style
from rsbench.report.table import Cell, Table, without_repeats

# The lines of a table, with its headings and notes, that fit the shortest of the journals' pages.
PAGE_LINES = 54

_GREEK = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθικμνξπρστυφχψω"}
_GREEK |= {"λ": "lambda"} | {letter: unicodedata.name(letter).split()[-1].title() for letter in "ΓΔΘΞΠΣΦΨΩ"}
_SYMBOLS = {"±": "pm", "×": "times", "≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "→": "to"}
_SYMBOLS |= {"∂": "partial", "∞": "infty", "•": "bullet", "◦": "circ"}
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"${character}$" for character in "<>|"}
    # After a line break, LaTeX would take a bracket or a star for an argument.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {character: f"$\\{command}$" for character, command in _SYMBOLS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\`{}"}
    | {"–": "--", "−": "$-$", "²": "$^2$", '"': "''"}
    # The default font encoding has no ogonek, and the authors of many reducers have one.
    | {letter: rf"\UseTextAccent{{T1}}{{\k}}{{{base}}}" for letter, base in zip("ąęĄĘ", "aeAE", strict=True)}
)
_GREEK_LETTER = "[\u0370-\u03ff\u1f00-\u1fff]"
_CYRILLIC_LETTER = "[\u0400-\u052f]"
# A letter on its own is a symbol. Among other Greek letters it is text.
_GREEK_SYMBOL = re.compile(f"(?<!{_GREEK_LETTER})[{''.join(_GREEK)}](?!{_GREEK_LETTER})")
_AT_MOST_A_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
# The last that is installed is used.
_FONTS_OF_ALL_SCRIPTS = ("DejaVu Serif", "Liberation Serif", "Times New Roman")


def escape(text: str) -> str:
    text = text.replace("--", "-\0-").translate(_ESCAPES).replace("\0", "{}")
    return _GREEK_SYMBOL.sub(lambda letter: f"$\\{_GREEK[letter[0]]}$", text)


@dataclass(frozen=True)
class Latex:
    style: Style = STYLES["plain"]
    formulas: Formulas = field(default_factory=dict)

    def text(self, text: str) -> str:
        pieces = split(text, self.formulas)
        return "".join(f"${piece}$" if is_mathematics else escape(piece) for piece, is_mathematics in pieces)

    def table(self, table: Table, label: str) -> str:
        """One float; or several under one number, if the table is too wide or too long for a page."""
        fit = fitted(table, self.style, self.formulas)
        table = fit.table
        notes = [self.text(table.remarks)] if table.remarks else []
        notes += [rf"\textsuperscript{{{mark}}}\,{self.text(note)}" for note, mark in table.footnotes.items()]
        kind = "table*" if fit.width > self.style.table_widths[0] else "table"
        caption = rf"\caption{{{self.text(table.caption)}}}"
        floats = list(_floats(fit, sum(ceil(fit.measure(note) / fit.width) for note in notes)))
        lines = []
        for number, tabulars in enumerate(floats):
            lines += [rf"\begin{{{kind}}}[tp]"]
            lines += [r"\addtocounter{table}{-1}" + caption if number else rf"{caption}\label{{tab:{label}}}"]
            lines += [
                rf"\smallskip\centering\fontsize{{{fit.size}}}{{{fit.size + 1.5}}}\selectfont"
                rf"\setlength{{\tabcolsep}}{{{_padding(fit, self.style):.1f}pt}}",
                r"\providecommand{\resizebox}[3]{#3}% with graphicx, a table that is too wide shrinks",
            ]
            for block, rows in tabulars:
                lines += [_AT_MOST_A_LINE]
                lines += [*self._tabular(fit, block, rows), r"\end{tabular}}\par\smallskip"]
            if notes and number == len(floats) - 1:
                lines += [r"{\raggedright", *(rf"{note}\par" for note in notes), "}"]
            lines += [rf"\end{{{kind}}}"]
        return _with_needs("\n".join(lines) + "\n")

    def figure(self, figure: Figure, name: str, is_wide: bool) -> str:
        kind = "figure*" if is_wide else "figure"
        lines = [
            rf"\begin{{{kind}}}[tp]",
            r"\centering",
            _AT_MOST_A_LINE,
            rf"\includegraphics{{{name}.pdf}}}}",
            rf"\caption{{{self.text(figure.full_caption)}}}\label{{fig:{name}}}",
            rf"\end{{{kind}}}",
        ]
        return _with_needs("\n".join(lines) + "\n")

    def document(self, tables: Mapping[str, str], language: str) -> str:
        """A document that inputs the tables, which are given by file name."""
        width = max(self.style.table_widths[1], STYLES["plain"].table_widths[1])
        lines = [
            r"\documentclass{article}",
            rf"\usepackage[a4paper,textwidth={width}pt,vmargin=2cm]{{geometry}}",
            r"\usepackage{booktabs,graphicx}",
        ]
        text = _printed("".join(tables.values()))
        if language == "zh" or has_chinese(text):
            scheme = "" if language == "zh" else "[scheme=plain]"
            lines = ["% !TEX program = xelatex", *lines, rf"\usepackage{scheme}{{ctex}}", *_fonts_for(text)]
        else:
            lines += _fonts_for(text) or [r"\usepackage[T1]{fontenc}", r"\usepackage{times}"]
        lines += [r"\setlength{\belowcaptionskip}{4pt}", r"\begin{document}"]
        lines += [rf"\input{{{name}}}\clearpage" for name in tables]
        return "\n".join([*lines, r"\end{document}"]) + "\n"

    def _tabular(self, fit: Fit, block: list[int], page: slice) -> Iterator[str]:
        table = fit.table
        sides = {column: "r" if table.numeric[column] else "l" for column in block}
        yield rf"\begin{{tabular}}{{{''.join(sides.values())}}}"
        yield r"\toprule"
        if spans := table.spans_in(block):
            headings, rules, start = [], [], 0
            for cell, count in spans:
                heading = self._heading(fit, cell, block[start], count, "c")
                headings.append(rf"\multicolumn{{{count}}}{{c}}{{{heading}}}")
                if cell.text:
                    rules.append(rf"\cmidrule(lr){{{start + 1}-{start + count}}}")
                start += count
            yield from [" & ".join(headings) + r" \\", *rules]
        yield " & ".join(self._heading(fit, table.header[-1][c], c, 1, sides[c]) for c in block) + r" \\"
        for rows in (table.rows[page], table.footer if page.stop is None else []):
            if rows:
                yield r"\midrule"
            for row in without_repeats(rows, table.stubs):
                yield " & ".join(self._cell(fit, row[column], column) for column in block) + r" \\"
                if any(below := [fit.parts(row[column])[1] for column in block]):
                    yield " & ".join(map(_figures, below)) + r" \\[1pt]"
        yield r"\bottomrule"

    def _heading(self, fit: Fit, cell: Cell, first: int, count: int, side: str) -> str:
        lines = r"\\".join(map(self.text, fit.heading(cell, first, count))) + _marks(fit.table, cell)
        if len(fit.heading(cell, first, count)) == 1:
            return lines
        return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}"

    def _cell(self, fit: Fit, cell: Cell, column: int) -> str:
        text = fit.parts(cell)[0]
        shown = self.text(text) if cell.number is None else _figures(text)
        if cell.bold:
            shown = rf"\textbf{{{shown}}}"
        if cell.rank_text:
            shown += rf"\textsubscript{{{cell.rank_text}}}"
        shown += _marks(fit.table, cell)
        if fit.table.signed and cell.number is not None:
            shown += escape(cell.sign) or r"\phantom{$\bullet$}"
        if not fit.prose[column]:
            return shown
        breakable = shown.replace(r"\_", r"\_\allowbreak{}").replace("/", r"/\allowbreak{}")
        return rf"\parbox[t]{{{fit.widths[column]:.0f}pt}}{{\raggedright {breakable}\strut}}"


def _figures(text: str) -> str:
    return re.sub("^-", "$-$", escape(text.replace(" ± ", "±").replace("± ", "±")))


def _marks(table: Table, cell: Cell) -> str:
    return rf"\textsuperscript{{{table.marks(cell)}}}" if cell.notes else ""


def _padding(fit: Fit, style: Style) -> float:
    """Spare room goes between the columns, up to LaTeX's usual 6 points."""
    spare = min(
        (min(fit.width, style.table_widths[1]) - sum(fit.widths[c] for c in block)) / (2 * len(block))
        for block in fit.blocks
    )
    return max(PADDING, min(6, spare - 1))


def _printed(latex: str) -> str:
    """Without the labels and file names, which need no font."""
    return re.sub(r"\\(label|includegraphics)\{.*?\}", "", latex)


def _fonts_for(text: str) -> list[str]:
    """The lines of a preamble that Greek or Cyrillic words need, under any engine."""
    packages = {_GREEK_LETTER: r"\usepackage{textalpha}", _CYRILLIC_LETTER: r"\usepackage[T1,T2A]{fontenc}"}
    if not (needed := [package for letter, package in packages.items() if re.search(letter, text)]):
        return []
    fonts = [rf"\IfFontExistsTF{{{name}}}{{\setmainfont{{{name}}}}}{{}}" for name in _FONTS_OF_ALL_SCRIPTS]
    return [r"\usepackage{iftex}", r"\ifPDFTeX", *needed, r"\else", r"\usepackage{fontspec}", *fonts, r"\fi"]


def _with_needs(latex: str) -> str:
    if has_chinese(_printed(latex)):
        return "% Chinese needs xelatex and the ctex package.\n" + latex
    if _fonts_for(_printed(latex)):
        return (
            "% Greek and Cyrillic words need a font that has them: see the preamble of tables.tex.\n" + latex
        )
    return latex


def _floats(fit: Fit, note_lines: int) -> Iterator[list[tuple[list[int], slice]]]:
    """For each float, the columns and rows of its tabulars. The last has room for the notes."""
    heights = [fit.height(row) for row in fit.table.rows]
    frame = 5 + sum(map(fit.height, fit.table.footer))
    room = max(PAGE_LINES - frame - note_lines, PAGE_LINES // 4)
    pages = list(_pages(heights, room))
    tabulars = [(block, rows) for block in fit.blocks for rows in pages]
    per_float = max(1, (room + frame) // (sum(heights) + frame))
    for first in range(0, len(tabulars), per_float):
        yield tabulars[first : first + per_float]


def _pages(heights: list[int], room: int) -> Iterator[slice]:
    start = 0
    for end in range(1, len(heights)):
        if sum(heights[start : end + 1]) > room:
            yield slice(start, end)
            start = end
    yield slice(start, None)
