"""Prints a finished run again without loading a library, for as long as nothing that it rests on changes.

A memo in the cache folder holds what the command printed, and checksums of everything that it read and wrote.
Whatever is in doubt counts as a change: the run then goes its usual way, and finds its stored work.
"""

import glob
import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from rsbench.data.catalogue.folders import cache_folder, supplied_folder
from rsbench.shipped import CONFIGS, DATASETS

# A stream's name, stdout or stderr, and what went to it.
Printed = list[tuple[str, str]]

_PACKAGE = Path(__file__).parent.parent


class Rerun:
    """Each input is looked at before the run reads it, so that an edit during the run is noticed too."""

    def __init__(self, config: Path, out: Path | None, settings: list[str]) -> None:
        self._memo = cache_folder() / "runs" / f"{_checksum([Path.cwd(), config, out])[:32]}.json"
        self._call = _checksum([settings, _contents([config]), _installation(), _terminal()])
        self._inputs: dict[str, str] = {}

    def replay(self) -> bool:
        """Print what the same command printed last time, if it would print that now."""
        try:
            memo = json.loads(self._memo.read_bytes())
            is_unchanged = (
                memo["call"] == self._call
                and memo["results"] == _stamps(Path(memo["out"]).rglob("*"))
                and all(_contents(_named(Path(path))) == before for path, before in memo["inputs"].items())
            )
            printed = [(getattr(sys, stream), text) for stream, text in memo["printed"] if is_unchanged]
        except (OSError, ValueError, LookupError, TypeError):
            return False
        for stream, text in printed:
            print(text, end="", file=stream, flush=True)
        return is_unchanged

    def watch(self, document: object, base: Path) -> None:
        """Any text in a config may name files, whatever its key."""
        for text in set(_texts(document)):
            path = base / os.path.expanduser(text)  # noqa: PTH111  # Path's raises for an unknown ~name
            self._inputs[str(path)] = _contents(_named(path))

    def remember(self, out: Path, printed: Printed) -> None:
        with suppress(OSError):  # without a memo, the next run is only slower
            memo = {"call": self._call, "inputs": self._inputs, "out": str(out), "printed": printed}
            self._memo.parent.mkdir(parents=True, exist_ok=True)
            self._memo.write_text(json.dumps(memo | {"results": _stamps(out.rglob("*"))}), encoding="ascii")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(part)


def _named(path: Path) -> Iterator[Path]:
    """A file, or those of a folder or glob, and their namesakes, such as a header or a list of groups."""
    with suppress(OSError, ValueError):  # most texts are no path at all
        if path.is_dir():
            yield from [path, *path.iterdir()]
        elif path.exists():
            yield from _with_namesakes([path])
        elif glob.has_magic(str(path)):
            root = next((parent for parent in path.parents if parent.is_dir()), Path())
            names = glob.glob(str(path.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
            yield from _with_namesakes([root / name for name in names])


def _with_namesakes(files: list[Path]) -> list[Path]:
    stems = {(file.parent, file.stem) for file in files}
    beside = (other for folder in {file.parent for file in files} for other in folder.iterdir())
    return [other for other in beside if (other.parent, other.stem) in stems] + files


def _installation() -> list[object]:
    """rsbench itself, the versions of all installed packages, and the folders that hold named data sets."""
    shipped = (file for folder in (_PACKAGE, CONFIGS, DATASETS) for file in folder.rglob("*"))
    own = [file for file in shipped if "__pycache__" not in file.parts]
    installed = [info for folder in sys.path for info in Path(folder).glob("*.*-info")]
    data = [file for folder in (supplied_folder(), cache_folder()) if folder for file in folder.glob("*.*")]
    return [sys.version, _stamps([*own, *installed, *data])]


def _terminal() -> list[object]:
    """The layout and the colours depend on these. The environment also says where data sets are."""
    streams = [(stream.isatty(), stream.encoding) for stream in (sys.stdout, sys.stderr)]
    sizes = []
    for descriptor in (0, 1, 2):  # even a redirected table is as wide as the terminal
        with suppress(OSError, ValueError):
            sizes.append(os.get_terminal_size(descriptor))
    return [streams, sizes, sorted(os.environ.items())]


def _contents(files: Iterable[Path]) -> str:
    """Users' files go by their bytes, since a copy can bring its size and times along."""
    found: dict[Path, str] = {}
    for path in sorted(set(files)):
        found[path] = ""
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    found[path] = hashlib.file_digest(file, "sha256").hexdigest()
    return _checksum(found)


def _stamps(paths: Iterable[Path]) -> str:
    found = {}
    for path in sorted(paths):
        with suppress(OSError):
            status = path.stat()
            found[path] = path.is_dir() or (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return _checksum(found)


def _checksum(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
