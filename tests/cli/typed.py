"""Runs a command in this process as it would be typed, in an empty folder at 80 columns."""

import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from rsbench.cli import main
from rsbench.evaluation.metrics import METRICS


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def words(self):
        """The results without their layout."""
        return " ".join(self.stdout.split())


class Terminal:
    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, command, code=0):
        """`command` is what follows `rsbench`. It must end with this exit code."""
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(command))
        outcome = Outcome(ended.value.code or 0, *self._capsys.readouterr())
        assert outcome.code == code, outcome.stderr
        return outcome

    def refusal(self, command):
        """The one line of a command that ends with exit code 2, having printed and written nothing."""
        before = set(Path().iterdir())
        outcome = self(command, code=2)
        *status, line = outcome.stderr.splitlines()
        assert line.startswith("error: ") and not any("error" in earlier for earlier in status)
        assert not outcome.stdout and set(Path().iterdir()) == before
        return line.removeprefix("error: ")


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rsbench.reducers.registry.registered", {})
    monkeypatch.setattr("rsbench.evaluation.registry.registered", {})
    monkeypatch.setattr(sys, "path", list(sys.path))
    for console in ("stdout", "stderr"):
        monkeypatch.setattr(f"rsbench.cli.output.{console}._width", 80)
    with patch.dict(METRICS):
        yield Terminal(capsys)


@pytest.fixture
def no_files_of_reports(monkeypatch):
    """Figures and Word files take most of a tiny run, and have tests of their own."""
    monkeypatch.setattr("rsbench.workflow.write_report", lambda *_, **__: None)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def read(name):
    return pd.read_csv(name, encoding="utf-8-sig", keep_default_na=False)


def patients(name="patients.csv", rows=40):
    """`glucose` and `mri` each decide the diagnosis; `age` and `ward` say nothing."""
    random = np.random.default_rng(1)
    ill = np.arange(rows) % 2
    table = pd.DataFrame(
        {
            "age": random.integers(20, 80, rows),
            "glucose": (4 + 4 * ill + random.random(rows)).round(2),
            "ward": random.choice(["east", "north", "south"], rows),
            "mri": (3 * ill + random.random(rows)).round(3),
            "diagnosis": np.where(ill, "ill", "well"),
        }
    )
    write(name, table.to_csv(index=False))
    return table
