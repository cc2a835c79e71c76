"""Writes a report's files into a results folder."""

import gc
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from rsbench.report.document import Report, Section
from rsbench.report.figure import Chart
from rsbench.report.formats.latex import latex_document, to_latex
from rsbench.report.formats.markdown import to_markdown
from rsbench.report.formats.page import to_page
from rsbench.report.formats.spreadsheets import table_to_csv, to_workbook
from rsbench.report.formats.word import to_word
from rsbench.report.language import Language, has_chinese, one_line
from rsbench.results.folder import Folder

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
    """Write tables/, figures/, setup.txt and report.html, and delete those left from an earlier report."""
    files = dict(_table_files(report))
    images = {}
    if figures := report.figures:
        from rsbench.report.formats.drawing import EXTENSIONS, chinese_font, draw

        charts = (panel for figure in figures for panel in figure.panels if isinstance(panel, Chart))
        labels = list(
            dict.fromkeys(s.label for c in charts for s in c.series if s.label and s.kind != "steps")
        )
        for name, figure in zip(file_names(figure.name for figure in figures), figures, strict=True):
            paths = {extension: folder.path / f"figures/{name}.{extension}" for extension in EXTENSIONS}
            earlier = {kind: path.read_bytes() for kind, path in paths.items() if path.exists()}
            drawn = draw(figure, earlier, labels)
            files |= {f"figures/{name}.{extension}": content for extension, content in drawn.items()}
            images[id(figure)] = drawn["png"]
        if not chinese_font() and has_chinese(repr(figures)):
            report = replace(report, sections=[*report.sections, _missing_font(Language(report.language))])
    if report.setup:
        files["setup.txt"] = report.setup + "\n"
    files["report.html"] = to_page(report, images)
    for name, content in files.items():
        folder.write(name, content)
    for prefix in ("tables/", "figures/", "setup.txt"):
        folder.sweep(prefix, keep=files)


def file_names(names: Iterable[str], longest: int = 80) -> list[str]:
    """Distinct names of at most `longest` bytes: small letters and digits of any script, and underscores."""

    def cut(text: str, size: int) -> str:
        return text.encode()[:size].decode(errors="ignore")

    encoding = sys.getfilesystemencoding()
    taken = ["tables", "history"]  # the document of all tables, and a sheet name that Excel keeps for itself
    for name in names:
        # Some file systems take names that differ in case or composition for one.
        plain = unicodedata.normalize("NFKC", name).casefold().encode(encoding, "replace").decode(encoding)
        stem = "_".join(re.findall(r"[^\W_]+", plain)) or "item"
        unique, number = cut(stem, longest), 1
        while unique in taken:
            number += 1
            unique = f"{cut(stem, longest - 1 - len(str(number)))}_{number}"
        taken.append(unique)
    return taken[2:]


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
