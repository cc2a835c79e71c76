"""The table model, the pivot, and each format."""

import io
import re
import shutil
import subprocess
import zipfile
from html import unescape

import docx
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from rsbench.report import (
    Cell,
    Quantity,
    Report,
    Section,
    Table,
    pivot,
    print_table,
    single_page,
    write_report,
)
from rsbench.report.formats.latex import Latex
from rsbench.report.formats.markdown import to_markdown
from rsbench.report.formats.spreadsheets import table_to_csv, to_workbook
from rsbench.report.formats.word import to_word
from rsbench.report.language import ENGLISH
from rsbench.report.writing import file_names
from rsbench.results.folder import Folder

NAMES = ["=1+1", "<b>x</b>", "50%_a&b", "[red]", "a|b", "$x$", "../x", "_a_", "*", "a\\b{#}~^", "δ ≤ 1"]
ACCURACY = Quantity("accuracy", "Accuracy", unit=100, best=max)


def pivoted(rows, quantities=(ACCURACY,)):
    columns = ["dataset", "algorithm", "accuracy", "accuracy_sd", "status", "reason"]
    frame = pd.DataFrame([(*row, "ok", "")[:6] for row in rows], columns=columns)
    return pivot(frame, "t", "Caption", rows={"dataset": "Set"}, columns="algorithm", quantities=quantities)


def texts(rows):
    return [[cell.text for cell in row] for row in rows]


def printed(table, width=80):
    console = Console(file=io.StringIO(), width=width)
    print_table(table, console)
    return console.file.getvalue()


def named(names):
    rows = [[Cell(name, notes=(name,)), Cell("1.50 ± 0.25", 1.5, 0.25, bold=True)] for name in names]
    return Table("../names", " ".join(names), [["Name", names[0]]], rows)


def test_pivot_shows_mean_sd_best_and_averages():
    table = pivoted(
        [("w", "b", 0.9, 0.01), ("w", "a", 0.8, 0.02), ("g", "b", 0.6, 0), ("g", "a", 0.600001, 0)]
    )
    assert texts(table.header + table.rows + table.footer) == [
        ["Set", "b", "a"],
        ["w", "90.00 ± 1.00", "80.00 ± 2.00"],
        ["g", "60.00 ± 0.00", "60.00 ± 0.00"],
        ["Average", "75.00", "70.00"],
    ]
    assert [[cell.bold for cell in row[1:]] for row in table.rows] == [[True, False], [True, True]]


def test_a_failure_shows_with_its_reason_and_its_row_leaves_every_average():
    rows = [("w", "a", 0.9, 0), ("w", "b", 0.8, 0), ("g", "a", 0.1, 0), ("h", "a", 0.2, 0)]
    table = pivoted([*rows, ("g", "b", None, None, "timed_out", "Too slow.")])
    assert texts(table.rows)[1:] == [["g", "10.00 ± 0.00", "timed out"], ["h", "20.00 ± 0.00", "–"]]
    assert texts(table.footer) == [["Average", "90.00", "80.00"]]
    assert list(table.footnotes) == ["Too slow.", "Not part of the run."]
    assert "leaves out g, h" in table.notes[0]


def test_an_algorithm_that_finished_nothing_leaves_the_others_their_averages():
    broken = [(name, "b", None, None, "failed", "No.") for name in "wg"]
    table = pivoted([("w", "a", 0.9, 0), ("g", "a", 0.7, 0), *broken])
    assert texts(table.footer) == [["Average", "80.00", "–"]]


def test_the_cheapest_is_not_bold_when_it_covers_less():
    rivals = [{"ttc": 1, "coverage": 0.4}, {"ttc": 5, "coverage": 1}, {"ttc": 9, "coverage": 1}]
    cells = Quantity("ttc", best=min, among="coverage").rival_cells(rivals)
    assert [cell.bold for cell in cells] == [False, True, False]


def test_two_results_for_a_cell_are_refused():
    with pytest.raises(ValueError, match="two results"):
        pivoted([("w", "a", 0.9, 0), ("w", "a", 0.8, 0)])


def test_a_wide_table_is_split_and_no_figure_is_cut():
    rows = [
        (d, f"algorithm_number_{i}", 0.5 + i / 100, 0.01) for d in ("wine", "ionosphere") for i in range(9)
    ]
    output = printed(pivoted(rows, [ACCURACY, Quantity("accuracy", "Share", sd=False)]))
    assert max(map(len, output.splitlines())) <= 80
    for i in range(9):
        assert f"algorithm_number_{i}" in output
        assert output.count(f"{50 + i}.00 ± 1.00") == 2


@pytest.mark.parametrize("name", [*NAMES, "良性"])
def test_names_stay_text(name):
    table = named([name])
    assert printed(table).count(name) == 4
    for html in (
        single_page(Report("r", [Section("s", [table])])).partition("<main>")[2],
        MarkdownIt().enable("table").render(to_markdown(table)),
    ):
        assert unescape(re.sub("<[^>]*>", "", html)).count(name) == 4
    word = docx.Document(io.BytesIO(to_word(Report("r", [Section("s", [table])], setup=name), {})))
    assert [cell.text for cell in word.tables[0].rows[1].cells] == [f"{name}a", "1.50 ± 0.25"]
    workbook = to_workbook({"t": table}, ENGLISH)
    sheet = pd.read_excel(io.BytesIO(workbook), "t", header=None, engine="calamine").to_numpy().tolist()
    assert sheet[1:3] == [["Name", name, f"{name} sd"], [f"{name} [a]", 1.5, 0.25]]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet2.xml")
    first = pd.read_csv(io.BytesIO(table_to_csv(table, ENGLISH))).iloc[0].tolist()
    assert first == ["'" * name.startswith("=") + name, 1.5, 0.25, f"Name: {name}"]


def test_control_characters_reach_no_output():
    table = named(["a\x1b[2Jb\nc\0"])
    assert table.rows[0][0].text == "a [2Jb c "
    assert docx.Document(io.BytesIO(to_word(Report("r", [Section("s", [table])]), {}))).tables


def test_latex_is_booktabs_with_spans_and_continues_a_long_table():
    rows = [(f"set{i}", "a_b", 0.5, 0.01) for i in range(60)]
    latex = Latex().table(pivoted(rows, [ACCURACY, Quantity("accuracy", "Share", sd=False)]), "t")
    assert r"\multicolumn{2}{c}{a\_b}" in latex
    assert r"set59 & 50.00$\pm$1.00 & 0.50 \\" in latex
    assert [latex.count(part) for part in (r"\toprule", r"\label", "Average")] == [2, 1, 1]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    write_report(
        Report("r", [Section("s", [named(NAMES), Table("δ é", "", [["a"]], [["b"]])])]), Folder(tmp_path)
    )
    command = ["pdflatex", "-halt-on-error", "-draftmode", "tables.tex"]
    done = subprocess.run(command, cwd=tmp_path / "tables", capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout


def test_file_names_are_safe_and_distinct():
    names = ["../x", "X", "ttc_良性", "ttc_恶性", "tables", "//"]
    assert file_names(names) == ["x", "x_2", "ttc_良性", "ttc_恶性", "tables_2", "item"]
    assert file_names(["a" * 40, "a" * 41], 31) == ["a" * 31, "a" * 29 + "_2"]
    assert file_names(["É", "e\u0301", "良" * 99], 31) == ["é", "é_2", "良" * 10]


def test_file_names_keep_to_what_the_file_system_can_spell(monkeypatch):
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    assert file_names(["ttc_良性", "ttc_恶性"]) == ["ttc", "ttc_2"]


def test_latex_counts_wrapped_lines_towards_a_page():
    latex = Latex().table(Table("t", "Long", [["Set", "Names"]], [["wine", "name, " * 30]] * 40), "t")
    assert (latex.count(r"\begin{table*}"), latex.count("wine")) == (2, 40)
