"""The tables and diagrams of the tests over data sets."""

from collections.abc import Iterator
from math import isinf

from rsbench.report import statistics
from rsbench.report.comparison import Comparison
from rsbench.report.document import Item
from rsbench.report.figure import Figure, RankDiagram
from rsbench.report.pivot import Quantity
from rsbench.report.statistics import p_text
from rsbench.report.table import DASH, Cell, Table
from rsbench.report.view import View

# Below this, the digits of a p are rounding noise.
SMALLEST_P = 1e-12


def significance_items(view: View, compared: list[Comparison]) -> Iterator[Item]:
    tested = [comparison for comparison in compared if comparison.is_tested]
    if any(comparison.friedman for comparison in tested):
        yield _friedman_table(view, tested)
    if not all(comparison.friedman for comparison in tested):
        yield view.say("The Friedman and Nemenyi tests need at least three algorithms and three data sets.")
    for comparison in tested:
        yield from _overall(comparison)
        yield _rank_table(comparison)
        if comparison.friedman:
            yield from (_diagram(comparison), _nemenyi_table(comparison))


def _overall(comparison: Comparison) -> Iterator[str]:
    if not (test := comparison.friedman):
        return
    say, p = comparison.view.say, p_text(test.f_p, comparison.alpha)
    if test.f_p < comparison.alpha:
        text = say("the algorithms differ (Iman-Davenport {p}).", p=p)
    else:
        text = say("no overall difference is shown (Iman-Davenport {p}).", p=p)
    yield say("{subject}: {text}", subject=comparison.view.caption(comparison.subject), text=text)


def _p(value: float, alpha: float = 0) -> Cell:
    text = f"{value:.4f}" if value >= 0.0001 else f"{value:.1e}"
    return Cell(text if value >= SMALLEST_P else f"< {SMALLEST_P}", value, bold=value < alpha)


def _figure(value: float) -> Cell:
    return Cell("∞") if isinf(value) else Cell(f"{value:.2f}", value)


def _bold_note(view: View) -> str:
    return view.say("Bold marks p < {alpha}.", alpha=view.settings.alpha)


def _friedman_table(view: View, tested: list[Comparison]) -> Table:
    say, alpha = view.say, view.settings.alpha
    header = [
        ["", "", "", *["Friedman"] * 2, *["Iman-Davenport"] * 3, "Nemenyi", "Bonferroni-Dunn"],
        [
            say("Compared"),
            say("Data sets"),
            say("Algorithms"),
            "χ²",
            "p",
            "F",
            "p",
            say("Critical F"),
            "CD",
            "CD",
        ],
    ]
    rows = [
        [
            Cell(comparison.subject, notes=tuple(comparison.notes)),
            *comparison.scores.shape,
            *(_figure(test.chi_square), _p(test.chi_square_p, alpha)),
            *(_figure(test.f), _p(test.f_p, alpha), _figure(comparison.critical_f)),
            *(_figure(comparison.critical_difference), _figure(comparison.dunn_difference)),
        ]
        for comparison in tested
        if (test := comparison.friedman)
    ]
    notes = [_bold_note(view), say("CD is the critical difference of mean ranks at that level.")]
    if any(test and isinf(test.f) for test in (comparison.friedman for comparison in tested)):
        notes.append(
            say("Where all data sets give one ranking, F is infinite and p is the exact chance of that.")
        )
    return Table(view.name("friedman"), view.caption(say("Friedman tests")), header, rows, notes=notes)


def _rank_table(comparison: Comparison) -> Table:
    view, say, control = comparison.view, comparison.view.say, comparison.control
    ranks = Quantity("rank", best=min).rival_cells(
        [{"rank": rank} for rank in comparison.mean_ranks.values()]
    )
    record = say("{control} wins/ties/loses", control=control)
    header = [say("Algorithm"), say("Mean rank"), record, "Wilcoxon p", "Holm p", "Bonferroni-Dunn p"]
    rows = []
    for label, rank in zip(comparison.mean_ranks, ranks, strict=True):
        tests = [Cell(DASH)] * 4
        if label != control:
            plain, adjusted = comparison.p_values[label]
            tests = [
                Cell("/".join(map(str, statistics.win_tie_loss(*comparison.pairs[label])))),
                _p(plain),  # never bold: only a corrected p decides
                _p(adjusted, comparison.alpha),
                _p(comparison.dunn_p_values[label], comparison.alpha),
            ]
        rows.append([view.label_cell(label), rank, *tests])
    note = say(
        "Rank 1 is best. Each row tests {control} against that algorithm, over {count} data sets.",
        control=control,
        count=len(comparison.scores),
    )
    caption = view.caption(say("{subject}: ranks and tests", subject=comparison.subject))
    notes = [note, _bold_note(view), *comparison.notes]
    return Table(view.name("ranks", comparison.name), caption, [header], rows, notes=notes)


def _nemenyi_table(comparison: Comparison) -> Table:
    view, say = comparison.view, comparison.view.say
    labels = [view.label_cell(label) for label in comparison.mean_ranks]
    p_values = statistics.nemenyi(comparison.scores.to_numpy()).tolist()

    def cell(row: int, column: int) -> Cell:
        return _p(p_values[row][column], comparison.alpha) if column < row else Cell()

    rows = [
        [labels[row], *(cell(row, column) for column in range(len(labels) - 1))]
        for row in range(1, len(labels))
    ]
    caption = view.caption(say("{subject}: p of Nemenyi's test for each pair", subject=comparison.subject))
    header: list[Cell | str] = [say("Algorithm"), *labels[:-1]]
    notes = [_bold_note(view), *comparison.notes]
    return Table(view.name("nemenyi", comparison.name), caption, [header], rows, notes=notes)


def _diagram(comparison: Comparison) -> Figure:
    view, say = comparison.view, comparison.view.say
    own, reach = comparison.mean_ranks[comparison.control], comparison.dunn_difference
    meaning = say(
        "A bar joins algorithms whose ranks lie within the critical difference (CD) of Nemenyi's test at "
        "α = {alpha}. Those outside the shaded band differ from {control} by the Bonferroni-Dunn test.",
        alpha=comparison.alpha,
        control=comparison.control,
    )
    return Figure(
        view.name("critical_difference", comparison.name),
        view.caption(say("{subject}: mean ranks", subject=comparison.subject)),
        [RankDiagram(comparison.mean_ranks, comparison.critical_difference, (own - reach, own + reach))],
        [meaning, *comparison.notes, *view.stand_in_notes(comparison.mean_ranks)],
    )
