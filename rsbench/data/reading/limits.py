"""How large a table may be. Sizes are checked before memory is spent on them."""

from rsbench.errors import InputError

MOST_CELLS = 250_000_000
MOST_ROWS = 20_000_000
MOST_COLUMNS = 200_000
# A sheet is held as one Python object for each cell, from A1 to its furthest cell.
MOST_SHEET_CELLS = 20_000_000
MOST_LIST_CELLS = 2_000_000
MOST_BYTES = 4_000_000_000
# Real tables shrink up to about 50 times, so a small file that grows far more is refused early.
MOST_EXPANSION = 250
ALWAYS_ALLOWED_BYTES = 100_000_000
ALWAYS_ALLOWED_CELLS = 2_000_000


def check_shape(rows: int, columns: int, most_cells: int = MOST_CELLS) -> None:
    for count, most, unit in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, most_cells, f"cells ({rows:,} x {columns:,})"),
    ):
        if count > most:
            raise InputError(
                f"it spans {count:,} {unit}, over the limit of {most:,}; "
                "use a part of it, or delete any stray cells far from the table"
            )


def check_size(size: int, stored: int) -> None:
    """Refuse `size` bytes that come from a file of `stored` bytes."""
    if size > MOST_BYTES:
        raise InputError(f"it holds more than the limit of {MOST_BYTES / 1e9:g} GB; use a part of it")
    if size > max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * stored):
        raise InputError(
            f"it expands past the limit of {MOST_EXPANSION} times its size; "
            "if it is a real table, save it as uncompressed CSV"
        )
