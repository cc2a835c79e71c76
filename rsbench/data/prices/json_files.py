"""Prices in JSON: as a config gives them, or as a table that a program wrote."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from rsbench.data.prices.tables import table_prices
from rsbench.data.reading.grid import TextRow, tidy
from rsbench.data.reading.text import decode, read_bytes
from rsbench.errors import InputError


def read_json(path: Path, encoding: str | None) -> Any:
    try:
        return json.loads(decode(read_bytes(path), encoding)[0], object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno} is not JSON: {error.msg}") from None
    except RecursionError:
        raise InputError("its JSON is nested too deeply") from None


def json_prices(path: Path, encoding: str | None) -> dict[str, Any]:
    """Each attribute's entry, from an object of entries, a list of records or an object of columns."""
    content = read_json(path, encoding)
    if isinstance(content, dict) and list(content) in (["costs"], ["prices"]):
        [content] = content.values()
    if isinstance(content, dict) and _holds_columns(content):
        # Rows are known by their names, unless they are numbered and a column names them.
        numbered = all(map(str.isdecimal, content["price"]))
        columns = content if numbered else {"attribute": {name: name for name in content["price"]}} | content
        content = [{title: cells.get(row) for title, cells in columns.items()} for row in content["price"]]
    if content and isinstance(content, dict):
        return content
    if (
        content
        and isinstance(content, list)
        and all(isinstance(record, dict) and record for record in content)
    ):
        titles = list(dict.fromkeys(title for record in content for title in record))
        rows = [
            TextRow(i, [_cell(record.get(title)) for title in titles]) for i, record in enumerate(content, 1)
        ]
        return table_prices([row for row in [TextRow(0, titles), *rows] if row.filled], ".", None)[0]
    raise InputError('it should give each attribute its price, as in {"glucose": 12, "mri": 900}')


def _holds_columns(content: dict[str, Any]) -> bool:
    """Whether `price` is a column, as pandas writes one, and not an attribute of that name."""
    columns = all(isinstance(value, dict) for value in content.values())
    return columns and "price" in content and "price" not in content["price"]


def _cell(value: Any) -> str:
    return "" if value is None else tidy(str(value))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise InputError(f"{repeated[0]!r} is given twice; keep one")
    return dict(pairs)
