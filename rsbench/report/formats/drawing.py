"""A figure as PNG and PDF, in one style, with a font for Chinese where it is needed."""

import pickle
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.font_manager import fontManager

from rsbench.report.figure import Figure
from rsbench.report.formats.figure_layout import compose
from rsbench.report.language import has_chinese

EXTENSIONS = ("png", "pdf")
DPI = 200
SOURCES = ("drawing.py", "figure_layout.py", "panels.py")
CHINESE_FONTS = (
    *("Microsoft YaHei", "SimHei", "SimSun"),
    *("PingFang SC", "Hiragino Sans GB", "Heiti SC", "Arial Unicode MS"),
    *("Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei"),
    *("Noto Sans CJK JP", "Droid Sans Fallback", "AR PL SungtiL GB", "AR PL UMing CN"),
)
STYLE = {
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titley": 1.0,  # a fixed place saves measuring every tick label
    "axes.titlepad": 4,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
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


def draw(figure: Figure, earlier: Mapping[str, bytes], labels: Sequence[str] = ()) -> Mapping[str, bytes]:
    """The figure's files, by their extension. `earlier` ones are kept if they carry the same fingerprint.

    `labels` are those of the whole report, so that each has one look in all its figures.
    """
    style: Any = STYLE | {"font.family": ["DejaVu Sans"]}
    if has_chinese(repr(figure)):
        # Type 42 cannot hold the outlines of most Chinese fonts.
        style |= {"font.family": ["DejaVu Sans", *chinese_font()], "pdf.fonttype": 3}
    fingerprint = sha256(pickle.dumps((figure, labels, style, _code()))).hexdigest()
    if all(fingerprint.encode() in earlier.get(extension, b"") for extension in EXTENSIONS):
        return earlier
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page says so once instead
        canvas = compose(figure, labels)
        png, pdf = BytesIO(), BytesIO()
        canvas.savefig(
            png, format="png", dpi=DPI, metadata={"Comment": fingerprint}, pil_kwargs={"compress_level": 3}
        )
        canvas.savefig(pdf, format="pdf", metadata={"Keywords": fingerprint, "CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


@cache
def _code() -> tuple[str, bytes]:
    folder = files("rsbench.report.formats")
    return matplotlib.__version__, b"".join((folder / name).read_bytes() for name in SOURCES)


@cache
def chinese_font() -> list[str]:
    """The best installed font with Chinese characters, or none."""
    installed = {font.name for font in fontManager.ttflist}
    return [name for name in CHINESE_FONTS if name in installed][:1]
