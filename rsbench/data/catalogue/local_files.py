"""A copy of a catalogue set, as `<name>.csv[.gz]` or as UCI ships it, read and checked against its entry.

These layouts are known, so nothing is guessed as it is for users' files.
"""

import gzip
from io import BytesIO
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from rsbench.data.catalogue.archives import unpack
from rsbench.data.catalogue.entries import Entry
from rsbench.data.reading.options import ReadOptions
from rsbench.errors import UnavailableError

CLASS = "class"


def file_names(entry: Entry) -> list[str]:
    """What a copy may be called, the quickest to read first."""
    downloads = [PurePosixPath(address).name for address in entry.addresses]
    return [name for name in (f"{entry.name}.csv", f"{entry.name}.csv.gz", entry.file, *downloads) if name]


def read_copy(entry: Entry, path: Path) -> pd.DataFrame:
    """Attributes as floats or words, any groups, then the class as text. An error's message is its reason."""
    try:
        if path.name.startswith(f"{entry.name}.csv"):
            content = path.read_bytes()
            table = _read_text(gzip.decompress(content) if path.suffix == ".gz" else content)
        else:
            table = _read_original(entry, unpack(path.name, path.read_bytes(), entry.file))
        return _conform(entry, table)
    except UnavailableError:
        raise
    except Exception as error:  # Each reader has errors of its own for a damaged file.
        raise UnavailableError(f"{path.name} is damaged, or is another file") from error


def _conform(entry: Entry, table: pd.DataFrame) -> pd.DataFrame:
    """The table, class last, with the catalogue's types and names, if it has its shape and class counts."""
    others = 2 if entry.groups else 1
    rows, attributes = len(table), table.shape[1] - others
    if (rows, attributes) != (entry.rows, entry.attributes):
        raise UnavailableError(
            f"the table has {rows} rows and {attributes} attributes, not {entry.rows} and {entry.attributes}"
        )
    labels = table.iloc[:, -1].convert_dtypes().astype("string")
    counts, expected = sorted(labels.value_counts().tolist()), sorted(entry.classes.values())
    if expected and counts != expected:
        raise UnavailableError(f"the table's classes have {counts[:20]} rows, not {expected}")
    cells = table.iloc[:, :-1].set_axis(entry.columns or table.columns[:-1], axis="columns")
    words = cells.iloc[:, [number - 1 for number in entry.nominal_numbers]].select_dtypes(exclude="number")
    numbers = cells.drop(columns=words.columns)
    try:
        floats = pd.DataFrame(numbers.to_numpy(dtype=np.float64), numbers.index, numbers.columns)
    except ValueError as error:
        raise UnavailableError("the table has text where numbers belong") from error
    frame = floats.join(words)[cells.columns]
    return frame.assign(**{CLASS: pd.Categorical(labels.tolist())})


def _read_original(entry: Entry, content: bytes) -> pd.DataFrame:
    if reader := _BINARY_READERS.get(entry.name):
        return reader(BytesIO(content))
    return _read_text(content, header=None if entry.columns else 0)


def _read_text(content: bytes, header: int | None = 0) -> pd.DataFrame:
    separator = ";" if b";" in content[: content.find(b"\n")] else ","
    return pd.read_csv(BytesIO(content), sep=separator, header=header, na_values="?", low_memory=False)


def _read_cardiotocography(file: BytesIO) -> pd.DataFrame:
    from rsbench.data.reading.formats import excel

    columns = excel.read(file.getvalue(), ReadOptions(sheet="Data")).arrays
    # Columns K to AE, and AR: A to I hold counts under the rates' names. Totals, without a class, come last.
    used = [*columns[10:31], columns[43]]
    return pd.DataFrame({column[1]: column[2:] for column in used}).dropna(subset="CLASS")


def _read_drivface(file: BytesIO) -> pd.DataFrame:
    faces = _read_matlab(file)["drivFaceD"]
    return _numbered("p", faces["data"], faces["nlab"])


def _read_person(file: BytesIO) -> pd.DataFrame:
    arrays = _read_matlab(file)
    return _numbered("a", arrays["X"], arrays["Y"])


def _read_matlab(file: BytesIO) -> dict:
    from scipy.io import loadmat

    return loadmat(file, simplify_cells=True)


def _numbered(prefix: str, values: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    names = [f"{prefix}{number}" for number in range(1, values.shape[1] + 1)]
    return pd.DataFrame(values, columns=names).assign(**{CLASS: labels})


_BINARY_READERS = {
    "cardiotocography": _read_cardiotocography,
    "drivface": _read_drivface,
    "person": _read_person,
}
