"""The figure model: panels of plain numbers. `formats.drawing` turns it into PNG and PDF."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Literal

import pandas as pd

from rsbench.report.language import has_chinese, one_line
from rsbench.report.pivot import Quantity, finished, records

MOST_PANELS = 20
DPI = 200


@dataclass(frozen=True)
class Series:
    """Points under one legend entry; a label has the same look in every panel. A NaN leaves a gap.

    A `level` is a horizontal line at its one y, and has no x.
    """

    label: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float]
    kind: Literal["line", "points", "steps", "level"] = "line"


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_y: bool = False
    log_x: bool = False

    @property
    def categories(self) -> list[str]:
        """Where x holds names. Such a chart is drawn sideways, which gives long names room."""
        return list(dict.fromkeys(x for series in self.series for x in series.x if isinstance(x, str)))


@dataclass(frozen=True)
class HeatMap:
    """`values[i][j]` belongs to `y[i]` and `x[j]`. With `surface`, numeric axes are drawn in 3-D."""

    title: str
    x_label: str
    y_label: str
    value_label: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float] | Sequence[str]
    values: Sequence[Sequence[float]]
    surface: bool = False


@dataclass(frozen=True)
class RankDiagram:
    """A critical-difference diagram. It fills a figure by itself.

    `band` shades the ranks that do not differ from a control's.
    """

    mean_ranks: dict[str, float]
    critical_difference: float
    band: tuple[float, float] | None = None


Panel = Chart | HeatMap | RankDiagram


@dataclass(eq=False)
class Figure:
    """Panels of one kind, `columns` to a row (0 picks a number). `notes` continue the caption."""

    name: str
    caption: str
    panels: Sequence[Panel]
    notes: Sequence[str] = field(default_factory=list)
    columns: int = 0

    @property
    def full_caption(self) -> str:
        """The caption with its notes, to stand under the figure in a paper."""
        caption = self.caption.rstrip(".")
        stop, space = ("。", "") if has_chinese(caption[-1:]) else (".", " ")
        return one_line(space.join([caption + stop, *filter(None, self.notes)]))

    def by_page(self) -> list["Figure"]:
        """The figure itself, or several where its panels would not fit on a page."""
        if len(self.panels) <= MOST_PANELS:
            return [self]
        count = ceil(len(self.panels) / MOST_PANELS)
        size = ceil(len(self.panels) / count)
        return [
            replace(
                self,
                name=f"{self.name}_{number + 1}" if number else self.name,
                caption=f"{self.caption} ({number + 1}/{count})",
                panels=self.panels[number * size : (number + 1) * size],
            )
            for number in range(count)
        ]


def width_of(png: bytes) -> float:
    """A drawn figure's width in points."""
    return int.from_bytes(png[16:20]) * 72 / DPI  # the PNG's header gives it in pixels


def charts(
    frame: pd.DataFrame,
    x: str,
    y: Quantity,
    *,
    x_label: str,
    lines: str | None = None,
    panels: str = "dataset",
    log_y: bool = False,
) -> list[Chart]:
    """Small multiples: a chart for each value of `panels`, with a line for each value of `lines`."""
    points: dict[str, dict[str, dict]] = {}
    for record in records(frame, {x, y.column, lines or x, panels, "status"}):
        line = points.setdefault(record[panels], {}).setdefault(record[lines] if lines else "", {})
        if finished(record) or record[x] not in line:
            line[record[x]] = _value(record, y)
    return [
        Chart(title, x_label, y.title, [_series(label, line) for label, line in found.items()], log_y)
        for title, found in points.items()
        if any(pd.notna(value) for line in found.values() for value in line.values())
    ]


def heat_maps(
    frame: pd.DataFrame,
    x: str,
    y: str,
    value: Quantity,
    *,
    x_label: str,
    y_label: str,
    panels: str = "dataset",
    surface: bool = False,
) -> list[HeatMap]:
    """A heat map or surface for each value of `panels`."""
    points: dict[str, dict[tuple, float]] = {}
    for record in records(frame, {x, y, value.column, panels, "status"}):
        points.setdefault(record[panels], {})[record[x], record[y]] = _value(record, value)
    maps = []
    for title, found in points.items():
        xs, ys = (_ordered(list(dict.fromkeys(axis))) for axis in zip(*found, strict=True))
        values = [[found.get((across, up), float("nan")) for across in xs] for up in ys]
        if any(map(pd.notna, found.values())):
            maps.append(HeatMap(title, x_label, y_label, value.title, xs, ys, values, surface))
    return maps


def _value(record: dict, quantity: Quantity) -> float:
    return float(record[quantity.column]) * quantity.unit if finished(record) else float("nan")


def _series(label: str, points: dict) -> Series:
    x = _ordered(list(points))
    return Series(label, x, [points[value] for value in x], "points" if isinstance(x[0], str) else "line")


def _ordered(values: list) -> list:
    """Numbers ascend, and words keep their order."""
    return values if any(isinstance(value, str) for value in values) else sorted(values)
