"""Writes a report's files into a results folder."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from rsbench.report.document import Report, Section
from rsbench.report.figure import Chart, Figure
from rsbench.report.formats.latex import latex_document, to_latex
from rsbench.report.formats.markdown import to_markdown
from rsbench.report.formats.page import to_pages
from rsbench.report.formats.spreadsheets import table_to_csv, to_workbook
from rsbench.report.formats.word import to_word
from rsbench.report.language import Language, has_chinese, one_line
from rsbench.report.naming import file_names
from rsbench.results.folder import PAGE, Folder

LONGEST_SHEET_NAME = 31
# Those whose names are known before there are results.
REPORT_FILES = ("report.html", "setup.txt", "tables/tables.tex", "tables/tables.xlsx", "tables/tables.docx")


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
    drawings = _drawings(report, folder)
    report = _with_font_advice(report)
    files = dict(_table_files(report))
    for figure, drawn in drawings.items():
        files |= {f"figures/{report.stems[figure]}.{kind}": content for kind, content in drawn.items()}
    if report.setup:
        files["setup.txt"] = report.setup + "\n"
    files |= to_pages(report, {figure: drawn["png"] for figure, drawn in drawings.items()}, set(files))
    for name, content in files.items():
        folder.write(name, content)
    for prefix in ("pages/", "tables/", "figures/", "setup.txt"):
        folder.sweep(prefix, keep=files)


@_collecting_seldom()
def single_page(report: Report) -> str:
    """The whole report as one HTML page that needs no other file."""
    images = {figure: drawn["png"] for figure, drawn in _drawings(report).items()}
    together = [replace(section, apart=False) for section in _with_font_advice(report).sections]
    return to_pages(replace(report, sections=together), images)[PAGE]


def _drawings(report: Report, folder: Folder | None = None) -> dict[Figure, Mapping[str, bytes]]:
    """Each figure's files, by extension. Those in the folder are kept where the figure has not changed."""
    if not report.figures:
        return {}
    from rsbench.report.formats.drawing import EXTENSIONS, draw

    def earlier(figure: Figure) -> dict[str, bytes]:
        if folder is None:
            return {}
        paths = {kind: folder.path / f"figures/{report.stems[figure]}.{kind}" for kind in EXTENSIONS}
        return {kind: path.read_bytes() for kind, path in paths.items() if path.exists()}

    charts = (panel for figure in report.figures for panel in figure.panels if isinstance(panel, Chart))
    labels = list(dict.fromkeys(s.label for c in charts for s in c.series if s.label and s.kind != "steps"))
    return {figure: draw(figure, earlier(figure), labels) for figure in report.figures}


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
    say = Language(report.language)
    every = [*tables, *report.unlisted]
    latex = {}
    for name, table in zip(file_names(table.name for table in every), every, strict=True):
        latex[name] = to_latex(table, name)
        yield f"tables/{name}.csv", table_to_csv(table, say)
        yield f"tables/{name}.md", to_markdown(table)
        yield f"tables/{name}.tex", latex[name]
    names = list(latex)[: len(tables)]
    yield "tables/tables.tex", latex_document({name: latex[name] for name in names}, report.language)
    sheets = dict(zip(file_names(names, LONGEST_SHEET_NAME), tables, strict=True))
    yield "tables/tables.xlsx", to_workbook(sheets, say)
    yield "tables/tables.docx", to_word(tables, one_line(report.setup), say)


def _missing_font(say: Language) -> Section:
    advice = say(
        "No Chinese font was found, so the figures show boxes for Chinese characters. Install one, such as "
        "Noto Sans CJK SC, delete matplotlib's font cache, and run rsbench report on this folder."
    )
    return Section(say("Fonts"), [advice])
