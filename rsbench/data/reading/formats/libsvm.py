"""LIBSVM's sparse rows: a label, then `index:value` for each cell that is not zero."""

import io
import math
import re

import numpy as np
from sklearn.datasets import load_svmlight_file

from rsbench.data.reading.formats import parsing
from rsbench.data.reading.grid import TypedGrid
from rsbench.data.reading.limits import check_shape, check_size
from rsbench.data.reading.options import ReadOptions
from rsbench.errors import InputError

_NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_ROW = re.compile(rf"{_NUMBER}(?:\s++[0-9]{{1,9}}+:(?:{_NUMBER}|(?i:nan)))*+")


def read(text: str, options: ReadOptions) -> TypedGrid:
    check_shape(text.count("\n"), 1)
    lines = (line.partition("#")[0].strip() for line in text.split("\n"))
    rows = {number: line for number, line in enumerate(lines, 1) if line}
    for number, row in rows.items():
        if not _ROW.fullmatch(row):
            raise InputError(f"row {number} is not a label and index:value pairs, as in LIBSVM; mend it")
    with parsing("LIBSVM"):
        matrix, labels = load_svmlight_file(io.BytesIO("\n".join(rows.values()).encode()))
    check_shape(*matrix.shape)
    check_size(math.prod(matrix.shape), len(text))
    # The label goes last, so that a column's number is its index.
    names = [*(f"c{i + 1}" for i in range(matrix.shape[1])), "label"]
    return TypedGrid(
        described="LIBSVM",
        numbers=np.array(list(rows)),
        arrays=[*matrix.T.toarray(order="C"), labels],
        names=names,
        target=len(names) - 1,
    )
