"""Results against the parameters that a grid varies."""

import json
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rsbench.report.figure import Figure, Panel, charts, heat_maps
from rsbench.report.pivot import Quantity, finished, records
from rsbench.report.table import Cell, Table
from rsbench.report.view import View, complete, has, symbol, value_text, varied

# Up to this many data sets share one figure, a row each.
FEW = 3


def grid_items(view: View) -> Iterator[Table | Figure]:
    """A table for a grid of one parameter, and figures for one or two.

    Panels take most of a report's time, so among many data sets only one algorithm gets a panel for each:
    the control, or else the first with a grid. The others are drawn as a mean.
    """
    grids = {
        label: parameters
        for label in dict.fromkeys(view.grid.algorithm)
        if len(parameters := varied(view.algorithms[label])) in (1, 2)
    }
    featured = view.control if view.control in grids else next(iter(grids), None)
    for label, parameters in grids.items():
        frame = view.grid[view.grid.algorithm == label]
        points = [json.loads(text) for text in frame.parameters]
        axes = {
            axis: _axis([point[name] for point in points])
            for axis, name in zip("xy", parameters, strict=False)
        }
        frame = frame.assign(**axes)
        if not has(frame, view.shown.accuracy):
            continue
        symbols = [symbol(name) for name in parameters]
        yield from _figures(
            view, label, frame if label == featured else _mean(view, frame, list(axes)), symbols
        )
        if len(parameters) == 1:
            yield _table(view, label, frame, symbols[0])


def _axis(values: list) -> list:
    """Numbers as they are; anything else, or a mixture, as words."""
    return values if all(type(value) in (int, float) for value in values) else list(map(value_text, values))


def _of_reducts(view: View, frame: pd.DataFrame) -> list[Quantity]:
    shown = view.shown
    return [shown.size, shown.ttc] if view.about_costs and has(frame, shown.ttc) else [shown.size]


def _mean(view: View, frame: pd.DataFrame, axes: list[str]) -> pd.DataFrame:
    done = complete(frame, [*axes, "classifier"])
    if (count := done.dataset.nunique()) <= 1:
        return frame
    means = done.groupby([*axes, "classifier"], sort=False)[[*view.metrics, "n_attributes", "ttc"]].mean()
    title = view.say("Mean of {count} of {total} data sets", count=count, total=frame.dataset.nunique())
    if count == frame.dataset.nunique():
        title = view.say("Mean of {count} data sets", count=count)
    return means.reset_index().assign(dataset=title, status="ok")


def _figures(view: View, label: str, frame: pd.DataFrame, symbols: list[str]) -> Iterator[Figure]:
    first = frame[frame.status == "ok"].classifier.iloc[0]
    say, metric = view.say, view.metric_of(first)
    panels: dict[Quantity, list] = {}
    if len(symbols) == 1:
        scored = frame[frame[metric.column].notna().groupby(frame.classifier).transform("any")]
        panels[metric] = charts(scored, "x", metric, x_label=symbols[0], lines="classifier")
        panels |= {q: charts(frame, "x", q, x_label=symbols[0]) for q in _of_reducts(view, frame)}
    else:
        metric = replace(
            metric, title=say("{quantity} of {classifier}", quantity=metric.title, classifier=first)
        )
        for quantity in [metric, *_of_reducts(view, frame)]:
            own = frame[frame.classifier == first]
            panels[quantity] = heat_maps(own, "x", "y", quantity, x_label=symbols[0], y_label=symbols[1])
    caveats = {metric.column: view.optimism_of(metric, first), "ttc": view.cost_note}

    def figure(name: str, quantities: list[Quantity], shown: list[Panel], columns: int = 0) -> Figure:
        titles = say.series(quantity.title for quantity in quantities)
        caption = say(
            "{algorithm}: {what} against {parameters}",
            algorithm=label,
            what=titles,
            parameters=say.list(symbols),
        )
        notes = [
            *(caveats.get(quantity.column, "") for quantity in quantities),
            *view.stand_in_notes([label]),
        ]
        return Figure(view.name("grid", label, name), view.caption(caption), shown, notes, columns)

    if len(panels[metric]) <= FEW and len(set(map(len, panels.values()))) == 1:
        rows = [panel for row in zip(*panels.values(), strict=True) for panel in row]
        yield figure("", list(panels), rows, len(panels))
    else:
        names = {"n_attributes": "size"}
        yield from (figure(names.get(q.column, q.column), [q], shown) for q, shown in panels.items() if shown)


def _table(view: View, label: str, frame: pd.DataFrame, parameter: str) -> Table:
    say, shown = view.say, view.shown
    facts = [replace(quantity, sd=False) for quantity in _of_reducts(view, frame)]
    costs = len(facts) > 1
    facts += [shown.coverage] if costs and has(frame, shown.coverage) else []
    metrics = {classifier: view.metric_of(classifier) for classifier in frame.classifier.unique()}
    found: dict[str, dict[object, dict[str, dict]]] = {}
    for record in records(frame):
        found.setdefault(record["dataset"], {}).setdefault(record["x"], {})[record["classifier"]] = record
    rows: list[list[Cell | str]] = []
    for dataset, points in found.items():
        # Every classifier gets the same reducts, so any one that finished tells their size and cost.
        reducts = [max(point.values(), key=finished) for point in points.values()]
        columns = [quantity.rival_cells(reducts, say) for quantity in facts]
        columns += [
            metric.rival_cells([p.get(name) for p in points.values()], say)
            for name, metric in metrics.items()
        ]
        for value, *cells in zip(points, *columns, strict=True):
            point = Cell(value_text(value), value if isinstance(value, int | float) else None)
            rows.append([view.dataset_cell(dataset), point, *cells])
    header = [
        [*[""] * (2 + len(facts)), *(metric.title for metric in metrics.values())],
        [say("Data set"), parameter, *(quantity.title for quantity in facts), *metrics],
    ]
    picking = say(
        "Picking a row by its score here would be optimistic; the headline tables choose on training rows."
    )
    notes = [*map(view.sd_note, metrics), say("Bold marks the best of each data set.")]
    notes += [view.optimism_of(metric, name) for name, metric in metrics.items()]
    notes += [view.cost_note if costs else "", *view.stand_in_notes([label])]
    caption = view.caption(
        say("{algorithm} at each value of {parameter}", algorithm=label, parameter=parameter)
    )
    advice = [picking] if view.protocol == "nested" else []
    return Table(view.name("grid", label), caption, header, rows, stubs=2, notes=notes, advice=advice)
