"""The folders that hold named data sets."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from platformdirs import user_cache_path

from rsbench.errors import UnavailableError
from rsbench.shipped import DATASETS

Place = Literal["bundled", "RSBENCH_DATA", "cache"]


def cache_folder() -> Path:
    return _folder_in("RSBENCH_CACHE") or user_cache_path("rsbench", appauthor=False) / "datasets"


def supplied_folder() -> Path | None:
    return _folder_in("RSBENCH_DATA")


def find(file_names: Sequence[str]) -> tuple[Place, Path] | None:
    """The first folder that holds any of these files, and the file."""
    folders: dict[Place, Path | None] = {
        "bundled": DATASETS,
        "RSBENCH_DATA": supplied_folder(),
        "cache": cache_folder(),
    }
    for place, folder in folders.items():
        for name in file_names:
            # Unlike Path.is_file, this does not raise for a folder that may not be entered.
            if folder and os.access(folder / name, os.F_OK):
                return place, folder / name
    return None


def supplied_names() -> dict[str, Path]:
    """Each `<name>.csv[.gz]` in RSBENCH_DATA, by name."""
    folder = supplied_folder()
    return {
        path.name.removesuffix(suffix): path
        for suffix in (".csv.gz", ".csv")
        for path in (sorted(folder.glob(f"*{suffix}")) if folder else ())
    }


def imported_files(uci_id: int) -> tuple[Path, Path]:
    """Where the table of `uci:ID` and its description are cached."""
    return cache_folder() / f"uci-{uci_id}.csv", cache_folder() / f"uci-{uci_id}.json"


@contextmanager
def staging() -> Iterator[Path]:
    """A scratch folder inside the cache, from which a checked file moves into place in one step."""
    cache = cache_folder()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(prefix="partial-", dir=cache, ignore_cleanup_errors=True)
    except OSError as error:
        raise UnavailableError(
            f"the cache {cache} cannot be written ({error.strerror}); set RSBENCH_CACHE to another folder"
        ) from error
    with scratch as folder:
        yield Path(folder)


def _folder_in(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
