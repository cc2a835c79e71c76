"""Tables 1 to 7, and the figures that the paper's text quotes from them."""

from collections.abc import Iterator

from rsbench.papers.review import Review
from rsbench.papers.run import NESTED
from rsbench.papers.shipped.granularity.iris import RADIUS
from rsbench.papers.tables import compared_cell, data_table, number_cell, printed_cell
from rsbench.report import Cell, Quantity, Table, pivot
from rsbench.report.table import DASH, Row

# Each table's figure and classifier.
NUMBERED = {4: ("accuracy", "knn"), 5: ("accuracy", "svm"), 6: ("stability", "knn"), 7: ("stability", "svm")}
_OUR_SETS = "Our copy names only Cardiotocography, DrivFace and Heart; the other nine sets are our choice."
_REBUILT = "drivface_rebuilt only stands in for DrivFace: it is not the paper's data."
_MEASURES = (
    "NDI is the neighbourhood discrimination index, and SI self-information. Global and local fix their "
    "order without the measure, so both measures often give one reduct."
)


def items(review: Review) -> Iterator[Table]:
    run = review.run
    yield _iris(review, "1", "Global", ["all rows"])
    yield _iris(review, "2", "Local", ["class 1", "class 2", "class 3"])
    notes = [_OUR_SETS, _REBUILT] if "drivface_rebuilt" in run.datasets else [_OUR_SETS]
    yield data_table(run, "granularity_table_3", review.caption("Table 3", "Data sets"), notes=notes)
    yield _quoted(review, notes)
    for number in NUMBERED:
        yield _results(review, number, notes)


def _iris(review: Review, number: str, kind: str, names: list[str]) -> Table:
    printed = {
        each.figure.algorithm: each.figure for each in review.comparisons if each.figure.table == number
    }
    attributes = ["a1", "a2", "a3", "a4"]
    rows: list[Row] = []
    for name in names:
        cells = []
        for attribute, value in zip(attributes, review.example[name], strict=True):
            figure = printed.get(f"{name} {attribute}")
            cells += [printed_cell(figure) if figure else Cell(DASH), number_cell(value, 4)]
        rows.append([name, *cells])
    header = [
        ["", *(attribute for attribute in attributes for _ in range(2))],
        ["Rows", *(side for _ in attributes for side in ("Printed", "Ours"))],
    ]
    notes = ["Our copy lacks this table, so only the figures that its text quotes stand as printed."]
    if kind == "Local":
        notes.append(f"The local search takes {review.example['reduct'][0]}, in this order.")
    caption = review.caption(f"Table {number}", f"{kind} granularity of Iris at radius {RADIUS}")
    return Table(f"granularity_table_{number}", caption, header, rows, notes=notes)


def _quoted(review: Review, notes: list[str]) -> Table:
    rows: list[Row] = [
        [
            each.figure.dataset.replace("_of_12_", " of 12 "),
            f"{each.figure.quantity} of {each.figure.classifier.upper()}",
            _title(each.algorithm),
            printed_cell(each.figure),
            compared_cell(each),
            each.judgement,
        ]
        for each in review.comparisons
        if each.figure.dataset != "iris"
    ]
    header = ["Data set", "Figure", "Search", "Printed", "Ours", "Judgement"]
    caption = review.caption("Tables 4 to 7", "The figures that its text quotes")
    return Table("granularity_quoted", caption, [header], rows, stubs=3, notes=[_MEASURES, *notes])


def _results(review: Review, number: int, notes: list[str]) -> Table:
    figure, judge = NUMBERED[number]
    summary = review.run.summary(NESTED)
    summary = summary[summary.classifier == judge]
    notes = ["Our copy lacks this table, so all these figures are ours.", _MEASURES, *notes]
    if figure == "stability":
        notes.append(f"A constant classifier is perfectly stable: read this with Table {number - 2}.")
    subject = f"Classification {figure} of {judge.upper()}, averaged over ten radii"
    return pivot(
        summary.assign(search=summary.algorithm.map(_title)),
        f"granularity_table_{number}",
        review.caption(f"Table {number}", subject),
        rows={"dataset": "Data set"},
        columns="search",
        quantities=[Quantity(figure, digits=4, best=max, sd=False)],
        notes=notes,
    )


def _title(label: str) -> str:
    search, _, measure = label.partition("_")
    return f"{search.capitalize()}, {measure.upper()}"
