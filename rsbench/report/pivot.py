"""From a long frame of results to a table with mean ± sd, the best in bold, and averages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import isnan, nan
from statistics import fmean
from typing import Any

import pandas as pd

from rsbench.report.language import ENGLISH, Language, one_line
from rsbench.report.table import DASH, Cell, Table

Record = Mapping[str, Any]


@dataclass(frozen=True)
class Quantity:
    """How a frame's column is shown. Its sd is the column `<column>_sd`, if there is one and `sd` is set.

    `best` is `max`, `min`, or None for no bold. `unit` multiplies the stored value: 100 gives percent.
    `among` names another quantity's column: a result that is behind in that one cannot be the best.
    """

    column: str
    title: str = ""
    digits: int = 2
    unit: float = 1
    best: Callable[[Iterable[float]], float] | None = None
    sd: bool = True
    among: str = ""

    def cell(self, record: Record | None, say: Language = ENGLISH) -> Cell:
        """The record's figure, or else what became of it."""
        if record is None:
            return Cell(DASH, notes=(say("Not part of the run."),))
        if not finished(record):
            return Cell(status_word(record["status"], say), notes=(cause(record["reason"]),))
        value, sd = record[self.column], record.get(f"{self.column}_sd") if self.sd else None
        if pd.isna(value):
            return Cell(DASH)
        if isinstance(value, str):
            return Cell(value)
        number, sd = float(value) * self.unit, None if sd is None or pd.isna(sd) else float(sd) * self.unit
        text = f"{number:z.{self.digits}f}" + ("" if sd is None else f" ± {sd:.{self.digits}f}")
        return Cell(text, number, sd)

    def rival_cells(self, rivals: Sequence[Record | None], say: Language = ENGLISH) -> list[Cell]:
        """A cell for each record, the best in bold. Those that print alike tie; a lone one is no winner."""
        cells = [self.cell(record, say) for record in rivals]
        shown = [
            (cell, round(cell.number, self.digits), record.get(self.among, nan))
            for cell, record in zip(cells, rivals, strict=True)
            if record and cell.number is not None
        ]
        if self.best and len(shown) > 1:
            top = max((level for _, _, level in shown if not isnan(level)), default=0)
            eligible = [(cell, number) for cell, number, level in shown if not level < top - 1e-9]
            best = self.best(number for _, number in eligible)
            for cell, number in eligible:
                cell.bold = number == best
        return cells


def finished(record: Record) -> bool:
    return record.get("status", "ok") == "ok"


def cause(reason: str) -> str:
    """A message without the advice that follows its semicolon, which has no place in a paper's footnote."""
    stated, semicolon, _ = reason.partition("; ")
    return f"{stated}." if semicolon else stated


def status_word(status: str, say: Language) -> str:
    return {"failed": say("failed"), "timed_out": say("timed out"), "skipped": say("skipped")}.get(
        status, status
    )


def pivot(
    frame: pd.DataFrame,
    name: str,
    caption: str,
    *,
    rows: Mapping[str, str],
    columns: str,
    quantities: Sequence[Quantity],
    average: bool = True,
    notes: Iterable[str] = (),
    label_notes: Mapping[str, str] | None = None,
    say: Language = ENGLISH,
) -> Table:
    """A table with a row for each value of the frame's `rows` columns (given with their headings).

    Each value of `columns` gets a column for each quantity. Both come in the frame's order; `label_notes`
    gives footnotes to their labels. The frame may have `status` and `reason`, and a `note` for the first
    quantity's cell. Averages run over the first of `rows`, and only over rows that every column finished.
    """
    found: dict[tuple[str, ...], dict[str, Record]] = defaultdict(dict)
    wanted = {*rows, columns, "status", "reason", "note"}
    wanted |= {quantity.column + suffix for quantity in quantities for suffix in ("", "_sd")}
    for record in records(frame, wanted):
        cells = found[tuple(str(record[column]) for column in rows)]
        if cells.setdefault(str(record[columns]), record) is not record:
            raise ValueError(f"table {name} has two results for one cell: {record}")
    labels = list(dict.fromkeys(map(str, frame[columns])))

    # A further quantity that a label never has, such as coverage, gets no column under it.
    shown = [
        (column, place)
        for column in labels
        for place, quantity in enumerate(quantities)
        if not place
        or any(pd.notna(cells[column][quantity.column]) for cells in found.values() if column in cells)
    ]

    def label(text: str) -> Cell:
        return Cell(text, notes=((label_notes or {}).get(text, ""),))

    def line(stubs: Iterable[str], results: Mapping[str, Record]) -> list[Cell]:
        rivals = [results.get(column) for column in labels]
        cells = [quantity.rival_cells(rivals, say) for quantity in quantities]
        for cell, record in zip(cells[0], rivals, strict=True):
            if record and isinstance(note := record.get("note"), str) and note:
                cell.notes += (one_line(note),)
        return [*map(label, stubs), *(cells[place][labels.index(column)] for column, place in shown)]

    footer: list[list[Cell]] = []
    remarks: list[str] = []
    if average and len({key[0] for key in found}) > 1:
        means, remarks = _averages(found, labels, quantities, say)
        footer = [line((say("Average"), *rest), results) for rest, results in means.items()]
    header: list[list[Cell | str]] = [[*rows.values(), *map(label, labels)]]
    if len(quantities) > 1:
        header = [
            [*[""] * len(rows), *(label(column) for column, _ in shown)],
            [*rows.values(), *(quantities[place].title for _, place in shown)],
        ]
    body = [line(key, results) for key, results in found.items()]
    return Table(name, caption, header, body, footer=footer, stubs=len(rows), notes=[*notes, *remarks])


def records(frame: pd.DataFrame, columns: Iterable[str] | None = None) -> list[dict[str, Any]]:
    """A frame's rows as dicts, with those of the `columns` that it has."""
    names = [name for name in (frame.columns if columns is None else columns) if name in frame]
    return [
        dict(zip(names, row, strict=True)) for row in zip(*(frame[n].tolist() for n in names), strict=True)
    ]


def _averages(
    found: Mapping[tuple[str, ...], Mapping[str, Record]],
    labels: list[str],
    quantities: Sequence[Quantity],
    say: Language,
) -> tuple[dict[tuple[str, ...], dict[str, Record]], list[str]]:
    """The means of each group of rows, and a note on what they leave out."""
    done = {
        key: {label for label in labels if label in results and finished(results[label])}
        for key, results in found.items()
    }
    # A column that finished nothing has no average, and does not take away those of the others.
    present = set().union(*done.values())
    left_out = dict.fromkeys(key[0] for key in found if done[key] != present)
    groups: dict[tuple[str, ...], list[Mapping[str, Record]]] = defaultdict(list)
    for key, results in found.items():
        if key[0] not in left_out:
            groups[key[1:]].append(results)
    if not groups or not present:
        return {}, [say("There is no average: no data set was finished in every column.")]

    def mean(group: list[Mapping[str, Record]], label: str, column: str) -> float:
        return fmean(results[label][column] for results in group) if label in present else nan

    means: dict[tuple[str, ...], dict[str, Record]] = {
        rest: {label: {q.column: mean(group, label, q.column) for q in quantities} for label in labels}
        for rest, group in groups.items()
    }
    note = say(
        "Averages are over the data sets finished in every column, which leaves out {names}.",
        names=say.list(left_out),
    )
    return means, [note] if left_out else []
