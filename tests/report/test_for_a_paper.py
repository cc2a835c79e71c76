"""Styles, display names, ranks and signs, the usual figures, and the files that an author pastes from."""

import re
import shutil
import subprocess

import docx
import numpy as np
import pandas as pd
import pytest

from rsbench.errors import InputError
from rsbench.report import (
    Cell,
    Chart,
    Figure,
    Options,
    Report,
    Section,
    Series,
    Table,
    build_report,
    write_report,
)
from rsbench.report.display import check_names
from rsbench.report.figure import width_of
from rsbench.report.formats import drawing, figure_layout
from rsbench.report.formats.latex import Latex, escape
from rsbench.report.formats.markdown import to_markdown
from rsbench.report.formats.spreadsheets import table_to_csv
from rsbench.report.formulas import plain_text
from rsbench.report.language import ENGLISH
from rsbench.report.styles import STYLES
from rsbench.results.folder import Folder
from tests.made_up_results import algorithm, made_up, tables_of, texts

RADII = {"radius": [0.1, 0.2, 0.3]}
EIGHT = [
    algorithm("neighborhood_dependency", RADII),
    algorithm("mine", RADII, is_plugin=True),
    *("fuzzy_quickreduct", "mrmr", "relieff", "msds", "fruar", "all_attributes"),
]
SETS = ["cardiotocography", "wine", "$5"]
NAMES = {"mine": r"FS-$\delta_1$", "wine": "Wine", "knn": "3-NN"}


def wide_spreads(tables, _):
    tables["summary"]["accuracy_sd"] = 0.1234


@pytest.fixture(scope="module")
def eight(tmp_path_factory):
    path = tmp_path_factory.mktemp("eight")
    return made_up(path, SETS, EIGHT, costs="drawn", edit=wide_spreads, report={"names": NAMES})


@pytest.mark.parametrize("style", STYLES)
def test_eight_algorithms_fit_one_table(eight, style):
    tables = tables_of(build_report(eight))
    for name in ("accuracy_knn", "size", "ttc", "stability_knn"):
        latex = Latex(STYLES[style]).table(tables[name], name)
        assert (latex.count(r"\begin{table*}"), latex.count(r"\toprule")) == (1, 1), name
    assert r"\begin{table}" in Latex(STYLES[style]).table(Table("t", "", [["a", "b"]], [["c", 1]]), "t")


@pytest.mark.parametrize(
    ("style", "options", "kind"),
    [("ieee", "journal", "IEEEtran"), ("elsevier", "preprint,12pt", "elsarticle")],
)
def test_tables_compile_in_the_journals_class_within_its_margins(eight, tmp_path, style, options, kind):
    if (
        not shutil.which("kpsewhich")
        or subprocess.run(["kpsewhich", f"{kind}.cls"], capture_output=True).returncode
    ):
        pytest.skip(f"needs LaTeX with {kind}")
    report = build_report(eight, Options(style=style))
    latex = Latex(STYLES[style], report.formulas)
    body = "\\clearpage\n".join(latex.table(table, table.name) for table in report.tables)
    preamble = rf"\documentclass[{options}]{{{kind}}}\usepackage{{booktabs,graphicx}}"
    (tmp_path / "paper.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout
    assert not re.search(b"Overfull|Float too large", done.stdout)


def test_a_plug_in_is_the_control_and_display_names_change_no_file_name(eight):
    report = build_report(eight)
    assert report.verdicts[0].startswith("Accuracy of 3-NN: FS-δ₁ is 2nd of 8")
    assert report.setup.startswith("We compared FS-δ₁ with neighborhood_dependency,")
    assert {"accuracy_knn", "grid_mine", "ranks_knn"} <= set(tables_of(report))
    latex = Latex(formulas=report.formulas).table(tables_of(report)["accuracy_knn"], "t")
    assert all(text in latex for text in (r"FS-$\delta_1$", "Wine", r"\$5"))


def test_mathematics_has_a_plain_form_and_is_checked():
    names = [r"$\ell_{2,1}$-norm", r"FS$^{\mathrm{new}}$", r"\$5 or \$6", "$5"]
    assert list(map(plain_text, names)) == ["ℓ₂,₁-norm", "FS^new", "$5 or $6", "$5"]
    for name in (r"$\input{notes}$", r"$\nosuch$", "$50%$"):
        with pytest.raises(InputError, match="cannot be set"):
            plain_text(name)
    with pytest.raises(InputError, match="a and b would look alike"):
        check_names({"a": "b"}, [["a", "b"]])


def test_a_lone_greek_letter_is_a_symbol_and_words_stay_text():
    assert escape("δ=1, Ελλάδα, Москва") == r"$\delta$=1, Ελλάδα, Москва"
    assert "fontspec" in Latex().document({"t": "Москва"}, "en")


def test_ranks_and_signs_stand_in_cells_but_not_in_the_csv(tmp_path):
    def edit(tables, _):
        folds = pd.concat(tables["folds"].query("fold == 1").assign(fold=fold) for fold in range(1, 11))
        wobble = np.random.default_rng(0).normal(0, 0.01, len(folds))
        tables["folds"] = folds.assign(
            accuracy=folds.algorithm.map({"a": 0.9, "b": 0.7, "c": 0.7, "d": 0.5}) + wobble
        )
        tables["summary"]["accuracy"] = [0.9, 0.7, 0.7, 0.5] * 2

    results = made_up(tmp_path, algorithms="abcd", control="b", edit=edit)
    table = tables_of(build_report(results))["accuracy_knn"]
    assert [(cell.rank, cell.sign) for cell in table.rows[0][1:]] == [
        ("1", "◦"),
        ("2.5", ""),
        ("2.5", ""),
        ("4", "•"),
    ]
    assert "50.00 ± 1.00 (4)•" in to_markdown(table)
    assert "•" not in table_to_csv(table, ENGLISH).decode()
    plain = made_up(tmp_path, algorithms="abcd", edit=edit, report={"marks": False, "ranks": False})
    assert not re.search("[•◦]|rank", to_markdown(tables_of(build_report(plain))["accuracy_knn"]))


def test_alpha_decides_the_verdict_and_the_critical_values(tmp_path):
    results = made_up(tmp_path, [f"set{number}" for number in range(8)], "abc", report={"alpha": 0.001})
    strict, usual = build_report(results), build_report(results, Options(alpha=0.05))
    assert "significantly better" in usual.verdicts[0] and "significantly" not in strict.verdicts[0]
    # F(2, 14) at 0.05, and the two critical differences from Demšar's q of 2.343 and 2.241.
    assert texts(tables_of(usual)["friedman"])[0][-3:] == ["3.74", "1.17", "1.12"]
    assert texts(tables_of(strict)["friedman"])[0][-3] == "11.78"


def test_the_sd_over_repeats_is_that_of_their_means(tmp_path):
    def edit(tables, manifest):
        folds = pd.concat(tables["folds"].assign(repeat=repeat) for repeat in (1, 2, 3))
        tables["folds"] = folds.assign(accuracy=0.2 * folds.fold + 0.02 * folds.repeat)
        manifest["config"]["validation"]["repeats"] = 3

    table = tables_of(build_report(made_up(tmp_path, edit=edit), Options(sd="repeats")))["accuracy_knn"]
    assert table.rows[0][1].sd == pytest.approx(2)
    assert "over 3 repeats" in table.notes[0]
    single = tables_of(build_report(made_up(tmp_path), Options(sd="repeats")))["accuracy_knn"]
    assert single.rows[0][1].sd is None and "single repeat" in single.notes[0]


def test_curves_overlay_the_algorithms_with_all_attributes_as_a_line(eight):
    figures = {figure.name: figure for figure in build_report(eight).figures}
    stored = eight.grid.query("dataset == 'wine'").set_index("algorithm")
    panel = figures["curves_radius_knn"].panels[1]
    assert panel.title == "Wine"
    assert [(series.kind, series.x) for series in panel.series] == [
        *[("line", RADII["radius"])] * 2,
        ("level", []),
    ]
    assert panel.series[1].y == pytest.approx(100 * stored.accuracy["mine"].to_numpy())
    assert panel.series[2].y == pytest.approx([100 * stored.accuracy["all_attributes"]])
    sizes = figures["curves_size_knn"].panels[1].series
    assert len(sizes) == 8 and sizes[1].x == sorted(stored.n_attributes["mine"])


def test_a_figure_of_many_algorithms_keeps_the_control_and_the_best(tmp_path):
    algorithms = [*(f"rival{number}" for number in range(20)), algorithm("mine", RADII, is_plugin=True)]
    [figure] = [
        f for f in build_report(made_up(tmp_path, algorithms=algorithms)).figures if "curves" in f.name
    ]
    assert [series.label for series in figure.panels[0].series] == [*algorithms[:7], "mine"]
    assert "Of 21 algorithms" in figure.full_caption


def test_a_style_sets_widths_and_panel_letters_and_caveats_stay_out_of_the_image():
    charts = [Chart(title, "x", "y", [Series("", [1, 2], [1, 2])]) for title in ("wine", "iris")]
    canvas = figure_layout.compose(Figure("f", "Caption", charts, ["A caveat."]), [], STYLES["ieee"], {})
    assert [axes.get_title() for axes in canvas.axes] == ["(a) wine", "(b) iris"]
    assert canvas.get_figwidth() == pytest.approx(7.16, abs=0.01) and not canvas.texts
    png = drawing.draw(Figure("f", "", charts[:1]), {}, style=STYLES["elsevier"], extensions=["png"])["png"]
    assert width_of(png) / 72 * 25.4 == pytest.approx(90, abs=0.2)


def test_a_paper_takes_the_tables_that_it_needs_or_those_asked_for(eight, caplog):
    def names(*wanted):
        items = build_report(eight, Options(tables=wanted)).paper_items
        return [item.name for item in items if isinstance(item, Table)]

    tests = ["friedman", "ranks_knn", "ranks_size", "ranks_ttc"]
    assert names() == ["datasets", "accuracy_knn", "size", "ttc", "stability_knn", *tests]
    assert names("time", "accuracy", "sise") == ["time", "accuracy_knn"]
    assert "'sise'" in caplog.text
    assert names("all") == list(tables_of(build_report(eight)))


def test_the_word_file_numbers_its_tables_and_figures_and_holds_no_advice(tmp_path):
    table = Table("t", "Scores", [["a"]], [[Cell("b")]], notes=["A note."], advice=["Use the tool."])
    other = Table("other", "Other", [["a"]], [["b"]])
    figure = Figure("f", "Curve", [Chart("", "x", "y", [Series("", [1, 2], [1, 2])])], ["A caveat."])
    write_report(Report("r", [Section("s", [table, other, figure])], for_paper=["t", "f"]), Folder(tmp_path))
    word = docx.Document(tmp_path / "tables/tables.docx")
    paragraphs = ["".join(each._p.xpath(".//w:t/text()")) for each in word.paragraphs]
    assert list(filter(None, paragraphs)) == ["Table 1. Scores", "A note.", "Fig. 1. Curve. A caveat."]
    assert len(word.inline_shapes) == 1
    files = {
        name: (tmp_path / name).read_text("utf-8")
        for name in ("tables/t.tex", "tables/tables.tex", "figures/f.tex")
    }
    assert "Use the tool" not in files["tables/t.tex"] and "other" not in files["tables/tables.tex"]
    assert r"\caption{Curve. A caveat.}" in files["figures/f.tex"]
    assert (tmp_path / "tables/other.tex").exists()
