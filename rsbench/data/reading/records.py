"""Small tables of text, such as a price list or a list of reducts, in any format."""

from pathlib import Path
from typing import Any

from rsbench.data.reading.formats import read_grid
from rsbench.data.reading.grid import Grid, TextRow, outside_table
from rsbench.data.reading.header.layout import wanted_rows
from rsbench.data.reading.limits import MOST_LIST_CELLS
from rsbench.data.reading.options import ReadOptions
from rsbench.data.reading.text import reading
from rsbench.errors import InputError


def read_records(path: str | Path, **options: Any) -> dict[int, dict[str, str]]:
    """Each row's cells as text under their columns' names, by the row's number in the file."""
    with reading(path):
        settings = ReadOptions.of(options)
        header, *rows = text_rows(read_grid(Path(path), settings), settings)
        names = [name for name in header.cells if name]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"row {header.number} names two columns {repeated[0]!r}; rename one")
        for row in rows:
            if row.filled[-1] > header.filled[-1]:
                raise outside_table([row.number], row.filled[-1] + 1, header.filled[-1] + 1)
        return {row.number: {header.cells[i]: row.at(i) for i in header.filled} for row in rows}


def text_rows(grid: Grid, options: ReadOptions) -> list[TextRow]:
    """The rows under any title, led by the names that the format declares. There is at least one."""
    rows, cells = [TextRow(0, grid.names)] if grid.names and any(grid.names) else [], 0
    for row in grid.rows(wanted_rows(grid, options)):
        rows.append(row)
        if (cells := cells + len(row.cells)) > MOST_LIST_CELLS:
            raise InputError(f"it has more than {MOST_LIST_CELLS:,} cells, the limit for a list")
    if not rows:
        raise InputError("it has no rows")
    return rows[next((i for i, row in enumerate(rows) if len(row.filled) > 1), 0) :]
