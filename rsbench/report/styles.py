"""The publishers' house styles. Lengths are in points."""

from dataclasses import dataclass

# Of each list, the first that is installed is used. The last comes with matplotlib.
SERIF = ("Times New Roman", "Liberation Serif", "TeX Gyre Termes", "STIXGeneral")
SANS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")


@dataclass(frozen=True)
class Style:
    """Figures take one column or the page, as the publisher's guide gives them.

    Tables must also fit the manuscript's class, whose text is often narrower: `table_widths` are those of
    its `table` and `table*`. Rather than be split, a table may be as wide as `widest_table`, which the
    printed page holds and a manuscript shrinks. `type_width` is the width of the type, where Times is 1.
    """

    figure_widths: tuple[float, float]
    table_widths: tuple[float, float]
    widest_table: float
    type_width: float
    fonts: tuple[str, ...]
    font_size: float
    panel_letter: str


# The plain font is the same everywhere, and a PDF embeds it in less than half the time of the others.
STYLES = {
    "plain": Style((252, 518), (240, 482), 482, 1.12, SERIF[-1:], 8, ""),
    "ieee": Style((252, 515), (252, 516), 516, 1.0, SERIF, 8, "({}) "),
    "elsevier": Style((255, 538), (222, 390), 490, 1.12, SANS, 7, "({}) "),
    "springer": Style((238, 493), (238, 372), 490, 1.12, SANS, 8, "{}  "),
}
