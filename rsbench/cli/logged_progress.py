"""Progress for a log, where no bar can be drawn."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from threading import Event, Thread

from rsbench.progress import Progress

SECONDS_BETWEEN_LINES = 30.0


@contextmanager
def logged_progress(write: Callable[[str], None]) -> Iterator[Progress]:
    """A line as each stage begins, and one at intervals with the share done, even during one long fit."""
    start, over = time.monotonic(), Event()
    latest: tuple[str, int, int | None] = "", 0, None

    def progress(description: str, done: int, total: int | None) -> None:
        nonlocal latest
        if description != latest[0]:
            write(f"{description} ...")
        latest = description, done, total

    def report() -> None:
        while not over.wait(SECONDS_BETWEEN_LINES):
            description, done, total = latest
            share = f"{100 * done // total}% done" if total else "still at work"
            elapsed = timedelta(seconds=int(time.monotonic() - start))
            write(f"{description or 'Starting'}: {share} after {elapsed}")

    Thread(target=report, daemon=True).start()
    try:
        yield progress
    finally:
        over.set()
