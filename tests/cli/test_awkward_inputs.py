"""Inputs that trip programs of this kind, through the Python interface and the commands."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rsbench import InputError, make_reducer
from rsbench.reducers import BUILT_IN
from tests.cli.typed import patients, read, write

SEARCHES = [name for name in BUILT_IN if name not in ("all_attributes", "random_subset", "fixed")]
PAPERS = ["msds", "fsiar", "neighborhood", "min_cost"]
NAMES = ["=1+1", "<b>x</b>", "50%_a&b", "[red]", "a|b", "$x$", "../x"]

each_search = pytest.mark.parametrize("name", SEARCHES)


def chosen(name, X, y, **parameters):
    return make_reducer(name, **parameters).fit(X, y).selected_.tolist()


def reduced(cli, rows, options="--no-accuracy"):
    write("t.csv", rows.replace(" ", "\n"))
    outcome = cli(f"reduce t.csv --json --jobs 1 {options}")
    return json.loads(outcome.stdout), outcome.stderr


@each_search
def test_units_and_labels_change_nothing(name):
    X = np.array([[3, 0], [5, 100], [5, 900], [3, 1000]])
    first = chosen(name, X, ["yes", "yes", "no", "no"])
    assert first and chosen(name, X / 1000, [1, 1, 2, 2]) == first
    for labels in (["良性", "恶性"], ["None", "NA"]):
        assert chosen(name, X, np.repeat(labels, 2)) == first


@each_search
def test_constant_empty_and_twin_columns_lose(name):
    X = [[7, np.nan, x, x] for x in (0, 0.1, 0.9, 1)]
    assert chosen(name, X, list("aabb"))[0] == 2


@each_search
def test_every_search_ends_on_parity(name):
    X = np.array(list(product([0, 1], repeat=4)))
    reduct = make_reducer(name).fit(X, X[:, 1:].sum(axis=1) % 2).reduct_
    assert reduct.stop
    if name in ("msds", "min_cost"):
        assert reduct.coverage == 1 and (name == "msds" or sorted(reduct.selected) == [1, 2, 3])


# The rankings without the class have no reason to prefer that column, and no ball of four rows is split.
@pytest.mark.parametrize("name", sorted({*SEARCHES} - {"variance", "laplacian_score", "gb_backward"}))
def test_a_wide_table_of_four_rows(name):
    X = np.random.default_rng(0).integers(2, size=(4, 200))[[0, 1, 0, 1]].astype(float)
    X[:, 150] = [0, 0, 1, 1]
    assert 150 in chosen(name, X, list("aabb"))


def test_measurements_are_not_classes(cli):
    write("t.csv", "kind,price\n" + "".join(f"{'ab'[i % 2]},{i * 1.37:.2f}\n" for i in range(30)))
    refusal = cli.refusal("reduce t.csv")
    assert "'price' holds measurements" in refusal and "target" in refusal
    with pytest.raises(InputError, match="measurements"):
        chosen("msds", np.ones((30, 1)), np.arange(30) * 1.37)


def test_a_gap_is_imputed_and_counted(cli):
    facts, status = reduced(cli, "u,v,class 0,0,a ?,.1,a 1,.9,b 1,1,b")
    assert facts["coverage"] == 1 and facts["rows"] == 4
    assert "1 missing value will be imputed: u (1)" in status


@pytest.mark.parametrize(
    ("cell", "message"), [("oops", "'x' holds numbers, but row 2"), (np.inf, "row 2 of")]
)
def test_a_stray_cell_is_named(cell, message):
    with pytest.raises(InputError, match=message):
        chosen("msds", pd.DataFrame({"x": [1, cell, 3, 4]}), list("aabb"))


def test_the_reader_leaves_out_an_id_and_fit_does_not(cli):
    facts, status = reduced(cli, "id,x,class " + " ".join(f"{i},{i % 2},{'ab'[i > 6]}" for i in range(1, 13)))
    assert facts["all_attributes"] == 1 and "id" in status.partition("out")[2]
    assert chosen("msds", pd.DataFrame({"x": [0, 1] * 6, "id": range(12)}), list("aaaaaabbbbbb")) == [1]


def test_cells_are_never_joined_into_one_key():
    reducer = make_reducer("msds").fit(pd.DataFrame({"p": ["x y", "x"], "q": ["z", "y z"]}), [0, 1])
    assert (reducer.selected_.tolist(), reducer.coverage_) == ([0], 1)


@pytest.mark.parametrize("name", PAPERS)
def test_nothing_separates_the_classes(cli, name):
    facts, _ = reduced(cli, "x,class 1,a 1,b 1,a 1,b", f"--algorithm {name}")
    assert "separates the classes" in facts["stop"]
    assert {row["accuracy"] for row in facts["held_out"]} == {0.5}


@pytest.mark.parametrize(("rows", "message"), [(3, "one class"), (1, "one class"), (0, "no (class|rows)")])
def test_too_little_to_reduce(cli, rows, message):
    with pytest.raises(InputError, match=message):
        chosen("msds", pd.DataFrame({"x": np.arange(rows) / 2}), ["a"] * rows)
    write("t.csv", "x,class\n" + "".join(f"{i}.5,a\n" for i in range(rows)))
    assert pd.Series(cli.refusal("reduce t.csv")).str.count(f"{message}|one row|no data")[0]


@pytest.mark.parametrize("classes", ["aaaaaaabbbbb", "a" * 10 + "b" * 10 + "c", "ab"])
def test_small_classes_run_with_one_notice(cli, classes):
    rows = " ".join(f"{ord(label) + i / 100},{label}" for i, label in enumerate(classes))
    facts, status = reduced(cli, f"x,class {rows}", "--set folds=10")
    assert {row["status"] for row in facts["held_out"]} == {"ok"}
    assert sum("folds" in line for line in status.splitlines()) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("column", [[0, 1, 0, 1], [0] * 9 + [7]])
def test_distinct_values_stay_distinct_in_bins(column):
    reducer = make_reducer("msds").fit(np.c_[column], column)
    assert reducer.at_scales(np.c_[column]).ravel().tolist() == np.sign(column).tolist()


def test_many_long_names_stay_readable(cli):
    names = [f"measurement_{i:018}" for i in range(1000)]
    table = pd.DataFrame(np.random.default_rng(0).random((4, 1000)).round(3), columns=names)
    write("t.csv", table.assign(kind=list("aabb")).to_csv(index=False))
    for command in ("reduce t.csv --no-accuracy", "datasets t.csv"):
        lines = cli(command).stdout.splitlines()
        assert len(lines) < 80 and max(map(len, lines)) <= 80
        assert any(set(line.split()) & set(names) for line in lines)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_a_tall_table_needs_no_square_array():
    script = f"""
import numpy as np, pathlib, rsbench
X = np.random.default_rng(0).random((20_000, 16))
for name in {PAPERS[:3]}:
    assert 3 in rsbench.make_reducer(name).fit(X, X[:, 3] > 0.5).selected_
print(pathlib.Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 2**20


def test_the_trace_says_why_a_search_stopped(cli):
    facts, _ = reduced(cli, "p,q,r,class 0,0,5,a 0,1,5,b 1,0,5,b 1,1,5,b")
    assert [(step["attribute"], step["gain"]) for step in facts["steps"]] == [("p", 0.5), ("q", 0.5)]
    assert facts["stop"] in cli("reduce t.csv --no-accuracy").words


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({"p": -1, "q": 1}, "'p' cannot cost -1"),
        ({"p": 1, "q": np.nan}, "'q' cannot cost nan"),
        ({"p": 1}, "no price for 'q'"),
        ({"p": 1, "q": 1, "r": 1}, "no attribute 'r'"),
    ],
)
def test_a_bad_cost_is_named_and_zero_is_free(cli, costs, message):
    X = pd.DataFrame({"p": [0, 1], "q": [0, 1]})
    assert chosen("msds", X, [0, 1], costs={"p": 1, "q": 0}) == [1]
    with pytest.raises(InputError, match=message):
        chosen("msds", X, [0, 1], costs=costs)
    write("t.csv", "p,q,class\n0,0,a\n5,5,b\n")
    write("prices.csv", pd.Series(costs, name="price").rename_axis("attribute").to_csv())
    assert message.split("'")[1].join("''") in cli.refusal("reduce t.csv --costs prices.csv")


def test_names_stay_text_and_never_become_paths(cli):
    table = pd.DataFrame(np.random.default_rng(0).random((6, len(NAMES))).round(2), columns=NAMES)
    write("t.csv", table.assign(kind=list("ababab")).to_csv(index=False))
    for command in ("datasets t.csv", "reduce t.csv --algorithm all_attributes --no-accuracy --output o.csv"):
        assert set(NAMES) <= set(cli(command).stdout.split())
    assert list(read("o.csv")) == ["'=1+1", *NAMES[1:], "kind"]
    patients()
    write("c.yaml", "datasets: [{path: patients.csv, name: ../x}]\nalgorithms: [msds]")
    cli("folds c.yaml --out a/b")
    assert [path.parent for path in Path().rglob("*.mat")] == [Path("a/b")]
