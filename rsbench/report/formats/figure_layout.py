"""Places a figure's panels, legend and notes.

Margins follow from the size of the type, which is several times as fast as a layout engine. All lengths are
in inches.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, sqrt

from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from rsbench.report.figure import Chart, Figure, HeatMap, Panel, RankDiagram
from rsbench.report.formats.panels import LONGEST_NAME, Size, draw_panel, looks, shortened
from rsbench.report.language import one_line

# The text width of a journal page, a line of small type, and one of its characters.
PAGE_WIDTH, LINE, CHARACTER = 7.2, 0.16, 0.062


def compose(figure: Figure, order: Sequence[str]) -> Canvas:
    count, first = len(figure.panels), figure.panels[0]
    sideways = isinstance(first, Chart) and bool(first.categories)
    most = 2 if sideways else 3 if isinstance(first, HeatMap) else 4
    columns = figure.columns or (count if count <= min(most, 3) else min(most, ceil(sqrt(count))))
    (across, down), (left, right, under, over) = _cell(first, columns)
    # Small multiples name a shared axis once, in a gutter at the figure's edge.
    flat = [p for p in figure.panels if isinstance(p, Chart) or (isinstance(p, HeatMap) and not p.surface)]
    shared_x = not sideways and len({p.x_label for p in flat}) == 1
    shared_y = not sideways and len({p.y_label for p in flat}) == 1
    width, gutter = across * columns, LINE * shared_y
    across, left, under = (width - gutter) / columns, left - gutter, under - LINE * shared_x

    styles = looks((series for p in figure.panels if isinstance(p, Chart) for series in p.series), order)
    legend = [(shortened(label, 40), Line2D([], [], **style)) for label, style in styles.items() if label]
    entry = CHARACTER * (max((cell_len(label) for label, _ in legend), default=0) + 8)
    legend_rows = ceil(len(legend) / max(1, width // entry))
    notes = _wrap(figure, int(width / CHARACTER * 1.1))
    top, bottom = LINE * legend_rows + 0.06, LINE * (0.8 * len(notes) + shared_x) + 0.06
    height = top + ceil(count / columns) * down + bottom

    canvas = Canvas((width, height))
    size = (across - left - right, down - under - over)
    for place, panel in enumerate(figure.panels):
        row, column = divmod(place, columns)
        x, y = gutter + column * across + left, height - top - (row + 1) * down + under
        if not isinstance(panel, RankDiagram):
            panel = replace(
                panel,
                title=shortened(panel.title, int(across / CHARACTER) - 4),
                x_label="" if shared_x and place + columns < count else panel.x_label,
                y_label="" if shared_y and column else panel.y_label,
            )
        box = (x / width, y / height, size[0] / width, size[1] / height)
        solid = isinstance(panel, HeatMap) and panel.surface
        draw_panel(canvas.add_axes(box, projection="3d" if solid else None), panel, styles, size)
    if legend:
        labels, handles = zip(*legend, strict=True)
        canvas.legend(handles, labels, loc="upper center", ncols=ceil(len(legend) / legend_rows))
    if notes:
        canvas.text(0.06 / width, 0.04 / height, "\n".join(notes), size=6.5, va="bottom", color="0.25")
    return canvas


def _cell(panel: Panel, columns: int) -> tuple[Size, tuple[float, float, float, float]]:
    """A panel's width and height, and within them its margins: left, right, under and over."""
    across = min(PAGE_WIDTH / columns, 3.5)
    if isinstance(panel, RankDiagram):
        count, longest = len(panel.mean_ranks), max(map(cell_len, panel.mean_ranks))
        height = 0.7 + 0.19 * ceil(count / 2) + 0.06 * count
        return (3.6 + 2 * CHARACTER * (longest + 8), height), (0, 0, 0, 0)
    if isinstance(panel, Chart) and (names := panel.categories):
        margin = 0.15 + CHARACTER * min(max(map(cell_len, names)), LONGEST_NAME)
        return (across, 0.7 + LINE * len(names)), (margin, 0.1, 0.4, 0.2)
    if isinstance(panel, HeatMap) and panel.surface:
        return (across, 0.95 * across), (0.3, 0.05, 0.2, 0.15)
    right = 0.66 if isinstance(panel, HeatMap) else 0.1
    return (across, 0.6 * across + 0.4), (0.54, right, 0.4, 0.2)


def _wrap(figure: Figure, width: int) -> list[str]:
    console = Console(width=width)
    return [line.plain for note in figure.notes if note for line in Text(one_line(note)).wrap(console, width)]
