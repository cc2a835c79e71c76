"""A reviewer's own paper folder."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rsbench.papers.leak_free import leak_free_plan
from rsbench.papers.planning import chosen_papers
from rsbench.papers.printed import read_printed
from rsbench.progress import silent
from rsbench.results.reading import Results
from rsbench.shipped import EXAMPLES
from tests.cli.typed import patients, read, write
from tests.papers.links import dead_links

CONFIG = """
datasets: [patients.csv, twins.csv]
algorithms: [{name: theirs, column: [1, 3]}, {name: fixed, label: by_age, attributes: [age]}]
classifiers: [{name: knn, n_neighbors: 1}]
validation: {protocol: whole_table, folds: 4, duplicates: split}
control: theirs
"""
PLUGIN = "def theirs(X, y, column=0):\n    return [column]\n"
HEADER = "table,dataset,algorithm,classifier,quantity,printed,printed_sd\n"
PRINTED = f"""{HEADER}1,patients,theirs,knn,accuracy,100.00,0.00
1,patients,by_age,knn,accuracy,99.10,0.50
1,patients,Rival 7,knn,accuracy,80.00,
1,private,theirs,knn,accuracy,70.00,
2,patients,by_age,,attributes,1,
"""


@pytest.fixture
def folder(cli):
    """In twins.csv nothing predicts the class, but every row stands four times."""
    table = patients("mine/patients.csv")
    random = np.random.default_rng(0)
    noise = table.assign(glucose=random.random(40), mri=random.random(40))
    write("mine/twins.csv", pd.concat([noise] * 4).to_csv(index=False))
    write("mine/config.yaml", CONFIG)
    write("mine/printed.csv", PRINTED)
    write("theirs.py", PLUGIN)
    return Path("mine")


def test_a_folder_gives_comparisons_verdicts_and_the_fall(cli, folder):
    cli("reproduce mine --plugin theirs.py --out out --jobs 1")
    compared = read("out/comparison.csv")
    assert compared.judgement.tolist() == ["equal", "differs", "no result", "no result", "equal"]
    assert compared.note[2] == "The config has no algorithm Rival 7."
    verdicts = read("out/claims.csv").set_index(["claim", "protocol"]).verdict
    assert list(verdicts["theirs beats all attributes in accuracy with knn"].index) == [
        *("whole_table", "nested", "leak_free")
    ]
    assert verdicts["theirs beats by_age in accuracy with knn", "whole_table"] == "holds"
    assert set(verdicts["theirs beats Rival 7"]) == {"cannot be tested"}
    fall = read("out/fall.csv").query("algorithm == 'theirs'").set_index("dataset")
    assert fall.nested["twins"] > 95 and fall.leak_free["twins"] < 70
    assert fall.by_leaks["twins"] > 25 and not fall.by_reading.any()
    assert fall.changes.to_dict() == {"patients": "", "twins": "160 rows grouped into 40 cases"}
    assert Results(Path("out/mine/leak_free")).summary.dataset.unique().tolist() == ["twins"]
    assert dead_links(Path("out")) == []

    write("mine/printed.csv", PRINTED.replace("99.10", "98.76"))
    assert "Classifying" not in cli("reproduce mine --plugin theirs.py --out out --jobs 1").stderr
    assert "98.76" in Path("out/mine/pages/paper.html").read_text(encoding="utf-8")

    before = Path("out/comparison.csv").read_bytes()
    assert b"98.76" in before
    shutil.rmtree(folder)
    Path("out/comparison.csv").unlink()
    cli("report out")
    assert Path("out/comparison.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "has no figures"),
        ("table,dataset,algorithm,classifier,printed\n1,patients,theirs,knn,9", "has no column 'quantity'"),
        (PRINTED.replace("printed_sd", "printed_std"), "did you mean 'printed_sd'?"),
        (HEADER + "1,patients,theirs,knn,accuracy,high,", "row 2: printed cannot be 'high'"),
        (HEADER + "1,patients,theirs,knn,accuracy,,", "row 2: it has no printed"),
        (HEADER + "1,patients,theirs,knn,accuracy,0.95,", "write 95 for 0.95"),
        (HEADER + "1,patients,theirs,knn,accuracy,951,", "at most 100"),
        (HEADER + "1,patiens,theirs,knn,accuracy,95,", "did you mean 'patients'?"),
        (HEADER + "1,patients,thiers,knn,accuracy,95,", "did you mean 'theirs'?"),
        (HEADER + "1,patients,theirs,knn,acuracy,95,", "did you mean 'accuracy'?"),
        (HEADER + "1,patients,theirs,,attributes,a1 a3,", "should list numbers from 1"),
        (HEADER + "1,wine,theirs,knn,accuracy,95,", "no row names a data set and an algorithm"),
        (PRINTED + "1,Patients,THEIRS,KNN,accuracy,95,", "row 7: it gives the same cell of Table 1 as row 2"),
    ],
)
def test_a_bad_printed_file_is_refused_before_any_work(cli, folder, text, message):
    write("mine/printed.csv", text)
    line = cli.refusal("reproduce mine --plugin theirs.py")
    assert message in line and "printed.csv" in line


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("config.yaml", CONFIG.replace("control: theirs", ""), "add the key `control`"),
        ("paper.yaml", "titel: Mine", "line 1: there is no key 'titel' here; did you mean 'title'?"),
        ("paper.yaml", "compared: [theirs, by_ages]", "did you mean 'by_age'?"),
        ("paper.yaml", "caveats: [{table: 1}]", "note is missing"),
    ],
)
def test_the_other_files_are_checked_too(cli, folder, file, text, message):
    write(f"mine/{file}", text)
    assert message in cli.refusal("reproduce mine --plugin theirs.py")


def test_what_is_no_paper_folder_is_refused(cli, folder):
    assert "--plugin" in cli.refusal("reproduce mine")
    assert "give the paper's folder" in cli.refusal("reproduce mine/config.yaml")
    (folder / "printed.csv").unlink()
    assert "mine has no printed.csv" in cli.refusal("reproduce mine")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "Table,Dataset,Algorithm,Classifier,Quantity,Printed,Printed SD\r\n"
            "{0}92.1,0.6\r\n{1}7.25,1\r\n,,,,,,",
            "utf-8-sig",
        ),
        ("table;dataset;algorithm;classifier;quantity;printed;printed_sd\r\n{0}92,1;0,6\r\n{1}7,25;1", "gbk"),
        (
            "table\tdataset\talgorithm\tclassifier\tquantity\tprinted\r\n{0}92.10% ± 0.60\r\n{1}7.25±1",
            "utf-16",
        ),
    ],
)
def test_files_as_excel_saves_them_give_the_same_figures(tmp_path, text, encoding):
    delimiter = text[5]
    rows = [delimiter.join(["1", name, "m", "knn", "accuracy", ""]) for name in ("心脏病数据", "wine")]
    (tmp_path / "printed.csv").write_bytes(text.format(*rows).encode(encoding))
    found = read_printed(tmp_path / "printed.csv")
    assert [(each.dataset, float(each.printed), float(each.printed_sd), each.digits) for each in found] == [
        ("心脏病数据", 92.1, 0.6, 2),
        ("wine", 7.25, 1, 2),
    ]


def test_the_leak_free_run_reads_by_default_and_keeps_the_prices():
    [chosen] = chosen_papers(["msds"], ["wine", "wpbc", "musk", "abalone"])
    file, plan = chosen.planned(silent)
    clean, changes = leak_free_plan(file, plan, ["msds"], silent)
    assert changes == {
        "musk": {"leaks": ["476 rows grouped into 92 cases"], "reading": []},
        "wpbc": {"leaks": ["time left out"], "reading": []},
        "abalone": {"leaks": [], "reading": ["a code read as nominal"]},
    }
    assert [each.label for each in clean.algorithms] == ["msds"]
    assert clean.config.validation.protocol == ["nested"] and clean.config.outliers == "clip"
    theirs, ours = ({each.name: each.costs for each in each.datasets}["wpbc"] for each in (plan, clean))
    assert ours == {name: cost for name, cost in theirs.items() if name != "time"}


def test_init_starts_a_folder_that_plans(cli):
    assert "rsbench reproduce mine" in cli("init --paper mine").stdout
    assert "exists already" in cli.refusal("init --paper mine")
    [chosen] = chosen_papers(["mine"], [])
    assert chosen.datasets == ["heart", "autos"] and len(chosen.paper.printed) == 8


def test_the_fourth_paper_is_a_folder_whose_every_figure_is_run():
    [chosen] = chosen_papers([str(EXAMPLES / "fruar")], [])
    assert {each.dataset for each in chosen.paper.printed} == set(chosen.datasets)
    assert len(chosen.paper.printed) == 84 and not chosen.paper.is_shipped
