"""Prices as they were typed, and the amounts that they stand for."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from rsbench.data.reading.grid import TextRow
from rsbench.data.reading.numbers import evident_mark, is_ambiguous, is_number, number, sign
from rsbench.errors import InputError, listing


class Quote(NamedTuple):
    """One price as it was typed, and where."""

    attribute: str
    scale: int
    cell: str
    row: int
    column: int
    what: str = "price"

    def fault(self, reason: str) -> InputError:
        return InputError(
            f"row {self.row}, column {self.column + 1}: the {self.what} of {self.attribute!r} {reason}"
        )


def check_split_numbers(quotes: list[Quote], header: TextRow | None) -> None:
    """Between commas, 1,200 falls apart into two prices, of which the coarser is oddly the dearer."""
    for left, right in pairwise(quotes):
        if (left.row, left.attribute) == (right.row, right.attribute) and right.cell.isdecimal():
            whole = "." not in left.cell and is_number(left.cell)
            dearer = right.scale > left.scale and number(right.cell, ".") > number(left.cell, ".")
            unexpected = len(right.cell) == 3 or header is None or not header.at(right.column)
            if whole and ((dearer and unexpected) or re.match(r"0\d", right.cell)):
                raise left.fault(
                    f"reads {left.cell},{right.cell}, which could be one number or two; write one without "
                    f"a comma, or two as {left.cell}.0,{right.cell}"
                )


def quoted_amounts(quotes: list[Quote], decimal: str | None, delimiter: str | None) -> list[float]:
    """Each quote's value, or NaN where it is empty."""
    decimal = decimal or evident_mark(quote.cell for quote in quotes)
    currency = next(filter(None, (sign(quote.cell) for quote in quotes)), "")
    amounts = [number(quote.cell, decimal or ".") for quote in quotes]
    # Between commas a point is a decimal point, unless 1.200 stands beside 950.
    sure = delimiter is None or (
        delimiter == ","
        and not any(
            amount and "." not in quote.cell
            for quote, amount in zip(quotes, amounts, strict=True)
            if quote.cell
        )
    )
    for quote, amount in zip(quotes, amounts, strict=True):
        cell = quote.cell
        if cell and (not math.isfinite(amount) or amount < 0 or "%" in cell):
            reason = "use one decimal mark throughout" if is_number(cell) and math.isnan(amount) else ""
            raise quote.fault(f"is {cell[:40]!r}; {reason or 'give a number, 0 or more'}")
        if decimal is None and is_ambiguous(cell) and ("," in cell or not sure):
            readings = " or ".join(f"{number(cell, mark):.10g}" for mark in ".,")
            raise quote.fault(
                f"is {cell!r}, which could be {readings}; drop the separator, or add a decimal place"
            )
        if sign(cell) not in ("", currency):
            raise quote.fault(f"is {cell!r}, but others are in {currency}; use one currency")
    return amounts


def by_attribute(quotes: list[Quote], amounts: list[float]) -> dict[str, float | list[float]]:
    found: dict[str, dict[int, float]] = {quote.attribute: {} for quote in quotes}
    for quote, amount in zip(quotes, amounts, strict=True):
        if quote.cell:
            if quote.scale in found[quote.attribute]:
                raise quote.fault("is given twice; keep one")
            found[quote.attribute][quote.scale] = amount
    for quote in quotes:
        scales = found[quote.attribute]
        if not scales:
            raise quote.fault("is missing; give one, or 0 for a free test")
        if sorted(scales) != list(range(1, len(scales) + 1)):
            raise quote.fault(
                f"is given for scale {listing(sorted(scales))}; give scales 1, 2, … without a gap"
            )
    return {
        name: [scales[i] for i in sorted(scales)] if len(scales) > 1 else scales[1]
        for name, scales in found.items()
    }
