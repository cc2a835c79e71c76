"""The layouts that any paper can use: its data sets, and printed figures beside ours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.papers.comparison import DIFFERS, Comparison, Measured
from rsbench.papers.measuring import Measuring
from rsbench.papers.printed import LISTS, PrintedFigure
from rsbench.papers.run import WHOLE_TABLE, Run
from rsbench.report import Cell, Table
from rsbench.report.table import DASH, Row

OPTIMISTIC = "Figures that are not nested are optimistic: the reducts and parameters saw the test rows."
_PAPERS_DATA = "Our figures here read and split the data as the paper does, with any leaks that this has."
_DIFFERS = "It differs from the printed figure by more than our spread from fold to fold."


def data_table(
    run: Run, name: str, caption: str, absent: Iterable[str] = (), notes: Iterable[str] = ()
) -> Table:
    """The catalogue's sets as published, with a footnote wherever a paper describes one otherwise."""
    rows: list[Row] = []
    for dataset in [*run.datasets, *absent]:
        entry, facts = CATALOGUE[dataset], run.datasets.get(dataset, {"status": "absent"})
        remarks = (" ".join(entry.remarks), facts.get("reason", ""))
        used = "yes" if facts["status"] == "ok" else "no"
        rows.append(
            [Cell(dataset, notes=remarks), entry.rows, entry.attributes, len(entry.classes) or "", used]
        )
    return Table(name, caption, [["Data set", "Rows", "Attributes", "Classes", "Run"]], rows, notes=notes)


def printed_cell(figure: PrintedFigure) -> Cell:
    if figure.quantity in LISTS:
        return Cell(figure.printed)
    if figure.digits_lost:
        return Cell(f"{figure.printed}…", float(figure.printed), notes=("The end of this figure is lost.",))
    sd = float(figure.printed_sd) if figure.printed_sd else None
    return number_cell(float(figure.printed), figure.digits, sd)


def our_cell(measured: Measured, digits: int, with_sd: bool = False) -> Cell:
    """A mean of whole numbers keeps a decimal."""
    if measured.value is None:
        return Cell(DASH, notes=(measured.reason,))
    if isinstance(measured.value, str):
        return Cell(measured.value)
    decimals = digits or (0 if float(measured.value).is_integer() else 1)
    return number_cell(measured.value, decimals, measured.sd if with_sd else None)


def compared_cell(comparison: Comparison) -> Cell:
    """Ours, with a footnote if it differs."""
    figure = comparison.figure
    cell = our_cell(comparison.ours, figure.digits, with_sd=bool(figure.printed_sd))
    if comparison.judgement == DIFFERS:
        cell.notes += (_DIFFERS if comparison.ours.sd else "It differs from the printed figure.",)
    return cell


def number_cell(value: float, digits: int, sd: float | None = None) -> Cell:
    text = f"{value:z.{digits}f}"
    return Cell(text if sd is None else f"{text} ± {sd:.{digits}f}", value, sd)


@dataclass(frozen=True)
class SideBySide:
    """Printed figures of one quantity, with ours next to each, under the method's one heading."""

    measuring: Measuring
    comparisons: Sequence[Comparison]

    def table(self, name: str, caption: str, notes: Iterable[str] = (), nested: bool = True) -> Table:
        has_nested = nested and self._is_optimistic and any(c.nested.value for c in self.comparisons)
        columns = ["Printed", "Ours", "Nested"] if has_nested else ["Printed", "Ours"]
        methods = list(dict.fromkeys(each.figure.algorithm for each in self.comparisons))
        stubs = self._stubs
        found: dict[tuple[str, ...], dict[str, list[Cell]]] = {}
        places = list(dict.fromkeys(each.figure.dataset for each in self.comparisons))
        for each in sorted(self.comparisons, key=lambda each: places.index(each.figure.dataset)):
            cells = [
                printed_cell(each.figure),
                compared_cell(each),
                our_cell(each.nested, each.figure.digits),
            ]
            key = tuple(_stub(each.figure, title) for title in stubs)
            found.setdefault(key, {})[each.figure.algorithm] = cells[: len(columns)]
        unprinted = [Cell(DASH) for _ in columns]
        lines = {
            key: [cell for method in methods for cell in cells.get(method, unprinted)]
            for key, cells in found.items()
        }
        header: list[Row] = [
            [*("" for _ in stubs), *(self.heading(method) for method in methods for _ in columns)],
            [*stubs, *(column for _ in methods for column in columns)],
        ]
        footer, left_out = self._averages(lines)
        rows: list[Row] = [[*key, *cells] for key, cells in lines.items()]
        all_notes = [*self._legend(has_nested), *notes, left_out]
        return Table(name, caption, header, rows, footer=footer, stubs=len(stubs), notes=all_notes)

    def heading(self, method: str) -> Cell:
        facts, run = self.measuring.paper.facts, self.measuring.run
        label = facts.label_of(method)
        notes = [facts.methods[method].about] if method in facts.methods else []
        if run.is_stand_in(label):
            notes.append(f"Ours is {label}, which only stands in for it.")
        return Cell(facts.title_of(method), notes=(" ".join(notes).strip(),))

    @property
    def _is_optimistic(self) -> bool:
        return self.measuring.run.protocols[0] == WHOLE_TABLE

    @property
    def _stubs(self) -> list[str]:
        further = ("Classifier", "Parameters")
        varying = [title for title in further if len({_stub(c.figure, title) for c in self.comparisons}) > 1]
        return ["Data set", *varying]

    def _legend(self, has_nested: bool) -> list[str]:
        legend = []
        if self._is_optimistic:
            legend.append(
                "Ours follows the paper: the reducts and parameters come from all rows, test rows included, "
                "so accuracy is optimistic."
            )
        if has_nested:
            legend.append("Nested takes them from each fold's training rows alone.")
        if any(each.figure.printed_sd for each in self.comparisons):
            legend.append("Our ± is the standard deviation over the folds.")
        if self.measuring.run.changes != {}:
            legend.append(_PAPERS_DATA)
        return [" ".join(legend)]

    def _averages(self, lines: dict[tuple[str, ...], list[Cell]]) -> tuple[list[Row], str]:
        """Over the same sets in every column, and only where the paper prints no average of its own."""
        width = len(next(iter(lines.values())))
        filled = [c for c in range(width) if any(cells[c].number is not None for cells in lines.values())]
        left_out = dict.fromkeys(
            key[0] for key, cells in lines.items() if any(cells[c].number is None for c in filled)
        )
        groups: dict[tuple[str, ...], list[list[Cell]]] = {}
        for key, cells in lines.items():
            if key[0] not in left_out:
                groups.setdefault(key[1:], []).append(cells)
        is_printed = any(each.figure.is_average for each in self.comparisons)
        if is_printed or not filled or max(map(len, groups.values()), default=0) < 2:
            return [], ""
        digits = self.comparisons[0].figure.digits or 1

        def mean(group: list[list[Cell]], column: int) -> Cell:
            if column not in filled:
                return Cell(DASH)
            return number_cell(fmean(cells[column].number or 0 for cells in group), digits)

        footer: list[Row] = [
            ["Average", *rest, *(mean(group, column) for column in range(width))]
            for rest, group in groups.items()
        ]
        return footer, f"Every average leaves out {', '.join(left_out)}." if left_out else ""


def _stub(figure: PrintedFigure, title: str) -> str:
    if title == "Parameters":
        return ", ".join(f"{name}={value}" for name, value in figure.parameters.items())
    return figure.dataset if title == "Data set" else figure.classifier
