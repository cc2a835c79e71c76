"""The other commands, as typed."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat

import rsbench
from rsbench.experiment.config.loading import load_config
from rsbench.experiment.planning.plan import make_plan
from rsbench.papers.sweeps import sweep_config
from tests.cli.typed import patients, read, write

pytestmark = pytest.mark.usefixtures("no_files_of_reports")

IMPORTING = """
datasets: [patients.csv]
algorithms: [{name: imported, label: mine, file: reducts.csv, index_base: 1}]
classifiers: [cart]
validation: {folds: 2}
"""


@pytest.fixture(autouse=True)
def table(cli):
    return patients()


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "rsbench", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "typer" in imported and "reproduce" in finished.stdout
    assert not imported & {"numpy", "pandas", "sklearn", "scipy", "numba", "matplotlib", "pydantic", "yaml"}


def test_the_version_and_an_unknown_option(cli):
    assert cli("--version").stdout == f"rsbench {rsbench.__version__}\n"
    assert "--dry-run" in cli("run c.yaml --dryrun", code=2).stderr


def test_run_prints_results_and_writes_its_folder(cli):
    write("study.yaml", "datasets: [patients.csv]\nalgorithms: [msds]\nclassifiers: [cart]")
    outcome = cli("run study.yaml --jobs 1 --set folds=4 --set delta=-1,0")
    assert "100.00 ± 0.00" in outcome.stdout and "report.html" in outcome.stderr
    assert "Reducing" in outcome.stderr and "Reducing" not in outcome.stdout
    assert len(read("results/study/folds.csv")) == 8
    assert "patients.csv is a file" in cli.refusal("run study.yaml --out patients.csv")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only text for names")
def test_a_file_named_in_another_encoding(cli):
    patients("data/\udcb1\udced.csv")
    assert "glucose" in cli("reduce data/\udcb1\udced.csv --no-accuracy").stdout
    write("c.yaml", "datasets: data\nalgorithms: msds\nclassifiers: cart")
    cli("run c.yaml --jobs 1 --set folds=2")
    assert read("results/c/summary.csv").dataset.tolist() == [r"\xb1\xed"]


def test_a_sweep_saves_a_config_that_gives_the_same_results(cli):
    cli("sweep --delta -1:0:0.5 --dataset patients.csv --drop age --jobs 1 --set folds=3 --out first")
    cli("run first/sweep_delta.yaml --jobs 1 --out second")
    first, second = (
        read(f"{name}/folds.csv").drop(columns="seconds", errors="ignore") for name in ("first", "second")
    )
    assert first.equals(second) and len(first) == 3 * 3 * 3
    assert {json.loads(point)["delta"] for point in first.parameters} == {-1, -0.5, 0}
    assert "age" not in "".join(read("first/reducts.csv").attributes)


@pytest.mark.parametrize(
    ("ranges", "entry", "present", "absent"),
    [
        ({"delta": "-4:0:0.5"}, {"name": "msds", "delta": "-4:0:0.5"}, "glass", "qsar"),
        ({"k": "0.1,0.2", "m": "1"}, {"name": "fsiar", "k": [0.1, 0.2], "m": 1}, "sonar", "scadi"),
        ({"radius": "[0.1 0.2]"}, {"name": "neighborhood", "radius": [0.1, 0.2]}, "heart", "drivface"),
    ],
)
def test_the_parameter_picks_the_algorithm_and_the_bundled_sets(ranges, entry, present, absent):
    config = sweep_config(ranges, [], {}, None)
    names = [dataset.name for dataset in load_config(config).config.datasets]
    assert config["algorithms"] == [entry] and present in names and absent not in names


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "give the values of one algorithm"),
        ("--delta -1 --k 0.1", "give the values of one algorithm"),
        ("--delta -4:0.5:0", "so write -4:0:0.5"),
        ("--k 2", "k cannot be 2"),
        ("--k 0.1 --dataset wien", "did you mean 'wine'?"),
    ],
)
def test_a_bad_sweep(cli, options, message):
    assert message in cli.refusal(f"sweep {options}")


def test_datasets_lists_the_catalogue(cli):
    assert "wine 178 13 3 bundled" in cli("datasets").words
    assert "Fisher (1936)" in cli("datasets iris").words


def test_datasets_inspects_a_file(cli):
    write("t.csv", "x|ward|class\n1.5|a|p\n1.5|a|q\n?|b|p\n4|b|p\n4|b|p\n")
    words = cli("datasets t.csv --set 'delimiter=|'").words
    for expected in (
        "5 rows",
        "x numeric 2 1 1.5 4",
        "ward nominal 2 0",
        "p (4), q (1)",
        "Consistency: 60.0%",
    ):
        assert expected in words
    assert "Gaps: 1. Duplicate rows: 1." in words
    assert "no option 'base'" in cli.refusal("datasets t.csv --set base=1")


def test_init_writes_a_plugin_that_passes_its_checks_and_never_overwrites(cli):
    advice = cli("init").stdout
    assert "rsbench compare my_algorithm.py" in advice
    assert "rsbench run my_experiment.yaml --plugin my_algorithm.py" in advice
    marks = [line.split()[0] for line in cli("check my_algorithm.py").stdout.splitlines()]
    assert marks[0] == "fisher_forward" and set(marks[1:]) == {"ok"}
    plan = cli("run my_experiment.yaml --plugin my_algorithm.py --dry-run --set datasets=wine").words
    assert "wine fisher_forward 6 10" in plan
    write("my_algorithm.py", "mine")
    assert "exists already" in cli.refusal("init")
    assert Path("my_algorithm.py").read_text(encoding="utf-8") == "mine"


def test_a_run_leaves_the_published_league_alone_and_says_so_before_any_work(cli):
    published = Path("results/league")
    published.mkdir(parents=True)
    write("results/league/report.html", "published")
    assert "give another folder with --out" in cli.refusal("run league")
    assert [file.read_text(encoding="utf-8") for file in published.iterdir()] == ["published"]


def test_init_writes_the_course_marks(cli):
    cli("init marks --example course_marks")
    assert "course_marks msds 5 10" in cli("run marks/course_marks.yaml --dry-run").words
    assert "patients.csv" in cli.refusal("init patients.csv")


def test_exported_folds_are_those_that_a_run_tests_on(cli, table):
    write("c.yaml", IMPORTING)
    cli("folds c.yaml --set repeats=2")
    folds, variables = read("results/c_folds/patients_folds.csv"), loadmat("results/c_folds/patients.mat")
    assert np.array_equal(variables["folds"], folds[["repeat_1", "repeat_2"]])
    assert np.array_equal(variables["X"][:, 1], table.glucose) and folds["class"].equals(table.diagnosis)
    assert variables["y"][:3, 0].tolist() == [2, 1, 2] and variables["nominal"].tolist() == [[0, 0, 1, 0]]
    for split in make_plan(load_config("c.yaml", ["algorithms=msds", "repeats=2"])).datasets[0].folds:
        assert np.array_equal(split.train, np.flatnonzero(folds[f"repeat_{split.repeat}"] != split.fold))


@pytest.mark.parametrize(("base", "names"), [(1, ["glucose", "age"]), (0, ["ward", "glucose"])])
def test_imported_reducts_count_from_the_stated_base(cli, base, names):
    write("c.yaml", IMPORTING)
    cli("folds c.yaml")
    [[[exported]]] = loadmat("results/c_folds/patients.mat")["folds_id"]
    assert set(read("results/c_folds/patients_folds.csv").folds_id_1) == {exported}
    write(
        "reducts.csv", f"dataset,fold,attributes,folds_id\npatients,1,2,{exported}\npatients,2,[1],{exported}"
    )
    assert "it has seen these test rows" in cli.refusal("run c.yaml --set seed=1")
    cli(f"run c.yaml --jobs 1 --set index_base={base}")
    assert read("results/c/reducts.csv").attributes.map(json.loads).sum() == names
    assert read("results/c/folds.csv").accuracy[1 - base] == 1


def test_a_reduct_of_the_whole_table_never_stands_in_for_a_folds(cli):
    write("c.yaml", IMPORTING)
    write("reducts.csv", "dataset,attributes\npatients,2 4\n")
    cli("run c.yaml --jobs 1 --set protocol=nested,whole_table")
    nested, whole = read("results/c/summary.csv").itertuples()
    assert (nested.status, nested.accuracy, float(whole.accuracy)) == ("skipped", "", 1)
    assert "no reduct for fold 1" in nested.reason


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("patients,1,0 1", "row 2: patients has no attribute 0; with index_base: 1 they count from 1 to 4"),
        ("patients,1,1 1", "listed twice"),
        ("patients,1,age", "not whole numbers"),
        ("patients,1,1", "needs the folds_id"),
        ("patients,3,1", "has no fold 3"),
        ("patients,1,1\npatients,1,2", "rows 2 and 3 are for the same fold"),
        ("Patient,1,1", "did you mean 'patients'?"),
    ],
)
def test_bad_imported_reducts(cli, row, message):
    write("c.yaml", IMPORTING)
    write("reducts.csv", f"dataset,fold,attributes\n{row}\n")
    assert message in cli.refusal("run c.yaml")


def test_the_index_base_must_be_stated(cli):
    write("c.yaml", IMPORTING.replace(", index_base: 1", ""))
    assert "index_base: 1 (as in MATLAB) or 0" in cli.refusal("run c.yaml")


@pytest.mark.parametrize(
    "entries", ["data, {path: data/b.csv, drop: age}", "{path: data/b.csv, drop: age}, data"]
)
def test_a_file_of_a_folder_may_have_its_own_entry(entries):
    patients("data/a.csv")
    patients("data/b.csv")
    write("c.yaml", f"datasets: [{entries}]\nalgorithms: msds")
    assert {d.name: len(d.names) for d in make_plan(load_config("c.yaml")).datasets} == {"a": 4, "b": 3}
