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
COLUMNS = [*CASE, WHOLE_TABLE, NESTED, LEAK_FREE, "by_nesting", "by_leaks", "changes"]
_TITLES = PROTOCOL_TITLES | {"by_nesting": "Lost by nesting", "by_leaks": "Lost with the leaks"}
_NOTE = (
    "Losses are in points, and a negative one is a gain. The leak-free run keeps copies of a row in one "
    "fold, leaves out attributes that give the class away, and reads codes as nominal. Grouping also deals "
    "the folds anew, so a small change on one set may be chance."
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
    frame["by_leaks"] = frame[NESTED] - frame[LEAK_FREE]
    frame["changes"] = ["; ".join(run.changes.get(name, ())) for name in frame.dataset]
    return frame.round(4)


def fall_table(review: Review, frame: pd.DataFrame) -> Table:
    figures = _figures(frame)
    means = frame.groupby(["algorithm", "classifier"], sort=False)[figures].mean().reset_index()
    rows: list[Row] = [
        [review.method_title(row["algorithm"]), row["classifier"], *_cells(row[name] for name in figures)]
        for row in records(means)
    ]
    n_sets = frame.dataset.nunique()
    subject = f"Mean accuracy (%) on {n_sets} {'sets' if n_sets > 1 else 'set'}, and why it falls"
    header = ["Method", "Classifier", *(_TITLES[name] for name in figures)]
    return Table(f"{review.paper.key}_fall", review.addition(subject), [header], rows, stubs=2, notes=[_NOTE])


def fall_by_set(review: Review, frame: pd.DataFrame) -> Table:
    """For the paper's own method; fall.csv has the others."""
    control, figures = review.run.control, _figures(frame)
    rows: list[Row] = [
        [row["dataset"], row["classifier"], *_cells(row[name] for name in figures), row["changes"]]
        for _, own in frame[frame.algorithm == control].groupby("dataset", sort=False)
        for row in records(own)
    ]
    header = ["Data set", "Classifier", *(_TITLES[name] for name in figures), "How the leak-free data differ"]
    caption = review.addition(f"Accuracy (%) of {review.method_title(control)} on each set, and why it falls")
    return Table(f"{review.paper.key}_fall_by_set", caption, [header], rows, stubs=2, notes=[_NOTE])


def _figures(frame: pd.DataFrame) -> list[str]:
    """A paper that is nested itself loses nothing by nesting."""
    return [name for name in _TITLES if frame[name].notna().any()]


def _cells(values: Iterable[float]) -> list[Cell]:
    return [number_cell(value, 1) for value in values]
