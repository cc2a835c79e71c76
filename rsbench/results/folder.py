"""A folder in which rsbench overwrites and deletes only what it wrote itself."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from rsbench.errors import InputError

LEDGER = ".rsbench-files"
MANIFEST = "manifest.json"
PAGE = "report.html"
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = r"(?s)^('*[=+\-@\t\r].)"


class Folder:
    """Writes whole files or nothing, and lists each in a ledger before it exists."""

    def __init__(self, path: Path) -> None:
        self.path = path
        ledger = path / LEDGER
        self._own = set(ledger.read_text(encoding="utf-8").splitlines()) if ledger.exists() else set()

    def check_free(self, names: Iterable[str]) -> None:
        """Refuse to go on where one of these files is someone else's."""
        for name in names:
            if name not in self._own and (path := self.path / name).exists():
                raise InputError(
                    f"{path} was not written by rsbench, so it is left alone; move it or use --out"
                )

    def is_intact(self) -> bool:
        return all((self.path / name).exists() for name in self._own)

    def claim(self, name: str) -> Path:
        """The path of a file that rsbench may write. `name` is relative, with forward slashes."""
        self.check_free([name])
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name not in self._own:
            self._record(self._own | {name})
        return path

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.claim(name)
        _write_whole(path, content)
        return path

    def sweep(self, prefix: str, keep: Iterable[str] = ()) -> None:
        """Delete rsbench's own files whose names start with `prefix`, but for those to keep."""
        stale = {name for name in self._own - set(keep) if name.startswith(prefix)}
        for name in stale:
            if (self.path / name).resolve().is_relative_to(self.path.resolve()):
                (self.path / name).unlink(missing_ok=True)
        if stale:
            self._record(self._own - stale)

    def _record(self, own: set[str]) -> None:
        _write_whole(self.path / LEDGER, "\n".join(sorted(own)))
        self._own = own


def _write_whole(path: Path, content: str | bytes) -> None:
    partial = path.with_name(f".{path.name}.rsbench-partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:  # that of a full disk names no file
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[Folder]:
    """The folder, for one run at a time. The system frees the lock of a run that is killed."""
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file, not a folder for results; give another --out")
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / ".rsbench-lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"another run is writing to {path}; wait for it, or give another --out") from None
    with lock:
        yield Folder(path)


def to_csv(frame: pd.DataFrame) -> bytes:
    """CSV that Excel opens with Chinese intact, and with no text taken for a formula."""
    safe = frame.apply(_guarded).set_axis(_guarded(frame.columns.to_series()), axis=1)
    text = safe.to_csv(index=False, lineterminator="\n")
    if "\r" in text:  # a cell that holds one is quoted only if lines end in it
        text = safe.to_csv(index=False, lineterminator="\r\n")
    return text.encode("utf-8-sig")


def from_csv(path: Path, text_columns: Iterable[str]) -> pd.DataFrame:
    """The inverse of `to_csv`. An empty cell is "" in the text columns and NaN in the others."""
    text = dict.fromkeys(text_columns, str)
    frame = pd.read_csv(path, encoding="utf-8-sig", dtype=text, keep_default_na=False, na_values=[""])
    for column in frame.columns.intersection(list(text)):
        cells = frame[column].fillna("")
        guarded = [cell for cell in cells.unique() if cell.startswith("'") and re.match(_FORMULA, cell)]
        frame[column] = cells.replace({cell: cell[1:] for cell in guarded})
    return frame


def _guarded(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    risky = [
        cell
        for cell in set(column.tolist())
        if isinstance(cell, str)
        and re.match(_FORMULA, cell)
        and pd.isna(pd.to_numeric(cell, errors="coerce"))
    ]
    return column.astype(object).mask(column.isin(risky), "'" + column.astype(str)) if risky else column
