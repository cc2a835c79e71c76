"""The tables of the reference answers, and random ones."""

import numpy as np

from tests.support import public_set, reference

ANSWERS = reference("rules")


def reference_split(name):
    """Training rows, their classes from 0, and the rows to predict."""
    if name == "tiny":
        rows = np.array(ANSWERS["tiny"]["rows_class_last"])
        return rows[:, :-1], rows[:, -1], np.array(ANSWERS["tiny"]["queries"])
    X, y = public_set(name)
    rows = X.to_numpy(dtype=float)
    return rows[::2], y.to_numpy()[::2] - 1, rows[1::2]


def categories(seed):
    """A small table of codes, often inconsistent, with its classes."""
    random = np.random.default_rng(seed)
    n, m = random.integers(4, 90), random.integers(1, 7)
    y = random.integers(0, random.integers(2, 5), n)
    y[:2] = 0, 1
    return random.integers(0, random.integers(1, 5, m), (n, m)), y


def coded(rule):
    return [
        [int(condition.attribute.removeprefix("x")), int(condition.equals)] for condition in rule.conditions
    ]
