"""Names that are safe for files, sheets and anchors."""

import re
import sys
import unicodedata
from collections.abc import Iterable


def file_names(names: Iterable[str], longest: int = 80) -> list[str]:
    """Distinct names of at most `longest` bytes: small letters and digits of any script, and underscores."""

    def cut(text: str, size: int) -> str:
        return text.encode()[:size].decode(errors="ignore")

    encoding = sys.getfilesystemencoding()
    taken = ["tables", "history"]  # the document of all tables, and a sheet name that Excel keeps for itself
    for name in names:
        # Some file systems take names that differ in case or composition for one.
        plain = unicodedata.normalize("NFKC", name).casefold().encode(encoding, "replace").decode(encoding)
        stem = "_".join(re.findall(r"[^\W_]+", plain)) or "item"
        unique, number = cut(stem, longest), 1
        while unique in taken:
            number += 1
            unique = f"{cut(stem, longest - 1 - len(str(number)))}_{number}"
        taken.append(unique)
    return taken[2:]
