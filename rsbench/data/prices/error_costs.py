"""Files of the costs of misclassification."""

import re
from pathlib import Path
from typing import Any

from rsbench.data.prices.json_files import read_json
from rsbench.data.prices.quotes import Quote, quoted_amounts
from rsbench.data.reading.formats import read_grid
from rsbench.data.reading.grid import TextRow
from rsbench.data.reading.numbers import NUMBER_GAPS, is_word
from rsbench.data.reading.options import ReadOptions
from rsbench.data.reading.records import text_rows
from rsbench.data.reading.text import reading
from rsbench.errors import InputError

_TRUE = re.compile(r"true|truth|actual|真实|实际", re.IGNORECASE)
_PREDICTED = re.compile(r"predict|预测", re.IGNORECASE)

# For each true class and predicted class, the cell of its cost. Without a prediction, any wrong one is meant.
_Cells = list[tuple[str, str | None, TextRow, int]]


def read_error_costs(path: str | Path, **options: Any) -> dict[str, Any]:
    """`{true: cost}` or `{true: {predicted: cost}}`, as `ErrorCosts.of` takes them.

    The file is JSON of that form, or a table: a row of class and cost for each class; a matrix with true
    classes down and predicted ones across; or the columns `true`, `predicted` and `cost`.
    """
    file = Path(path)
    with reading(path):
        settings = ReadOptions.of(options)
        if file.suffix.lower() == ".json":
            if not isinstance(content := read_json(file, settings.encoding), dict):
                raise InputError('it should give each class its cost, as in {"ill": 500, "well": 50}')
            return content
        grid = read_grid(file, settings)
        cells = _cells(text_rows(grid, settings))
        if not cells:
            raise InputError("it holds no costs; give each row a class, then the cost of missing it")
        quotes = [Quote(true, 1, row.at(i), row.number, i, "cost") for true, _, row, i in cells]
        amounts = quoted_amounts(quotes, settings.decimal, grid.delimiter)
        costs: dict[str, dict[str | None, float]] = {}
        for (true, predicted, *_), quote, amount in zip(cells, quotes, amounts, strict=True):
            if not true:
                raise InputError(f"row {quote.row} has no class; name it")
            if not quote.cell:
                raise quote.fault("is missing; give one, 0 or more")
            if predicted in costs.setdefault(true, {}):
                raise quote.fault("is given twice; keep one")
            costs[true][predicted] = amount
    return {true: own.get(None, own) for true, own in costs.items()}


def _cells(rows: list[TextRow]) -> _Cells:
    top, *body = rows
    columns = sorted({i for row in rows for i in row.filled})
    if len(columns) == 2:
        name, cost = columns
        return [(row.at(name), None, row, cost) for row in (body if is_word(top.at(cost)) else rows)]
    trues = [i for i in columns if _TRUE.search(top.at(i))]
    predictions = [i for i in columns if _PREDICTED.search(top.at(i)) and i not in trues]
    if len(columns) == 3 and len(trues) == len(predictions) == 1:
        [cost] = set(columns) - {*trues, *predictions}
        return [(row.at(trues[0]), row.at(predictions[0]), row, cost) for row in body]
    return _matrix(top, body, columns[0])


def _matrix(top: TextRow, body: list[TextRow], first: int) -> _Cells:
    down = [row.at(first) for row in body]
    # R leaves out the corner, so the classes are counted from the right.
    across = [top.cells[i] for i in top.filled][-len(down) :]
    if len(down) < 2 or sorted(down) != sorted(across):
        raise InputError(
            "it should have a row of class and cost for each class, or be a matrix "
            "that names the true classes down its first column and the same classes across its first row"
        )
    corner = top.at(first) if len(top.filled) > len(down) else ""
    predictions_down = bool(_PREDICTED.match(corner))
    cells: _Cells = []
    for name, row in zip(down, body, strict=True):
        if row.filled[-1] > first + len(across):
            raise InputError(f"row {row.number} has more costs than there are classes; give {len(across)}")
        for i, other in enumerate(across, first + 1):
            if name != other or (row.at(i) and row.at(i) not in NUMBER_GAPS):
                cells.append((other, name, row, i) if predictions_down else (name, other, row, i))
    return cells
