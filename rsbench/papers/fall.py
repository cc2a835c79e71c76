"""How far accuracy falls from the paper's protocol to an honest one: through nesting, and through leaks."""

from collections.abc import Iterable

import pandas as pd

from rsbench.papers.review import Review
from rsbench.papers.run import LEAK_FREE, NESTED, PROTOCOL_TITLES, WHOLE_TABLE, by_case
from rsbench.papers.tables import number_cell
from rsbench.report import Cell, Table
from rsbench.report.pivot import records
from rsbench.report.table import Row

CASE = ["algorithm", "classifier", "dataset"]
COLUMNS = [*CASE, WHOLE_TABLE, NESTED, LEAK_FREE, "by_nesting", "by_leaks", "by_reading", "changes"]
_LOSSES = {"by_nesting": "Nesting", "by_leaks": "Leaks", "by_reading": "Reading"}
_NOTE = (
    "A negative loss is a gain. Leaks are copies of a row in different folds, and attributes that give the "
    "class away. Reading is the change on sets without a leak, where codes become nominal or wild cells are "
    "clipped. Grouping copies also deals the folds anew, so a few points on one set may be chance."
)


def fall_frame(review: Review) -> pd.DataFrame:
    """fall.csv: accuracy in percent under each protocol, for whatever has all of them."""
    run = review.run
    if run.changes is None:
        return pd.DataFrame(columns=COLUMNS)
    protocols = [*run.protocols, LEAK_FREE]
    rows = pd.concat([run.summary(protocol).assign(protocol=protocol) for protocol in protocols])
    facts = review.paper.facts
    rows = rows[rows.algorithm.isin(facts.leak_free or facts.compared or run.algorithms)]
    frame = (100 * by_case(rows, CASE, "protocol", "accuracy", protocols)).reset_index()
    frame = frame.reindex(columns=COLUMNS)
    frame["by_nesting"] = frame[WHOLE_TABLE] - frame[NESTED]
    leaking = frame.dataset.isin([name for name, found in run.changes.items() if found["leaks"]])
    loss = frame[NESTED] - frame[LEAK_FREE]
    frame["by_leaks"], frame["by_reading"] = loss.where(leaking, 0), loss.mask(leaking, 0)
    words = {name: "; ".join(found["leaks"] + found["reading"]) for name, found in run.changes.items()}
    frame["changes"] = [words.get(name, "") for name in frame.dataset]
    return frame.round(4)


def fall_table(review: Review, frame: pd.DataFrame) -> Table:
    figures = _figures(frame)
    means = frame.groupby(["algorithm", "classifier"], sort=False)[figures].mean().reset_index()
    sets = frame.groupby(["algorithm", "classifier"]).size()
    rows: list[Row] = [
        [
            review.method_title(row["algorithm"]),
            row["classifier"],
            *_cells(row[name] for name in figures),
            int(sets[row["algorithm"], row["classifier"]]),
        ]
        for row in records(means)
    ]
    caption = review.addition("Mean accuracy, and why it falls")
    header = _header("Method", figures, "Sets")
    return Table(f"{review.paper.key}_fall", caption, header, rows, stubs=2, notes=[_NOTE])


def fall_by_set(review: Review, frame: pd.DataFrame) -> Table:
    """For the paper's own method; fall.csv has the others."""
    control, figures = review.run.control, _figures(frame)
    rows: list[Row] = [
        [row["dataset"], row["classifier"], *_cells(row[name] for name in figures), row["changes"]]
        for _, own in frame[frame.algorithm == control].groupby("dataset", sort=False)
        for row in records(own)
    ]
    caption = review.addition(f"Accuracy of {review.method_title(control)} on each set, and why it falls")
    header = _header("Data set", figures, "How the leak-free data differ")
    return Table(f"{review.paper.key}_fall_by_set", caption, header, rows, stubs=2, notes=[_NOTE])


def _figures(frame: pd.DataFrame) -> list[str]:
    """A paper that is nested itself loses nothing by nesting."""
    return [name for name in [*PROTOCOL_TITLES, *_LOSSES] if frame[name].notna().any()]


def _header(first: str, figures: list[str], last: str) -> list[Row]:
    spans = ["Points lost through" if name in _LOSSES else "Accuracy (%)" for name in figures]
    titles = [(PROTOCOL_TITLES | _LOSSES)[name] for name in figures]
    return [["", "", *spans, ""], [first, "Classifier", *titles, last]]


def _cells(values: Iterable[float]) -> list[Cell]:
    return [number_cell(value, 1) for value in values]
