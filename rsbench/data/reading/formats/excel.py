"""Excel workbooks, xlsx and xls."""

import io
import re
import zipfile
from itertools import compress, islice
from typing import IO

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from rsbench.data.reading.formats import parsing, try_apart
from rsbench.data.reading.grid import TypedGrid
from rsbench.data.reading.limits import (
    ALWAYS_ALLOWED_CELLS,
    MOST_EXPANSION,
    MOST_SHEET_CELLS,
    check_shape,
    check_size,
)
from rsbench.data.reading.options import ReadOptions, span
from rsbench.data.reading.wording import hint
from rsbench.errors import InputError, listing, suggestion

# The address of a cell that has content. One that only has a style closes itself, and takes no room.
_ADDRESS = re.compile(rb"""\sr=["']([A-Za-z]{1,7})([0-9]{1,12})["'][^<>]*+(?<!/)>(?!</)""")
_CONTENT = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_ROW_NUMBER = re.compile(rb"""\sr=["']([0-9]{1,12})["']""")
_BYTES_A_CELL = 100
# An xls sheet has 256 columns, so a cell beyond them is damage.
_XLS_TRIAL = """
from python_calamine import load_workbook
book = load_workbook(file)
sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
sys.exit(2 * any(sheet.total_width > 256 for sheet in sheets))
"""


def read(data: bytes, options: ReadOptions) -> TypedGrid:
    with parsing("an Excel workbook"):
        if data.startswith(b"PK"):
            _check_extent(data)
        else:
            try_apart(_XLS_TRIAL, data)
        sheet = _sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), options)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        cells = np.array(rows, dtype=object, ndmin=2)
        # A cell merged down several rows belongs to each of them.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            if top < len(cells) and left < cells.shape[1]:
                cells[top : bottom + 1, left] = cells[top, left]
    for column in cells.T:
        if CellError in set(map(type, column)):
            column[:] = [cell.value if isinstance(cell, CellError) else cell for cell in column]
    numbers = np.arange(1, len(cells) + 1)
    return TypedGrid(described=f"sheet {sheet.name!r}", numbers=numbers, arrays=list(cells.T))


def _check_extent(data: bytes) -> None:
    """The library takes memory for the whole rectangle of a sheet, and aborts where it cannot."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("it is an archive, but no xlsx workbook; unpack it, or save it as xlsx or CSV")
        check_size(sum(member.file_size for member in archive.infolist()), len(data))
        for name in archive.namelist():
            if name.lower().startswith("xl/worksheets/") and name.lower().endswith(".xml"):
                with archive.open(name) as xml:
                    _check_sheet(xml)


def _check_sheet(xml: IO[bytes]) -> None:
    rows, columns, filled, rest = 0, 0, 0, b""
    while piece := xml.read(1 << 22):
        *whole, rest = (rest + piece).split(b"row>")
        if addresses := _ADDRESS.findall(b"".join(whole)):
            letters, digits = map(set, zip(*addresses, strict=True))
            rows, columns = max(rows, *map(int, digits)), max(columns, *map(_column_number, letters))
        # Cells without an address follow one another.
        counts = [len(_CONTENT.findall(row)) for row in whole]
        numbered = [_ROW_NUMBER.search(row) for row in compress(whole, counts)]
        rows = max([rows, *(int(found[1]) for found in numbered if found)])
        columns, filled = max([columns, *counts]), filled + sum(counts)
        check_shape(rows, columns, MOST_SHEET_CELLS)
    if rows * columns > max(ALWAYS_ALLOWED_CELLS, MOST_EXPANSION * filled):
        raise InputError(
            f"a sheet spreads {filled:,} cells over {rows:,} rows and {columns:,} columns, past the limit of "
            f"{MOST_EXPANSION} empty cells to each; delete the stray cells far from the table"
        )
    # Where memory is short, this fails in a way that can be caught.
    np.empty(rows * columns * _BYTES_A_CELL, dtype=np.uint8)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _sheet(book: CalamineWorkbook, options: ReadOptions) -> CalamineSheet:
    """The sheet asked for, or else the only visible one that holds a table."""
    names, given = book.sheet_names, options.sheet
    if given is not None:
        if str(given) not in names and not 0 < span(given).start <= len(names):
            raise InputError(f"`sheet: {given}` names no sheet; {suggestion(given, names)}")
        name = str(given) if str(given) in names else names[span(given).start - 1]
        return book.get_sheet_by_name(name, load_merged_cells=True)
    sheets = [
        book.get_sheet_by_name(sheet.name, load_merged_cells=True)
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    tables = [sheet for sheet in sheets if _holds_table(sheet)] or sheets[:1]
    if len(tables) != 1:
        found = [sheet.name for sheet in sorted(tables, key=lambda sheet: -sheet.height)] or names
        raise InputError(
            f"it has the sheets {listing(map(repr, found))}; pick one, as in {hint('sheet', found[0])}"
        )
    return tables[0]


def _holds_table(sheet: CalamineSheet) -> bool:
    if sheet.height < 2 or sheet.width < 2:
        return False
    wide = (row for row in sheet.iter_rows() if len(row) - row.count("") > 1)
    return len(list(islice(wide, 2))) == 2
