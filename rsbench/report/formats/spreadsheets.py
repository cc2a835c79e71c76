"""Tables as CSV and as an Excel workbook. In both, a mean and its sd are numbers in columns of their own."""

from collections.abc import Mapping
from functools import cache
from io import BytesIO
from typing import Any

import pandas as pd

from rsbench.report.language import Language
from rsbench.report.table import Cell, Table
from rsbench.results.folder import to_csv


def table_to_csv(table: Table, say: Language) -> bytes:
    """One header row, then only data. Notes fill a last column; those on the whole table come first."""
    titles, *rows = _flat(table)
    header = [cell.text for cell in titles]
    values = [[cell.text if cell.number is None else f"{cell.number:.10g}" for cell in row] for row in rows]
    if values and (table.notes or table.footnotes):
        header.append(say("Notes"))
        for row, cells in zip(values, rows, strict=True):
            notes = [
                f"{title.text}: {note}"
                for title, cell in zip(titles, cells, strict=True)
                for note in (title.notes if row is values[0] else ()) + cell.notes
            ]
            row.append(" ".join((table.notes if row is values[0] else []) + notes))
    return to_csv(pd.DataFrame(values, columns=header, dtype=object))


def to_workbook(tables: Mapping[str, Table], say: Language) -> bytes:
    """A sheet of contents, then a sheet for each table, under the name given."""
    from xlsxwriter import Workbook

    file = BytesIO()
    with Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book:

        @cache
        def style(**properties: Any) -> Any:
            return book.add_format(properties)

        contents = book.add_worksheet(say("All tables"))
        contents.set_column(0, 0, 34)
        for place, (name, table) in enumerate(tables.items()):
            contents.write_url(place, 0, f"internal:'{name}'!A1", string=name)
            contents.write_string(place, 1, table.caption)
            _fill(book.add_worksheet(name), table, style)
    return file.getvalue()


def _fill(sheet: Any, table: Table, style: Any) -> None:
    rows = _flat(table)
    sheet.write_string(0, 0, table.caption, style(bold=True))
    for line, row in enumerate(rows, 1):
        rules = {"top": int(line in (1, len(table.rows) + 2)), "bottom": int(line in (1, len(rows)))}
        for column, cell in enumerate(row):
            marks = f" [{table.marks(cell)}]" if cell.notes else ""
            if cell.number is None:
                look = style(bold=cell.bold or line == 1, text_wrap=line == 1, **rules)
                sheet.write_string(line, column, cell.text + marks, look)
            else:
                pattern = _number_format(cell.text) + (marks and f'"{marks}"')
                sheet.write_number(
                    line, column, cell.number, style(bold=cell.bold, num_format=pattern, **rules)
                )
    notes = table.notes + [f"[{mark}] {note}" for note, mark in table.footnotes.items()]
    for line, note in enumerate(notes, len(rows) + 2):
        sheet.write_string(line, 0, note)
    for column, cells in enumerate(zip(*rows, strict=True)):
        longest = max(len(word) for word in [*cells[0].text.split(), *(cell.text for cell in cells[1:]), ""])
        sheet.set_column(column, column, min(60, max(10, longest + 4)))
    sheet.freeze_panes(2, table.stubs)


def _number_format(text: str) -> str:
    """As many decimals as the text has."""
    decimals = text.partition(".")[2]
    return "0." + "0" * len(decimals) if decimals.isdigit() else "General"


def _flat(table: Table) -> list[list[Cell]]:
    """The titles and all rows, with each sd in a column after its mean."""
    rows = table.rows + table.footer
    columns = []
    for place, title in enumerate(table.titles):
        cells = [row[place] for row in rows]
        if all(cell.sd is None for cell in cells):
            columns.append([title, *cells])
            continue
        texts = [cell.text.partition(" ± ") for cell in cells]
        pairs = list(zip(cells, texts, strict=True))
        columns.append([title, *(Cell(text[0], c.number, None, c.bold, c.notes) for c, text in pairs)])
        columns.append([Cell(f"{title.text} sd"), *(Cell(text[2], cell.sd) for cell, text in pairs)])
    return [list(row) for row in zip(*columns, strict=True)]
