"""Numbers as people type them: either decimal mark, thousands, currency signs and percentages."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# In a column of numbers all of these are gaps. Among categories `NA`, `None` or `-` may be meant.
CATEGORY_GAPS = frozenset({"?", "<null>", "#N/A", "NaN", "nan", "？"})
NUMBER_GAPS = CATEGORY_GAPS | {
    *("NA", "na", "N/A", "n/a", "N.A.", "n.a.", "<NA>", "NAN", "NULL", "Null", "null", "None", "none"),
    *("-", "--", "–", "—", ".", "/", "\\N", "missing", "缺失"),
}

_SIGN = r"[$€£¥₹₩₽元%‰]|°[CF]?|US\$|USD|EUR|GBP|CNY|RMB"
_FIGURES = r"[-+]?[0-9.,][0-9.,' ]*?(?:[eE][-+]?[0-9]+)?"
_PARTS = re.compile(rf"([-+]?)(?:({_SIGN}) ?)?({_FIGURES})(?: ?({_SIGN}))?")
_DIGITS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}' ][0-9]{{3}})+)(?:[{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    )
    for mark, thousands in (".,", ",.")
}
_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_LONGEST = 400


def _parts(cell: str) -> tuple[str, str]:
    """A cell's signed digits, and its currency or percent sign."""
    if not cell.isascii():
        # Full-width forms are folded, but 10² is not 102.
        folded = (c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in cell)
        cell = "".join(folded).replace("−", "-").replace("’", "'")
    found = _PARTS.fullmatch(cell) if len(cell) < _LONGEST else None
    return (found[1] + found[3], found[2] or found[4] or "") if found else ("", "")


def number(cell: str, decimal: str) -> float:
    """A cell's value, or NaN if it is no number with this decimal mark."""
    digits = _DIGITS[decimal].fullmatch(cell) or _DIGITS[decimal].fullmatch(_parts(cell)[0])
    return float(digits[0].translate(_PLAIN[decimal])) if digits else math.nan


@lru_cache(10_000)
def is_number(cell: str) -> bool:
    return bool(_DIGITS["."].fullmatch(cell)) or not all(math.isnan(number(cell, mark)) for mark in ".,")


def is_word(cell: str) -> bool:
    return bool(cell) and cell not in NUMBER_GAPS and not is_number(cell)


def sign(cell: str) -> str:
    """The currency or percent sign of a number."""
    return _parts(cell)[1]


def is_ambiguous(cell: str) -> bool:
    """Whether the decimal mark decides between two values, as in 1,200."""
    return abs(number(cell, ".") - number(cell, ",")) > 0


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the cells need, if any needs one."""
    marked = [cell for cell in cells if "." in cell or "," in cell]
    if not any("," in cell for cell in marked):
        return "." if any(is_number(cell) and not is_ambiguous(cell) for cell in marked) else None
    votes = [math.isnan(number(cell, ",")) - math.isnan(number(cell, ".")) for cell in marked]
    return None if not any(votes) else "." if sum(votes) >= 0 else ","
