"""The files that a command's options ask for. None is ever overwritten."""

from pathlib import Path

from rsbench.errors import InputError

_TABLES = (".csv", ".xlsx")
_SUFFIXES = {"output": _TABLES, "save": (".json",), "report": (".html",)}


def check_new(**paths: Path | None) -> None:
    """Refuse a file before any work is done. Each keyword is the option that names it."""
    for option, path in paths.items():
        if path is None:
            continue
        if path.exists() or path.is_symlink() or path.suffix.lower() not in _SUFFIXES[option]:
            kinds = " or ".join(_SUFFIXES[option])
            raise InputError(f"--{option} {path}: name a {kinds} file that does not exist yet")
        if in_the_way := [parent for parent in path.parents if parent.is_file()]:
            raise InputError(f"--{option} {path}: {in_the_way[0]} is a file, not a folder")


def write_new(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(content)
