"""The publishers' house styles. Lengths are in points."""

from dataclasses import dataclass

# Of each list, the first that is installed is used. The last comes with matplotlib.
SERIF = ("Times New Roman", "Liberation Serif", "TeX Gyre Termes", "STIXGeneral")
SANS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")


@dataclass(frozen=True)
class Style:
    """Figures take one column or the page, as the publisher's guide gives them.

    Tables must also fit the manuscript's class, whose text is often narrower: `table_widths` are those of
    its `table` and `table*`. `type_width` is the width of its type, where Times is 1.
    """

    figure_widths: tuple[float, float]
    table_widths: tuple[float, float]
    type_width: float
    fonts: tuple[str, ...]
    font_size: float
    panel_letter: str


STYLES = {
    "plain": Style((252, 518), (240, 482), 1.12, ("DejaVu Sans",), 7, ""),
    "ieee": Style((252, 515), (252, 516), 1.0, SERIF, 8, "({}) "),
    "elsevier": Style((255, 538), (222, 390), 1.12, SANS, 7, "({}) "),
    "springer": Style((238, 493), (238, 372), 1.12, SANS, 8, "{}  "),
}
