"""The one table model that every format renders."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from math import ceil
from typing import Literal

from rich.cells import cell_len

from rsbench.report.language import one_line

# Text wider than this many characters is wrapped in its column.
WIDEST = 30
# The characters between two columns.
GAP = 2
# Stands where a figure is undefined.
DASH = "–"
_FIGURE_LIKE = re.compile(rf"{DASH}|\d+(/\d+)+")

Verdict = Literal["yes", "partly", "no", "unclear", "untested"]


@dataclass
class Cell:
    """Plain text, with the `number` and `sd` that it shows, if any. Each of `notes` becomes a footnote.

    `link` is a target, as in a `Link`. A `verdict` gives the cell a sign and a look of its own. A `rank`
    and a `sign` of significance follow the text in the formats that are read rather than computed with.
    """

    text: str = ""
    number: float | None = None
    sd: float | None = None
    bold: bool = False
    notes: tuple[str, ...] = ()
    link: str = ""
    verdict: Verdict | None = None
    rank: str = ""
    sign: str = ""

    def __post_init__(self) -> None:
        self.text = one_line(self.text)
        self.notes = tuple(one_line(note) for note in self.notes if note)

    @property
    def rank_text(self) -> str:
        return f"({self.rank})" if self.rank else ""


Row = Sequence[Cell | str | int]


class Table:
    """A captioned table. `name` gives its file names.

    The first `stubs` columns name the rows. `header` is one row, or two, where equal neighbours in the upper
    one span their columns. `footer` rows, such as averages, stand under a rule. `notes` apply to the whole.
    `advice` is for the user of the tool: pages and the terminal show it, and the files for a paper do not.
    `legend` explains the cells' ranks and signs, in the formats that show them.
    """

    def __init__(
        self,
        name: str,
        caption: str,
        header: Iterable[Row],
        rows: Iterable[Row],
        *,
        footer: Iterable[Row] = (),
        stubs: int = 1,
        notes: Iterable[str] = (),
        advice: Iterable[str] = (),
        legend: Iterable[str] = (),
    ) -> None:
        self.name = name
        self.caption = one_line(caption)
        self.header, self.rows, self.footer = _cells(header), _cells(rows), _cells(footer)
        self.stubs = stubs
        self.notes = [one_line(note) for note in dict.fromkeys(notes) if note]
        self.advice = [one_line(note) for note in advice if note]
        self.legend = [one_line(note) for note in legend if note]

    @cached_property
    def footnotes(self) -> dict[str, str]:
        """The letter of each cell's note, in reading order."""
        notes = (note for row in self.header + self.rows + self.footer for cell in row for note in cell.notes)
        return {note: letters(place) for place, note in enumerate(dict.fromkeys(notes))}

    @property
    def remarks(self) -> str:
        """The notes and the legend as one paragraph, as a paper prints them."""
        return " ".join(self.notes + self.legend)

    def marks(self, cell: Cell) -> str:
        return ",".join(self.footnotes[note] for note in cell.notes)

    @cached_property
    def spans(self) -> list[tuple[Cell, int]]:
        """The upper header's cells, each with the number of columns under it."""
        upper = self.header[0] if len(self.header) > 1 else []
        return [(cell, len(list(run))) for cell, run in groupby(upper)]

    @cached_property
    def titles(self) -> list[Cell]:
        """The header as one row, for formats that have no spans."""
        return [
            Cell(": ".join(cell.text for cell in cells if cell.text), notes=sum((c.notes for c in cells), ()))
            for cells in zip(*self.header, strict=True)
        ]

    @cached_property
    def numeric(self) -> list[bool]:
        """Which columns hold figures, or marks in place of them, and are therefore set to the right."""
        return [
            place >= self.stubs
            and (
                any(row[place].number is not None for row in self.rows)
                or all(_FIGURE_LIKE.fullmatch(row[place].text) or row[place].notes for row in self.rows)
            )
            for place in range(len(self.header[-1]))
        ]

    @cached_property
    def signed(self) -> bool:
        """Whether any cell has a sign, so that the others leave room for one and the figures line up."""
        return any(cell.sign for row in self.rows for cell in row)

    @cached_property
    def widths(self) -> list[int]:
        """The characters that each column needs, with its marks."""

        def width(cell: Cell) -> int:
            marks = len(self.marks(cell)) + 2 if cell.notes else 0
            sign = 4 if cell.verdict else int(self.signed and cell.number is not None)
            return min(
                WIDEST, cell_len(f"{cell.text} {cell.rank_text}" if cell.rank else cell.text) + sign + marks
            )

        columns = zip(self.header[-1], *self.rows, *self.footer, strict=True)
        widths = [max(map(width, column)) for column in columns]
        start = 0
        for cell, count in self.spans:
            widths[start] += max(0, width(cell) - sum(widths[start : start + count]) - GAP * (count - 1))
            start += count
        return widths

    def blocks(self, width: float, needs: Sequence[float] = ()) -> list[list[int]]:
        """The columns, in few and even blocks of at most `width`. Each block repeats the stubs.

        `needs` is the room that each column takes; by default in characters.
        """
        stubs, needs = list(range(self.stubs)), needs or [each + GAP for each in self.widths]

        def fits(columns: list[int]) -> bool:
            return sum(needs[column] for column in stubs + columns) <= width

        # Columns under one span stay together, if they can.
        spanned = groupby(range(self.stubs, len(self.widths)), lambda c: self.header[0][c].text or c)
        groups = [list(columns) for _, columns in spanned]
        pieces = [piece for group in groups for piece in ([group] if fits(group) else [[c] for c in group])]
        blocks: list[list[int]] = [[]]
        for piece in pieces:
            if blocks[-1] and not fits(blocks[-1] + piece):
                blocks.append([])
            blocks[-1] += piece
        size = ceil(len(pieces) / len(blocks)) or 1
        even = [list(chain(*pieces[start : start + size])) for start in range(0, len(pieces), size)]
        alike = len(set(map(len, groups))) == 1  # or else related columns could be parted
        return [stubs + block for block in (even if alike and all(map(fits, even)) else blocks)]

    def widths_in(self, block: list[int], width: int) -> list[int]:
        """A block's widths on a line of `width`. Wrapped columns share what is left of it, or is lacking."""
        widths = [self.widths[column] for column in block]
        spare = (width - sum(widths) - GAP * len(widths)) // (widths.count(WIDEST) or 1)
        return [max(8, WIDEST + min(spare, WIDEST)) if each == WIDEST else each for each in widths]

    def spans_in(self, block: list[int]) -> list[tuple[Cell, int]]:
        upper = [self.header[0][column] for column in block] if self.spans else []
        return [(cell, len(list(run))) for cell, run in groupby(upper)]


def without_repeats(rows: list[list[Cell]], stubs: int) -> list[list[Cell]]:
    """The rows as they are printed: where there are several stubs, the first is shown once for its group."""
    return [
        [Cell(), *row[1:]] if stubs > 1 and place and row[0] == rows[place - 1][0] else row
        for place, row in enumerate(rows)
    ]


def _cells(rows: Iterable[Row]) -> list[list[Cell]]:
    return [
        [v if isinstance(v, Cell) else Cell(v) if isinstance(v, str) else Cell(str(v), v) for v in row]
        for row in rows
    ]


def letters(place: int) -> str:
    """a to z, then aa, ab and so on."""
    return (letters(place // 26 - 1) if place >= 26 else "") + chr(ord("a") + place % 26)
