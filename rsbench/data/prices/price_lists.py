"""A price list, from a table, from JSON or from UCI's cost files."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from rsbench.data.prices import uci
from rsbench.data.prices.json_files import json_prices
from rsbench.data.prices.tables import table_prices
from rsbench.data.reading.formats import read_grid
from rsbench.data.reading.options import ReadOptions
from rsbench.data.reading.records import text_rows
from rsbench.data.reading.text import reading
from rsbench.data.reading.wording import counted
from rsbench.errors import listing
from rsbench.model.costs import Price


class PriceList(NamedTuple):
    """Each attribute's entry, as `costs` takes it, and a line for the user on how they were read."""

    prices: dict[str, Any]
    note: str


def read_prices(path: str | Path, **options: Any) -> PriceList:
    """A price list, in any format.

    A table has a row for each attribute, a row for each scale of each attribute, or a column for each
    attribute. Of the `ReadOptions`, those about the file apply, such as `sheet` and `decimal`.
    """
    file, where = Path(path), ""
    with reading(path):
        settings = ReadOptions.of(options)
        if file.suffix.lower() in uci.SUFFIXES:
            entries, form = uci.uci_prices(file, settings.encoding)
        elif file.suffix.lower() == ".json":
            entries, form = json_prices(file, settings.encoding), "JSON"
        else:
            grid = read_grid(file, settings)
            entries, layout, source = table_prices(
                text_rows(grid, settings), settings.decimal, grid.delimiter
            )
            form, where = ", ".join(filter(None, [grid.described, layout])), f" in {source}"
        prices = {name: Price.of(entry, name) for name, entry in entries.items()}
    note = f"Read {file.name} ({form}): prices of {counted(len(prices), 'attribute')}{where}: "
    note += listing((f"{name} {_shown(price)}" for name, price in prices.items()), 3)
    if groups := Counter(price.group for price in prices.values() if price.shared):
        sizes = (f"{group} ({counted(size, 'test')})" for group, size in groups.items())
        note += f"; costs are shared in {listing(sizes)}"
    return PriceList(entries, note)


def _shown(price: Price) -> str:
    scales = price.full if isinstance(price.full, tuple) else [price.full]
    return "/".join(f"{amount:.10g}" for amount in scales)
