"""Users' own files as data sets."""

import glob
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from rsbench.data.dataset import Dataset
from rsbench.data.reading.interpret import interpret
from rsbench.data.reading.options import ReadOptions
from rsbench.data.reading.roles.assignment import assign_roles
from rsbench.data.reading.stack import TableFile
from rsbench.data.reading.text import reading
from rsbench.data.reading.wording import keeping_given
from rsbench.errors import InputError

__all__ = ["ReadOptions", "assign_roles", "dataset_name", "matching", "read_dataset", "read_test_rows"]

_DATA_SUFFIXES = {
    *(
        ".csv",
        ".tsv",
        ".tab",
        ".txt",
        ".data",
        ".all-data",
        ".dat",
        ".train",
        ".test",
        ".trn",
        ".tst",
        ".tra",
        ".tes",
    ),
    *(".xlsx", ".xlsm", ".xls", ".arff", ".mat", ".parquet", ".pq", ".libsvm", ".svm"),
}
_DOCUMENTS = {"readme", "license", "licence"}


def read_dataset(path: str | Path, **options: Any) -> Dataset:
    """The table in a file, or in the files of a folder or glob, stacked. `ReadOptions` lists the options."""
    return _read_matching(path, ReadOptions.of(options), for_training=True)


def read_test_rows(path: str | Path, **options: Any) -> Dataset:
    """Rows that nothing learns from, and that may therefore all have one class."""
    return _read_matching(path, ReadOptions.of(options), for_training=False)


def _read_matching(path: str | Path, settings: ReadOptions, for_training: bool) -> Dataset:
    files = matching(path)
    with reading(path):
        try:
            dataset = _read(Path(path), files, settings, for_training)
        except InputError as error:
            message = keeping_given(str(error), settings)
            if len(files) > 1 and "`drop_rows: [" in message:
                message += " (`drop_rows` applies to each of the files)"
            raise InputError(message) from None
    return replace(dataset, notes=tuple(keeping_given(note, settings) for note in dataset.notes))


def _read(path: Path, files: list[Path], options: ReadOptions, for_training: bool) -> Dataset:
    tables = []
    for file in files:
        with reading(file.name) if file != path else nullcontext():
            tables.append(TableFile.of(file, options))
    name = dataset_name(files[0])
    if any(dataset_name(file) != name for file in files):
        name = files[0].resolve().parent.name or name
    return interpret(name, tables, options, for_training)


def matching(path: str | Path) -> list[Path]:
    """The file itself, or the data files of a folder or glob in order of name. There is at least one."""
    with reading(path):
        place = Path(path).expanduser()
        if place.is_file():
            return [place]
        if place.is_dir():
            found = list(place.iterdir())
        else:
            # The folders that exist are meant as they are spelled, even with brackets in their names.
            root = next((parent for parent in place.parents if parent.is_dir()), Path())
            pattern = str(place.relative_to(root))
            if glob.escape(pattern) == pattern:
                raise InputError("there is no such file")
            found = [root / name for name in glob.glob(pattern, root_dir=root, recursive=True)]  # noqa: PTH207
        # A pattern that spells out its extension may spell any.
        suffixes = (
            _DATA_SUFFIXES if place.is_dir() else {*_DATA_SUFFIXES, _unpacked(place).suffix.lower()} - {""}
        )
        files = sorted(file for file in found if _is_data(file, suffixes))
        if not files:
            raise InputError(
                "there is no data file there (csv, txt, data, xlsx, arff, mat, parquet and the like)"
            )
        return files


def dataset_name(file: Path) -> str:
    """A file's name without its extensions."""
    return _unpacked(file).stem


def _unpacked(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".gz" else file


def _is_data(file: Path, suffixes: set[str]) -> bool:
    unwanted = file.name.startswith((".", "~$")) or dataset_name(file).lower() in _DOCUMENTS
    return not unwanted and _unpacked(file).suffix.lower() in suffixes and file.is_file()
