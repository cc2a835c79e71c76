"""MATLAB files, v5 to v7.3: a matrix with its labels, or one matrix that holds them."""

import math
import re
import struct
import tempfile
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pymatreader import read_mat
from scipy.sparse import issparse

from rsbench.data.reading.formats import parsing, try_apart
from rsbench.data.reading.grid import TypedGrid
from rsbench.data.reading.limits import check_shape, check_size
from rsbench.data.reading.options import ReadOptions
from rsbench.errors import InputError, listing, suggestion

_LABEL_NAMES = {"y", "gnd", "label", "labels", "class", "classes", "target", "targets"}
_LABEL_HINT = re.compile(r"(\b|_)(y|gt)(\b|_)|gnd|lab|class|target|truth|decision", re.IGNORECASE)
_MATRIX_NAMES = {"x", "fea", "data", "features"}
_COMPRESSED = 15
_PIECE = 1 << 14


def read(data: bytes, options: ReadOptions) -> TypedGrid:
    with parsing("a MATLAB file"), tempfile.TemporaryDirectory() as folder:
        # The library only takes a path, and the file may have come out of gzip.
        path = Path(folder, "table.mat")
        path.write_bytes(data)
        if data.startswith(b"MATLAB 7.3"):
            _check_v7_3(path)
        else:
            _check_v5(data)
        with warnings.catch_warnings(action="ignore"):
            variables = dict(_arrays(read_mat(path)))
        chosen = options.variable or _guess(variables)
        for name in chosen:
            if name not in variables:
                raise InputError(f"`variable: {name}` names no array; {suggestion(name, variables)}")
        matrix, *labels = (variables[name] for name in chosen)
        if len(labels) > 1 or any(vector.ndim > 1 or len(vector) not in matrix.shape for vector in labels):
            raise InputError(
                f"{_shapes({name: variables[name] for name in chosen})} do not fit; "
                "`variable: [X, Y]` names a matrix and one label for each of its rows"
            )
        turned = bool(labels) and len(labels[0]) != matrix.shape[0]
        matrix = matrix.T if turned else matrix.reshape(-1, 1) if matrix.ndim == 1 else matrix
        check_shape(*matrix.shape)
        if issparse(matrix):
            check_size(math.prod(matrix.shape), len(data))
            matrix = matrix.toarray()
    names = [f"c{i + 1}" for i in range(matrix.shape[1])] + chosen[1:]
    described = f"MATLAB {' and '.join(chosen)}"
    return TypedGrid(
        described=f"{described}, a column of {chosen[0]} to a row" if turned else described,
        numbers=np.arange(1, len(matrix) + 1),
        arrays=[*matrix.T, *labels],
        # Only a cell array can hold a header.
        names=None if matrix.dtype == object and not labels else names,
        target=len(names) - 1 if labels else None,
    )


def _check_v5(data: bytes) -> None:
    """SciPy crashes the interpreter on some damaged files, and unpacks whatever it is given."""
    tag = struct.Struct("<II" if data[126:128] == b"IM" else ">II")
    size, at, verified = 0, 128, True
    while at + tag.size <= len(data):
        kind, length = tag.unpack_from(data, at)
        at += tag.size
        if kind == _COMPRESSED:
            # Unpacking it all verifies its checksum.
            stream = zlib.decompressobj()
            for start in range(at, min(at + length, len(data)), _PIECE):
                size += len(stream.decompress(data[start : min(start + _PIECE, at + length)]))
                check_size(size, len(data))
            verified &= stream.eof
        else:
            verified = False
        at += length
    if not verified:
        try_apart("import scipy.io; scipy.io.loadmat(file)", data)


def _check_v7_3(path: Path) -> None:
    import h5py

    sizes: list[int] = []
    with h5py.File(path) as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    check_size(sum(sizes), path.stat().st_size)


def _arrays(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each vector and matrix under its name; a struct's fields are `struct.field`."""
    for name, value in fields.items():
        if name.startswith(("_", "#")):
            continue
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
        elif issparse(value):
            check_shape(max(value.shape), 1)
            value.tocsc().check_format()
            yield prefix + name, value.toarray().ravel() if 1 in value.shape else value
        elif isinstance(value, list | np.ndarray):
            array = np.array(value, dtype=object) if isinstance(value, list) else value
            if array.dtype.kind in "fiubUO" and array.ndim in (1, 2) and array.size > 1:
                yield prefix + name, array.astype(object) if array.dtype.kind == "U" else array


def _guess(variables: dict[str, Any]) -> list[str]:
    def narrowed(names: list[str], usual: set[str]) -> list[str]:
        return [name for name in names if name.rpartition(".")[2].lower() in usual] or names

    if not variables:
        raise InputError("it holds no matrix; save a MATLAB table with writetable, as CSV or xlsx")
    matrices = [name for name, array in variables.items() if array.ndim == 2]
    usual = narrowed(matrices, _MATRIX_NAMES)
    if len(usual) == 1:
        shape = variables[usual[0]].shape
        # A vector as long as a row may be labels of a transposed matrix, if its name says so, or just names.
        named = [name for name in variables if name.rpartition(".")[2].lower() in _LABEL_NAMES]
        fitting = [name for name, array in variables.items() if array.shape == shape[:1]]
        labels = [name for name in named if name != usual[0]] or fitting
        # Beside a matrix that may hold the classes, a vector may as well number folds or subjects.
        doubtful = any(not _LABEL_HINT.search(name) for name in labels) and _may_hold_classes(
            variables[usual[0]]
        )
        if (len(labels) == 1 and not doubtful) or (not labels and len(matrices) == 1):
            return usual + labels
    raise InputError(
        f"it holds {_shapes(variables)}; pick a matrix and its labels, as in `variable: [X, Y]`, "
        "or one matrix that holds them"
    )


def _may_hold_classes(matrix: Any) -> bool:
    """Whether its first or last column is text, or whole numbers."""
    edges = matrix.tocsc()[:, [0, -1]].toarray() if issparse(matrix) else matrix[:, [0, -1]]
    return edges.dtype == object or bool((edges == edges.round()).all(axis=0).any())


def _shapes(variables: dict[str, Any]) -> str:
    return listing(f"{name} ({' x '.join(map(str, array.shape))})" for name, array in variables.items())
