"""Tables for the terminal."""

from collections.abc import Sequence
from itertools import islice

from rich.console import Console, JustifyMethod
from rich.rule import Rule
from rich.table import Table as Grid
from rich.text import Text

from rsbench.report.table import GAP, Cell, Table, without_repeats


def print_table(table: Table, console: Console) -> None:
    """Print a table, in several blocks of columns if it is wider than the terminal."""
    console.print(Text(table.caption, "bold"))
    for block in table.blocks(console.width + GAP):  # no gap follows the last column
        _print_block(table, block, console)
    for note in table.notes + table.advice + [f"[{mark}] {note}" for note, mark in table.footnotes.items()]:
        console.print(Text(note))
    console.print()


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
        return Text.assemble((cell.text, "bold" if cell.bold else ""), (marks, "dim"))

    grid = Grid.grid(padding=(0, GAP, 0, 0))
    for width, side in zip(widths, sides, strict=True):
        grid.add_column(width=width, justify=side, overflow="fold")
    for row in rows:
        grid.add_row(*map(text, row))
    return grid


def _joined(widths: list[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)
