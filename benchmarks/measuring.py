"""Time and peak memory of other processes, so that no measurement inherits from the harness."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from math import inf
from pathlib import Path
from time import perf_counter
from typing import Any

import psutil
from loky import cpu_count

from benchmarks.tables import Table

ROOT = Path(__file__).parent.parent
RSBENCH = [sys.executable, "-m", "rsbench"]
CORES = cpu_count()
THREADS = sorted({1, CORES})

_THREAD_VARIABLES = [f"{library}_NUM_THREADS" for library in ("NUMBA", "OMP", "OPENBLAS", "MKL")]
_THREAD_VARIABLES += ["VECLIB_MAXIMUM_THREADS"]
_SAMPLING_SECONDS = 0.01
_WARM_UP = Table("synthetic", 40, 5)


@dataclass(frozen=True)
class Measured:
    """`megabytes` is the peak of the process and its children; `idle`, what it held before it got a table."""

    seconds: float
    megabytes: float
    answer: Any
    idle: float = 0


@dataclass(frozen=True)
class Job:
    """A function, as `module:name`, on a table at each point of a grid."""

    function: str
    table: Table
    grid: list[dict[str, Any]]
    shares_work: bool = False

    @classmethod
    def ours(cls, name, table, grid):
        return cls("benchmarks.ours:reducts", table, [{"name": name, **point} for point in grid], True)


class Worker:
    """A process that times jobs in turn. One that passes its limit is killed, and the next gets a new one."""

    def __init__(self, threads, python=sys.executable, root=ROOT):
        self._command, self._threads, self._root = [python, "-m", "benchmarks.worker"], threads, root
        self._process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process = None

    def measure(self, job, enough=1.0, limit=inf):
        """The best time of as many runs as fill `enough` seconds, or None after `limit` seconds."""
        self._process = self._process or _start(self._command, self._threads, self._root, {})
        first = job.grid[0] | ({"costs": [1] * _WARM_UP.columns} if "costs" in job.grid[0] else {})
        idle = self._ask(replace(job, table=_WARM_UP, grid=[first]), 0, inf).megabytes
        try:
            return replace(self._ask(job, enough, limit), idle=idle)
        except TimeoutError:
            self.__exit__()
            return None

    def _ask(self, job, enough, limit):
        request = vars(job) | {"table": str(job.table.file()), "enough": enough}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        line, megabytes = _watched(self._process, self._process.stdout.readline, limit)
        if not line:
            raise SystemExit(f"{job.function} failed on {job.table}")
        return Measured(megabytes=megabytes, **json.loads(line))


def measure(job, threads, python=sys.executable):
    """One job in a fresh process."""
    with Worker(threads, python) as worker:
        return worker.measure(job)


def measure_command(command, threads, root=ROOT, **variables):
    """A whole command, start-up included, in the checkout at `root`. Its answer is what it prints."""
    start = perf_counter()
    process = _start(command, threads, root, variables, stderr=subprocess.PIPE)
    (printed, errors), megabytes = _watched(process, process.communicate, inf)
    if process.returncode:
        raise SystemExit(f"{subprocess.list2cmdline(process.args)} failed:\n{errors}")
    return Measured(perf_counter() - start, megabytes, printed)


def _start(command, threads, root, variables, **options):
    own = {"PYTHONUTF8": "1", "PYTHONPATH": str(root)}
    variables = os.environ | dict.fromkeys(_THREAD_VARIABLES, str(threads)) | own | variables
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen(list(map(str, command)), cwd=root, env=variables, **pipes, **options)


def _watched(process, read, limit):
    """What `read` returns, and the most megabytes that the process and its children held until then."""
    parent, children, peak, deadline = psutil.Process(process.pid), [], 0, perf_counter() + limit
    with ThreadPoolExecutor(1) as reader:
        reply = reader.submit(read)
        try:
            for sample in count():
                done = wait([reply], _SAMPLING_SECONDS).done
                with suppress(psutil.Error):
                    if sample % 25 == 0:  # listing them is slow enough to disturb a measurement
                        children = parent.children(recursive=True)
                    peak = max(peak, sum(each.memory_info().rss for each in (parent, *children)))
                if done:
                    break
                if perf_counter() > deadline:
                    raise TimeoutError
        except BaseException:
            process.kill()
            raise
    return reply.result(), peak / 1e6
