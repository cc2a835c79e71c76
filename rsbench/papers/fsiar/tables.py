"""Tables 1 to 6 and Figure 1."""

import json
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rsbench.papers.common_tables import OPTIMISTIC, data_table, printed_and_ours, side_by_side
from rsbench.papers.fsiar.methods import METHODS, SHORT_GRID, TITLES, at_position, at_setting, surface
from rsbench.papers.paper import PROTOCOL_TITLES, Run, printed, with_parameters
from rsbench.report import Cell, Chart, Figure, Series, Table, heat_maps
from rsbench.report.document import Item
from rsbench.report.pivot import records


def items(run: Run) -> Iterator[Item]:
    shown = run.view.shown
    theirs = printed("fsiar_comparison")
    theirs = theirs[theirs.dataset.isin(run.datasets)]
    theirs = theirs.assign(algorithm=theirs.method.map(TITLES), accuracy=theirs.accuracy_percent / 100)
    groups = printed_and_ours(run, theirs, METHODS)
    yield data_table(run, "fsiar_table_1", "Table 1. Data sets")
    yield from _positions(run)
    yield _parameters(run, theirs)
    caption, size = "Table 4. Number of attributes", replace(shown.size, sd=False)
    yield side_by_side(
        run, "fsiar_table_4", caption, groups, size, rows=("dataset", "classifier"), notes=[SHORT_GRID]
    )
    for number, classifier in ((5, "cart"), (6, "knn")):
        own = {title: frame[frame.classifier == classifier] for title, frame in groups.items()}
        caption = f"Table {number}. Accuracy (%) of {classifier.upper()}"
        yield side_by_side(
            run, f"fsiar_table_{number}", caption, own, shown.accuracy, notes=[OPTIMISTIC, SHORT_GRID]
        )
    for protocol, view in run.views.items():
        points = surface(run, protocol)
        panels = heat_maps(
            points[points.classifier == "cart"],
            "k",
            "epsilon",
            shown.accuracy,
            x_label="k",
            y_label="ε",
            surface=True,
        )
        if panels:
            caption = view.caption("Figure 1. Accuracy of CART over k and ε")
            yield Figure(f"fsiar_figure_1_{protocol}", caption, panels, [view.optimism] * bool(view.optimism))
    yield from _gains(run, groups)


def _positions(run: Run) -> Iterator[Table]:
    shown = run.view.shown
    quantities = [replace(shown.accuracy, sd=False), replace(shown.size, sd=False)]
    theirs = printed("fsiar_position").sort_values(
        ["dataset", "classifier"], ascending=[False, True], kind="stable"
    )
    rows: list[list[Cell | str]] = []
    for row in records(theirs[theirs.dataset.isin(run.datasets)]):
        ours = [
            run.headline(protocol, row["dataset"], at_position(row["m"]), row["classifier"])
            for protocol in run.views
        ]
        results = [row | {"accuracy": row["best_accuracy_percent"] / 100}, *ours]
        cells = [quantity.cell(result) for result in results for quantity in quantities]
        rows.append([row["dataset"], row["classifier"], f"{row['m']:g}", *cells])
    groups = ["Printed", *(PROTOCOL_TITLES[protocol] for protocol in run.views)]
    header = [
        ["", "", "", *(group for group in groups for _ in quantities)],
        ["Data set", "Classifier", "m", *(quantity.title for _ in groups for quantity in quantities)],
    ]
    if rows:
        same = "m moves a threshold by at most one of thousands of distances, so rows can be alike."
        caption = "Table 2. The result at the chosen k and ε, for each position m"
        yield Table("fsiar_table_2", caption, header, rows, stubs=3, notes=[OPTIMISTIC, same])


def _parameters(run: Run, theirs: pd.DataFrame) -> Table:
    shown = run.view.shown
    accuracy, size = replace(shown.accuracy, sd=False), replace(shown.size, sd=False, digits=0)
    points, folds = surface(run, "whole_table"), run.results.folds
    picks = folds[(folds.protocol == "nested") & (folds.algorithm == "fsiar") & folds.chosen.astype(bool)]
    picks = with_parameters(picks).reindex(columns=["dataset", "classifier", "k", "epsilon"])
    medians = picks.groupby(["dataset", "classifier"]).median()
    rows: list[list[Cell | str]] = []
    for row in records(printed("fsiar_parameters").merge(theirs[theirs.method == "fsiar"])):
        case = row["dataset"], row["classifier"]
        same = at_setting(points, *case, row["k"], row["epsilon"])
        best = run.headline("whole_table", case[0], "fsiar", case[1])
        settings: list[dict | pd.Series] = [
            json.loads(best.get("parameters") or "{}"),
            medians.loc[case] if case in medians.index else {},
        ]
        rows.append(
            [
                *case,
                *_setting(row),
                *(quantity.cell(result) for result in (row, same) for quantity in (size, accuracy)),
                *(cell for setting in settings for cell in _setting(setting)),
            ]
        )
    groups = ["Printed"] * 2 + [
        "Ours, at the printed k and ε",
        "Our best, whole table",
        "Nested, median of folds",
    ]
    figures, names = [size.title, accuracy.title], ["k", "ε"]
    header = [
        ["", "", *(group for group in groups for _ in range(2))],
        ["Data set", "Classifier", *names, *figures, *figures, *names, *names],
    ]
    caption = "Table 3. The k and ε of the best accuracy"
    return Table("fsiar_table_3", caption, header, rows, stubs=2, notes=[OPTIMISTIC])


def _setting(values: dict | pd.Series) -> list[Cell]:
    return [
        Cell(f"{values[name]:g}", values[name]) if name in values else Cell() for name in ("k", "epsilon")
    ]


def _gains(run: Run, groups: dict[str, pd.DataFrame]) -> Iterator[Item]:
    """What is left of the gain from reducing, once the choice no longer sees the test rows."""
    labels = {"all": "all", "all_attributes": "all", "FSIAR": "fsiar", "fsiar": "fsiar"}
    pairs = {
        title: frame.assign(algorithm=frame.algorithm.map(labels)).dropna(subset="algorithm")
        for title, frame in groups.items()
    }
    caption = "Beyond the paper. Accuracy (%) with all attributes and with those of fsiar"
    accuracy = replace(run.view.shown.accuracy, sd=False)
    yield side_by_side(
        run, "fsiar_gain", caption, pairs, accuracy, rows=("dataset", "classifier"), notes=[OPTIMISTIC]
    )
    had = [facts["name"] for facts in run.view.datasets]

    def series(title: str, classifier: str) -> Series:
        own = pairs[title][pairs[title].classifier == classifier]
        wide = own.pivot(index="dataset", columns="algorithm", values="accuracy").reindex(had)
        return Series(title, had, (100 * (wide["fsiar"] - wide["all"])).tolist(), "points")

    panels = [
        Chart(
            classifier.upper(),
            "Data set",
            "Gain over all attributes (points)",
            [series(title, classifier) for title in pairs],
        )
        for classifier in run.view.classifiers
    ]
    if had:
        caption = "Beyond the paper. The accuracy of fsiar less that of all attributes"
        yield Figure("fsiar_gain", caption, panels, [OPTIMISTIC])
