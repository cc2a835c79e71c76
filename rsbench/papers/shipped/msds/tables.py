"""Tables 1 to 5 and Figures 1 and 2, and the distance from the optimum."""

from collections.abc import Iterator

import pandas as pd

from rsbench.papers.comparison import Comparison
from rsbench.papers.review import Review
from rsbench.papers.run import NESTED, PROTOCOL_TITLES, WHOLE_TABLE, with_grid_columns
from rsbench.papers.tables import OPTIMISTIC, SideBySide, data_table
from rsbench.report import Cell, Figure, Quantity, Table, charts, pivot
from rsbench.report.table import DASH, Row

# Starts the label under which the config imports a method's printed selections.
PRINTED_SELECTION = "printed_"
GRID = "msds_grid"
_TTC = Quantity("ttc", "TTC", digits=1, best=min, sd=False, among="coverage")
_RATIO = Quantity("reduction_ratio", "Reduction ratio (%)", unit=100)
_DRAWN = "TTC is the total test cost. The paper publishes no costs, so ours are drawn at random."
_ALTERED = "The paper altered QSAR and Hill in a way that it does not describe; ours are unaltered."
_PRIVATE = "Score is left out: it is private. comparison.csv has its printed figures."


def items(review: Review) -> Iterator[Table | Figure]:
    yield data_table(review.run, "msds_table_1", review.caption("Table 1", "Data sets"), ["score"])
    yield from _figure(review, 1, _TTC, "Total test cost")
    yield from _figure(review, 2, _RATIO, "Reduction ratio")
    for number, systems, note in ((2, "inconsistent", _ALTERED), (4, "consistent", _PRIVATE)):
        if review.of_table(number, "ttc"):
            sets = f"on the systems that it lists as {systems}"
            yield _selections(review, number, sets, note)
            yield from _accuracies(review, number + 1, sets, note)
    yield _costs(review)
    yield _accuracy_kept(review)


def _figure(review: Review, number: int, quantity: Quantity, subject: str) -> Iterator[Figure]:
    run = review.run
    draws = run.results.cost_draws
    draws = draws[(draws.algorithm == GRID) & (draws.status == "ok")]
    means = draws.groupby(["dataset", "parameters"], sort=False)[quantity.column].mean().reset_index()
    means = means.assign(status="ok", line=f"Whole table, mean over {draws.draw.nunique()} draws of costs")
    nested = run.grid(NESTED, GRID)
    lines = [
        with_grid_columns(draws[draws.draw == 1]).assign(line="Whole table"),
        nested[nested.classifier == run.judges[0]].assign(line="Nested, mean over folds"),
        with_grid_columns(means),
    ]
    if panels := charts(pd.concat(lines, ignore_index=True), "delta", quantity, x_label="δ", lines="line"):
        caption = review.caption(f"Figure {number}", f"{subject} of msds against δ")
        note = "The more negative δ is, the more a test's cost counts."
        yield Figure(f"msds_figure_{number}", caption, panels, [note, _DRAWN])


def _selections(review: Review, number: int, sets: str, note: str) -> Table:
    found: dict[str, dict[str, list[Comparison]]] = {}
    for each in review.of_table(number, "ttc", "attributes", "scales"):
        found.setdefault(each.figure.dataset, {}).setdefault(each.figure.algorithm, []).append(each)
    headings = SideBySide(review.measuring, [])
    rows: list[Row] = []
    for dataset, methods in found.items():
        for method, figures in methods.items():
            ttc, attributes, scales = (each.figure.printed for each in figures)
            printed = [Cell(ttc, float(ttc)), _at_scales(attributes, scales)]
            ours = _our_selection(review, dataset, figures[0].algorithm)
            rows.append([dataset, headings.heading(method), *_paired(printed, ours)])
        optimum = _our_selection(review, dataset, "min_cost")
        rows.append(
            [
                dataset,
                Cell("Optimum", notes=("It is found by min_cost.",)),
                *_paired([Cell(DASH) for _ in optimum], optimum),
            ]
        )
    titles = ("TTC", "Attribute@scale")
    header = [
        ["", "", *(title for title in titles for _ in range(2))],
        ["Data set", "Method", *(side for _ in titles for side in ("Printed", "Ours"))],
    ]
    rule = "Greedy costs are the lowest of δ = −1.5, −1 and −0.5. Scale 1 is the finest and 3 the coarsest."
    caption = review.caption(f"Table {number}", f"Test cost, attributes and scales {sets}")
    notes = [f"{_DRAWN} So no TTC can equal a printed one.", rule, note]
    return Table(f"msds_table_{number}", caption, header, rows, stubs=2, notes=notes)


def _paired(printed: list[Cell], ours: list[Cell]) -> list[Cell]:
    return [cell for pair in zip(printed, ours, strict=True) for cell in pair]


def _our_selection(review: Review, dataset: str, label: str) -> list[Cell]:
    run = review.run
    reduct = run.selection(run.headline(WHOLE_TABLE, dataset, label, run.judges[0]))
    cost = _TTC.cell(reduct)
    if reduct["status"] != "ok":
        return [cost, Cell()]
    if str(reduct.get("completed")) == "True":
        cost.notes += ("The printed algorithm stalls here; this is the completed selection.",)
    if str(reduct.get("optimal")) == "False":
        cost.notes += ("Not proven optimal.",)
    if reduct["coverage"] < 1:
        cost.notes += (_covers(reduct["coverage"]),)
    return [cost, _at_scales(reduct["attributes"], reduct["scales"])]


def _at_scales(attributes: str, scales: str) -> Cell:
    return Cell(" ".join(map("@".join, zip(attributes.split(), scales.split(), strict=True))))


def _covers(share: float) -> str:
    return f"Its positive region has only {share:.1%} of the rows."


def _accuracies(review: Review, number: int, sets: str, note: str) -> Iterator[Table]:
    compared = review.of_table(number, "accuracy")
    theirs = [each for each in compared if each.figure.algorithm.startswith(PRINTED_SELECTION)]
    ours = [each for each in compared if not each.figure.algorithm.startswith(PRINTED_SELECTION)]
    notes = [note]
    if "fast_forest" in review.run.judges:
        notes.append("Our random forest is fast_forest, rsbench's own implementation.")
    caption = review.caption(f"Table {number}", f"Accuracy (%) of the printed selections {sets}")
    yield SideBySide(review.measuring, theirs).table(
        f"msds_table_{number}_printed_selections", caption, notes
    )
    caption = review.addition(f"Its Table {number} with our own selections: accuracy (%) {sets}")
    notes.append("With drawn costs and stand-ins, our selections are not the paper's.")
    yield SideBySide(review.measuring, ours).table(f"msds_table_{number}", caption, notes)


def _costs(review: Review) -> Table:
    run = review.run
    labels = [label for label in review.paper.facts.compared if label != "all_attributes"]
    summary = run.summary(WHOLE_TABLE)
    summary = summary[summary.algorithm.isin(labels) & (summary.classifier == run.judges[0])]
    optimum = summary.dataset.map(summary[summary.algorithm == "min_cost"].set_index("dataset").ttc)
    summary = summary.assign(
        above=summary.ttc / optimum - 1,
        note=[_covers(share) if share < 1 else "" for share in summary.coverage],
    )
    return pivot(
        summary,
        "msds_ttc",
        review.addition("Total test cost on the whole table, and how far it is above the optimum"),
        rows={"dataset": "Data set"},
        columns="algorithm",
        quantities=[_TTC, Quantity("above", "Above (%)", digits=0, unit=100)],
        notes=[_DRAWN],
        label_notes={
            label: f"{label} only stands in for {review.method_title(label)}."
            for label in labels
            if run.is_stand_in(label)
        },
    )


def _accuracy_kept(review: Review) -> Table:
    run = review.run
    columns = [
        (label, protocol) for label in ("msds", "min_cost", "all_attributes") for protocol in run.protocols
    ]
    summary = pd.concat([run.summary(p)[run.summary(p).algorithm == label] for label, p in columns])
    titles = summary.algorithm + ", " + summary.protocol.map(PROTOCOL_TITLES).str.lower()
    # All attributes choose nothing, so both protocols give them one accuracy.
    summary = summary.assign(column=titles.where(summary.algorithm != "all_attributes", "All attributes"))
    return pivot(
        summary.drop_duplicates(["dataset", "classifier", "column"]),
        "msds_accuracy_kept",
        review.addition("Accuracy (%) of the cheap selections and of all attributes"),
        rows={"dataset": "Data set", "classifier": "Classifier"},
        columns="column",
        quantities=[Quantity("accuracy", unit=100, sd=False)],
        notes=[OPTIMISTIC],
    )
