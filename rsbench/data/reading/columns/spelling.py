"""One category that was typed in several ways."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

import pandas as pd

_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# A zero fraction, as in 1.0, or one full stop after a word.
_ENDING = re.compile(r"^([-+]?[0-9]+)[.,]0+$|(?<=[^.。])[.。]$")


def respellings(categories: Collection[str], declared: Collection[str]) -> dict[str, str]:
    """The plain form of categories that differ only in width, a full stop or a zero fraction.

    Categories that are `declared` stay apart.

    >>> respellings(["M", "Ｍ", "F", "F.", "0", "0.0", "etc."], declared=())
    {'Ｍ': 'M', 'F.': 'F', '0.0': '0'}
    """
    if (joined := "".join(categories)).isascii() and "." not in joined and "," not in joined:
        return {}
    changes: dict[str, str] = {}
    for forms in _alike(categories, _plain):
        usual = min(forms, key=lambda form: (form not in declared, not form.isascii(), len(form)))
        changes |= {form: usual for form in forms if form != usual and form not in declared}
    return changes


def respelled(cells: pd.Categorical, changes: dict[str, str]) -> pd.Categorical:
    merged = cells.copy()
    for form, usual in changes.items():
        merged[cells == form] = usual
    return merged.remove_categories(list(changes))


def case_clash(categories: Iterable[str]) -> list[str]:
    """Categories such as `Yes` and `yes`, if any. Short codes, as the genotypes Aa and aa, may differ so."""
    words = (category for category in categories if not _is_short_code(category))
    return next(iter(_alike(words, lambda word: _plain(unicodedata.normalize("NFKC", word)).casefold())), [])


def _is_short_code(category: str) -> bool:
    return len(category) <= 2 and category.isascii() and category.isalpha() and category.lower() != "no"


def _plain(category: str) -> str:
    return _ENDING.sub(lambda ending: ending[1] or "", category.translate(_HALF_WIDTH))


def _alike(categories: Iterable[str], key: Callable[[str], str]) -> list[list[str]]:
    """Each set of two or more categories that share a key."""
    forms = defaultdict(list)
    for category in categories:
        forms[key(category)].append(category)
    return [alike for alike in forms.values() if len(alike) > 1]
