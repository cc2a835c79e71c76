"""Tables 1 to 6 and Figure 1, and what is left of the gain from reducing."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from rsbench.papers.comparison import Comparison
from rsbench.papers.review import Review
from rsbench.papers.run import PROTOCOL_TITLES, WHOLE_TABLE, by_case
from rsbench.papers.tables import (
    OPTIMISTIC,
    SideBySide,
    compared_cell,
    data_table,
    our_cell,
    printed_cell,
)
from rsbench.report import Chart, Figure, Quantity, Series, Table, heat_maps, pivot
from rsbench.report.table import Row

_ACCURACY = Quantity("accuracy", "Accuracy (%)", unit=100)
_SIDES = ("Printed", "Ours")
_NESTED_GRID = "When nested, FRUAR is not tuned: it runs at λ = 1."
_SYMBOLS = "k is the quantile of the distances that gives a threshold, and ε the tolerance of the search."


def items(review: Review) -> Iterator[Table | Figure]:
    yield data_table(review.run, "fsiar_table_1", review.caption("Table 1", "Data sets"))
    yield from _positions(review)
    yield _parameters(review)
    subjects = {4: "Number of attributes", 5: "Accuracy (%) of CART", 6: "Accuracy (%) of KNN"}
    for number, subject in subjects.items():
        compared = SideBySide(review.measuring, review.of_table(number, "accuracy", "n_attributes"))
        yield compared.table(
            f"fsiar_table_{number}", review.caption(f"Table {number}", subject), [_NESTED_GRID]
        )
    for protocol in review.run.protocols:
        yield from _surfaces(review, protocol)
    yield from _gains(review)


def _positions(review: Review) -> Iterator[Table]:
    found: dict[tuple[str, str], list[Comparison]] = {}
    for each in review.of_table(2, "accuracy", "n_attributes"):
        figure = each.figure
        m = figure.algorithm.rpartition("_")[2]
        found.setdefault((figure.dataset, m), []).append(each)
    rows: list[Row] = [
        [dataset, m, *(cell for each in figures for cell in (printed_cell(each.figure), compared_cell(each)))]
        for (dataset, m), figures in sorted(found.items(), key=lambda item: item[0][0], reverse=True)
    ]
    titles = [f"{judge}, {title}" for judge in ("CART", "KNN") for title in ("accuracy (%)", "attributes")]
    if rows:
        same = (
            "The position m moves a threshold by at most one of thousands of distances, so rows can be "
            "alike. They repeat four results, and are no evidence of their own."
        )
        caption = review.caption("Table 2", "The best result over k and ε, for each position m")
        header = _header(["Data set", "m"], titles)
        yield Table("fsiar_table_2", caption, header, rows, stubs=2, notes=[_SYMBOLS, same, OPTIMISTIC])


def _parameters(review: Review) -> Table:
    best = {
        (each.figure.dataset, each.figure.classifier): each.figure
        for number in (5, 6)
        for each in review.of_table(number, "accuracy")
        if each.algorithm == "fsiar"
    }
    found: dict[tuple[str, str], list[Comparison]] = {}
    for each in review.of_table(3, "k", "epsilon", "n_attributes"):
        found.setdefault((each.figure.dataset, each.figure.classifier), []).append(each)
    rows: list[Row] = []
    for case, figures in found.items():
        cells = [cell for each in figures for cell in (printed_cell(each.figure), compared_cell(each))]
        size = figures[-1]
        cells[-1].notes += tuple(remark.note for remark in size.remarks[1:])
        there = review.measured(replace(best[case], parameters=size.figure.parameters), WHOLE_TABLE)
        rows.append([*case, *cells, printed_cell(best[case]), our_cell(there, 2)])
    titles = ["Best k", "Best ε", "Attributes at the printed k and ε", "Accuracy (%) there"]
    caption = review.caption("Table 3", "The k and ε of the best accuracy")
    note = "The best point depends on the paper's unknown folds. The attributes at a given point do not."
    header = _header(["Data set", "Classifier"], titles)
    return Table("fsiar_table_3", caption, header, rows, stubs=2, notes=[_SYMBOLS, note, OPTIMISTIC])


def _header(stubs: list[str], titles: list[str]) -> list[Row]:
    return [
        [*("" for _ in stubs), *(title for title in titles for _ in _SIDES)],
        [*stubs, *(side for _ in titles for side in _SIDES)],
    ]


def _surfaces(review: Review, protocol: str) -> Iterator[Figure]:
    points = review.run.grid(protocol, "fsiar")
    points = points[points.classifier == "cart"]
    if panels := heat_maps(points, "k", "epsilon", _ACCURACY, x_label="k", y_label="ε", surface=True):
        subject = "Accuracy of CART over k and ε"
        if protocol == WHOLE_TABLE:
            caption, notes = review.caption("Figure 1", subject), [_SYMBOLS, OPTIMISTIC]
        else:
            caption, notes = review.addition(f"Its Figure 1, nested. {subject}"), [_SYMBOLS]
        yield Figure(f"fsiar_figure_1_{protocol}", caption, panels, notes)


def _gains(review: Review) -> Iterator[Table | Figure]:
    """What is left of the gain from reducing, once the choice no longer sees the test rows."""
    run = review.run
    printed = pd.DataFrame(
        {"dataset": figure.dataset, "classifier": figure.classifier, "algorithm": figure.algorithm}
        | {"accuracy": float(figure.printed) / 100, "status": "ok"}
        for figure in review.paper.printed
        if figure.table in ("5", "6")
    )
    sources = {"Printed": printed[printed.dataset.isin(run.loaded)]}
    sources |= {PROTOCOL_TITLES[protocol]: run.summary(protocol) for protocol in run.protocols}
    parts = []
    for title, frame in sources.items():
        pair = by_case(frame, ["dataset", "classifier"], "algorithm", "accuracy", ["all_attributes", "fsiar"])
        parts.append(pair.assign(gain=pair.fsiar - pair.all_attributes, source=title).reset_index())
    gains = pd.concat(parts)
    if gains.empty:
        return
    notes = [
        "Printed and whole-table figures are optimistic: the reducts and parameters saw the test rows. "
        "All keep the paper's data, with their leaks."
    ]
    yield pivot(
        gains,
        "fsiar_gain",
        review.addition("Accuracy (%) with all attributes and with those of FSIAR"),
        rows={"dataset": "Data set", "classifier": "Classifier"},
        columns="source",
        quantities=[Quantity("all_attributes", "All", unit=100), Quantity("fsiar", "FSIAR", unit=100)],
        notes=notes,
    )

    def series(title: str, judge: str) -> Series:
        own = gains[(gains.source == title) & (gains.classifier == judge)].set_index("dataset")
        return Series(title, run.loaded, (100 * own.gain.reindex(run.loaded)).tolist(), "points")

    y_label = "Gain over all attributes (points)"
    panels = [
        Chart(judge.upper(), "Data set", y_label, [series(title, judge) for title in sources])
        for judge in run.judges
    ]
    yield Figure(
        "fsiar_gain", review.addition("The accuracy of FSIAR less that of all attributes"), panels, notes
    )
