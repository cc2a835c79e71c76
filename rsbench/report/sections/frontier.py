"""Test cost against held-out accuracy, over all algorithms and grid points."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf, nan

import numpy as np

from rsbench.report.document import Item
from rsbench.report.figure import Chart, Figure, Series
from rsbench.report.pivot import Quantity, Record, records
from rsbench.report.sections.attributes import attribute_notes, attributes_text, reducts_behind
from rsbench.report.statistics import DECIMALS
from rsbench.report.table import Cell, Table
from rsbench.report.view import View, has

POINT = ["dataset", "algorithm", "parameters", "classifier"]


def frontier(points: Sequence[Record]) -> list[Record]:
    """The points more accurate than all that cost no more, cheapest first. The first of equals stays."""

    def standing(point: Record) -> tuple[float, float]:
        return round(point["ttc"], DECIMALS), -round(point["accuracy"], DECIMALS)

    best: list[Record] = []
    for point in sorted(points, key=standing):
        if not best or standing(point)[1] < standing(best[-1])[1]:
            best.append(point)
    return best


def expected_accuracy(points: Sequence[Record], limit: float) -> np.ndarray:
    """By repeat and fold, the accuracy of the point cheaper than `limit` that is best on the other folds.

    A point's `scores` are its accuracies by repeat and fold. Of equals, the cheapest is chosen.
    """
    affordable = [point for point in points if round(point["ttc"], DECIMALS) < round(limit, DECIMALS)]
    scores = np.array([point["scores"] for point in sorted(affordable, key=lambda point: point["ttc"])])
    elsewhere = (scores.sum(axis=2, keepdims=True) - scores).round(DECIMALS)
    return np.take_along_axis(scores, elsewhere.argmax(axis=0)[None], axis=0)[0]


def frontier_items(view: View) -> Iterator[Item]:
    say = view.say
    if not view.about_costs:
        return
    if view.protocol != "nested":
        if "nested" not in view.results.manifest["protocols"]:
            yield say(
                "The frontier of cost against accuracy needs held-out accuracy: use the nested protocol."
            )
        return
    if any(dataset["folds"] < 2 for dataset in view.datasets):
        yield say("The frontier of cost against accuracy needs cross-validation, so a single split has none.")
    for classifier, points in _points(view).items():
        if all(len(found) == 1 for found in points.values()):
            continue
        name = view.name("frontier", classifier)
        caption = say("Test cost against held-out accuracy of {classifier}", classifier=classifier)
        best = {dataset: _judged_frontier(view, found) for dataset, found in points.items()}
        panels = [_chart(view, dataset, found, best[dataset]) for dataset, found in points.items()]
        meaning = say(
            "The line is the accuracy to expect from the best point within a budget: chosen on the other "
            "folds, and scored on the fold left out. The highest points owe something to luck."
        )
        labels = (point["algorithm"] for found in points.values() for point in found)
        yield Figure(name, caption, panels, [meaning, view.cost_note, *view.stand_in_notes(labels)])
        yield _table(view, name, caption, [point for found in best.values() for point in found])


def _points(view: View) -> dict[str, dict[str, list[Record]]]:
    """By classifier and data set, the grid points that finished, each with its `scores` and `reducts`."""
    folds, repeats = view.own(view.results.folds), view.config["validation"]["repeats"]
    grid = view.grid[view.grid.dataset.isin([d["name"] for d in view.datasets if d["folds"] > 1])]
    grid = grid[~grid.classifier.isin(view.clusterers)]
    reducts = reducts_behind(view, folds, POINT)
    scores = defaultdict(list)
    for record in records(folds, [*POINT, "accuracy"]):
        scores[tuple(map(record.get, POINT))].append(record["accuracy"])
    points: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for point in records(grid[(grid.status == "ok") & grid.ttc.notna()]):
        key = tuple(map(point.get, POINT))
        point |= {"scores": np.reshape(scores[key], (repeats, -1)), "reducts": reducts[key]}
        points[point["classifier"]][point["dataset"]].append(point)
    return points


def _judged_frontier(view: View, points: list[Record]) -> list[Record]:
    """A row is the answer for all budgets short of the next row's TTC, and is judged among all that they buy.

    To stop at its own TTC would spare the lucky winner its dearer rivals, and much of its luck would remain.
    """
    best = frontier(points)
    limits = [*(point["ttc"] for point in best[1:]), inf]
    judged = [(point, expected_accuracy(points, limit)) for point, limit in zip(best, limits, strict=True)]
    return [
        {**point, "expected": each.mean(), "expected_sd": _spread(view, point["dataset"], each)}
        for point, each in judged
    ]


def _spread(view: View, dataset: str, scores: np.ndarray) -> float:
    """As `View.sd_note` says."""
    in_folds = any(facts["name"] == dataset and facts["splitting"] == "folds" for facts in view.datasets)
    values = scores if in_folds and view.settings.sd == "folds" else scores.mean(axis=1)
    return values.std(ddof=1) if values.size > 1 else nan


def _chart(view: View, dataset: str, points: list[Record], best: list[Record]) -> Chart:
    def series(label: str, chosen: list[Record], column: str = "accuracy") -> Series:
        return Series(label, [p["ttc"] for p in chosen], [100 * float(p[column]) for p in chosen], "points")

    labels = dict.fromkeys(point["algorithm"] for point in points)
    clouds = [series(label, [point for point in points if point["algorithm"] == label]) for label in labels]
    end = {**best[-1], "ttc": max(point["ttc"] for point in points)}
    steps = replace(series(view.say("Expected within the budget"), [*best, end], "expected"), kind="steps")
    return Chart(dataset, view.shown.ttc.title, view.shown.accuracy.title, [*clouds, steps], log_x=True)


def _table(view: View, name: str, caption: str, best: list[Record]) -> Table:
    say, shown = view.say, view.shown
    quantities = [
        replace(shown.ttc, sd=False),
        Quantity("expected", say("Expected (%)"), unit=100),
        replace(shown.accuracy, title=say("Observed (%)"), sd=False),
        *([shown.coverage] if has(view.grid, shown.coverage) else []),
        replace(shown.size, title=say("Size"), sd=False),
    ]
    everything = view.labels_of("all_attributes")
    rows: list[list[Cell | str]] = [
        [
            view.dataset_cell(point["dataset"]),
            view.label_cell(point["algorithm"], point["parameters"]),
            *(quantity.cell(point) for quantity in quantities),
            Cell(say("all") if point["algorithm"] in everything else attributes_text(point["reducts"], say)),
        ]
        for point in best
    ]
    notes = [
        say(
            "Expected accuracy: for each fold, the best point cheaper than the next row is chosen "
            "on the other folds and scored on that one. The observed accuracy is the row's own mean over "
            "folds; the row was picked for it, so it is optimistic."
        ),
        view.sd_note(best[0]["classifier"]),
        *attribute_notes(view, [row[-1] for row in rows]),
        view.cost_note,
    ]
    if (view.grid.status != "ok").any():
        notes.append(say("Results that did not finish are left out."))
    header = [say("Data set"), say("Algorithm"), *(q.title for q in quantities), say("Chosen attributes")]
    advice = say(
        "For the most accurate choice within a budget, take a data set's last row whose TTC fits it, "
        "and quote its expected accuracy."
    )
    return Table(name, caption, [header], rows, stubs=2, notes=notes, advice=[advice])
