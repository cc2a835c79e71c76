"""The tables that benchmarks run on. Nothing is downloaded."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.datasets import make_classification

from rsbench.data.loading import availability, load_as_published
from rsbench.experiment.planning.datasets import draw_costs
from rsbench.model.labels import class_codes


def _linear_classes(random, X, classes, noise):
    return (
        X @ random.normal(size=(X.shape[1], classes)) + random.normal(0, noise, (len(X), classes))
    ).argmax(1)


def _sparse(random, rows, columns, classes):
    X = (random.random((rows, columns)) < 0.01).astype(float)
    return X, _linear_classes(random, X[:, :300], classes, 0.1)


def _many_classes(random, rows, columns, classes):
    X = random.normal(size=(rows, columns)).round(3)
    return X, _linear_classes(random, X, classes, 0.3)


def _categories(random, rows, columns, classes):
    X = random.integers(0, 500, (rows, columns))
    return X, X[:, 0] % classes


def _postcodes(random, rows, columns, classes):
    numbers, y = _many_classes(random, rows, columns - 1, classes)
    return np.column_stack([random.integers(0, 10_000, rows), numbers]), y


SHAPES = {
    "sparse": _sparse,
    "many_classes": _many_classes,
    "categories": _categories,
    "postcodes": _postcodes,
}


def is_local(name):
    return name == "synthetic" or name in SHAPES or availability(name) not in ("download", "missing")


def drawn_costs(count, seed=0):
    return draw_costs("uniform", 1, 200, count, np.random.default_rng(seed))


@cache
def _scratch():
    return TemporaryDirectory(prefix="rsbench-")


def scratch(name):
    """A path that is removed when the benchmarks end."""
    return Path(_scratch().name) / name


@dataclass(frozen=True)
class Table:
    """A public set, one of `SHAPES`, or `synthetic`: scikit-learn's, with up to ten informative attributes.

    Attributes
    ----------
    rows, columns : of a public set, a seeded sample of rows and the first columns; by default all.
    classes : of a synthetic table.
    levels : if given, each column is cut into this many equal bins.
    part_of : a synthetic table is the head of one with this many rows, so that sizes can be compared.
    """

    name: str
    rows: int | None = None
    columns: int | None = None
    classes: int = 3
    levels: int | None = None
    part_of: int | None = None

    def __str__(self):
        rows, columns, classes = self.shape()
        return f"{self.name}, {rows:,} × {columns:,}, {classes} classes"

    def shrunk(self):
        """The table for a quick check."""
        return replace(self, rows=min(self.rows or 150, 150), columns=min(self.columns or 8, 8), part_of=None)

    def shape(self):
        """Rows, columns and classes."""
        return _saved(self)[1]

    def file(self):
        """An .npz file of `X` and `y`."""
        return _saved(self)[0]

    def arrays(self):
        if self.name == "synthetic":
            X, y = _generated(self.part_of or self.rows, self.columns, self.classes)
            X, y = X[: self.rows], y[: self.rows]
        elif self.name in SHAPES:
            X, y = SHAPES[self.name](np.random.default_rng(0), self.rows, self.columns, self.classes)
        else:
            dataset = load_as_published(self.name)
            rows = np.sort(np.random.default_rng(0).permutation(len(dataset.y))[: self.rows])
            X, y = dataset.X.to_numpy(float)[rows, : self.columns], dataset.y.to_numpy()[rows]
        if self.levels:
            X = ((X - X.min(axis=0)) / np.ptp(X, axis=0) * self.levels).astype(int).clip(max=self.levels - 1)
        return np.ascontiguousarray(X), class_codes(y)[0]


@lru_cache(1)
def _generated(rows, columns, classes):
    informative = min(columns - 2, 10)  # two more are redundant
    return make_classification(rows, columns, n_informative=informative, n_classes=classes, random_state=0)


@cache
def _saved(table):
    X, y = table.arrays()
    np.savez(path := scratch("-".join(map(str, vars(table).values())) + ".npz"), X=X, y=y)
    return path, (*X.shape, int(y.max()) + 1)
