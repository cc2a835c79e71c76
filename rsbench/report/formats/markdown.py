"""Tables as GitHub's Markdown."""

import re

from rich.cells import cell_len

from rsbench.report.table import Cell, Table, without_repeats

# An underscore inside a word is no emphasis, so that names such as min_cost stay as they are.
_MARKUP = re.compile(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])|^[#+-](?=[ #])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text).translate(_ENTITIES)


def to_markdown(table: Table) -> str:
    def text(cell: Cell) -> str:
        shown = f"**{escape(cell.text)}**" if cell.bold else escape(cell.text)
        marks = f"<sup>{table.marks(cell)}</sup>" if cell.notes else ""
        return " ".join(filter(None, [shown + marks, cell.rank_text + cell.sign]))

    body = without_repeats(table.rows, table.stubs) + without_repeats(table.footer, table.stubs)
    rows = [[text(cell) for cell in row] for row in [table.titles, *body]]
    widths = [max(3, *map(cell_len, column)) for column in zip(*rows, strict=True)]
    layout = list(zip(widths, table.numeric, strict=True))
    rows.insert(1, ["-" * (width - 1) + (":" if right else "-") for width, right in layout])

    def line(row: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = zip(row, gaps, table.numeric, strict=True)
        return "| " + " | ".join(gap + cell if right else cell + gap for cell, gap, right in cells) + " |"

    notes = [escape(note) for note in table.notes + table.legend]
    notes += [f"<sup>{mark}</sup> {escape(note)}" for note, mark in table.footnotes.items()]
    return "\n\n".join([f"**{escape(table.caption)}**", "\n".join(map(line, rows)), *notes]) + "\n"
