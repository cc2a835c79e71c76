"""Each kind of panel, drawn on its axes. `size` is about the axes' width and height in inches."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import ScaledTranslation
from rich.cells import cell_len, chop_cells

from rsbench.report.figure import Chart, HeatMap, Panel, RankDiagram, Series
from rsbench.report.language import one_line
from rsbench.report.statistics import cliques

# Marker, fill and dash tell lines apart in grey; the colours suit colour-blind readers.
COLOURS = ["#000000", "#0072B2", "#D55E00", "#009E73", "#AA4499", "#B8860B", "#666666"]
MARKERS = "os^Dv<>PX*h"
DASHES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]
# Its lightness rises steadily, so it reads the same in grey.
SHADES = "viridis"

LONGEST_NAME = 28
# In a rank diagram, in lines of text: the room above the axis, and that between two bars.
ABOVE_RANKS, BAR = 2.7, 0.4

Size = tuple[float, float]


def looks(all_series: Iterable[Series], order: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The line properties of each label, which follow from its place in `order`."""
    kinds = {series.label: series.kind for series in all_series}
    styles: dict[str, dict[str, Any]] = {
        label: {
            "color": COLOURS[place % len(COLOURS)],
            "marker": MARKERS[place % len(MARKERS)],
            "markerfacecolor": "none" if place % 2 else None,
            "linestyle": DASHES[place % len(DASHES)] if kinds[label] == "line" else "none",
        }
        for place, label in enumerate(dict.fromkeys(filter(None, [*order, *kinds])))
        if kinds.get(label) in ("line", "points")
    }
    steps = {"color": "0.45", "linewidth": 1.6, "drawstyle": "steps-post", "zorder": 1}
    plain = {"color": "0.3", "marker": ".", "linestyle": "-" if kinds.get("") == "line" else "none"}
    level = {"color": "0.45", "linewidth": 1.0, "linestyle": (0, (4, 2)), "zorder": 1}
    unmarked = {"steps": steps, "level": level}
    return {"": plain} | styles | {label: unmarked[kind] for label, kind in kinds.items() if kind in unmarked}


def draw_panel(axes: Axes, panel: Panel, styles: Mapping[str, dict[str, Any]], size: Size) -> None:
    if isinstance(panel, RankDiagram):
        _draw_ranks(axes, panel)
        return
    axes.set_title(panel.title)
    if isinstance(panel, Chart) and panel.categories:
        _draw_dots(axes, panel, styles, size)
    elif isinstance(panel, Chart):
        _draw_chart(axes, panel, styles, size)
    elif panel.surface:
        _draw_surface(axes, panel)
    else:
        _draw_heat_map(axes, panel, size)


def _draw_chart(axes: Axes, chart: Chart, styles: Mapping[str, dict[str, Any]], size: Size) -> None:
    for series in chart.series:
        if series.kind == "level":
            axes.axhline(series.y[0], **styles[series.label])
            continue
        every = ceil(len(series.x) / 25) if series.kind == "line" else None
        axes.plot(series.x, series.y, markevery=every or None, **styles[series.label])
    xs = [float(x) for series in chart.series for x in series.x]
    if chart.log_x and _is_wide(xs):
        axes.set_xscale("log")
        _log_ticks(axes.xaxis, xs)
    else:
        whole = all(isinstance(x, int) for series in chart.series for x in series.x)
        axes.xaxis.set_major_locator(_ticks(size[0], whole))
    heights = [y for series in chart.series for y in series.y if y > 0]
    if chart.log_y and _is_wide(heights):
        axes.set_yscale("log", nonpositive="mask")
        _log_ticks(axes.yaxis, heights)
    else:
        axes.yaxis.set_major_locator(_ticks(size[1] * 1.2))
    _label(axes, chart.x_label, chart.y_label)


def _is_wide(values: list[float]) -> bool:
    return bool(values) and 0 < 10 * min(values) < max(values)


def _log_ticks(axis: Axis, values: list[float]) -> None:
    steps = (1, 3) if max(values) < 100 * min(values) else (1,)  # or an axis could have one tick
    axis.set_major_locator(LogLocator(subs=steps, numticks=6))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())


def _draw_dots(axes: Axes, chart: Chart, styles: Mapping[str, dict[str, Any]], size: Size) -> None:
    names = chart.categories
    for series in chart.series:
        axes.plot(series.y, [names.index(str(x)) for x in series.x], **styles[series.label])
    axes.set_yticks(range(len(names)), [shortened(name, LONGEST_NAME) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="y", color="0.9", linewidth=0.5)
    if axes.get_xlim()[0] < 0 < axes.get_xlim()[1]:
        axes.axvline(0, color="0.5", linewidth=0.6, zorder=1)
    axes.xaxis.set_major_locator(_ticks(size[0]))
    _label(axes, chart.y_label, "")


def _draw_heat_map(axes: Axes, panel: HeatMap, size: Size) -> None:
    mesh = axes.pcolormesh(np.ma.masked_invalid(panel.values), cmap=SHADES, edgecolors="face", linewidth=0.1)
    for axis, values, inches in ((axes.xaxis, panel.x, size[0]), (axes.yaxis, panel.y, size[1])):
        shown = range(0, len(values), ceil(len(values) / (4 * inches)))
        axis.set_ticks([place + 0.5 for place in shown], [_text(values[place]) for place in shown])
    _label(axes, panel.x_label, panel.y_label)
    bar = axes.figure.colorbar(mesh, cax=axes.inset_axes((1.04, 0, 0.05, 1)), ticks=_ticks(size[1]))
    bar.set_label(panel.value_label, labelpad=2)


def _draw_surface(axes: Any, panel: HeatMap) -> None:
    x, y = np.meshgrid(panel.x, panel.y)
    axes.plot_surface(x, y, np.array(panel.values), cmap=SHADES, edgecolor="0.15", linewidth=0.2)
    axes.view_init(elev=26, azim=-128)
    axes.set_box_aspect(None, zoom=0.8)  # the layout leaves no room for the labels of 3-D axes
    labels = (panel.x_label, panel.y_label, panel.value_label)
    for axis, label in zip((axes.xaxis, axes.yaxis, axes.zaxis), labels, strict=True):
        axis.set_major_locator(MaxNLocator(4))
        axis.set_pane_color("white")
        axis.set_tick_params(pad=-2, labelsize=6, grid_linewidth=0.3)
        axis.set_label_text(label)
        axis.labelpad = -5
    axes.zaxis.set_rotate_label(False)  # left to itself, it is upside down
    axes.zaxis.label.set_rotation(90)


def rank_rows(diagram: RankDiagram) -> float:
    """The diagram's height, in lines of text."""
    bars = cliques(sorted(diagram.mean_ranks.values()), diagram.critical_difference)
    return ABOVE_RANKS + BAR * (len(bars) + 1) + ceil(len(diagram.mean_ranks) / 2)


def _draw_ranks(axes: Axes, diagram: RankDiagram) -> None:
    """After Demšar (2006): the best rank on the left, and a bar over each group that does not differ."""
    names, ranks = zip(*sorted(diagram.mean_ranks.items(), key=lambda item: item[1]), strict=True)
    count, difference = len(names), diagram.critical_difference
    bars, bottom = cliques(ranks, difference), rank_rows(diagram) - ABOVE_RANKS
    margin = 0.03 * count
    axes.set(xlim=(1 - margin, max(count, 1 + difference) + margin), ylim=(bottom, -ABOVE_RANKS))
    axes.set_axis_off()
    lines: list[list[tuple[float, float]]] = [[(1, 0), (count, 0)], [(1, -1.5), (1 + difference, -1.5)]]
    lines += [[(end, -1.7), (end, -1.3)] for end in (1, 1 + difference)]
    axes.text(1 + difference / 2, -1.6, f"CD = {difference:.2f}", ha="center", va="bottom")
    for rank in range(1, count + 1, ceil(count / 14)):
        lines.append([(rank, 0), (rank, -0.25)])
        axes.text(rank, -0.3, str(rank), ha="center", va="bottom")
    for place, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        left = place < count / 2
        y = BAR * (len(bars) + 1) + 0.5 + (place if left else count - 1 - place)
        edge = 1 - margin if left else count + margin
        lines.append([(rank, 0), (rank, y), (edge, y)])
        label = f" {shortened(name, LONGEST_NAME)} ({rank:.2f}) "
        axes.text(edge, y, label, ha="right" if left else "left", va="center")
    thick = [
        [(ranks[i] - margin / 4, BAR * n), (ranks[j] + margin / 4, BAR * n)]
        for n, (i, j) in enumerate(bars, 1)
    ]
    for segments, width in ((lines, 0.7), (thick, 2.2)):
        axes.add_collection(LineCollection(segments, colors="black", linewidths=width), autolim=False)
    if diagram.band:
        axes.fill_betweenx(
            [0, bottom], max(1, diagram.band[0]), min(count, diagram.band[1]), color="0.9", zorder=0
        )


def _ticks(inches: float, whole: bool = False) -> MaxNLocator:
    return MaxNLocator(max(4, int(2.5 * inches)), steps=[1, 2, 5, 10], integer=whole)


def _label(axes: Axes, x: str, y: str) -> None:
    """A label that is given its place saves measuring every tick label, each time the figure is drawn."""
    axes.set(xlabel=one_line(x), ylabel=one_line(y))
    under = ScaledTranslation(0, -0.2, axes.figure.dpi_scale_trans)
    axes.xaxis.set_label_coords(0.5, 0, axes.transAxes + under)
    if not y:
        axes.yaxis.set_label_coords(0.5, 0.5)


def _text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def shortened(text: str, most: int) -> str:
    text = one_line(text)
    return text if cell_len(text) <= most else chop_cells(text, most - 1)[0] + "…"
