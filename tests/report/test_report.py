"""The report of a run, from made-up results."""

import ast
import io
import re
import subprocess
import sys
from pathlib import Path
from string import Formatter

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import rsbench.report
from rsbench.evaluation.metrics import METRICS
from rsbench.report import (
    Figure,
    Link,
    Quantity,
    Report,
    Section,
    build_report,
    charts,
    heat_maps,
    write_report,
)
from rsbench.report.formats import drawing
from rsbench.report.language import chinese
from rsbench.results.folder import Folder
from tests.made_up_results import DELTAS, algorithm, fail, made_up, tables_of, texts

MSDS = algorithm("msds", DELTAS, cost_sensitive=True, uses_scales=True)
SETS = [f"set{number}" for number in range(8)]


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    rivals = [MSDS, algorithm("fsiar", {"k": [0.1, 0.2], "epsilon": [0, 0.01]})]
    rivals.append(algorithm("cover", stands_in_for="the cited method"))
    path = tmp_path_factory.mktemp("full")
    results = made_up(path, SETS, rivals, ["knn", "svm"], ["whole_table", "nested"], "drawn", further=True)
    return results, build_report(results)


def test_each_protocol_has_its_own_tables(full):
    results, report = full
    tables = tables_of(report)
    assert len(tables) == len(report.tables)
    for name, protocol in {"accuracy_svm": "nested", "accuracy_svm_whole_table": "whole_table"}.items():
        stored = results.summary[
            (results.summary.protocol == protocol) & (results.summary.classifier == "svm")
        ]
        shown = [cell.number for row in tables[name].rows for cell in row[1:]]
        assert shown == pytest.approx((100 * stored.accuracy).tolist())
    assert [table.name for table in report.main_tables] == ["standings"]


def test_every_caveat_travels_with_its_table_or_figure(full):
    _, report = full
    for item in report.tables + report.figures:
        notes = " ".join([*item.notes, *getattr(item, "footnotes", ())])
        shown = repr(vars(item))
        accuracy = re.search(r"accuracy|macro f1|knn \(%\)", shown, re.IGNORECASE) and "ttc" not in item.name
        if item.name.endswith("whole_table") and accuracy:
            assert " is optimistic: the reducts" in notes, item.name
        if "TTC" in shown:
            assert "drawn at random" in notes, item.name
            assert "λ = 1.5" in notes, item.name
        if "'cover'" in shown:
            assert "cover stands in for the cited method" in notes, item.name
    tables = tables_of(report)
    assert [cell.text for cell in tables["ttc"].header[1][1:3]] == ["TTC", "Coverage (%)"]
    assert [cell.text for cell in tables["stability_knn"].header[1][1:3]] == ["Stability", "Accuracy (%)"]
    assert not any(name.startswith("frontier") and name.endswith("whole_table") for name in tables)


def test_the_verdict_comes_first_and_follows_the_figures(full):
    _, report = full
    assert report.sections[0].items[0].parts == [f"{report.verdicts[0]} ", Link("Evidence", "#ranks_knn")]
    assert report.verdicts[0].startswith(
        "Accuracy of knn: msds is 1st of 3 by mean rank: ahead of fsiar and cover."
    )
    assert re.search("significantly better than .*cover", report.verdicts[0])
    assert tables_of(report)["ranks_knn"].header[0][2].text == "msds wins/ties/loses"
    assert texts(tables_of(report)["ranks_knn"])[2][2:4] == ["8/0/0", "0.0078"]


def test_the_control_is_the_chosen_one_and_smaller_reducts_rank_first(tmp_path):
    def edit(tables, _):
        tables["summary"]["n_attributes"] = np.tile([9, 2], 8)

    report = build_report(made_up(tmp_path, SETS, control="second", edit=edit))
    assert "second is 2nd of 2 by mean rank: behind first. It is significantly worse" in report.verdicts[0]
    assert "ahead of first. It is significantly better than first" in report.verdicts[1]


@pytest.mark.parametrize(
    ("datasets", "algorithms", "sentence"),
    [
        (1, 3, "need at least two"),
        (3, 1, "need at least two"),
        (2, 3, "can find no difference"),
        (4, 3, "it needs 7"),
    ],
)
def test_too_small_a_run_gets_a_sentence(tmp_path, datasets, algorithms, sentence):
    report = build_report(made_up(tmp_path, SETS[:datasets], "abc"[:algorithms]))
    assert sentence in " ".join(report.verdicts)
    assert not re.search(r"\b(nan|inf)\b", str([report.verdicts, *map(texts, report.tables)]))


def test_failures_and_skipped_sets_are_told_and_left_out_of_tests(tmp_path):
    def edit(tables, manifest):
        fail(tables, "set1", "b", "timed_out", "Too slow.")
        manifest["datasets"].append({"name": "qsar", "status": "skipped", "reason": "No copy."})

    report = build_report(made_up(tmp_path, SETS, "abc", costs="given", further=True, edit=edit))
    tables = tables_of(report)
    assert "missing, on qsar and set1" in " ".join(report.verdicts)
    assert "over 7 data sets" in tables["ranks_knn"].notes[0]
    assert report.main_tables[1].name == "failures"
    assert [row[-1] for row in texts(tables["failures"])] == ["No copy.", "Too slow."]
    assert "Left out for missing results: set1." in tables["ranks_knn"].notes
    for name in (
        "accuracy_knn",
        "size",
        "ttc",
        "stability_knn",
        "noise_labels_knn",
        "cost_draws",
        "timing_rows",
    ):
        assert "Too slow." in tables[name].footnotes, name


def test_an_algorithm_limited_to_one_data_set_does_not_cost_the_others_their_tests(tmp_path):
    def edit(tables, _):
        tables["summary"] = tables["summary"].query("algorithm != 'c' or dataset == 'set0'")

    ranks = tables_of(build_report(made_up(tmp_path, SETS, "abc", edit=edit)))["ranks_knn"]
    assert [row[0] for row in texts(ranks)] == ["a", "b"]
    assert "Left out for missing results: c." in ranks.notes


def test_a_run_whose_data_sets_were_all_skipped_has_a_report(tmp_path):
    def edit(tables, manifest):
        fail(tables, "qsar", "msds", "skipped", "No copy.")
        tables |= {name: table[:0] for name, table in tables.items() if name != "summary"}
        manifest["datasets"] = [{"name": "qsar", "status": "skipped", "reason": "No copy."}]

    report = build_report(made_up(tmp_path, ["qsar"], [MSDS], edit=edit))
    write_report(report, Folder(tmp_path))
    assert texts(tables_of(report)["overview"]) == [["qsar", "knn", "skipped"]]


def test_an_algorithm_without_coverage_gets_no_column_for_it(tmp_path):
    def edit(tables, _):
        tables["summary"].loc[tables["summary"].algorithm == "second", "coverage"] = np.nan

    tables = tables_of(build_report(made_up(tmp_path, costs="given", edit=edit)))
    assert [cell.text for cell in tables["ttc"].titles[1:]] == [
        "first: TTC",
        "first: Coverage (%)",
        "second: TTC",
    ]
    assert [cell.text for cell in tables["coverage"].titles[1:]] == ["first"]


@pytest.mark.parametrize("protocol", ["nested", "whole_table"])
def test_a_run_in_which_nothing_finished_has_a_report(tmp_path, protocol):
    def edit(tables, _):
        for dataset in ("wine", "glass"):
            fail(tables, dataset, "msds")
            fail(tables, dataset, "b")

    results = made_up(tmp_path, algorithms=[MSDS, "b"], protocols=[protocol], further=True, edit=edit)
    report = build_report(results)
    write_report(report, Folder(tmp_path))
    assert texts(tables_of(report)["accuracy_knn"])[0] == ["wine", "failed", "failed"]
    assert not report.figures


def test_a_sweep_shows_its_grid(tmp_path):
    results = made_up(tmp_path, ["wine"], [MSDS], costs="drawn")
    table = next(table for table in build_report(results).main_tables if table.name == "grid_msds")
    assert [row[1] for row in texts(table)] == ["-2", "-1.5", "-1", "-0.5", "0"]
    assert [row[3].number for row in table.rows] == results.grid.ttc.tolist()
    assert [row[3].bold for row in table.rows] == (results.grid.ttc == results.grid.ttc.min()).tolist()


def test_classifiers_that_chose_different_reducts_get_their_own_rows(tmp_path):
    def edit(tables, _):
        summary = tables["summary"]
        summary.loc[summary.classifier == "svm", ["n_attributes", "parameters"]] = 2.0, ""
        fold = {"protocol": "nested", "dataset": "wine", "algorithm": "msds", "classifier": "svm"}
        choices = [(-1, True), (-1, True), (0, True), (0, False), (0, False)]
        folds = [fold | {"parameters": f'{{"delta": {d}}}', "chosen": chosen} for d, chosen in choices]
        others = tables["folds"].assign(chosen=False)
        tables["folds"] = pd.concat([others, pd.DataFrame(folds).assign(accuracy=0.5)])

    tables = tables_of(
        build_report(made_up(tmp_path, ["wine"], [algorithm("msds", DELTAS)], ["knn", "svm"], edit=edit))
    )
    assert texts(tables["size"])[1] == ["wine", "svm", "2.0 ± 0.0"]
    assert texts(tables["parameters"]) == [["wine", "knn", "δ=0"], ["wine", "svm", "δ=-1 (2/3)"]]
    assert len(tables["time"].rows) == 1


def test_only_unproven_searches_show_a_gap(tmp_path):
    def edit(tables, _):
        tables["reducts"] = tables["reducts"].assign(
            ttc=200.0, lower_bound=[150, None, 200, None], optimal=[False, None, True, None]
        )

    report = build_report(made_up(tmp_path, algorithms=["min_cost", "other"], costs="given", edit=edit))
    assert texts(report.main_tables[1]) == [["wine", "min_cost", "1/1", "200.0", "150.0", "25.00"]]


def test_cost_draws_average_the_chosen_points_only(tmp_path):
    def edit(tables, _):
        draws = tables["cost_draws"].assign(ttc=[10, 20, 30, 40, 50])
        tables["cost_draws"] = pd.concat([draws.assign(ttc=999, chosen=False), draws])

    report = build_report(made_up(tmp_path, ["wine"], ["a"], further=True, edit=edit))
    assert texts(tables_of(report)["cost_draws"]) == [["wine", "uniform", "30.0 ± 15.8", "100.0"]]


def test_writing_makes_every_file_and_sweeps_only_its_own(tmp_path):
    write_report(build_report(made_up(tmp_path, ["../x"], [MSDS], ["<b>k</b>"])), Folder(tmp_path))
    files = ["setup.txt", "figures/grid_msds.png", "figures/grid_msds.pdf", "tables/tables.xlsx"]
    files += ["tables/tables.docx", *(f"tables/accuracy_b_k_b.{kind}" for kind in ("csv", "md", "tex"))]
    assert all((tmp_path / name).stat().st_size for name in files)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;k" in page
    assert "<b>" not in page
    assert all(target.startswith("data:") for target in re.findall('src="([^"]*)"', page))

    (tmp_path / "tables/mine.md").write_text("mine", encoding="utf-8")
    write_report(Report("Summary", [Section("Papers", [Link("msds", "a b/report.html")])]), Folder(tmp_path))
    assert [path.name for path in tmp_path.glob("*/*")] == ["mine.md"]
    assert 'href="a%20b/report.html"' in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_users_file_is_not_overwritten(tmp_path):
    (tmp_path / "report.html").write_text("mine", encoding="utf-8")
    write_report(Report("r", []), Folder(tmp_path))
    assert (tmp_path / "report.rsbench-new.html").exists()
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == "mine"


def test_every_kind_of_figure_is_drawn_with_names_as_text(full):
    frame = pd.DataFrame(
        {"dataset": "$\\nosuch$ 良性", "x": [1, 2, 1, 2], "y": [1, 1, 2, 2], "z": [1, 2, 3, None]}
    )
    frame["name"] = ["_a", "$\\b$"] * 2
    z, labels = Quantity("z", "$\\z$"), {"x_label": "x", "y_label": "y"}
    figures = [
        Figure("words", "", charts(frame, "name", z, x_label="x", lines="name", log_y=True)),
        Figure("heat", "", heat_maps(frame, "x", "y", z, **labels)),
        Figure("surface", "", heat_maps(frame, "x", "y", z, surface=True, **labels)),
        next(figure for figure in full[1].figures if figure.name == "critical_difference_knn"),
    ]
    for figure in figures:
        files = drawing.draw(figure, {})
        assert np.asarray(Image.open(io.BytesIO(files["png"])).convert("L")).std() > 5
        assert files["pdf"].startswith(b"%PDF")


def test_a_figure_is_drawn_again_only_when_it_changed():
    def figure(value):
        frame = pd.DataFrame({"dataset": "d", "x": [1, 2], "y": [1, value]})
        return Figure("f", "", charts(frame, "x", Quantity("y"), x_label="x"))

    files = drawing.draw(figure(2), {})
    assert drawing.draw(figure(2), files) is files
    assert drawing.draw(figure(3), files)["png"] != files["png"]


def test_the_page_says_when_no_chinese_font_is_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(drawing, "chinese_font", list)
    write_report(build_report(made_up(tmp_path, ["良性"], [algorithm("a", DELTAS)])), Folder(tmp_path))
    assert "No Chinese font" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_set_up_states_a_shared_grid_and_departure_once(tmp_path):
    twins = [algorithm(label, DELTAS, departure="Ties go first.") for label in "ab"]
    setup = build_report(made_up(tmp_path, algorithms=[*twins, algorithm("c", departure="It stops.")])).setup
    assert "For a and b we tried" in setup and setup.count("we tried") == 1
    assert "Our a and b depart from their sources. Ties go first." in setup and setup.count("Ties") == 1
    assert "Our c departs from its source. It stops." in setup


def test_chinese_headings_captions_and_set_up(tmp_path):
    report = build_report(made_up(tmp_path, algorithms=[MSDS, "b"], language="zh"))
    assert report.sections[0].title == "结论"
    assert tables_of(report)["accuracy_knn"].caption == "knn 的准确率（%），嵌套验证"
    assert "分层 2 折交叉验证" in report.setup


def test_every_template_has_a_translation_with_the_same_fields():
    def fields(template):
        return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}

    used = {
        node.args[0].value
        for path in Path(rsbench.report.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "say"
    }
    used |= {metric.title for metric in METRICS.values() if metric.is_built_in} | {"; "}
    template = Path(rsbench.report.__file__).parent / "formats/templates/page.html"
    used |= set(re.findall(r'say\("(.*?)"', template.read_text(encoding="utf-8")))
    assert used == set(chinese())
    assert all(fields(english) == fields(translation) for english, translation in chinese().items())


def test_a_report_needs_no_scikit_learn_numba_or_pyplot(tmp_path):
    made_up(tmp_path, ["wine"], [algorithm("a", DELTAS)])
    script = (
        "import sys, pathlib; from rsbench.report import build_report, write_report;"
        "from rsbench.results.reading import Results; from rsbench.results.folder import Folder;"
        "path = pathlib.Path(sys.argv[1]); write_report(build_report(Results(path)), Folder(path));"
        "print({'sklearn', 'numba', 'matplotlib.pyplot'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr
