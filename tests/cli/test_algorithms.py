"""`rsbench algorithms`, as typed."""

import subprocess
import sys

from rsbench.reducers import BUILT_IN, FAMILIES
from rsbench.reducers.registry import reducer_class
from tests.cli.typed import write


def listed(outcome):
    return [line.split(maxsplit=1) for line in outcome.stdout.splitlines() if line.startswith("  ")]


def test_each_reducer_has_a_line_under_its_family(cli):
    outcome = cli("algorithms")
    assert listed(outcome) == [[name, reducer_class(name).__doc__.splitlines()[0]] for name in BUILT_IN]
    for family in filter(lambda family: family.MEMBERS, FAMILIES):
        assert f"{family.__doc__.rstrip('.')}\n  {next(iter(family.MEMBERS))} " in outcome.stdout


def test_lines_fit_a_terminal(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = [line for line in cli("algorithms").stdout.splitlines() if line.startswith("  ")]
    assert len(lines) == len(BUILT_IN) and max(map(len, lines)) <= 60


def test_the_list_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "rsbench", "algorithms"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "quickreduct" in finished.stdout and not imported & {"numpy", "sklearn", "numba"}


def test_a_plugin_comes_last(cli):
    write("mine.py", 'def first(X, y):\n    """Takes the first."""\n    return [0]')
    assert listed(cli("algorithms --plugin mine.py"))[-1] == ["first", "Takes the first."]
    assert "Takes the first." in cli("algorithms first --plugin mine.py").stdout


def test_a_name_gives_the_rest(cli):
    outcome = cli("algorithms msds")
    assert "lambda, delta=-1" in outcome.words and "Usual grid: delta: -4:0:0.5" in outcome.words
    assert "Source: " in outcome.words and max(map(len, outcome.stdout.splitlines())) <= 80
    assert "Kind: a ranking" in cli("algorithms mrmr").words
    assert "Departure: If no attribute" in cli("algorithms quickreduct").words
    assert "did you mean 'fsiar'?" in cli.refusal("algorithms msds fisar")
