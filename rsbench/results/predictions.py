"""The file of a run's predictions. The column `prediction` of folds.csv holds their numbers."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from rsbench.errors import InputError
from rsbench.evaluation.prediction import Prediction, pack, unpack

PREDICTIONS = "predictions.sqlite"


def to_database(predictions: Sequence[Prediction]) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE predictions (number INTEGER PRIMARY KEY, packed BLOB)")
        with database:
            rows = ((number, pack([each])) for number, each in enumerate(predictions))
            database.executemany("INSERT INTO predictions VALUES (?, ?)", rows)
        return database.serialize()


def from_database(path: Path) -> list[Prediction]:
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(path.read_bytes())
            rows = database.execute("SELECT packed FROM predictions ORDER BY number")
            return [unpack(packed)[0] for (packed,) in rows]
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{path} is missing or damaged ({error}); run its config again") from None
