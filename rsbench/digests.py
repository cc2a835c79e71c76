"""Checksums of what stored work depends on."""

import hashlib
import json
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

import rsbench

_LIBRARIES = ("numpy", "scipy", "pandas", "numba", "scikit-learn")
_COMPUTING = ("kernels", "model", "evaluation", "reducers", "rules", "experiment")


def digest(*parts: Any) -> str:
    """The SHA-256 of arrays, bytes and anything that `as_json` takes."""
    checksum = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            checksum.update(f"{part.dtype}{part.shape}".encode())
            checksum.update(np.ascontiguousarray(part).data)
        else:
            checksum.update(part if isinstance(part, bytes) else as_json(part).encode())
        checksum.update(b"\0")
    return checksum.hexdigest()


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True)
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else repr(value)


@cache
def versions() -> dict[str, str]:
    own = {"rsbench": rsbench.__version__, "python": platform.python_version()}
    return own | {library: version(library) for library in _LIBRARIES}


@cache
def code_digest(packages: tuple[str, ...] = _COMPUTING) -> str:
    """Changes whenever these packages of rsbench, or the libraries that they compute with, do."""
    root = Path(rsbench.__file__).parent
    files = [file for package in packages for file in sorted((root / package).rglob("*.py"))]
    return digest([versions()[name] for name in _LIBRARIES], [file.read_text("utf-8") for file in files])


def seed_from(*parts: Any) -> int:
    """An independent seed for each purpose, the same on every machine."""
    return int(digest(*parts)[:8], 16)
