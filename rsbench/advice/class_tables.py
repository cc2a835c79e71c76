"""How each class fares, so that harm to a rare one cannot hide in a mean."""

from collections.abc import Sequence
from math import isnan

from rsbench.advice.wording import recalls
from rsbench.evaluation.prediction import Prediction
from rsbench.report import Cell, Table
from rsbench.report.table import DASH


def recall_table(classes: Sequence[str], predictions: dict[str, Prediction]) -> Table:
    """A column for each prediction, under its key."""
    sizes = next(iter(predictions.values())).confusion.sum(axis=1).tolist()
    columns = [list(map(percent, recalls(own).tolist())) for own in predictions.values()]
    rows = zip(classes, sizes, *columns, strict=False)  # a sample may lack the last classes
    return Table("recall", "Recall of each class (%)", [["Class", "Rows", *predictions]], rows)


def confusion_table(classes: Sequence[str], own: Prediction, of_all: Prediction | None = None) -> Table:
    counts = own.confusion.tolist()
    names, notes = classes[: len(counts)], []
    cells = [[Cell(str(count), count) for count in row] for row in counts]
    if of_all:
        notes.append("In brackets, the count with all attributes.")
        for row, others in zip(cells, of_all.confusion.tolist(), strict=True):
            for cell, other in zip(row, others, strict=True):
                cell.text += f" ({other})"
    header = [["", *["Predicted"] * len(names)], ["True class", *names]]
    rows = ([Cell(name), *row] for name, row in zip(names, cells, strict=True))
    return Table("confusion", "Held-out rows by true and predicted class", header, rows, notes=notes)


def percent(share: float) -> Cell:
    return Cell(DASH) if isnan(share) else Cell(f"{100 * share:.1f}", 100 * share)
