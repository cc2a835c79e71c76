"""A figure as PNG and PDF, in a publisher's style, with a font for Chinese where it is needed."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.font_manager import fontManager

from rsbench.report.figure import DPI, Figure
from rsbench.report.formats.figure_layout import compose
from rsbench.report.formulas import Formulas
from rsbench.report.language import has_chinese
from rsbench.report.styles import SERIF, STYLES, Style

EXTENSIONS = ("png", "pdf")
SOURCES = ("drawing.py", "figure_layout.py", "panels.py")
CHINESE_FONTS = (
    *("Microsoft YaHei", "SimHei", "SimSun"),
    *("PingFang SC", "Hiragino Sans GB", "Heiti SC", "Arial Unicode MS"),
    *("Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei"),
    *("Noto Sans CJK JP", "Droid Sans Fallback", "AR PL SungtiL GB", "AR PL UMing CN"),
)
SETTINGS: dict[str, object] = {
    "figure.dpi": DPI,
    "axes.titlesize": "medium",
    "axes.labelpad": 2,
    "axes.titley": 1.0,  # a fixed place saves measuring every tick label
    "axes.titlepad": 4,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "xtick.major.pad": 2,
    "ytick.major.pad": 2,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.5,
    "lines.markeredgewidth": 0.7,
    "legend.frameon": False,
    "legend.borderaxespad": 0.1,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 2.6,
    "legend.labelspacing": 0.4,
    "text.parse_math": False,
    "text.usetex": False,
    "savefig.bbox": None,
    "pdf.fonttype": 42,  # journals refuse Type 3
}


def draw(
    figure: Figure,
    earlier: Mapping[str, bytes],
    labels: Sequence[str] = (),
    style: Style = STYLES["plain"],
    formulas: Formulas | None = None,
    extensions: Sequence[str] = EXTENSIONS,
) -> Mapping[str, bytes]:
    """The figure's files, by their extension. `earlier` ones are kept if they carry the same fingerprint.

    `labels` are those of the whole report, so that each has one look in all its figures.
    """
    settings = _settings(style, has_chinese(repr(figure)))
    # Unlike a pickle, the text of equal values is the same in every process.
    fingerprint = sha256(
        repr((figure.panels, figure.columns, labels, style, formulas, settings)).encode() + _code()
    )
    stamp = fingerprint.hexdigest()
    if all(stamp.encode() in earlier.get(extension, b"") for extension in extensions):
        return earlier
    options: dict[str, dict[str, Any]] = {
        "png": {"metadata": {"Comment": stamp}, "pil_kwargs": {"compress_level": 2}},
        "pdf": {"metadata": {"Keywords": stamp, "CreationDate": None}},
    }
    drawn = {extension: BytesIO() for extension in extensions}
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page says so once instead
        canvas = compose(figure, labels, style, formulas or {})
        for extension, file in drawn.items():
            canvas.savefig(file, format=extension, dpi=DPI, **options[extension])
    return {extension: file.getvalue() for extension, file in drawn.items()}


def _settings(style: Style, in_chinese: bool) -> Any:
    fonts = list(dict.fromkeys([*_first_installed(style.fonts), "DejaVu Sans"]))
    settings = SETTINGS | {"font.family": fonts, "font.size": style.font_size}
    settings["mathtext.fontset"] = "stix" if style.fonts[0] in SERIF else "dejavusans"
    if in_chinese:
        # Type 42 cannot hold the outlines of most Chinese fonts.
        settings |= {"font.family": [*fonts, *chinese_font()], "pdf.fonttype": 3}
    return settings


@cache
def _code() -> bytes:
    folder = files("rsbench.report.formats")
    return matplotlib.__version__.encode() + b"".join((folder / name).read_bytes() for name in SOURCES)


def chinese_font() -> list[str]:
    """The best installed font with Chinese characters, or none."""
    return _first_installed(CHINESE_FONTS)


@cache
def _first_installed(names: tuple[str, ...]) -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [name for name in names if name in installed][:1]
