"""Users' own algorithms, in each form and by each door."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest

import rsbench
from rsbench.plugins import load_plugin
from rsbench.reducers import registry
from tests.cli.typed import patients, read, write

pytestmark = pytest.mark.usefixtures("no_files_of_reports")

SUBCLASS = """
from __future__ import annotations
from typing import Annotated
import numpy as np
from pydantic import Field
import rsbench

@rsbench.with_parameters
class Last(rsbench.Reducer):
    name = "mine"
    count: Annotated[int, Field(ge=1)] = 1

    def reduce(self, problem):
        return rsbench.Reduct(np.arange(problem.n_attributes)[-self.count :], "these come last")
"""
SELECTOR = """
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin

class mine(SelectorMixin, BaseEstimator):
    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        self.mask_ = [i == self.column for i in range(X.shape[1])]
        return self

    def _get_support_mask(self):
        return self.mask_
"""
INSTANCE = "from sklearn.feature_selection import SelectKBest\nmine = SelectKBest(k=1)"
COMPILED = "import numba, numpy as np\n@numba.njit\ndef mine(X, y):\n    return [np.random.randint(0, 4)]"


@pytest.fixture(autouse=True)
def table(cli):
    yield patients()
    sys.modules.pop("helper", None)


def reduce(options=""):
    return f"reduce patients.csv --plugin mine.py --algorithm mine --json --no-accuracy {options}"


@pytest.mark.parametrize(
    ("code", "options", "numbers"),
    [
        ("def mine(X, y, first=0):\n    print('noise')\n    return [3, first]", "--set first=1", [4, 2]),
        ("def mine(X, y, **p):\n    return {p['lambda'], len(p)}", "--set lambda=3 --set drop=[]", [2, 4]),
        ("def mine(X, y, size):\n    return range(size)", "--set size=2", [1, 2]),
        ("def score(X, y, subset): ...\ndef mine(X, y):\n    return X.max(axis=0) == 1", "", [1, 2, 4]),
        ("def mine(X, y, nominal):\n    return nominal", "", [3]),
        ("def mine(X, y, costs):\n    return costs.argsort()[:2]", "--set costs=[9,2,7,1]", [4, 2]),
        ("def mine(X, y, random_state=None):\n    return [random_state]", "--set random_state=2", [3]),
        ("def mine(X, y):\n    return []", "", []),
        ("import rsbench\nrsbench.register(lambda rows, classes: [1.0], 'mine')", "", [2]),
        (SELECTOR, "--set column=2", [3]),
        (INSTANCE, "--set k=2", [2, 4]),
        (SUBCLASS, "--set count=2", [3, 4]),
    ],
)
def test_each_form_of_plugin(cli, code, options, numbers):
    write("mine.py", code)
    assert json.loads(cli(reduce(options)).stdout)["numbers"] == numbers


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def mine(X, y): pass", "mine: returned None, not a list of column indexes"),
        ("def mine(X, y): return [0, 1], 0.9", "returned ([0, 1], 0.9), not a list"),
        ("def mine(X, y): return [0.5]", "not a list of column indexes"),
        ("def mine(X, y): return [1, 4]", "returned the index 4, but the 4 columns count from 0 to 3"),
        ("def mine(X, y): return [0, 1, 1, 0]", "a mask must be of True and False"),
        ("def mine(X, y):\n    return 1 / 0", "ZeroDivisionError: division by zero (mine.py, line 2)"),
        ("def mine(X, y, size): ...", "mine has no default for 'size'"),
        ("def mine(X, y, fit=1): ...", "rename that parameter"),
        ("def mine(X, y)", "mine.py cannot be loaded: SyntaxError"),
        ("import nothing_like_it", "No module named 'nothing_like_it' (mine.py, line 1)"),
        ("def _mine(X, y): ...", "defines no function (X, y, ...)"),
        ("def all_attributes(X, y): ...", "is the name of a built-in control"),
        (SUBCLASS.replace("rsbench.Reduct(", "("), "not an rsbench.Reduct"),
    ],
)
def test_a_faulty_plugin_is_told_why(cli, code, message):
    write("mine.py", code)
    assert message in cli.refusal(reduce())


def test_a_plugin_takes_the_place_of_a_built_in_namesake(cli, caplog):
    write("mine.py", "def variance(X, y):\n    return [2]")
    assert json.loads(cli(reduce().replace("algorithm mine", "algorithm variance")).stdout)["numbers"] == [3]
    assert "Your variance takes the place of the built-in one" in caplog.text


def test_a_slip_in_a_plugins_parameter_is_caught_at_once(cli):
    write("mine.py", "def mine(X, y, share=0.5): ...")
    assert "share cannot be 'half'" in cli.refusal(reduce("--set share=half"))
    assert "did you mean 'share'?" in cli.refusal(reduce("--set shar=1"))


@pytest.mark.parametrize(
    "code",
    [
        "import numpy as np\ndef mine(X, y):\n    return [np.random.randint(4)]",
        "import random\ndef mine(X, y):\n    return [random.randrange(4)]",
        COMPILED,
    ],
)
def test_global_random_draws_follow_the_seed(table, code):
    write("mine.py", code)
    load_plugin(Path("mine.py"))
    X, y = table.iloc[:, :4], table.diagnosis
    drawn = [rsbench.make_reducer("mine", random_state=s % 6).fit(X, y).selected_[0] for s in range(12)]
    assert drawn[:6] == drawn[6:] and len(set(drawn)) > 1


def test_check_tells_faults_from_conventions(cli):
    write(
        "mine.py",
        "def score(X, y, subset): ...\ndef first(X, y): return [0]\ndef fragile(X, y):\n"
        "    assert X.std(axis=0).all(), 'no spread'\n    return [2]",
    )
    outcome = cli("check mine.py", code=1)
    assert "note A constant column is never chosen over a useful one: it chose [0]" in outcome.words
    assert (
        "FAIL Constant and empty columns work: AssertionError: no spread (mine.py, line 4)" in outcome.words
    )
    assert "Not checked: score has no default for 'subset'" in outcome.stderr
    assert "FAIL" not in cli("check first --plugin mine.py").stdout
    assert "name what to check" in cli.refusal("check")


def test_check_says_that_a_classifier_is_no_algorithm(cli):
    Path("judge.py").write_text("from sklearn.svm import SVC\nmargin = SVC()\n", encoding="utf-8")
    assert "defines no algorithm" in cli.refusal("check judge.py")


def test_workers_run_plugins_and_an_edit_recomputes_only_its_own(cli):
    logged = f"with open({str(Path('calls').absolute())!r}, 'a') as log: log.write('+')\n        return"
    write("a/helper.py", "def best():\n    return [1]")
    write("a/one.py", "from helper import best\ndef one(X, y):\n    return best()")
    write("a/two.py", SUBCLASS.replace("return", logged) + "def broken(X, y):\n    raise KeyError('gone')")
    write("c.yaml", "datasets: patients.csv\nalgorithms: [one, mine]\nclassifiers: cart")
    command = "run c.yaml --plugin a/one.py --plugin a/two.py --jobs 1 --set folds=2"
    cli(command)
    assert read("results/c/reducts.csv").attributes.tolist() == ['["glucose"]'] * 2 + ['["mri"]'] * 2
    calls = Path("calls").read_bytes()
    write("a/helper.py", "def best():\n    return [3, 0][:1]")
    again = [sys.executable, "-m", "rsbench", *command.split(), "--set=algorithms=one,mine,broken"]
    assert subprocess.run(again, capture_output=True).returncode == 1
    summary = read("results/c/summary.csv")
    assert Path("calls").read_bytes() == calls and read("results/c/reducts.csv").attributes[0] == '["mri"]'
    assert summary.status.tolist() == ["ok", "ok", "failed"] and "KeyError: 'gone'" in summary.reason[2]


def test_a_helper_that_is_imported_inside_a_function_counts_as_source():
    write("mine.py", "def mine(X, y):\n    from tools.deep import pick\n    return pick()")
    fingerprints = set()
    for helper in ("pick = list", "pick = tuple", "pick = list"):
        write("tools/deep.py", helper)
        load_plugin(Path("mine.py"))
        fingerprints.add(registry.reducer_class("mine").fingerprint)
    assert len(fingerprints) == 2


def test_what_a_script_registers_keeps_its_key_from_process_to_process_until_an_edit():
    write("helper.py", "LIMIT = 1")
    write(
        "script.py",
        f"{SUBCLASS}{SELECTOR}\nrsbench.register(Last, 'a'), rsbench.register(mine, 'b')\n"
        f"{COMPILED}\nrsbench.register(mine, 'c')\n{INSTANCE}\nrsbench.register(mine, 'd')\n"
        "import helper\n@rsbench.register\ndef e(X, y):\n    return [helper.LIMIT in {'p', 'q', 'r', 's'}]\n"
        "def keys():\n    print(*(rsbench.make_reducer(name).fingerprint for name in 'abcde'))\nkeys()\n"
        "open('helper.py', 'a').write('0')\nrsbench.register(e)\nkeys()\n"
        "open('helper.py', 'w').write('LIMIT = 1')",
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "script.py"], env=os.environ | {"PYTHONHASHSEED": seed}
        ).split()
        for seed in "12"
    )
    assert first == second and first[4] != first[9]


def test_a_value_bound_into_a_function_is_part_of_its_key():
    def key(column):
        rsbench.register(lambda X, y: [column], "mine")
        return rsbench.make_reducer("mine").fingerprint

    assert key(1) == key(1) != key(2)


def test_a_registered_selector_fits_and_pickles(table):
    rsbench.register(SelectKBest, "best")
    X = table.iloc[:, :4]
    restored = pickle.loads(pickle.dumps(rsbench.make_reducer("best", k=2).fit(X, table.diagnosis)))
    assert restored.k == 2 and np.array_equal(restored.transform(X), X[["glucose", "mri"]])
    with pytest.raises(rsbench.InputError, match="neither a function"):
        rsbench.register(5, "five")


def test_an_entry_point(cli, monkeypatch):
    write("site/helper.py", 'def pick(X, y):\n    """Takes the second."""\n    return [1]')
    write("site/helper-1.dist-info/METADATA", "Name: helper\nVersion: 1")
    write(
        "site/helper-1.dist-info/entry_points.txt", "[rsbench.reducers]\nsecond = helper:pick\nlost = gone:x"
    )
    monkeypatch.syspath_prepend(Path("site").absolute())
    monkeypatch.setattr(registry, "_installed", registry._installed.__wrapped__)
    assert "The reduct by second: 1 of 4" in cli("reduce patients.csv --algorithm second --no-accuracy").words
    listed = cli("algorithms")
    assert "second Takes the second." in listed.words and "'lost' cannot be loaded" in listed.stderr
    assert "No module named 'gone'" in cli.refusal("reduce patients.csv --algorithm lost")
