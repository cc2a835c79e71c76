"""What a classifier or clusterer said about some rows. Every score of a run is derived from these."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

_INTEGER, _FLOAT = np.dtype("<i4"), np.dtype("<f8")


@dataclass(frozen=True, eq=False)
class Prediction:
    """Classes are numbers from 0, in the order of their sorted names.

    Attributes
    ----------
    rows : the rows of the data set that were tested, from 0.
    truth, labels : their true and their predicted classes. An unmatched cluster has a higher number.
    scores : `scores[row, class]` is higher for a likelier class. A clusterer has no column here.
    clustered : whether it is a clusterer's.
    correct : a packed bit for every row of the data set, training rows too, where stability is measured.
    """

    rows: NDArray[np.integer]
    truth: NDArray[np.integer]
    labels: NDArray[np.integer]
    scores: NDArray[np.float64]
    clustered: bool = False
    correct: bytes = field(default=b"", repr=False)

    @cached_property
    def confusion(self) -> NDArray[np.int64]:
        """`confusion[true class, predicted class]` counts rows."""
        size = int(max(self.truth.max(), self.labels.max(), self.scores.shape[1] - 1)) + 1
        return np.bincount(self.truth * size + self.labels, minlength=size * size).reshape(size, size)

    @classmethod
    def pooled(cls, parts: Sequence[Self]) -> Self:
        """Several folds' predictions as one."""
        return cls(
            np.concatenate([part.rows for part in parts]),
            np.concatenate([part.truth for part in parts]),
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.scores for part in parts]),
            parts[0].clustered,
        )


def pack(predictions: Sequence[Prediction]) -> bytes:
    """The stored form, which docs/results.md describes."""
    parts = []
    for each in predictions:
        header = [*each.scores.shape, each.clustered, len(each.correct)]
        integers = np.concatenate([header, each.rows, each.truth, each.labels]).astype(_INTEGER)
        parts += [integers.tobytes(), each.scores.astype(_FLOAT).tobytes(), each.correct]
    return zlib.compress(b"".join(parts), 1)


def unpack(packed: bytes) -> list[Prediction]:
    content, start, predictions = zlib.decompress(packed), 0, []

    def take(dtype: np.dtype, count: int) -> np.ndarray:
        nonlocal start
        array = np.frombuffer(content, dtype, count, start)
        start += array.nbytes
        return array

    while start < len(content):
        n_rows, n_classes, clustered, n_bytes = take(_INTEGER, 4).tolist()
        rows, truth, labels = take(_INTEGER, 3 * n_rows).reshape(3, n_rows)
        scores = take(_FLOAT, n_rows * n_classes).reshape(n_rows, n_classes)
        correct = take(np.dtype(np.uint8), n_bytes).tobytes()
        predictions.append(Prediction(rows, truth, labels, scores, bool(clustered), correct))
    return predictions
