"""The prices of a table, with the groups and discounted prices that stand beside them."""

import re
import unicodedata
from typing import Any

from rsbench.data.prices.layout import header_and_rows, quotes_across, quotes_down, runs_across
from rsbench.data.prices.quotes import Quote, by_attribute, check_split_numbers, quoted_amounts
from rsbench.data.reading.grid import TextRow
from rsbench.data.reading.numbers import NUMBER_GAPS
from rsbench.errors import InputError, listing

_GROUP = re.compile(r"((test|cost|price)[ _-]?)?group([ _-]?(name|id|no\.?))?|分?组别?", re.IGNORECASE)
_DISCOUNTED = re.compile(r".*discount(ed|[ _-]?(price|cost)).*|(折扣|折后|优惠)价.*", re.IGNORECASE)
_DISCOUNT = re.compile(r"discount\b.*|折扣", re.IGNORECASE)


def table_prices(
    lines: list[TextRow], decimal: str | None, delimiter: str | None
) -> tuple[dict[str, Any], str, str]:
    """Each attribute's entry, where the header stands, and where the prices do."""
    header, rows = header_and_rows(lines)
    terms = _Terms(header, rows)
    header, rows = terms.header, terms.rows
    if header is not None and runs_across(header, rows):
        quotes = list(quotes_across(header, rows))
        source = listing(dict.fromkeys(f"row {quote.row}" for quote in quotes), 4)
    else:
        quotes = list(quotes_down(header, rows))
        titles = {quote.column + 1: header.at(quote.column) if header else "" for quote in quotes}
        source = listing((f"column {i} ({title})".removesuffix(" ()") for i, title in titles.items()), 4)
    if delimiter == ",":
        check_split_numbers(quotes, header)
    groups, discounted = terms.of(quotes)
    amounts = quoted_amounts(quotes + discounted, decimal, delimiter)
    entries: dict[str, Any] = by_attribute(quotes, amounts[: len(quotes)])
    lower = by_attribute(discounted, amounts[len(quotes) :])
    for name, price in entries.items():
        if name in groups or lower.get(name, price) != price:
            entries[name] = {"price": price, "group": groups.get(name), "discounted": lower.get(name)}
    if header is None:
        return entries, "no header", source
    if terms.unused:
        source += f", without {terms.unused!r}, as there is no column `group`"
    return entries, f"header in row {header.number}" if header.number else "", source


class _Terms:
    """The two columns, or the two rows, that give groups and discounted prices. One alone is not used.

    Attributes
    ----------
    header, rows : the table without them.
    unused : the title of discounted prices that come without groups.
    """

    def __init__(self, header: TextRow | None, rows: list[TextRow]) -> None:
        self.header, self.rows, self.unused = header, rows, ""
        self._by_number = {row.number: row for row in rows}
        self._columns: list[int] = []
        self._rows: list[int] = []
        if header is None:
            return
        if columns := _group_and_discounted(header.cells):
            self._columns = columns
            self.header, *self.rows = (_without(row, columns) for row in [header, *rows])
            self.rows = [row for row in self.rows if row.filled]
        elif places := _group_and_discounted([row.at(0) for row in rows]):
            self._rows = [rows[i].number for i in places]
            self.rows = [row for row in rows if row.number not in self._rows]
        else:
            self.unused = next(filter(_DISCOUNTED.fullmatch, header.cells[2:]), "")
        if not self.rows:
            raise InputError("it has groups and discounted prices, but no full prices; add them")

    def of(self, quotes: list[Quote]) -> tuple[dict[str, str], list[Quote]]:
        """The attributes' groups, and their discounted prices. Each belongs to the finest price beside it."""
        groups: dict[str, str] = {}
        spellings: dict[str, str] = {}
        beside: dict[tuple[int, int], Quote] = {}
        if not (self._columns or self._rows):
            return groups, []
        for quote in sorted(quotes, key=lambda quote: quote.scale):
            group, lower = self._beside(quote)
            if group.cell:
                name = spellings.setdefault(_folded(group.cell), group.cell)
                if groups.setdefault(quote.attribute, name) != name:
                    raise group.fault("is given twice; keep one")
            beside.setdefault((lower.row, lower.column), lower)
        discounted = [quote for quote in beside.values() if quote.cell]
        sharing = {groups.get(quote.attribute) for quote in discounted} - {None}
        for quote in beside.values():
            if not quote.cell and quote.scale == 1 and groups.get(quote.attribute) in sharing:
                raise quote.fault("is missing; give what it costs after another test of its group")
        return groups, discounted

    def _beside(self, quote: Quote) -> list[Quote]:
        places = [(quote.row, column) for column in self._columns]
        places += [(row, quote.column) for row in self._rows]
        found = []
        for what, (row, column) in zip(("group", "discounted price"), places, strict=True):
            cell = self._by_number[row].at(column)
            found.append(
                Quote(quote.attribute, quote.scale, "" if cell in NUMBER_GAPS else cell, row, column, what)
            )
        return found


def _group_and_discounted(titles: list[str]) -> list[int]:
    groups = [i for i, title in enumerate(titles) if _GROUP.fullmatch(title)]
    discounted = [i for i, title in enumerate(titles) if _DISCOUNTED.fullmatch(title)]
    if groups and not discounted and (title := next(filter(_DISCOUNT.fullmatch, titles), "")):
        raise InputError(
            f"{title!r} could hold lower prices or the amounts taken off; "
            "give the lower prices under the title discounted"
        )
    if not (groups and discounted):
        return []
    if len(groups) > 1 or len(discounted) > 1:
        raise InputError("it has several titles for groups or for discounted prices; keep one of each")
    return groups + discounted


def _folded(group: str) -> str:
    """Capitals, full-width letters or a full stop make no new group."""
    return unicodedata.normalize("NFKC", group).casefold().rstrip(".。")


def _without(row: TextRow, columns: list[int]) -> TextRow:
    """The other cells keep their places, so that messages count columns as the file does."""
    return TextRow(row.number, ["" if i in columns else cell for i, cell in enumerate(row.cells)])
