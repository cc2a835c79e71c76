"""Runs tasks on this machine, so that one that raises, crashes or overruns costs only itself."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from traceback import extract_tb
from typing import Any, Protocol

import loky

from rsbench.errors import described
from rsbench.execution.child_process import CallError, Process
from rsbench.experiment.classifiers import blas
from rsbench.experiment.splits import Sample, Split
from rsbench.kernels.threads import limited_threads

# A worker takes a second or two to start. So the driver computes too, and hands over only in a long run.
SECONDS_BEFORE_WORKERS = 0.2
SECONDS_BEFORE_HANDOVER = 10.0
# On more rows, one call to a classifier could keep the driver from hearing Ctrl-C.
_MOST_ROWS_IN_THE_DRIVER = 10_000


@dataclass(frozen=True)
class Failure:
    """Why there is no result. `status` is failed, timed_out or skipped."""

    status: str
    reason: str


@dataclass(frozen=True)
class Task:
    """`function(sample, split, shared, items)`. An `isolated` task never runs in the driver's process.

    `warm_up` is called before the `time_limit` starts to count.
    """

    function: Callable[..., list[Any]]
    split: Split
    shared: Any
    items: list[Any]
    isolated: bool = False
    time_limit: float | None = None
    warm_up: Callable[[], object] = int


Outcome = list[Any] | Failure
Outcomes = Generator[tuple[int, Outcome], None, None]


class Backend(Protocol):
    def outcomes(self, tasks: list[tuple[Task, Sample]]) -> Outcomes:
        """Each task's position and outcome, as it finishes."""

    def close(self) -> None: ...


def attempt(task: Task, sample: Sample, threads: int) -> Outcome:
    try:
        with limited_threads(threads), blas().limit(limits=1):
            return task.function(sample, task.split, task.shared, task.items)
    except (Exception, SystemExit) as error:
        # A plug-in that was sent to a worker keeps its line numbers, but not its file's name.
        sent = [frame for frame in extract_tb(error.__traceback__) if frame.filename == "<dynamic-code>"]
        place = f" (in {sent[-1].name}, line {sent[-1].lineno})" if sent else ""
        return Failure("failed", described(error) + place)


class Worker:
    """A process that holds one sample at a time. It is started when needed, and again after it dies."""

    def __init__(self) -> None:
        self.is_ready = False
        self._process: Process | None = None
        self._held = ""  # the checksum of the sample
        self._closed = False
        self._starting, self._closing = Lock(), Lock()

    def start(self) -> Process:
        with self._starting:
            with self._closing:
                if self._closed:
                    raise OSError("the run has ended")
                process = self._process = self._process or Process()
            if not self.is_ready:
                try:
                    process.call(_prepare)
                except (CallError, ChildProcessError) as error:
                    raise OSError(f"a worker could not start: {str(error) or 'it was killed'}") from None
                self.is_ready = True
            return process

    def run(self, task: Task, sample: Sample, threads: int) -> Outcome:
        process = self.start()
        try:
            if self._held != sample.checksum:
                process.call(_hold, sample)
                self._held = sample.checksum
            if task.time_limit:
                process.call(task.warm_up)
            return process.call(_attempt_on_held, task, threads, timeout=task.time_limit)
        except CallError as error:
            return Failure("failed", str(error))
        except TimeoutError:
            failure = Failure("timed_out", f"passed the time limit of {task.time_limit:g} s")
        except ChildProcessError:
            failure = Failure("failed", "crashed its worker, or ran out of memory")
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
_held: list[Sample] = []


def _prepare() -> None:
    import rsbench.experiment.execution.tasks  # noqa: F401


def _hold(sample: Sample) -> None:
    _held[:] = [sample]


def _attempt_on_held(task: Task, threads: int) -> Outcome:
    return attempt(task, _held[0], threads)


class LocalBackend:
    """Uses `jobs` cores: a process for each, or threads within the kernels where tasks are fewer than cores.

    Where it safely can, the driver stands in for the first worker until that one is ready.
    """

    def __init__(self, jobs: int | None) -> None:
        self._workers = [Worker() for _ in range(jobs or loky.cpu_count())]
        self._seconds = 0.0  # that all earlier tasks took

    def outcomes(self, tasks: list[tuple[Task, Sample]]) -> Outcomes:
        workers = self._workers[: len(tasks)]
        threads = len(self._workers) // len(workers)
        waiting, over = deque(enumerate(tasks)), Event()
        finished: SimpleQueue[tuple[int, Outcome] | Exception] = SimpleQueue()

        def taken() -> Iterator[tuple[int, tuple[Task, Sample]]]:
            with suppress(IndexError):
                while True:
                    yield waiting.popleft()

        def feed(worker: Worker, delay: float) -> None:
            try:
                if not over.wait(0 if worker.is_ready else delay) and waiting:
                    worker.start()
                    for position, (task, sample) in taken():
                        finished.put((position, worker.run(task, sample, threads)))
            except Exception as error:
                finished.put(error)

        stands_in = not any(t.isolated or len(s.labels) > _MOST_ROWS_IN_THE_DRIVER for t, s in tasks)
        for worker in workers:
            delay = SECONDS_BEFORE_HANDOVER if worker is workers[0] else SECONDS_BEFORE_WORKERS
            Thread(target=feed, args=(worker, delay - self._seconds if stands_in else 0), daemon=True).start()
        start = time.perf_counter()
        try:
            for _ in tasks:
                if (
                    stands_in
                    and finished.empty()
                    and not workers[0].is_ready
                    and (own := next(taken(), None))
                ):
                    yield own[0], attempt(*own[1], threads)
                else:
                    yield next_of(finished)
        finally:
            waiting.clear()
            over.set()
            self._seconds += time.perf_counter() - start

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


def next_of(queue: SimpleQueue[Any]) -> Any:
    """The next item, raised if it is an exception. On Windows only a short wait lets Ctrl-C in."""
    while True:
        with suppress(Empty):
            item = queue.get(timeout=0.2)
            if isinstance(item, Exception):
                raise item
            return item
