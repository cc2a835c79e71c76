"""Numbers under a name that does not tell whether they number the records or measure something."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from rsbench.data.reading.roles.identifiers import NEARLY_ALL, has_many_values, is_given_scale
from rsbench.data.reading.roles.names import names_moment, names_quantity, names_time

_FEWEST_ROWS = 20
# A table with more columns of nearly unique whole numbers than this holds counts or intensities.
_MOST_IDS = 3


def find_record_numbers(columns: Mapping[str, np.ndarray], labels: np.ndarray) -> tuple[list[str], list[str]]:
    """Of numeric columns in the file's order: those that number the records, and those that may."""
    found = {name: _WholeNumbers.of(cells, labels) for name, cells in columns.items()}
    candidates = {name: numbers for name, numbers in found.items() if numbers and not is_given_scale(name)}
    usual_here = sum(numbers.nearly_unique for numbers in candidates.values()) > _MOST_IDS
    certain, unsure = [], []
    for name, numbers in candidates.items():
        if names_quantity(name):
            if numbers.only_rise_or_fall and numbers.follow_class:
                unsure.append(name)
        elif numbers.only_rise_or_fall and numbers.avoid_ties:
            certain.append(name)
        elif numbers.seem_assigned or (not usual_here and numbers.resemble_ids(name == next(iter(columns)))):
            unsure.append(name)
    return certain, unsure


def is_timestamp(name: str, cells: np.ndarray, labels: np.ndarray) -> bool:
    """Whether a column seems to say when each row was recorded, and the classes were recorded in turn."""
    if not (names_moment(name) or names_time(name)):
        return False
    filled = ~np.isnan(cells)
    values = cells[filled]
    if len(values) < _FEWEST_ROWS or not has_many_values(len(pd.unique(values)), len(values)):
        return False
    steps = np.diff(values)
    in_order = (steps >= 0).all() or (steps <= 0).all()
    return bool(names_moment(name) or in_order) and _follow_class(values, labels[filled])


def _follow_class(values: np.ndarray, labels: np.ndarray) -> bool:
    """Whether neighbours in value share their class, more than halfway from chance to always."""
    ordered = labels[np.argsort(values, kind="stable")]
    chance = ((np.bincount(ordered) / len(ordered)) ** 2).sum()
    return bool((ordered[1:] == ordered[:-1]).mean() > (1 + chance) / 2)


@dataclass(frozen=True)
class _WholeNumbers:
    """A column of many different whole numbers, without its gaps, and the class of each."""

    values: np.ndarray
    labels: np.ndarray
    distinct: int

    @classmethod
    def of(cls, cells: np.ndarray, labels: np.ndarray) -> Self | None:
        if (cells[:_FEWEST_ROWS] % 1 > 0).any():
            return None
        filled = ~np.isnan(cells)
        values = cells[filled]
        if len(values) < max(_FEWEST_ROWS, len(cells) / 2) or values.min() < 0:
            return None
        distinct = pd.unique(values)
        if not has_many_values(len(distinct), len(values)) or (distinct % 1).any():
            return None
        return cls(values, labels[filled], len(distinct))

    @property
    def nearly_unique(self) -> bool:
        return self.distinct >= NEARLY_ALL * len(self.values)

    @property
    def only_rise_or_fall(self) -> bool:
        steps = np.diff(self.values)
        return bool((steps > 0).all() or (steps < 0).all())

    @property
    def avoid_ties(self) -> bool:
        """Whether all differ, though measurements in so narrow a range would tie five times or more."""
        count = len(self.values)
        return self.distinct == count and count * (count - 1) / 2 >= 5 * (np.ptp(self.values) + 1)

    @property
    def follow_class(self) -> bool:
        return _follow_class(self.values, self.labels)

    @property
    def seem_assigned(self) -> bool:
        """Whether they avoid ties, or keep one direction down the file."""
        steps = np.diff(self.values)
        rising = float((steps[steps != 0] > 0).mean())
        in_order = max(rising, 1 - rising)
        if self.nearly_unique:
            return self.avoid_ties or in_order >= NEARLY_ALL
        return in_order == 1 and self.follow_class

    def resemble_ids(self, leading: bool) -> bool:
        """Whether they are long, nearly unique, and come first, have one length or follow the class."""
        typical = np.median(self.values)
        if not self.nearly_unique or typical < 1000:
            return False
        one_length = len(f"{self.values.min():.0f}") == len(f"{self.values.max():.0f}")
        return (typical >= 10_000 and (leading or one_length)) or self.follow_class
