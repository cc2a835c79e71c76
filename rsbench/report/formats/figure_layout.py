"""Sizes a figure, in inches, and has matplotlib's constrained layout place its panels and legend."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil, sqrt
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Text

from rsbench.report.figure import Chart, Figure, HeatMap, Panel, RankDiagram
from rsbench.report.formats.panels import LONGEST_NAME, draw_panel, looks, rank_rows, shortened
from rsbench.report.formulas import Formulas, split
from rsbench.report.styles import Style
from rsbench.report.table import letters

# A line of small type, with room around it.
LINE = 0.16
TALLEST = 2.1
# A rank diagram fits one column with up to this many algorithms, and names of this length.
FEW_RANKS, SHORT_NAME = 6, 10


def compose(figure: Figure, order: Sequence[str], style: Style, formulas: Formulas) -> Canvas:
    count, first = len(figure.panels), figure.panels[0]
    columns = figure.columns or _columns(first, count)
    rows = ceil(count / columns)
    is_wide = columns > 1 or (isinstance(first, RankDiagram) and not _fits_a_column(first))
    width = style.figure_widths[is_wide] / 72
    across, down = width / columns, _height(first, width / columns)
    canvas = Canvas((width, rows * down))
    FigureCanvasAgg(canvas)  # one renderer measures all the text, and then draws the PNG
    styles = looks((series for p in figure.panels if isinstance(p, Chart) for series in p.series), order)
    grid = canvas.add_gridspec(rows, columns)
    for place, panel in enumerate(_labelled(figure.panels, columns, style)):
        solid = isinstance(panel, HeatMap) and panel.surface
        axes = canvas.add_subplot(grid[place], projection="3d" if solid else None)
        draw_panel(axes, panel, styles, (across - 0.5, down - 0.5))
    _add_legend(canvas, styles)
    for text in _names_in(canvas):
        text.set_fontfeatures(["-liga"])  # a ligature has the PDF embed its font twice, which is slow
        _set_mathematics(text, formulas)
    # Run once here, since a figure that owns its engine runs it again for each file.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "constrained_layout not applied")  # names that leave no room
        ConstrainedLayoutEngine(wspace=0.03, hspace=0.03).execute(canvas)
    return canvas


def _fits_a_column(diagram: RankDiagram) -> bool:
    return len(diagram.mean_ranks) <= FEW_RANKS and max(map(len, diagram.mean_ranks)) <= SHORT_NAME


def _columns(panel: Panel, count: int) -> int:
    if isinstance(panel, Chart) and panel.categories:
        return min(2, count)
    most = 3 if isinstance(panel, HeatMap) and count <= 15 else 4
    return count if count <= 3 else min(most, ceil(sqrt(count)) + (count > 6))


def _height(panel: Panel, width: float) -> float:
    if isinstance(panel, RankDiagram):
        return LINE * (rank_rows(panel) + 0.5)
    if isinstance(panel, Chart) and panel.categories:
        return 0.7 + LINE * len(panel.categories)
    if isinstance(panel, HeatMap) and panel.surface:
        return 0.95 * width
    return min(0.55 * width + 0.4, TALLEST)


def _labelled(panels: Sequence[Panel], columns: int, style: Style) -> list[Panel]:
    """With panel letters. Small multiples name a shared axis only at the figure's edge."""
    flat = [
        p
        for p in panels
        if (isinstance(p, Chart) and not p.categories) or (isinstance(p, HeatMap) and not p.surface)
    ]
    shared_x, shared_y = len({p.x_label for p in flat}) == 1, len({p.y_label for p in flat}) == 1

    def labelled(place: int, panel: Panel) -> Panel:
        if isinstance(panel, RankDiagram):
            return panel
        letter = style.panel_letter.format(letters(place)) if len(panels) > 1 else ""
        return replace(
            panel,
            title=letter + shortened(panel.title, LONGEST_NAME if columns > 2 else 2 * LONGEST_NAME),
            x_label="" if shared_x and place + columns < len(panels) else panel.x_label,
            y_label="" if shared_y and place % columns else panel.y_label,
        )

    return [labelled(place, panel) for place, panel in enumerate(panels)]


def _add_legend(canvas: Canvas, styles: Mapping[str, dict[str, Any]]) -> None:
    """Above the panels, in as few rows as fit. The figure grows by its height."""
    if not (labels := [label for label in styles if label]):
        return
    handles = [Line2D([], [], **styles[label]) for label in labels]
    texts = [shortened(label, 40) for label in labels]
    columns = len(labels)
    while True:
        legend = canvas.legend(handles, texts, loc="outside upper center", ncols=columns)
        box = legend.get_window_extent()
        if columns == 1 or box.width <= canvas.bbox.width:
            break
        legend.remove()
        fitting = max(1, min(columns - 1, int(columns * canvas.bbox.width / box.width)))
        columns = ceil(len(labels) / ceil(len(labels) / fitting))
    canvas.set_figheight(canvas.get_figheight() + box.height / canvas.dpi + 0.08)


def _names_in(canvas: Canvas) -> Iterator[Text]:
    for legend in canvas.legends:
        yield from legend.get_texts()
    for axes in canvas.axes:
        yield from (axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts)


def _set_mathematics(text: Text, formulas: Formulas) -> None:
    pieces = list(split(text.get_text(), formulas))
    if any(is_mathematics for _, is_mathematics in pieces):
        source = (f"${piece}$" if is_math else piece.replace("$", r"\$") for piece, is_math in pieces)
        text.set(text="".join(source), parse_math=True)
