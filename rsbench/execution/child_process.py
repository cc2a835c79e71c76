"""A process that calls functions for its parent, and can be killed at any moment without harm to others.

This module imports nothing heavy, so that a new process is deaf to Ctrl-C before its slow imports begin.
"""

import multiprocessing.resource_tracker
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle
import psutil
from loky.backend import resource_tracker
from loky.backend.process import LokyProcess

from rsbench.errors import described

_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class CallError(Exception):
    """A call that raised in the process, as one line."""


class Process:
    """Not a pool: a pool loses every running task when one of its processes dies."""

    def __init__(self) -> None:
        self._pipe, far_end = multiprocessing.Pipe()
        # Unlike Python's own, loky's processes do not run the user's script again.
        environment = dict.fromkeys(_THREAD_COUNTS, "1")
        self._process = LokyProcess(target=_serve, args=(far_end, os.getpid()), daemon=True, env=environment)
        with far_end, _ctrl_c_blocked():
            self._process.start()
        self._root = psutil.Process(self._process.pid)

    def call(self, function: Callable[..., Any], *arguments: Any, timeout: float | None = None) -> Any:
        """Raises `CallError`, `TimeoutError`, or `ChildProcessError` if the process has died."""
        arrays: list[pickle.PickleBuffer] = []  # sent as they lie in memory, which saves a copy of the table
        pickled = cloudpickle.dumps((function, arguments), buffer_callback=arrays.append)
        try:
            self._pipe.send((pickled, len(arrays)))
            for array in arrays:
                self._pipe.send_bytes(array.raw())
            answer = self._pipe.recv() if self._pipe.poll(timeout) else TimeoutError()
        except (EOFError, OSError):
            raise ChildProcessError from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def kill(self) -> None:
        _kill_family(self._root)
        self._process.join()


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A process inherits the block, which spares the user its traceback while Python is still starting."""
    if sys.platform == "win32":
        yield
        return
    # The first process would start these helpers, and they lift the block.
    resource_tracker.ensure_running()
    multiprocessing.resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()
    multiprocessing.current_process().daemon = False  # a plug-in may start processes of its own
    sys.stdout = sys.stderr  # and what it prints is no result
    with suppress(EOFError, OSError):
        while True:
            pickled, count = pipe.recv()
            pipe.send(_answer(pickled, [bytearray(pipe.recv_bytes()) for _ in range(count)]))


def _answer(pickled: bytes, arrays: list[bytearray]) -> Any:
    try:
        function, arguments = pickle.loads(pickled, buffers=arrays)
        return function(*arguments)
    except BaseException as error:
        return CallError(described(error))


def _follow(parent: int) -> None:
    """End with the parent, even in the middle of a call."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    _kill_family(psutil.Process())


def _kill_family(root: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        for member in [*root.children(recursive=True), root]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
