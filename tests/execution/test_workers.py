"""Every back end gives the same results: worker processes here, and a Dask cluster on loopback."""

import os
import signal
import socket
import sys
import time
from contextlib import closing
from threading import Timer

import numpy as np
import psutil
import pytest

from rsbench.errors import InputError
from rsbench.execution import cluster, local
from rsbench.execution.backends import backend_for
from rsbench.execution.child_process import Process
from rsbench.execution.local import LocalBackend
from rsbench.execution.tasks import Job, Task
from rsbench.experiment.runner import run_plan
from rsbench.plugins import load_plugin
from rsbench.results.folder import locked
from tests.experiments import (
    assert_same,
    carried_out,
    own_registry,  # noqa: F401
    planned,
    two_classes,
)

PLUGIN = """
import time
import numpy as np
from column_counts import HALF

def lottery(X, y, extra=0):
    time.sleep(0.02)
    return np.random.permutation(X.shape[1])[: HALF + extra]
"""


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    """Its plug-in's files are gone before any worker could import them."""
    folder = tmp_path_factory.mktemp("plan")
    (folder / "lottery.py").write_text(PLUGIN, encoding="utf-8")
    (folder / "column_counts.py").write_text("HALF = 3", encoding="utf-8")
    load_plugin(folder / "lottery.py")
    for path in folder.glob("*.py"):
        path.unlink()
    algorithms = [{"name": "lottery", "extra": [0, 1]}, {"name": "fsiar", "k": [0.1, 0.9]}, "msds"]
    classifiers = ["knn", "svm", {"name": "random_forest", "n_estimators": 5}]
    return planned(
        folder, two_classes(80, 6).round(1), algorithms, classifiers=classifiers, noise={"labels": 0.2}
    )


@pytest.fixture(scope="module")
def expected(plan, tmp_path_factory):
    results = carried_out(plan, tmp_path_factory.mktemp("expected"))
    assert not results.manifest["failures"]
    return results


def test_workers_join_the_driver_share_the_cores_and_change_no_result(plan, expected, tmp_path, monkeypatch):
    class Facts(Task):
        settings, runs_user_code = None, False

        def compute(self, table, items):
            from threadpoolctl import threadpool_info

            from rsbench.kernels.threads import _threads

            time.sleep(items[0])
            blas = max(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")
            return [os.getpid(), _threads.get(), blas, float(table.conditions.cells.sum())]

    def where(count, seconds=0.0):
        table = plan.datasets[0].table
        outcomes = dict(backend.outcomes([(Job(Facts(), [seconds]), table)] * count))
        assert sorted(outcomes) == list(range(count))
        assert {total for *_, total in outcomes.values()} == {np.sum(table.conditions.cells)}
        return {tuple(each[:3]) for each in outcomes.values()}

    monkeypatch.setattr(local, "SECONDS_BEFORE_HANDOVER", 1000)
    with closing(LocalBackend(2)) as backend:
        assert where(1) == {(os.getpid(), 2, 1)}
        deadline = time.monotonic() + 120
        while len(shared := where(4, 0.2)) == 1 and time.monotonic() < deadline:
            pass
        assert len(shared) == 2 and (os.getpid(), 1, 1) in shared
        assert_same(carried_out(plan, tmp_path, backend), expected)
        monkeypatch.setattr(local, "SECONDS_BEFORE_HANDOVER", 0)
        while (os.getpid(), 1, 1) in (shared := where(4, 0.2)) and time.monotonic() < deadline:
            pass
        pids = {pid for pid, *_ in shared}
        assert os.getpid() not in pids
    assert not any(map(psutil.pid_exists, pids))


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_worker_is_deaf_to_ctrl_c_from_its_first_moment():
    process = Process()
    try:
        os.kill(process._root.pid, signal.SIGINT)
        assert process.call(os.getpid) == process._root.pid
    finally:
        process.kill()


def local_cluster(n_workers):
    return pytest.importorskip("distributed").LocalCluster(
        host="127.0.0.1",
        processes=True,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        n_workers=n_workers,
        threads_per_worker=1,
    )


def test_dask_gives_the_same_results_though_a_worker_is_killed(plan, expected, tmp_path, monkeypatch):
    killed = []

    def progress(description, done, total):
        if done == 1 and not killed:
            killed.append(psutil.Process(dask.workers[0].pid))
            killed[0].kill()

    with local_cluster(2) as dask, backend_for(None, dask.scheduler_address) as backend:
        with locked(tmp_path / "out") as folder:
            assert_same(run_plan(plan, folder, backend, progress), expected)
        assert not killed[0].is_running()
        monkeypatch.setattr(cluster, "code_digest", lambda: "another version")
        with pytest.raises(InputError, match="other versions of rsbench"):
            carried_out(plan, tmp_path / "other", backend)


def test_a_scheduler_that_dies_ends_the_run_with_one_line(plan, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 3)
    with local_cluster(0) as dask, backend_for(None, dask.scheduler_address) as backend:
        (closer := Timer(1, dask.close)).start()
        with pytest.raises(OSError, match=r"^the Dask scheduler at \S+ no longer answers$"):
            carried_out(plan, tmp_path, backend)
        closer.join()
    assert not (tmp_path / "manifest.json").exists()


def test_an_address_without_a_scheduler_is_a_bad_call(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            backend_for(None, f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
