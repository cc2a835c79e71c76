"""`rsbench reduce`, as typed."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from rsbench.shipped import EXAMPLES
from tests.cli.typed import patients, read, write

QUICK = "--jobs 1 --set folds=4"
EXACT = "--costs prices.csv --algorithm min_cost"
MARKS = f"'{EXAMPLES / 'course_marks.csv'}' --costs '{EXAMPLES / 'course_marks_prices.csv'}' --no-accuracy"


@pytest.fixture(autouse=True)
def table(cli):
    write("prices.csv", "attribute,price\nage,1\nglucose,120\nward,1\nmri,40\n")
    return patients()


def test_a_price_list_gets_the_proven_cheapest_tests(cli, table):
    outcome = cli(f"reduce patients.csv {EXACT} --set lambda=1.5 --trace {QUICK}")
    low, span = table.mri.min(), table.mri.max() - table.mri.min()
    cuts = ", ".join(f"{low + span * quarter / 4:.7g}" for quarter in (1, 2, 3))
    for expected in (
        "Step Attribute Scale Coverage Gain",
        "The search stopped: it is proven",
        "The reduct by min_cost: 1 of 4 attributes",
        f"mri 3 20[a] {cuts}",
        "Total test cost 20, against 162 for all attributes, which saves 87.7%.",
        "Lower bound 20, gap 0.0%: proven cheapest.",
        "Classifier min_cost all attributes",
        "cart 100.00 ± 0.00 100.00 ± 0.00",
        "all 40 rows",
    ):
        assert expected in outcome.words
    assert max(map(len, outcome.stdout.partition("\n\n")[2].splitlines())) <= 80
    assert "Read patients.csv" in outcome.stderr and "Read" not in outcome.stdout


def test_json_is_one_object(cli):
    facts = json.loads(cli(f"reduce patients.csv {EXACT} --set lambda=1.5 --json {QUICK}").stdout)
    expected = {"attributes": ["mri"], "numbers": [4], "rows": 40, "scales": [3], "ttc": 20, "coverage": 1}
    assert facts | expected | {"lower_bound": 20, "gap": 0, "optimal": True} == facts
    assert (facts["lambda"], facts["priced_by_lambda"]) == (1.5, ["mri"])
    assert facts["steps"] == [{"attribute": "mri", "value": 1, "gain": 1, "scale": 3}]
    assert [row["accuracy"] for row in facts["held_out"] if row["classifier"] == "cart"] == [1, 1]


def test_json_leaves_out_what_does_not_apply(cli):
    facts = json.loads(cli("reduce patients.csv --algorithm all_attributes --json --no-accuracy").stdout)
    assert facts["attributes"] == ["age", "glucose", "ward", "mri"]
    assert not {"scales", "coverage", "held_out"} & set(facts)


def test_an_unproven_answer_says_so(cli):
    words = cli(f"reduce {MARKS} --algorithm min_cost --set work_limit=0").words
    assert "not proven cheapest" in words and "raise work_limit" in words


def test_given_scales_are_priced_and_written_as_they_are(cli):
    facts = json.loads(cli(f"reduce {MARKS} --algorithm min_cost --json --output small.csv").stdout)
    prices, marks = (read(EXAMPLES / f"course_marks{name}.csv") for name in ("_prices", ""))
    tests = list(zip(facts["attributes"], facts["scales"], strict=True))
    assert facts["ttc"] == sum(prices.set_index("attribute").loc[name, f"scale {s}"] for name, s in tests)
    assert read("small.csv").equals(marks[[*(f"{name}@{scale}" for name, scale in tests), "class"]])


def test_own_cut_points_and_groups(cli):
    write("t.csv", "age,ward,class\n20,a,x\n40,b,x\n60,a,y\n70,c,z\n25,c,z\n65,b,y\n")
    scales = "--set 'cuts={age: [[30, 50], [50]]}' --set 'scales.groups={ward: [[[a, b]]]}'"
    words = cli(
        f"reduce t.csv --algorithm min_cost --no-accuracy {scales} --set lambda=1.5 --output o.csv"
    ).words
    assert "age 2 0.75[a] 50 ward 2 0.75[a] {a, b}, {c}" in words
    assert read("o.csv").to_numpy().tolist()[1:4] == [[1, "a, b", "x"], [2, "a, b", "y"], [2, "c", "z"]]


def test_the_costs_shown_are_those_that_were_used(cli):
    words = cli(f"reduce patients.csv {EXACT} --set lambda=1.2 --no-accuracy").words
    assert "mri 3 16[a] " in words and "Total test cost 16," in words
    assert "The price of mri is assumed. With λ = 1.2" in words and "[a] Assumed, not given." in words


def test_without_lambda_a_price_is_as_given(cli):
    facts = json.loads(cli(f"reduce patients.csv {EXACT} --no-accuracy --json").stdout)
    assert (facts["scales"], facts["ttc"]) == ([1], 40) and not {"lambda", "priced_by_lambda"} & set(facts)


@pytest.mark.parametrize("name", ["min_cost", "msds"])
def test_a_reduct_by_coverage_says_what_it_loses(cli, name):
    write("prices.csv", "attribute,price\nage,1\nglucose,120\nward,1\nmri,400\n")
    command = f"reduce patients.csv --costs prices.csv --algorithm {name}"
    assert "may lose many points" in cli(f"{command} --no-accuracy").words
    words = cli(f"{command} {QUICK}").words
    assert re.search(r"a (loss|gain) of [0-9.]+ points from", words) and "--algorithm keep_accuracy" in words
    assert "Step" not in words


def test_an_algorithm_that_ignores_prices_says_so(cli):
    outcome = cli("reduce patients.csv --costs prices.csv --algorithm all_attributes --no-accuracy")
    assert "all_attributes does not look at prices" in outcome.words and "Held-out" not in outcome.words


@pytest.mark.parametrize("name", ["out/small.csv", "small.xlsx"])
def test_the_reduced_table(cli, name):
    write("t.csv", "n,x,病房,kind\n1,1e300,=a,良性\n,0.5,b,NA\n7,,=a,良性\n3,2,b,NA\n")
    cli(f"reduce t.csv --algorithm all_attributes --no-accuracy --target kind --output {name}")
    if name.endswith(".csv"):
        lines = Path(name).read_text(encoding="utf-8-sig").splitlines()
        assert lines[:3] == ["n,x,病房,kind", "1,1e+300,'=a,良性", ",0.5,b,NA"]
    else:
        sheet = pd.read_excel(name, engine="calamine", keep_default_na=False)
        assert sheet.iloc[2].tolist() == [7, "", "=a", "良性"]


def test_a_large_table_is_validated_on_a_sample(cli, monkeypatch):
    monkeypatch.setattr("rsbench.advice.validation.MOST_ROWS_TO_VALIDATE", 24)
    words = cli(f"reduce patients.csv --algorithm msds {QUICK}").words
    assert "a sample of 24 of the 40 rows" in words and "cart 100.00 ± 0.00" in words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--output patients.csv", "does not exist yet"),
        ("--output small.txt", "name a .csv or .xlsx file"),
        ("--algorithm mincost", "did you mean 'min_cost'?"),
        ("--target diagnose", "did you mean 'diagnosis'?"),
        ("--set tolerance=0:2:1", "for a grid use sweep or run"),
        ("--algorithm msds --set delta=2", "delta cannot be 2"),
        ("--tolerance -1", "tolerance cannot be -1"),
        ("--save model.pkl", "name a .json file"),
        ("--report patients.csv/page.html", "patients.csv is a file"),
        ("--set include=mri --costs prices.csv --budget 5", "over the budget"),
        ("--costs nowhere.csv", "nowhere.csv"),
    ],
)
def test_a_bad_call(cli, options, message):
    assert message in cli.refusal(f"reduce patients.csv {options}")


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_long_fit_shows_progress_and_stops_on_ctrl_c():
    write(
        "slow.py",
        "import signal, time\nfrom rsbench.kernels.threads import in_slices\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def slow(X, y):\n    print('begun', flush=True)\n"
        "    in_slices(lambda *_: time.sleep(0.1), 10_000, 1e13)\n",
    )
    command = [
        sys.executable,
        "-m",
        "rsbench",
        "reduce",
        "patients.csv",
        "--plugin=slow.py",
        "--algorithm=slow",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        before = list(iter(lambda: process.stderr.readline() or "begun\n", "begun\n"))
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "Stopped.\n")
    assert (before[-1], process.returncode) == ("Searching ...\n", 130)


def test_the_saving_from_coarser_scales_is_shown_apart(cli):
    patients()
    write("prices.csv", "attribute,price\nage,10\nglucose,20\nward,10\nmri,160\n")
    command = f"reduce patients.csv {EXACT} --no-accuracy"
    assert (
        "Dropping tests saves 90.0%, and running others less precisely 5.0%"
        in cli(f"{command} --set lambda=1.5").words
    )
    assert "less precisely" not in cli(command).words


def test_a_long_tail_that_crowds_the_bins_gets_a_notice(cli):
    table = patients()
    command = "reduce patients.csv --no-accuracy"
    assert "one bin" not in cli(f"{command} --algorithm msds").stderr
    table.loc[:3, "glucose"] = [40, 100, 300, 900]
    write("patients.csv", table.to_csv(index=False))
    assert "share one bin of glucose." in cli(f"{command} --algorithm msds").stderr
    assert "one bin" not in cli(command).stderr


def test_a_config_lends_its_cut_points(cli):
    patients()
    write("c.yaml", "datasets: patients.csv\nalgorithms: [msds, fsiar]\nscales: {cuts: {glucose: [[6.5]]}}")
    found = json.loads(
        cli("reduce c.yaml --algorithm min_cost --set exclude=mri,age --no-accuracy --json").stdout
    )
    assert (found["attributes"], found["cuts"]) == (["glucose"], [[6.5]])


def test_a_hint_is_an_option_that_works(cli):
    write("t.csv", "a,class\n1,x\n2,\n3,x\n8,y\n9,y\n")
    assert "`--set drop_rows=3`" in cli.refusal("reduce t.csv")
    assert json.loads(cli("reduce t.csv --set drop_rows=3 --no-accuracy --json").stdout)["rows"] == 4


@pytest.mark.parametrize("budget", [0, 20, 60, 100])
def test_a_budget_is_never_exceeded(cli, budget):
    marks = f"{EXAMPLES.as_posix()}/course_marks"
    command = f"reduce {marks}.csv --costs {marks}_prices.csv --algorithm msds --no-accuracy --json"
    found = json.loads(cli(f"{command} --budget {budget}").stdout)
    assert found["ttc"] <= budget and bool(found["attributes"]) == bool(budget)
    assert found["coverage"] == 1 or found["stop"].endswith("within the budget")
    unlimited = json.loads(cli(command).stdout)
    assert json.loads(cli(f"{command} --budget {unlimited['ttc']}").stdout) == unlimited


def test_following_the_hint_on_stray_words_keeps_the_usual_gaps(cli):
    write("t.csv", "a,class\n1.5,x\nn/a,x\n2.5,x\nnot done,y\n8.5,y\n9.5,y\n7.5,\n6.5,\n")
    options = ""
    for _ in range(2):
        options += " " + cli.refusal(f"reduce t.csv {options}").split("`")[1]
    assert "drop_rows=8,9" in options and "n/a" in options
    assert json.loads(cli(f"reduce t.csv {options} --no-accuracy --json").stdout)["rows"] == 6


def test_a_detection_limit_is_not_offered_as_a_gap(cli):
    write("t.csv", "crp,class\n<0.5,x\n1.5,x\n2.5,x\n8.5,y\n9.5,y\n")
    assert cli.refusal("reduce t.csv").endswith(
        "'<0.5', a bound; write a number for it, such as the bound itself"
    )
