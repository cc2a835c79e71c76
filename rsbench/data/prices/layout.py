"""Where the prices stand in a table, as people lay it out."""

import math
import re
from collections.abc import Iterator

from rsbench.data.prices.quotes import Quote
from rsbench.data.reading.grid import TextRow
from rsbench.data.reading.numbers import NUMBER_GAPS, is_number, number
from rsbench.data.reading.summaries import TOTAL
from rsbench.errors import InputError, listing

_NAME = re.compile(
    r"attribute|feature|test|name|variable|column|item|属性|特征|项目|名称|指标", re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"attribute|feature|variable|column|属性|特征", re.IGNORECASE)
_PRICE = re.compile(r"(?<![a-z])(price|cost|fee|charge)s?(?![a-z])|价|费|成本", re.IGNORECASE)
_SCALE = re.compile(r"(scale|level)s?( (no\.?|number))?|尺度|级别", re.IGNORECASE)
_OF_SCALE = re.compile(
    r"(?:(?:scale|level|price|cost|尺度|价格?|@)[ _(]*|^[sl]?)([0-9]{1,3})(?![0-9])", re.IGNORECASE
)
_MONEY = re.compile(
    r"\b(amount|tariff|usd|eur|gbp|cny|rmb|dollars?|euros?|yuan)\b|[$€£¥￥]|金额|(?<!单)元", re.IGNORECASE
)
# A grade is a scale's title only among words such as these: `fine price` is one, `medium wait` is not.
_BESIDE_GRADE = rf"(?:[\W\d_]|very|scale|level|grained|[等尺粒度的格用]|{_PRICE.pattern}|{_MONEY.pattern})*+"
_GRADED = re.compile(
    rf"^{_BESIDE_GRADE}(fine(st|r)?|medium|middle|coarse(st|r)?|[最较]?[细粗]|中){_BESIDE_GRADE}$",
    re.IGNORECASE,
)
_GIVEN_SCALE = re.compile(r"(.+?) ?@ ?([0-9]{1,3})")


def header_and_rows(rows: list[TextRow]) -> tuple[TextRow | None, list[TextRow]]:
    start = next((i for i, row in enumerate(rows) if _has_prices(row)), None)
    if start is None:
        raise InputError("it holds no prices; give each row an attribute's name, then its price")
    titled = [i for i in range(start) if any(_PRICE.search(c) or _NAME.fullmatch(c) for c in rows[i].cells)]
    top = max(titled or range(start), key=lambda i: (len(rows[i].filled), i), default=-1)
    if top >= 0 and not titled and any(cell in NUMBER_GAPS for cell in rows[top].cells):
        top -= 1
    # A row between header and prices with no attribute in it gives the units.
    body = [row for i, row in enumerate(rows) if i >= start or (i > top and row.at(rows[start].filled[0]))]
    if len(body) > 1 and TOTAL.fullmatch(body[-1].cells[body[-1].filled[0]]) and _adds_up(body):
        body.pop()
    return rows[top] if top >= 0 else None, body


def _has_prices(row: TextRow) -> bool:
    """Whether a row holds a number, and is not a header that numbers the scales."""
    cells = [cell for cell in row.cells if cell]
    scales = cells[1:] if _NAME.fullmatch(cells[0].removesuffix("s")) else [] if row.cells[0] else cells
    return any(map(is_number, cells)) and not (
        len(scales) > 1 and scales == [str(i + 1) for i in range(len(scales))]
    )


def _adds_up(rows: list[TextRow]) -> bool:
    """Whether the last row is a total, since an attribute may be named `total` too."""

    def sums(column: int, mark: str) -> bool:
        *prices, total = (number(row.at(column), mark) for row in rows)
        return math.isclose(sum(price for price in prices if not math.isnan(price)), total, abs_tol=0.5)

    return any(sums(column, mark) for column in rows[-1].filled for mark in ".,")


def runs_across(header: TextRow, rows: list[TextRow]) -> bool:
    """Whether the header names the attributes."""
    if all(_PRICE.fullmatch(header.cells[i]) for i in header.filled):
        return False
    if all(is_number(cell) or cell in NUMBER_GAPS for row in rows for cell in row.cells if cell):
        return not (any(map(_NAME.fullmatch, header.cells)) and any(map(_PRICE.search, header.cells)))
    if any(
        _labels_prices(cell) or _GRADED.search(cell) or _MONEY.fullmatch(cell) for cell in header.cells[1:]
    ):
        return False
    # One row under several names is no list of one attribute, even if a word has strayed into it.
    lone = len(rows) == 1 and not any(map(_NAME.search, header.cells[:1]))
    return lone or all(_labels_prices(row.at(min(header.filled[0], row.filled[0]))) for row in rows)


def _labels_prices(cell: str) -> bool:
    return bool(_PRICE.search(cell) or _SCALE.match(cell))


def quotes_across(header: TextRow, rows: list[TextRow]) -> Iterator[Quote]:
    columns = sorted({*header.filled, *(i for row in rows for i in row.filled)})
    corner, labels = header.at(columns[0]), [row.at(columns[0]) for row in rows]
    labelled = not corner or bool(_SCALE.fullmatch(corner)) or all(map(_labels_prices, labels))
    scales = _scale_numbers(labels) if labelled and "0" not in labels else range(1, len(rows) + 1)
    for i in columns[labelled:]:
        for scale, row in zip(scales, rows, strict=True):
            yield _quote(header.at(i), scale, row, i)


def quotes_down(header: TextRow | None, rows: list[TextRow]) -> Iterator[Quote]:
    titles = header or TextRow(0, [])
    columns = sorted({i for row in rows for i in row.filled})
    worded = [i for i in columns if not any(is_number(row.at(i)) for row in rows)]
    named = [i for pattern in (_ATTRIBUTE, _NAME) for i in worded if pattern.search(titles.at(i))]
    name = [*named, *worded, *columns][0] if named or is_number(rows[0].at(columns[0])) else columns[0]
    if _PRICE.search(titles.at(name)) and not named:
        raise InputError("it has no column of attributes; give each row an attribute's name, then its price")
    numeric = [i for i in columns if i != name and i not in worded]
    scale = next((i for i in columns if i != name and _SCALE.fullmatch(titles.at(i))), None)
    if header is None and len(after := [i for i in numeric if i > name]) == 2:
        if len({row.at(name) for row in rows}) < len(rows):
            scale = after[0]
        elif len(rows) > 1 and all(row.at(after[0]) == "1" for row in rows):
            raise InputError(
                f"column {after[0] + 1} could hold scales or prices; add a header that says which"
            )
    priced = _price_columns(titles, [i for i in numeric if i != scale], name)
    if scale is not None and len(priced) > 1:
        raise InputError("it has a column of scales and several of prices; keep one column of prices")
    scales = _scale_numbers([titles.at(i) for i in priced])
    for row in rows:
        for position, i in zip(scales, priced, strict=True):
            yield _quote(row.at(name), position if scale is None else _scale_in(row, scale), row, i)


def _price_columns(header: TextRow, numeric: list[int], name: int) -> list[int]:
    """The columns of numbers that are prices, and not a serial number, a duration or the like."""
    scaled = {i for i in numeric if _OF_SCALE.search(header.at(i)) or _GRADED.search(header.at(i))}
    titled = [i for i in numeric if i in scaled or _PRICE.search(header.at(i))]
    others = [i for i in numeric if i > name] or numeric
    titled = (
        titled or [i for i in numeric if _MONEY.search(header.at(i))] or [i for i in others if header.at(i)]
    )
    if len(titled) > 1 and not scaled:
        raise InputError(
            f"columns {listing(repr(header.at(i)) for i in titled)} could each be the price; "
            "name only one of them price, or name them scale 1, scale 2, …"
        )
    if titled:
        return [i for i in numeric if titled[0] <= i and (i <= titled[-1] or not header.at(i))]
    if others:
        return others
    raise InputError("it has no column of prices; give each row an attribute's name, then its price")


def _scale_numbers(titles: list[str]) -> list[int]:
    """The scales that titles such as `scale 2` state; without numbers they count from the finest."""
    stated = [_OF_SCALE.search(title) for title in titles]
    if len(titles) > 1 and all(stated):
        return [int(found[1]) for found in stated if found]
    if len(titles) > 1 and re.search(r"coarse|粗", titles[0], re.IGNORECASE):
        return list(range(len(titles), 0, -1))
    return list(range(1, len(titles) + 1))


def _scale_in(row: TextRow, column: int) -> int:
    if found := _OF_SCALE.fullmatch(row.at(column).removesuffix(".0") or "1"):
        return int(found[1])
    raise InputError(
        f"row {row.number}, column {column + 1}: a scale is a number from 1, not {row.at(column)!r}"
    )


def _quote(attribute: str, scale: int, row: TextRow, column: int) -> Quote:
    if not attribute:
        raise InputError(f"row {row.number}, column {column + 1}: this price has no attribute; name it")
    attribute = attribute.rstrip(":： ") or attribute
    if given := _GIVEN_SCALE.fullmatch(attribute):
        attribute, scale = given[1], int(given[2]) + scale - 1
    return Quote(
        attribute, scale, "" if row.at(column) in NUMBER_GAPS else row.at(column), row.number, column
    )
