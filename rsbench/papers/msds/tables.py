"""Tables 1 to 5 and Figures 1 and 2, and the distance from the optimum."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rsbench.papers.common_tables import OPTIMISTIC, data_table, printed_and_ours, side_by_side
from rsbench.papers.msds.methods import (
    GRID,
    METHODS,
    OURS,
    PRIVATE,
    TITLES,
    TREATED,
    TREATMENT,
    headline,
    selection,
)
from rsbench.papers.paper import PROTOCOL_TITLES, Run, printed, with_parameters
from rsbench.report import Cell, Figure, Quantity, Table, charts
from rsbench.report.document import Item
from rsbench.report.pivot import records

UNPUBLISHED = "The paper publishes no costs. Ours are drawn at random, so no TTC can equal a printed one."
_SELECTIONS = "Test cost, attributes and scales"
_ACCURACY = "Accuracy (%)"


def items(run: Run) -> Iterator[Item]:
    shown = run.view.shown
    yield data_table(run, "msds_table_1", "Table 1. Data sets", [PRIVATE])
    yield from _figure(run, 1, shown.ttc, "Total test cost")
    yield from _figure(run, 2, shown.ratio, "Reduction ratio")
    if set(TREATED) & set(run.datasets):
        yield _selections(run, 2, f"{_SELECTIONS} on the inconsistent systems", [TREATMENT])
        yield _accuracy(run, 3, f"{_ACCURACY} on the inconsistent systems", [TREATMENT])
    if set(run.datasets) - set(TREATED):
        yield _selections(run, 4, f"{_SELECTIONS} on the systems that the paper lists as consistent", [])
        yield _accuracy(run, 5, f"{_ACCURACY} on the systems that the paper lists as consistent", [])
        yield _accuracy_of_printed_selections(run)
    yield _costs(run)
    yield _price_in_accuracy(run)


def _printed(run: Run, name: str, table: int) -> pd.DataFrame:
    frame = printed(name)
    return frame[(frame.table == table) & frame.dataset.isin([*run.datasets, PRIVATE])]


def _printed_accuracy(run: Run, table: int) -> pd.DataFrame:
    frame = _printed(run, "msds_accuracy", table)
    return frame.assign(
        algorithm=frame.method.map(TITLES),
        accuracy=frame.accuracy_percent / 100,
        accuracy_sd=frame.sd_percent / 100,
    )


def _figure(run: Run, number: int, quantity: Quantity, caption: str) -> Iterator[Figure]:
    grid, draws = run.results.grid, run.results.cost_draws
    grid = grid[(grid.algorithm == GRID) & (grid.classifier == run.view.classifiers[0])]
    draws = draws[(draws.algorithm == GRID) & (draws.status == "ok")]
    means = draws.groupby(["dataset", "parameters"], sort=False)[quantity.column].mean().reset_index()
    lines = [
        grid.assign(
            line=grid.protocol.map({"whole_table": "Whole table", "nested": "Nested, mean over folds"})
        ),
        means.assign(status="ok", line=f"Whole table, mean over {draws.draw.nunique()} draws of costs"),
    ]
    if panels := charts(
        with_parameters(pd.concat(lines, ignore_index=True)), "delta", quantity, x_label="δ", lines="line"
    ):
        yield Figure(
            f"msds_figure_{number}",
            f"Figure {number}. {caption} of msds against δ",
            panels,
            [run.view.cost_note],
        )


def _selections(run: Run, number: int, caption: str, notes: list[str]) -> Table:
    shown = run.view.shown
    ttc, size = replace(shown.ttc, digits=2, sd=False), replace(shown.size, sd=False)
    stalled = "The printed algorithm stalls here; this is the completed selection."
    rows: list[list[Cell | str]] = []
    for dataset, theirs in _printed(run, "msds_selection", number).groupby("dataset", sort=False):
        lines: list[list[Cell | str]] = [
            [TITLES[r["method"]], Cell(f"{r['ttc']:g}", r["ttc"]), r["attributes"], r["scales"]]
            for r in records(theirs)
        ]
        labels = [*theirs.method.map(OURS), "min_cost"]
        found = [selection(run, dataset, label) for label in labels]
        nested = [headline(run, "nested", dataset, label) for label in labels]
        costs = zip(ttc.rival_cells(found), ttc.rival_cells(nested), strict=True)
        lines.append([""] * 4)
        for line, label, reduct, folds, (cost, nested_cost) in zip(
            lines, labels, found, nested, costs, strict=True
        ):
            if str(reduct.get("completed")) == "True":
                cost.notes += (stalled,)
            if str(reduct.get("optimal")) == "False":
                cost.notes += ("Not proven optimal.",)
            name = Cell(label, notes=tuple(run.view.stand_in_notes([label])))
            ours = (
                [shown.coverage.cell(reduct), reduct["attributes"], reduct["scales"]]
                if reduct["status"] == "ok"
                else [""] * 3
            )
            rows.append(
                [
                    dataset,
                    *line,
                    name,
                    cost,
                    *ours,
                    nested_cost,
                    size.cell(folds) if folds["status"] == "ok" else "",
                ]
            )
    header = [
        ["", *["Printed"] * 4, *[PROTOCOL_TITLES["whole_table"]] * 5, *[PROTOCOL_TITLES["nested"]] * 2],
        [
            "Data set",
            "Method",
            "TTC",
            "Attributes",
            "Scales",
            "Algorithm",
            "TTC",
            "Coverage (%)",
            "Attributes",
            "Scales",
            "TTC",
            "Size",
        ],
    ]
    rule = "Greedy costs are the lowest of δ = −1.5, −1 and −0.5. Bold: the cheapest at the highest coverage."
    return Table(
        f"msds_table_{number}",
        f"Table {number}. {caption}",
        header,
        rows,
        stubs=2,
        notes=[UNPUBLISHED, rule, *notes],
    )


def _accuracy(run: Run, number: int, caption: str, notes: list[str]) -> Table:
    theirs = _printed_accuracy(run, number)
    groups = {
        title: frame[frame.dataset.isin(theirs.dataset)]
        for title, frame in printed_and_ours(run, theirs, METHODS).items()
    }
    notes = [
        OPTIMISTIC,
        "With drawn costs, our selections are not the paper's.",
        *notes,
    ]
    return side_by_side(
        run,
        f"msds_table_{number}",
        f"Table {number}. {caption}",
        groups,
        run.view.shown.accuracy,
        rows=("dataset", "classifier"),
        notes=notes,
    )


def _accuracy_of_printed_selections(run: Run) -> Table:
    theirs = _printed_accuracy(run, 5)
    titles = {f"printed_{method}": title for method, title in TITLES.items()}
    ours = run.summary("whole_table", titles)
    ours = ours[ours.dataset.isin(theirs.dataset)]
    return side_by_side(
        run,
        "msds_table_5_printed_selections",
        f"Table 5 again. {_ACCURACY} of the selections that the paper prints",
        {"Printed": theirs, "Their selections, our folds": ours.assign(algorithm=ours.algorithm.map(titles))},
        run.view.shown.accuracy,
        rows=("dataset", "classifier"),
        notes=[run.views["whole_table"].optimism],
    )


def _costs(run: Run) -> Table:
    summary = run.summary("whole_table", METHODS)
    summary = summary[summary.classifier == run.view.classifiers[0]]
    shown = run.view.shown
    optimum = summary.dataset.map(summary[summary.algorithm == "min_cost"].set_index("dataset").ttc)
    summary = summary.assign(
        above=summary.ttc / optimum - 1,
        note=[f"Covers only {share:.1%} of the rows." if share < 1 else "" for share in summary.coverage],
    )
    return run.view.by_algorithm(
        summary[summary.algorithm != "all_attributes"],
        "msds_ttc",
        "Beyond the paper. Total test cost on the whole table, and how far it is above the optimum",
        [replace(shown.ttc, sd=False), Quantity("above", "Above (%)", digits=0, unit=100)],
        [run.view.cost_note],
    )


def _price_in_accuracy(run: Run) -> Table:
    methods = ("msds", "min_cost", "all_attributes")
    summaries = {PROTOCOL_TITLES[protocol]: run.summary(protocol, methods) for protocol in run.views}
    return side_by_side(
        run,
        "msds_accuracy_kept",
        "Beyond the paper. Accuracy (%) of the cheap selections and of all attributes",
        {
            title: frame.replace({"algorithm": {"all_attributes": "all"}})
            for title, frame in summaries.items()
        },
        replace(run.view.shown.accuracy, sd=False),
        rows=("dataset", "classifier"),
        notes=[OPTIMISTIC],
    )
