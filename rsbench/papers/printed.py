"""Reads printed.csv: the figures that a paper prints, one to a row."""

import re
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from math import isfinite
from pathlib import Path

from rsbench.data.reading.numbers import evident_mark, number
from rsbench.data.reading.records import read_records
from rsbench.errors import InputError, listing

REQUIRED = ("table", "dataset", "algorithm", "classifier", "quantity", "printed")
OPTIONAL = ("printed_sd", "parameters", "digits_lost")
# Quantities that are lists of whole numbers.
LISTS = ("attributes", "scales")


@dataclass(frozen=True)
class PrintedFigure:
    """`printed` and `printed_sd` are text, so that they keep their digits.

    Attributes
    ----------
    parameters : the grid point that the figure is for; by default it is for the headline.
    digits : the decimals to which its table is printed. Excel drops trailing zeros, so one cell cannot tell.
    digits_lost : how many of the last digits are unknown.
    row : its number in the file.
    """

    table: str
    dataset: str
    algorithm: str
    classifier: str
    quantity: str
    printed: str
    printed_sd: str = ""
    parameters: dict[str, str] = field(default_factory=dict)
    digits: int = 0
    digits_lost: int = 0
    row: int = 0

    @property
    def is_average(self) -> bool:
        return bool(re.fullmatch(r"(average|avg\.?|mean)([_ ]of[_ ].*)?", self.dataset, re.IGNORECASE))


def read_printed(path: Path) -> list[PrintedFigure]:
    records = {
        row: {"_".join(name.lower().split()): cell for name, cell in cells.items()}
        for row, cells in read_records(path).items()
    }
    if not records:
        raise InputError(f"{path} has no figures; give a header row, then a row for each printed figure")
    _check_columns(path, list(next(iter(records.values()))))
    numbers = (part for cells in records.values() for part in _mean_and_sd(cells))
    decimal = evident_mark(numbers) or "."
    figures = []
    for row, cells in records.items():
        try:
            figures.append(_figure(cells, decimal, row))
        except InputError as error:
            raise InputError(f"{path}, row {row}: {error}") from None
    digits: dict[tuple[str, str], int] = {}
    for figure in figures:
        kind = figure.table, figure.quantity
        digits[kind] = max(digits.get(kind, 0), figure.digits)
    return [replace(figure, digits=digits[figure.table, figure.quantity]) for figure in figures]


def _check_columns(path: Path, columns: list[str]) -> None:
    """A column of the user's own, such as a page number, is ignored, but not one that looks misspelt."""
    absent = [name for name in REQUIRED + OPTIONAL if name not in columns]
    for column in columns:
        if column not in REQUIRED + OPTIONAL and (meant := get_close_matches(column, absent, 1, 0.75)):
            raise InputError(f"{path} has a column {column!r}; did you mean {meant[0]!r}?")
    if lacking := [name for name in REQUIRED if name not in columns]:
        raise InputError(f"{path} has no column {lacking[0]!r}; its header should be {','.join(REQUIRED)}")


def _mean_and_sd(cells: dict[str, str]) -> tuple[str, str]:
    """A cell pasted from a paper may hold both."""
    mean, *sd = re.split(r"\s*(?:±|\+/?-)\s*", cells["printed"], maxsplit=1)
    return mean, sd[0] if sd else cells.get("printed_sd", "")


def _figure(cells: dict[str, str], decimal: str, row: int) -> PrintedFigure:
    if empty := [name for name in REQUIRED if name != "classifier" and not cells[name]]:
        raise InputError(f"it has no {listing(empty)}; fill it in, or delete the row")
    quantity, (printed, sd) = "_".join(cells["quantity"].lower().split()), _mean_and_sd(cells)
    if quantity in LISTS:
        printed = _whole_numbers(printed, quantity)
    else:
        printed, sd = _plain(printed, decimal, "printed"), sd and _plain(sd, decimal, "printed_sd")
    lost = cells.get("digits_lost") or "0"
    if not re.fullmatch("[0-9]", lost):
        raise InputError(f"digits_lost cannot be {lost!r}: it should be a whole number from 0 to 9")
    return PrintedFigure(
        table=re.sub(r"(?i)^table\s+", "", cells["table"]),
        dataset=cells["dataset"],
        algorithm=cells["algorithm"],
        classifier=cells["classifier"],
        quantity=quantity,
        printed=printed,
        printed_sd=sd,
        parameters=_parameters(cells.get("parameters", "")),
        digits=_decimals(printed) + int(lost),
        digits_lost=int(lost),
        row=row,
    )


def _plain(cell: str, decimal: str, column: str) -> str:
    """The number with a decimal point, and without any sign of percent."""
    value = number(cell, decimal)
    if not isfinite(value):
        raise InputError(f"{column} cannot be {cell!r}: it should be a number, such as 92.11")
    typed = re.search(rf"[{decimal}](\d*)", cell)
    shortest = f"{value:.12f}".rstrip("0")
    return f"{value:.{max(len(typed[1]) if typed else 0, _decimals(shortest))}f}"


def _decimals(text: str) -> int:
    return len(text.partition(".")[2])


def _whole_numbers(cell: str, quantity: str) -> str:
    words = re.findall(r"[^\s,;{}]+", cell)
    if not words or not all(re.fullmatch("[0-9]+", word) for word in words):
        raise InputError(f"{quantity} cannot be {cell!r}: it should list numbers from 1, such as 3 13 11")
    return " ".join(words)


def _parameters(cell: str) -> dict[str, str]:
    pairs = [word.partition("=") for word in re.sub(r"\s*=\s*", "=", cell).replace(", ", " ").split()]
    if not all(name and value for name, _, value in pairs):
        raise InputError(f"parameters cannot be {cell!r}: write them as k=0.1 epsilon=0.05")
    return {name: value for name, _, value in pairs}
