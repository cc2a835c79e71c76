"""Runs that are stopped, killed or starved, through the real command."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from rsbench.experiment.config.loading import load_config
from rsbench.experiment.planning.plan import make_plan
from rsbench.plugins import load_plugin
from rsbench.results.reading import Results
from tests.experiments import (
    Recording,
    assert_same,
    carried_out,
    own_registry,  # noqa: F401
    two_classes,
)

resource = pytest.importorskip("resource", reason="these tests send POSIX signals")

PATIENCE = 120
PLUGIN = """
import ctypes, os, pathlib, resource, sys, time

def gated(X, y):
    while os.path.exists("gate"):
        pathlib.Path("waiting").touch()
        time.sleep(0.05)
    return [0]

def moody(X, y, mood="fine"):
    print("a line of debugging")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if mood == "raises":
        return 1 / 0
    if mood == "exits":
        sys.exit(3)
    if mood == "segfaults":
        ctypes.string_at(0)
    while mood == "hangs":
        time.sleep(1)
    return [0]
"""
GRID = {"name": "fsiar", "k": "0.1:0.9:0.2"}


def configure(folder, algorithms, **config):
    two_classes(100, 12).to_csv(folder / "table.csv", index=False)
    (folder / "plugin.py").write_text(PLUGIN, encoding="utf-8")
    config = {"datasets": ["table.csv"], "algorithms": algorithms, **config}
    (folder / "config.yaml").write_text(json.dumps(config), encoding="utf-8")
    load_plugin(folder / "plugin.py")
    return make_plan(load_config(folder / "config.yaml"))


@contextmanager
def started(folder, *options, largest_file=None):
    """The command, in a process group of its own, as a shell would start it."""

    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if largest_file:
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    command = [sys.executable, "-B", "-m", "rsbench", "run", "config.yaml", "--out", "out", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=folder, process_group=0, preexec_fn=prepare, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def ended(process):
    """Its exit code, stdout and stderr. The pipes close only when every worker has ended too."""
    stdout, stderr = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in stderr
    return process.returncode, stdout, stderr


def run(folder, *options, **limits):
    with started(folder, *options, **limits) as process:
        return ended(process)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_ctrl_c_and_sigkill_end_busy_workers_and_a_second_run_is_turned_away(tmp_path):
    plan = configure(tmp_path, [GRID, "gated"])
    expected = carried_out(plan, tmp_path / "expected")
    (tmp_path / "gate").touch()
    options = ("--plugin", "plugin.py", "--jobs", "1")

    with started(tmp_path, *options) as process:
        wait_until((tmp_path / "waiting").exists)
        family = psutil.Process(process.pid).children(recursive=True)
        code, _, stderr = run(tmp_path, *options, "--fresh")
        assert (code, stderr.splitlines()[-1][:29]) == (2, "error: another run is writing")
        os.killpg(process.pid, signal.SIGINT)
        code, _, stderr = ended(process)
        assert code == 130
        assert "the same command resumes" in stderr
        wait_until(lambda: all(map(is_gone, family)))

    (tmp_path / "waiting").unlink()
    with started(tmp_path, *options) as process:
        wait_until((tmp_path / "waiting").exists)
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        process.wait()
        wait_until(lambda: all(map(is_gone, family)))
    assert family

    assert_same(carried_out(plan, tmp_path / "out", backend := Recording()), expected)
    assert backend.reducts() == {"gated": 10}


def test_a_run_resumes_after_a_full_disk_and_after_sigkill_at_random_moments(tmp_path):
    plan = configure(tmp_path, [GRID, "msds"], validation={"repeats": 3})
    expected = carried_out(plan, tmp_path / "expected")

    code, _, stderr = run(tmp_path, "--jobs", "1", largest_file=100_000)
    assert code == 1
    assert "the same command resumes" in stderr
    assert stderr.splitlines()[-1].startswith("error: out/store.sqlite cannot be written")

    moments = random.Random(0)
    for stage in ("Reducing", "Classifying", "Reporting"):
        with started(tmp_path, "--jobs", "1") as process:
            assert any(line.startswith(stage) for line in process.stderr)
            time.sleep(moments.uniform(0, 0.1))
            process.kill()
            assert process.wait() == -signal.SIGKILL

    assert run(tmp_path, "--jobs", "1")[0] == 0
    assert_same(Results(tmp_path / "out"), expected)
    assert (tmp_path / "out" / "report.html").exists()
    assert not list(tmp_path.rglob("*partial"))


def test_a_disk_that_fills_under_the_tables_leaves_no_half_written_result(tmp_path):
    plan = configure(tmp_path, [GRID])
    expected = carried_out(plan, tmp_path / "expected")
    (carried_out(plan, tmp_path / "out").path / "grid.csv").unlink()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"folds\.csv"):
            carried_out(plan, tmp_path / "out")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.name for path in (tmp_path / "out").glob("[!.]*")] == ["store.sqlite"]
    assert_same(carried_out(plan, tmp_path / "out"), expected)


def test_a_bad_reducer_costs_only_its_own_cells(tmp_path):
    moods = {"name": "moody", "mood": ["raises", "exits", "segfaults", "hangs", "fine"]}
    configure(tmp_path, [moods, "all_attributes"], time_limit=2, validation={"protocol": "whole_table"})
    code, stdout, stderr = run(tmp_path, "--plugin", "plugin.py", "--jobs", "1")
    grid = Results(tmp_path / "out").grid.query("classifier == 'knn'")
    assert code == 1
    grid = grid.assign(reason=grid.reason.str.replace("plugin.py", "in moody"))  # as older cloudpickles say
    assert grid[["status", "reason"]].to_numpy().tolist() == [
        ["failed", "ZeroDivisionError: division by zero (in moody, line 14)"],
        ["failed", "SystemExit: 3 (in moody, line 16)"],
        ["failed", "crashed its worker, or ran out of memory"],
        ["timed_out", "passed the time limit of 2 s"],
        ["ok", ""],
        ["ok", ""],
    ]
    assert grid.accuracy.notna().tolist() == [False] * 4 + [True] * 2
    assert "debugging" in stderr and "debugging" not in stdout
