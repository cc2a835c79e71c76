"""File formats. Each gives a grid of cells, and those that need a library are imported only when met."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from rsbench.data.reading.formats import orange
from rsbench.data.reading.grid import Grid
from rsbench.data.reading.options import ReadOptions
from rsbench.data.reading.text import decode, read_bytes
from rsbench.errors import InputError

# Content decides, since extensions mislead: `.dat` is KEEL or plain text, and many an `.xls` is text.
_SIGNATURES = {
    b"PK\x03\x04": "excel",
    b"\xd0\xcf\x11\xe0": "excel",
    b"MATLAB 5.0": "matlab",
    b"MATLAB 7.3": "matlab",
    b"PAR1\x15": "parquet",
}
_ARCHIVES = (b"Rar!\x1a", b"7z\xbc\xaf", b"\x1f\x9d", b"\xfd7zXZ", b"BZh91AY")
_STARTS = {
    "arff": re.compile(r"(?:\s|%[^\n]*+)*+@(relation|attribute)\s", re.IGNORECASE),
    "rseslib": re.compile(r"(?:\s|#[^\n]*+)*+\\beginheader\s", re.IGNORECASE),
    # Comments and rows of zeros, which are a label alone, may come before the first index:value pair.
    "libsvm": re.compile(
        r"(?:\s|#[^\n]*+|[-+0-9.]++[ \t]*+\n)*+[-+0-9.]++([ \t]++[0-9]++:[-+0-9.eE]++)++[ \t]*+(#|\n|$)"
    ),
}
_MODULES = {"arff": "arff", "keel": "arff", "libsvm": "libsvm"}
_MARKUP = re.compile(r'\s*+(<\?xml|<!doctype|<html|<table|%PDF|\[?\s*+\{\s*+")', re.IGNORECASE)


def read_grid(path: Path, options: ReadOptions) -> Grid:
    data = read_bytes(path)
    if data.startswith(_ARCHIVES):
        raise InputError("it is a compressed archive; unpack it, and give the table inside")
    signed = next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), "")
    kind = options.format or signed
    if kind in _SIGNATURES.values():
        return orange.with_declarations(import_module(f"{__name__}.{kind}").read(data, options), options)
    text, encoding = decode(data, options.encoding)
    del data
    if not kind and _MARKUP.match(text):
        raise InputError("it is HTML, XML, JSON or PDF, not a table; save it as CSV or xlsx")
    kind = kind or _text_format(text)
    if kind == "rseslib" or (not kind and path.with_suffix(".hdr").is_file()):
        grid = import_module(f"{__name__}.rseslib").read(text, options, path.with_suffix(".hdr"))
    else:
        grid = import_module(f"{__name__}.{_MODULES.get(kind, 'delimited')}").read(text, options)
    grid = orange.with_declarations(grid, options)
    grid.described += f", {encoding}"
    return grid


def _text_format(text: str) -> str:
    """The format that a text announces in its first lines, if any."""
    return next((kind for kind, start in _STARTS.items() if start.match(text)), "")


def try_apart(script: str, data: bytes) -> None:
    """Run a script on the data, as `file`, in another process: damage can make a library crash Python."""
    code = f"import io, sys\nfile = io.BytesIO(sys.stdin.buffer.read())\n{script}"
    trial = subprocess.run([sys.executable, "-P", "-c", code], input=data, capture_output=True, check=False)
    # An ordinary exception gives 1, and will be raised again here with its reason.
    if trial.returncode not in (0, 1):
        raise ValueError("it is damaged, or too large for the memory")


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Libraries fail on a damaged file with errors of any type, and Rust's are not even Exceptions."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        reason = str(error)[:100] or type(error).__name__
        raise InputError(f"it cannot be read as {kind} ({reason}); save it again, or as CSV") from None
