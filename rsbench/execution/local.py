"""Runs jobs on this machine, so that one that raises, crashes or overruns costs only itself."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from typing import Any

import loky

from rsbench.errors import described
from rsbench.execution.child_process import CallError, Process
from rsbench.execution.tasks import CRASHED, Failure, Job, Outcome, Outcomes, Task, attempt
from rsbench.model.decision_table import DecisionTable

# A worker takes a second or two to start. So the driver computes too, and hands over only in a long run.
SECONDS_BEFORE_WORKERS = 0.2
SECONDS_BEFORE_HANDOVER = 10.0
# On more rows, one call to a classifier could keep the driver from hearing Ctrl-C.
_MOST_ROWS_IN_THE_DRIVER = 10_000


class Worker:
    """A process that holds one table at a time. It is started when needed, and again after it dies."""

    def __init__(self) -> None:
        self.is_ready = False
        self.to_warm_up: list[Task[Any]] = []
        self._process: Process | None = None
        self._held = ""  # the checksum of the table
        self._closed = False
        self._starting, self._closing = Lock(), Lock()

    def start(self, job: Job) -> Process:
        """It is ready once it has made the slow imports that such a job needs."""
        with self._starting:
            with self._closing:
                if self._closed:
                    raise OSError("the run has ended")
                process = self._process = self._process or Process()
            if not self.is_ready:
                try:
                    process.call(_receive, type(job.task))
                    while self.to_warm_up:
                        with suppress(CallError):  # its own jobs will say what is wrong
                            process.call(self.to_warm_up.pop().warm_up)
                except (CallError, ChildProcessError) as error:
                    raise OSError(f"a worker could not start: {str(error) or 'it was killed'}") from None
                self.is_ready = True
            return process

    def run(self, job: Job, table: DecisionTable, threads: int) -> Outcome:
        process = self.start(job)
        try:
            if self._held != table.checksum:
                process.call(_hold, table)
                self._held = table.checksum
            if job.time_limit:
                process.call(job.task.warm_up)
            return process.call(_attempt_on_held, job, threads, timeout=job.time_limit)
        except CallError as error:
            return Failure("failed", str(error))
        except TimeoutError:
            failure = Failure("timed_out", f"passed the time limit of {job.time_limit:g} s")
        except ChildProcessError:
            failure = CRASHED
        except Exception as error:
            return Failure("failed", f"could not be sent to a worker: {described(error)}")
        self._stop()
        return failure

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        with self._closing:
            if self._process:
                self._process.kill()
            self._process, self._held, self.is_ready = None, "", False


# These run in the worker's process.
_held: list[DecisionTable] = []


def _receive(task_class: type) -> None:
    """Unpickling the argument has imported its module."""


def _hold(table: DecisionTable) -> None:
    _held[:] = [table]


def _attempt_on_held(job: Job, threads: int) -> Outcome:
    return attempt(job, _held[0], threads)


class LocalBackend:
    """Uses a process for each core, or threads within the kernels where jobs are fewer than cores.

    Where it safely can, the driver stands in for the first worker until that one is ready.
    """

    def __init__(self, cores: int | None) -> None:
        self._workers = [Worker() for _ in range(cores or loky.cpu_count())]
        self._seconds = 0.0  # that all earlier jobs took

    @property
    def cores(self) -> int:
        return len(self._workers)

    def expect(self, tasks: list[Task[Any]]) -> None:
        """On first use, the last worker then compiles their kernels, and the others the first stage's."""
        if len(self._workers) > 1:
            self._workers[-1].to_warm_up = list(tasks)

    def outcomes(self, jobs: list[tuple[Job, DecisionTable]]) -> Outcomes:
        workers = self._workers[: len(jobs)]
        threads = len(self._workers) // len(workers)
        waiting, over = deque(enumerate(jobs)), Event()
        finished: SimpleQueue[tuple[int, Outcome] | Exception] = SimpleQueue()

        def taken() -> Iterator[tuple[int, tuple[Job, DecisionTable]]]:
            with suppress(IndexError):
                while True:
                    yield waiting.popleft()

        def feed(worker: Worker, delay: float) -> None:
            try:
                if not over.wait(0 if worker.is_ready else delay) and waiting:
                    worker.start(jobs[0][0])
                    for position, (job, table) in taken():
                        finished.put((position, worker.run(job, table, threads)))
            except Exception as error:
                finished.put(error)

        stands_in = not any(job.isolated or len(table) > _MOST_ROWS_IN_THE_DRIVER for job, table in jobs)
        for worker in workers:
            delay = SECONDS_BEFORE_HANDOVER if worker is workers[0] else SECONDS_BEFORE_WORKERS
            Thread(target=feed, args=(worker, delay - self._seconds if stands_in else 0), daemon=True).start()
        start = time.perf_counter()
        try:
            for _ in jobs:
                driver_is_free = stands_in and finished.empty() and not workers[0].is_ready
                if driver_is_free and (own := next(taken(), None)):
                    yield own[0], attempt(*own[1], threads)
                else:
                    yield _next_of(finished)
        finally:
            waiting.clear()
            over.set()
            self._seconds += time.perf_counter() - start

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


def _next_of(queue: SimpleQueue[tuple[int, Outcome] | Exception]) -> tuple[int, Outcome]:
    """The next item, raised if it is an exception. On Windows only a short wait lets Ctrl-C in."""
    while True:
        with suppress(Empty):
            item = queue.get(timeout=0.2)
            if isinstance(item, Exception):
                raise item
            return item
