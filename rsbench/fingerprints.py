"""Checksums of a user's code, so that editing it recomputes its results and no others."""

import ast
import inspect
import io
import sys
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import cloudpickle
from numba.extending import is_jitted

from rsbench.errors import is_library


def of_files(files: Iterable[Path], more: bytes = b"") -> str:
    return sha256(b"\0".join([*(file.read_bytes() for file in files), more])).hexdigest()


def of_object(algorithm: Any) -> str:
    """Covers its package or script, the user's modules that it uses, and the values bound into it."""
    describer = _Describer(description := io.BytesIO())
    describer.dump(algorithm)
    used = [name for name in sorted(describer.modules) if not is_library(_file_of(name))]
    files = [file for name in (algorithm.__module__, *used) for file in _sources_of(name)]
    return of_files(dict.fromkeys(files), description.getvalue())


def with_helpers(file: Path) -> list[Path]:
    """A Python file, then all that it imports from its folder: at any depth, and inside functions too."""
    found = [file]
    for source in found:
        for name in _imports(source):
            package = sorted((file.parent / name).rglob("*.py"))
            beside = [path for path in (file.with_name(f"{name}.py"), *package) if path.is_file()]
            found += [path for path in beside if path not in found and not is_library(path)]
    return found


def _imports(file: Path) -> list[str]:
    names = []
    with suppress(SyntaxError):  # if it is ever run, Python will say so
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.append(node.module)
    return [name.partition(".")[0] for name in names]


def _file_of(module: str) -> Path:
    return Path(getattr(sys.modules.get(module), "__file__", None) or "")


def _sources_of(module: str) -> list[Path]:
    top = module.partition(".")[0]
    if folders := getattr(sys.modules.get(top), "__path__", ()):
        return [file for folder in folders for file in sorted(Path(folder).rglob("*.py"))]
    return with_helpers(_file_of(top)) if _file_of(top).is_file() else []


class _Describer(cloudpickle.Pickler):
    """A pickle that is never loaded, without what differs from one process to the next."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def persistent_id(self, value: Any) -> Any:
        return sorted(map(repr, value)) if isinstance(value, set | frozenset) else None

    def reducer_override(self, value: Any) -> Any:
        self.modules.add(value.__name__ if inspect.ismodule(value) else str(getattr(value, "__module__", "")))
        # Compiled functions, and classes that go by value, would carry a random ID.
        if is_jitted(value):
            return str, (), value.py_func
        if inspect.isclass(value) and (value.__module__ == "__main__" or "<locals>" in value.__qualname__):
            members = {name: member for name, member in vars(value).items() if name != "_abc_impl"}
            return str, (value.__name__,), (value.__bases__, members)
        return super().reducer_override(value)
