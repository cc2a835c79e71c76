"""Tables 1 to 7."""

from collections.abc import Iterator

from rsbench.papers.common_tables import data_table, side_by_side
from rsbench.papers.granularity.iris import RADIUS
from rsbench.papers.granularity.methods import MEASURES, OUR_SETS, REBUILT, STAND_INS, by_search
from rsbench.papers.paper import Run, printed
from rsbench.report import Cell, Quantity, Table
from rsbench.report.document import Item

# Each table's figure and classifier.
NUMBERED = {4: ("accuracy", "knn"), 5: ("accuracy", "svm"), 6: ("stability", "knn"), 7: ("stability", "svm")}
_ALIKE = "global and local fix their order without the measure, so both measures often give one reduct."


def items(run: Run) -> Iterator[Item]:
    yield _iris(run, "1", "Global")
    yield _iris(run, "2", "Local")
    notes = [OUR_SETS, *[REBUILT] * (STAND_INS["drivface"] in run.datasets)]
    yield data_table(run, "granularity_table_3", "Table 3. Data sets", notes=notes)
    summary = by_search(run)
    for number, (figure, classifier) in NUMBERED.items():
        own = summary[summary.classifier == classifier]
        groups = {
            name.replace("_", " ").capitalize(): own[own.measure == short] for name, short in MEASURES.items()
        }
        caption = f"Table {number}. Classification {figure} of {classifier.upper()}, averaged over ten radii"
        lost = (
            "Our copy lacks this table; comparison.csv has the figures that the paper's text quotes from it."
        )
        beside = f"A constant classifier is perfectly stable: read this with Table {number - 2}." * (
            figure == "stability"
        )
        quantity = Quantity(figure, digits=4, best=max, sd=False)
        yield side_by_side(
            run,
            f"granularity_table_{number}",
            caption,
            groups,
            quantity,
            notes=[lost, _ALIKE, beside, *notes],
        )


def _iris(run: Run, number: str, kind: str) -> Table:
    theirs = printed("granularity_iris", as_text=True)
    theirs = theirs[theirs.table == number]
    attributes = theirs.attribute.unique().tolist()
    rows = [
        [name, *(Cell(f"{value:.4f}", value) for value in [*map(float, cells.value), *run.example[name]])]
        for name, cells in theirs.groupby("row", sort=False)
    ]
    header = [["", *["Printed"] * len(attributes), *["Ours"] * len(attributes)], ["Rows", *attributes * 2]]
    note = f"The local search takes {run.example['reduct'][0]}, in this order." * (kind == "Local")
    caption = f"Table {number}. {kind} granularity of Iris at radius {RADIUS}"
    return Table(f"granularity_table_{number}", caption, header, rows, notes=[note])
