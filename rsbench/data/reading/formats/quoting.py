"""The habits of Weka and R in quoting cells, turned into those of plain CSV."""

import re
from itertools import islice

from rsbench.data.reading.numbers import is_word

_DOUBLE_QUOTED = r'"[^"]*+"'
_R_CONSTANTS = {"TRUE", "FALSE", "Inf", "-Inf"}


def with_double_quotes(lines: list[str], delimiter: str) -> list[str]:
    """Cells that are wholly in single quotes, as Weka writes them, in double quotes."""
    mark = re.escape(delimiter)
    cells = re.compile(rf"{_DOUBLE_QUOTED}|(?<![^{mark}]) *+'((?:[^'\\]|\\.|'')*+)' *?(?![^{mark}])")

    def requoted(cell: re.Match[str]) -> str:
        if cell[1] is None:
            return cell[0]
        return '"' + re.sub(r"""[\\']('|(?<=\\)["\\%])""", r"\1", cell[1]).replace('"', '""') + '"'

    return [cells.sub(requoted, line) if "'" in line else line for line in lines]


def with_r_gaps_emptied(lines: list[str], delimiter: str) -> list[str]:
    """R quotes every word, so in its files a bare NA is a gap even among categories."""
    unquoted = [re.sub(_DOUBLE_QUOTED, "", line[:20_000]) for line in islice(lines, 1, 60)]
    bare = {cell.strip() for line in unquoted for cell in line.split(delimiter)}
    if not any('"' in line for line in lines[1:60]) or any(map(is_word, bare - _R_CONSTANTS)):
        return lines
    mark = re.escape(delimiter)
    cells = re.compile(rf"({_DOUBLE_QUOTED})|(?<![^{mark}])NA(?![^{mark}])")
    return [cells.sub(lambda cell: cell[1] or '""', line) if "NA" in line else line for line in lines]
