"""Writes a report's files into a results folder."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from rsbench.report.document import Report, Section
from rsbench.report.figure import Chart, Figure, width_of
from rsbench.report.formats.latex import Latex
from rsbench.report.formats.markdown import to_markdown
from rsbench.report.formats.page import to_pages
from rsbench.report.formats.spreadsheets import table_to_csv, to_workbook
from rsbench.report.formats.word import to_word
from rsbench.report.language import Language, has_chinese
from rsbench.report.naming import file_names
from rsbench.report.styles import STYLES
from rsbench.report.table import Table
from rsbench.results.folder import PAGE, Folder

LONGEST_SHEET_NAME = 31
# Those whose names are known before there are results.
REPORT_FILES = ("report.html", "setup.txt", "tables/tables.tex", "tables/tables.xlsx", "tables/tables.docx")

# Each figure's files, by extension.
Drawings = dict[Figure, Mapping[str, bytes]]


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Figures and fonts make so many objects that searching them for garbage took a quarter of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def write_report(report: Report, folder: Folder) -> None:
    """Write report.html, pages/, tables/, figures/ and setup.txt, and delete those of an earlier report."""
    report = _with_font_advice(report)
    drawings = _drawings(report, folder)
    images = {figure: drawn["png"] for figure, drawn in drawings.items()}
    files = dict(_table_files(report)) | dict(_figure_files(report, drawings))
    if report.paper_items:
        files["tables/tables.docx"] = to_word(report, images)
    if report.setup:
        files["setup.txt"] = report.setup + "\n"
    files |= to_pages(report, images, set(files))
    for name, content in files.items():
        folder.write(name, content)
    for prefix in ("pages/", "tables/", "figures/", "setup.txt"):
        folder.sweep(prefix, keep=files)


@_collecting_seldom()
def single_page(report: Report) -> str:
    """The whole report as one HTML page that needs no other file."""
    images = {figure: drawn["png"] for figure, drawn in _drawings(report, None).items()}
    together = [replace(section, apart=False) for section in _with_font_advice(report).sections]
    return to_pages(replace(report, sections=together), images)[PAGE]


def _drawings(report: Report, folder: Folder | None) -> Drawings:
    """The folder's files are kept where a figure has not changed. Without a folder, there is only a PNG."""
    if not report.figures:
        return {}
    from rsbench.report.formats.drawing import EXTENSIONS, draw

    charts = (panel for figure in report.figures for panel in figure.panels if isinstance(panel, Chart))
    marked = (each for chart in charts for each in chart.series if each.kind in ("line", "points"))
    labels = list(dict.fromkeys(series.label for series in marked if series.label))
    design = partial(draw, labels=labels, style=STYLES[report.style], formulas=report.formulas)
    if folder is None:
        return {figure: design(figure, {}, extensions=["png"]) for figure in report.figures}

    def earlier(figure: Figure) -> dict[str, bytes]:
        paths = {kind: folder.path / f"figures/{report.stems[figure]}.{kind}" for kind in EXTENSIONS}
        return {kind: path.read_bytes() for kind, path in paths.items() if path.exists()}

    return {figure: design(figure, earlier(figure)) for figure in report.figures}


def _figure_files(report: Report, drawings: Drawings) -> Iterator[tuple[str, str | bytes]]:
    latex = Latex(STYLES[report.style], report.formulas)
    for figure, drawn in drawings.items():
        name = report.stems[figure]
        yield from ((f"figures/{name}.{extension}", content) for extension, content in drawn.items())
        is_wide = width_of(drawn["png"]) > latex.style.figure_widths[0] + 1
        yield f"figures/{name}.tex", latex.figure(figure, name, is_wide)
        yield f"figures/{name}.txt", figure.full_caption + "\n"


def _with_font_advice(report: Report) -> Report:
    if not has_chinese(repr(report.figures)):
        return report
    from rsbench.report.formats.drawing import chinese_font

    if chinese_font():
        return report
    return replace(report, sections=[*report.sections, _missing_font(Language(report.language))])


def _table_files(report: Report) -> Iterator[tuple[str, str | bytes]]:
    if not (tables := report.tables):
        return
    say, latex = Language(report.language), Latex(STYLES[report.style], report.formulas)
    floats = {}
    for table in [*tables, *report.unlisted]:
        name = report.stems[table]
        floats[name] = latex.table(table, name)
        yield f"tables/{name}.csv", table_to_csv(table, say)
        yield f"tables/{name}.md", to_markdown(table)
        yield f"tables/{name}.tex", floats[name]
    if wanted := [report.stems[item] for item in report.paper_items if isinstance(item, Table)]:
        yield "tables/tables.tex", latex.document({name: floats[name] for name in wanted}, report.language)
    sheets = file_names((report.stems[table] for table in tables), LONGEST_SHEET_NAME)
    yield "tables/tables.xlsx", to_workbook(dict(zip(sheets, tables, strict=True)), say)


def _missing_font(say: Language) -> Section:
    advice = say(
        "No Chinese font was found, so the figures show boxes for Chinese characters. Install one, such as "
        "Noto Sans CJK SC, delete matplotlib's font cache, and run rsbench report on this folder."
    )
    return Section(say("Fonts"), [advice])
