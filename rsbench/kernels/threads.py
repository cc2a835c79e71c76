"""Spreads a kernel over the cores in short slices, so that a long fit shows progress and obeys Ctrl-C."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import combinations_with_replacement, pairwise
from math import sqrt
from threading import Event
from typing import TypeVar

import numba

Part = TypeVar("Part")

# In simple operations: about a millisecond, below which threads cost more than they save.
_WORTH_THREADS = 2e6
# About a tenth of a second.
_LARGEST_SLICE = 2e8

# numba's count obeys NUMBA_NUM_THREADS, which joblib sets in its workers.
_threads: ContextVar[int] = ContextVar("threads", default=numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
_watcher: ContextVar[Callable[[int, int], None]] = ContextVar("watcher", default=lambda done, total: None)
# In a pool's thread, it is set once nobody waits for that pool's results.
_abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


@contextmanager
def limited_threads(count: int) -> Iterator[None]:
    """Let kernels started in this block use at most `count` threads."""
    token = _threads.set(count)
    try:
        yield
    finally:
        _threads.reset(token)


@contextmanager
def watched(watcher: Callable[[int, int], None]) -> Iterator[None]:
    """Call `watcher(done, total)` as the slices of each pass in this block finish."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def in_slices(work: Callable[[int, int], Part], count: int, operations: float) -> list[Part]:
    """Call `work(start, stop)` on slices that cover `range(count)`, and return its results in order.

    `operations` estimates the cost of the whole. The slices depend on it alone, never on the number of
    threads, so that sums over them round the same way on every machine.
    """
    _stop_if_abandoned()
    if operations < _WORTH_THREADS or count < 2:
        return [work(0, count)]
    slices = int(min(count, max(min(2 * operations / _WORTH_THREADS, 16), operations / _LARGEST_SLICE)))
    return _in_rounds(work, [_even_slices(count, slices)])


def in_pairs_of_slices(work: Callable[[int, int, int, int], None], count: int, operations: float) -> None:
    """Call `work(start, stop, later_start, later_stop)` for each slice with itself, and with each later one.

    Calls that run at once share no slice, so each may add to the results of both its own. A slice meets the
    others in an order that does not depend on the number of threads.
    """
    if operations < _WORTH_THREADS:
        work(0, count, 0, count)
        return
    calls = max(min(2 * operations / _WORTH_THREADS, 128), operations / _LARGEST_SLICE)
    slices = _even_slices(count, min(count, int(sqrt(2 * calls))))
    rounds: list[list[tuple[int, ...]]] = [[] for _ in slices]
    # Slices that lie close have the most near rows. With those calls first, a round's threads end together.
    for i, j in sorted(combinations_with_replacement(range(len(slices)), 2), key=lambda at: at[1] - at[0]):
        rounds[(i + j) % len(slices)].append(slices[i] + slices[j])
    _in_rounds(work, rounds)


def _even_slices(count: int, slices: int) -> list[tuple[int, ...]]:
    return list(pairwise(count * i // slices for i in range(slices + 1)))


def _in_rounds(work: Callable[..., Part], rounds: list[list[tuple[int, ...]]]) -> list[Part]:
    """Each round lists the arguments of calls that may run at once."""
    over = Event()
    pool = ThreadPoolExecutor(_threads.get(), initializer=_abandoned.set, initargs=(over,))
    parts, total = [], sum(map(len, rounds))
    try:
        for calls in rounds:
            for part in (pool.map if _threads.get() > 1 else map)(work, *zip(*calls, strict=True)):
                _stop_if_abandoned()
                parts.append(part)
                _watcher.get()(len(parts), total)
    finally:
        over.set()
        pool.shutdown(cancel_futures=True)
    return parts


def _stop_if_abandoned() -> None:
    """Ctrl-C reaches only the main thread, so a long slice ends at the next pass that it makes itself."""
    if (over := _abandoned.get()) and over.is_set():
        raise CancelledError
