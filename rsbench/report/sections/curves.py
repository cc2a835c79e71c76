"""The field's usual figures: algorithms overlaid, all attributes as a line, and a panel for each data set."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rsbench.report.figure import Chart, Figure, Series, charts
from rsbench.report.pivot import Quantity
from rsbench.report.view import View, symbol, varied

# More lines than this cannot be told apart.
MOST_LINES = 8


def overlaid(view: View, frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The rows of the algorithms that one figure can show, and the notes that go with them."""
    notes = []
    if frame.algorithm.nunique() > MOST_LINES:
        judge, summary = view.classifiers[0], view.summary
        summary = summary[summary.algorithm.isin(frame.algorithm) & (summary.classifier == judge)]
        ranks = summary.groupby("dataset")[view.metric_of(judge).column].rank(ascending=False)
        best = [view.control, *ranks.groupby(summary.algorithm).mean().sort_values(kind="stable").index]
        kept = [label for label in dict.fromkeys(best) if label in set(frame.algorithm)][:MOST_LINES]
        notes.append(
            view.say(
                "Of {count} algorithms, the control and those that rank best with {classifier} are shown.",
                count=frame.algorithm.nunique(),
                classifier=judge,
            )
        )
        frame = frame[frame.algorithm.isin(kept)]
    return frame, notes + view.stand_in_notes(frame.algorithm)


def curve_figures(view: View, classifiers: list[str]) -> Iterator[Figure]:
    say = view.say
    for classifier in classifiers:
        grid = view.grid[(view.grid.classifier == classifier) & (view.grid.status == "ok")]
        searches = view.of_searches(grid)
        if grid.algorithm.nunique() < 2:
            continue
        if searches.duplicated(["dataset", "algorithm"]).any():
            note = say("Each point is a grid point, at the mean size of its reducts.")
            points = searches.assign(x=searches.n_attributes.astype(float))
            yield from _figure(view, grid, points, "size", say("Number of attributes"), note)
        for parameter, labels in _shared_parameters(view).items():
            points = searches[searches.algorithm.isin(labels)]
            points = points.assign(x=[json.loads(text)[parameter] for text in points.parameters])
            several = any(len(varied(view.algorithms[label])) > 1 for label in labels)
            note = say("Where a grid has other parameters, a point is the mean over them.") if several else ""
            yield from _figure(view, grid, points, parameter, symbol(parameter), note)


def _shared_parameters(view: View) -> dict[str, list[str]]:
    """The numbers that several algorithms vary. A ranking's k is its size, which has a figure already."""
    users = defaultdict(list)
    for label, algorithm in view.algorithms.items():
        for name in varied(algorithm):
            numeric = all(type(value) in (int, float) for value in algorithm["grid"][name])
            if numeric and not (algorithm["ranking"] and name == "k"):
                users[name].append(label)
    return {name: labels for name, labels in users.items() if len(labels) > 1}


def _figure(
    view: View, grid: pd.DataFrame, points: pd.DataFrame, axis: str, x_label: str, note: str
) -> Iterator[Figure]:
    say, classifier = view.say, grid.classifier.iloc[0]
    metric = view.metric_of(classifier)
    points, remarks = overlaid(view, points)
    means = points.groupby(["dataset", "algorithm", "x"], sort=False)[metric.column].mean().reset_index()
    everything = grid[grid.algorithm.isin(view.labels_of("all_attributes")[:1])]
    panels = [
        _with_level(_unjoined(view, chart) if axis == "size" else chart, everything, metric)
        for chart in charts(means, "x", metric, x_label=x_label, lines="algorithm")
    ]
    if not panels:
        return
    caption = say(
        "{quantity} of {classifier} against {axis}",
        quantity=metric.title,
        classifier=classifier,
        axis=say("the number of attributes") if axis == "size" else x_label,
    )
    level = say("The horizontal line uses all attributes.") if len(everything) else ""
    notes = [note, level, view.optimism_of(metric, classifier), *remarks]
    yield Figure(view.name("curves", axis, classifier), view.caption(caption), panels, notes)


def _unjoined(view: View, chart: Chart) -> Chart:
    """Only the points of a grid of one parameter lie on a curve."""
    series = [
        each if len(varied(view.algorithms[each.label])) == 1 else replace(each, kind="points")
        for each in chart.series
    ]
    return replace(chart, series=series)


def _with_level(chart: Chart, everything: pd.DataFrame, metric: Quantity) -> Chart:
    rows = everything[everything.dataset == chart.title].dropna(subset=metric.column)
    levels = [
        Series(label, [], [score * metric.unit], "level")
        for label, score in zip(rows.algorithm, rows[metric.column], strict=True)
    ]
    return replace(chart, series=[*chart.series, *levels])
