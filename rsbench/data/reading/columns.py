"""From a column's cells to numbers or categories."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rsbench.data.reading.grid import coded
from rsbench.data.reading.numbers import (
    CATEGORY_GAPS,
    NUMBER_GAPS,
    is_ambiguous,
    is_number,
    is_word,
    number,
    sign,
)
from rsbench.errors import InputError, listing

_MOST_CODES = 10
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]|Err:[0-9]+")
_WITH_UNIT = re.compile(r"([-+]?[0-9][0-9.,]{0,30}) ?([^\W\d_][^0-9]{0,11})")


@dataclass(frozen=True)
class Typing:
    """How a table's cells are read.

    Attributes
    ----------
    decimal : the decimal mark, or None if nothing shows which it is.
    missing : the user's own marks of a gap.
    place : names a row, given from 0, as the user would look it up.
    """

    decimal: str | None
    missing: list[str] | None
    place: Callable[[int], str]
    # The columns of a wide table mostly share their categories, and a type is slow to make.
    _dtypes: dict[tuple[str, ...], pd.CategoricalDtype] = field(default_factory=dict, init=False)

    @property
    def number_gaps(self) -> frozenset[str]:
        return NUMBER_GAPS if self.missing is None else frozenset(self.missing)

    def typed(self, name: str, cells: np.ndarray) -> np.ndarray | pd.Categorical:
        """Floats if the column holds numbers, else categories. A mix of the two is refused."""
        if cells.dtype == object:
            codes, distinct = coded(cells)
            values = self._numbers(name, codes, distinct)
            if values is None:
                return self._categories(codes, distinct)
            cells = values[codes]
        if (infinite := np.isinf(cells)).any():
            raise InputError(f"{self._cell(name, infinite)} is infinite; mend or empty the cell")
        if self.missing:
            marks = [number(mark, "." if "." in mark else ",") for mark in self.missing]
            cells = np.where(np.isin(cells, marks), np.nan, cells)
        return cells

    def categories(self, cells: np.ndarray) -> pd.Categorical:
        return self._categories(*coded(cells))

    def _categories(self, codes: np.ndarray, distinct: np.ndarray) -> pd.Categorical:
        gaps = {"", *(CATEGORY_GAPS if self.missing is None else self.missing)}
        names = tuple(sorted(set(distinct) - gaps))
        positions = {name: position for position, name in enumerate(names)}
        recoded = np.array([positions.get(cell, -1) for cell in distinct])
        dtype = self._dtypes.get(names) or self._dtypes.setdefault(names, pd.CategoricalDtype(names))
        return pd.Categorical.from_codes(recoded[codes], dtype=dtype, validate=False)

    def _numbers(self, name: str, codes: np.ndarray, distinct: np.ndarray) -> np.ndarray | None:
        """The value of each distinct cell, or None if they are categories."""
        gaps = self.number_gaps
        filled = np.array([bool(cell) and cell not in gaps for cell in distinct])
        bare = _without_unit(distinct, filled)
        numeric = filled & np.array([is_number(cell) for cell in bare])
        if not numeric.any():
            return None if any(distinct) else np.full(len(distinct), np.nan)
        values = np.array([number(cell, self.decimal or ".") for cell in bare])
        values[~filled] = np.nan
        words, counts = filled & ~numeric, np.bincount(codes)
        failed = any(map(_FORMULA_ERROR.fullmatch, distinct[words]))
        if not failed and _are_categories(counts[words], counts[numeric], values[numeric]):
            return None

        def fault(where: np.ndarray, what: str) -> InputError:
            cell = distinct[codes[where[codes].argmax()]][:40]
            return InputError(f"{self._cell(name, where[codes])} holds {cell!r}{what}")

        if words.any():
            if (bounds := words & np.array([cell.startswith(tuple("<>≤≥＜＞")) for cell in distinct])).any():
                # As a gap it would take the mean, the one value that it is known not to be.
                raise fault(bounds, ", a bound; write a number for it, such as the bound itself")
            # `missing` replaces the usual marks, so the hint keeps those that are in use.
            marks = dict.fromkeys([*(self.missing or ()), *filter(None, distinct[~numeric][:5])])
            fixes = f"mend it, or say `missing: {list(marks)}`, `nominal: [{name}]` or `drop: [{name}]`"
            raise fault(words, f" among numbers; {fixes}")
        if (misfits := numeric & np.isnan(values)).any():
            raise fault(
                misfits, f", but the decimal mark is {self.decimal or '.'!r}; use one mark, or " + DECIMAL_FIX
            )
        if (
            self.decimal is None
            and (unsure := np.array(["," in cell and is_ambiguous(cell) for cell in bare])).any()
        ):
            raise fault(unsure, ", which could be thousands or a fraction; " + DECIMAL_FIX)
        signs = np.array([sign(cell) for cell in bare])
        marked = signs[numeric & (signs != "")]
        if len(marked):
            # A price may lack its currency sign, but 0.5 among percentages could mean a half.
            odd = numeric & (signs != marked[0]) & (values != 0) & ((signs != "") | (marked[0] in "%‰"))
            if odd.any():
                raise fault(odd, f", but others are in {marked[0]}; use one unit throughout")
        return values

    def _cell(self, name: str, where: np.ndarray) -> str:
        return f"{self.place(int(where.argmax()))}, column {name!r},"

    def check_declared(self, name: str, cells: pd.Categorical, allowed: set[str]) -> None:
        """Refuse a cell that is none of the `allowed` categories or, if there are none, no number."""
        codes = {number(category, ".") for category in allowed if is_number(category)}
        for category in cells.categories:
            if (
                category not in allowed and number(category, ".") not in codes
                if allowed
                else is_word(category)
            ):
                declared = f"{{{listing(sorted(allowed))}}}" if allowed else "numeric"
                raise InputError(
                    f"{self._cell(name, cells == category)} holds {category!r} but is declared {declared}; "
                    f"mend it, or say `nominal: [{name}]` to take the cells as they are"
                )

    def check_spelling(self, name: str, cells: pd.Categorical) -> None:
        """Refuse `Yes` beside `yes`. Short codes, such as the genotypes `Aa` and `aa`, may differ so."""
        seen: dict[str, str] = {}
        for category in cells.categories:
            folded = unicodedata.normalize("NFKC", category).casefold().removesuffix(".")
            key = re.sub(r"(?<=[0-9])[.]0+$", "", folded)
            if len(key) <= 2 and category.isascii() and category.isalpha() and key != "no":
                continue
            if (other := seen.setdefault(key, category)) != category:
                rare, usual = sorted((category, other), key=lambda spelling: (cells == spelling).sum())
                raise InputError(
                    f"{self._cell(name, cells == rare)} holds {rare!r} where other rows hold {usual!r}; "
                    f"spell them alike, or say `nominal: [{name}]` if they differ"
                )


DECIMAL_FIX = "name the decimal mark with `decimal: point` or `decimal: comma`"


def _without_unit(distinct: np.ndarray, filled: np.ndarray) -> np.ndarray:
    """Measurements such as `61.5 kg` without their unit. A few whole ones, such as `1st`, stay categories."""
    units, bare = set(), distinct.copy()
    for i in np.flatnonzero(filled):
        if is_number(distinct[i]):
            continue
        if not (found := _WITH_UNIT.fullmatch(distinct[i])):
            return distinct
        bare[i] = found[1]
        units.add(found[2])
    measured = filled.sum() > _MOST_CODES or any("." in cell or "," in cell for cell in bare[filled])
    # Where most cells are bare numbers, the odd one with letters is a stray word.
    usual = 2 * (bare != distinct).sum() > filled.sum()
    return bare if len(units) == 1 and measured and usual else distinct


def _are_categories(word_counts: np.ndarray, number_counts: np.ndarray, values: np.ndarray) -> bool:
    """Whether words and numbers mix by design: mostly words, or a few codes as in `2, 3, 4, 5more`."""
    words, numbers = word_counts.sum(), number_counts.sum()
    if words > numbers and len(word_counts) >= len(number_counts):
        return True
    codes = len(values) <= _MOST_CODES and numbers >= 2 * len(values) and all(map(float.is_integer, values))
    return bool(codes and words >= max(2, (words + numbers) / 5))
