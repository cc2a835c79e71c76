"""Finished work, kept as it arrives, so that a run that dies loses only the tasks under way."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rsbench.errors import InputError


class Store:
    """Values by batch and item. A batch's key is a checksum of all that its values depend on."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        # A commit then waits for no disk, and an exclusive log works on network folders too.
        connection.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"
        )
        connection.execute("CREATE TABLE IF NOT EXISTS work (batch, item, value, PRIMARY KEY (batch, item))")

    def read(self, batch: str) -> dict[str, bytes]:
        rows = self._connection.execute("SELECT item, value FROM work WHERE batch = ?", (batch,))
        return dict(rows)

    def write(self, batch: str, values: dict[str, bytes]) -> None:
        rows = [(batch, item, value) for item, value in values.items()]
        with self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO work VALUES (?, ?, ?)", rows)


@contextmanager
def open_store(path: Path | None) -> Iterator[Store]:
    """Without a path, the store lasts only as long as the block."""
    try:
        with closing(sqlite3.connect(path or ":memory:")) as connection:
            yield Store(connection)
    except sqlite3.OperationalError as error:
        raise OSError(f"{path} cannot be written: {error}") from None
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged ({error}); run again with --fresh") from None
