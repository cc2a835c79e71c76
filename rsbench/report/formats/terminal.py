"""Tables for the terminal."""

from collections.abc import Sequence
from itertools import islice
from math import ceil

from rich.console import Console, JustifyMethod
from rich.rule import Rule
from rich.table import Table as Grid
from rich.text import Text

from rsbench.report.table import GAP, WIDEST, Cell, Table, without_repeats

USUAL_WIDTH = 80
VERDICT_STYLES = {"yes": "green", "partly": "yellow", "no": "bold red", "unclear": "", "untested": "dim"}


def print_table(table: Table, console: Console) -> None:
    """Print a table, in several blocks of columns if it is wider than the terminal."""
    console.print(Text(table.caption, "bold"))
    for block in table.blocks(console.width + GAP):  # no gap follows the last column
        _print_block(table, block, console)
    for note in _notes(table):
        console.print(Text(note))
    console.print()


def height_of(table: Table) -> int:
    """About the lines that a table takes on a terminal of the usual width."""
    rows = sum(max(ceil(len(cell.text) / (2 * WIDEST)) for cell in row) for row in table.rows)
    block = len(table.header) + rows + len(table.footer) + 3
    notes = sum(ceil(len(note) / USUAL_WIDTH) for note in _notes(table))
    return 2 + block * len(table.blocks(USUAL_WIDTH + GAP)) + notes


def _notes(table: Table) -> list[str]:
    footnotes = [f"[{mark}] {note}" for note, mark in table.footnotes.items()]
    return table.notes + table.legend + table.advice + footnotes


def _print_block(table: Table, block: list[int], console: Console) -> None:
    """rich has no spanning cells, so each part is a grid of its own, with widths that line up."""
    widths = table.widths_in(block, console.width + GAP)
    sides: list[JustifyMethod] = ["right" if table.numeric[column] else "left" for column in block]

    def rule() -> None:
        console.print(
            Rule(style="dim", characters="-" if console.options.ascii_only else "─"),
            width=min(console.width, _joined(widths)),
        )

    rule()
    spans = table.spans_in(block)
    if any(cell.text for cell, _ in spans):
        remaining = iter(widths)
        spanned = [_joined(list(islice(remaining, count))) for _, count in spans]
        console.print(_grid(table, [[cell for cell, _ in spans]], spanned, ["center"] * len(spans)))
    for part in filter(None, (table.header[-1:], table.rows, table.footer)):
        rows = [[row[column] for column in block] for row in without_repeats(part, table.stubs)]
        console.print(_grid(table, rows, widths, sides))
        rule()


def _grid(table: Table, rows: list[list[Cell]], widths: list[int], sides: Sequence[JustifyMethod]) -> Grid:
    def text(cell: Cell) -> Text:
        marks = f"[{table.marks(cell)}]" if cell.notes else ""
        style = VERDICT_STYLES[cell.verdict] if cell.verdict else "bold" if cell.bold else ""
        rank = f" {cell.rank_text}" if cell.rank else ""
        sign = cell.sign.ljust(1) if table.signed and cell.number is not None else ""
        return Text.assemble((cell.text, style), (rank + marks, "dim"), sign.replace(" ", "\xa0"))

    grid = Grid.grid(padding=(0, GAP, 0, 0))
    for width, side in zip(widths, sides, strict=True):
        grid.add_column(width=width, justify=side, overflow="fold")
    for row in rows:
        grid.add_row(*map(text, row))
    return grid


def _joined(widths: list[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)
