"""From what a user calls a data set to the data."""

import glob
import os
import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from rsbench.data.catalogue.collections import COLLECTIONS
from rsbench.data.catalogue.defaults import with_defaults
from rsbench.data.catalogue.entries import CATALOGUE, Entry
from rsbench.data.catalogue.folders import (
    Place,
    cache_folder,
    find,
    imported_files,
    supplied_folder,
    supplied_names,
)
from rsbench.data.catalogue.local_files import file_names, read_copy
from rsbench.data.dataset import Dataset
from rsbench.data.reading import files
from rsbench.data.reading.options import ReadOptions, positions
from rsbench.data.reading.text import reading
from rsbench.errors import InputError, UnavailableError, listing, suggestion
from rsbench.progress import Progress, silent

_CATALOGUE_OPTIONS = ("target", "drop", "keep", "nominal", "codes", "groups")


def load_dataset(
    source: str | Path, *, base: Path | None = None, progress: Progress | None = None, **options: Any
) -> Dataset:
    """A public data set, or a user's file.

    Parameters
    ----------
    source : a catalogue name, `uci:ID`, the name of a `<name>.csv[.gz]` in RSBENCH_DATA, or a path or glob.
    base : the folder from which a relative path starts; by default the current one.
    progress : called during a download with the name, the bytes done, and the bytes expected or None.
    options : `target`, `drop`, `keep`, `nominal`, `codes` and `groups`; for a file, all of `ReadOptions`.

    Examples
    --------
    >>> load_dataset("wine", drop=["ash"]).X.shape
    (178, 12)
    """
    found = _resolve(source, base)
    report = partial(progress or silent, str(source))
    if isinstance(found, Entry):
        return _load_entry(found, report, options)
    if isinstance(found, int):
        return _load_by_id(found, report, options)
    if isinstance(source, str) and found == _supplied(source):
        return replace(files.read_dataset(found, **{"header": True, **options}), name=source)
    return files.read_dataset(found, **options)


def load_as_published(name: str) -> Dataset:
    """A named set as papers use it: with its codes as numbers, and with the attributes that leak."""
    leaks = CATALOGUE[name].leaks if name in CATALOGUE else ()
    return load_dataset(name, codes="numeric", keep=list(leaks))


def check_source(source: str | Path, base: Path | None = None) -> None:
    """Raise what `load_dataset` would for an unknown name or a missing file, with no reading or download."""
    _resolve(source, base)


def availability(name: str) -> Place | Literal["download", "missing"]:
    """Where a named set would come from now."""
    if entry := CATALOGUE.get(name):
        found = find(file_names(entry))
        return found[0] if found else "download" if entry.addresses else "missing"
    if uci_id := _uci_id(name):
        return "cache" if all(file.is_file() for file in imported_files(uci_id)) else "download"
    return "RSBENCH_DATA" if _supplied(name) else "missing"


def _resolve(source: str | Path, base: Path | None) -> Entry | int | Path:
    if isinstance(source, str) and (named := CATALOGUE.get(source) or _uci_id(source) or _supplied(source)):
        return named
    if not source:
        raise InputError("a data set needs a name or a path, such as wine or table.csv")
    path = (base or Path()) / os.path.expanduser(source)  # noqa: PTH111  # Path's raises for an unknown ~name.
    with reading(source):
        if not path.exists() and not glob.has_magic(str(source)):
            raise InputError(_why_not_found(source, path))
    files.matching(path)
    return path


def _why_not_found(source: str | Path, path: Path) -> str:
    if source in COLLECTIONS:
        members = COLLECTIONS[str(source)]
        return f"it is a collection, for a config's `datasets`; name one of {listing(members, len(members))}"
    nearby = sorted(file.name for file in path.parent.glob("*.*"))
    if source == path.stem:
        namesakes = [name for name in nearby if Path(name).stem == source]
        known = namesakes or sorted({*CATALOGUE, *supplied_names()})
        return f"no data set has this name; {suggestion(source, known)}"
    nearest = [path.stem] if path.stem in CATALOGUE else get_close_matches(path.name, nearby, n=1)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return f"there is no such file in {path.parent.absolute()}{hint}"


def _uci_id(source: str) -> int | None:
    if not source.lower().startswith("uci:"):
        return None
    if number := re.fullmatch(r"[1-9][0-9]{0,8}", source[4:].strip()):
        return int(number[0])
    raise InputError(f"{source}: give the number in the address of the set's page at UCI, as in uci:42")


def _supplied(name: str) -> Path | None:
    return supplied_names().get(name)


def _load_entry(entry: Entry, report: Callable[..., None], options: dict[str, Any]) -> Dataset:
    with reading(entry.name):
        given = ReadOptions.of(options)
        for option in given.model_dump(exclude_defaults=True):
            if option not in _CATALOGUE_OPTIONS:
                raise InputError(
                    f"`{option}` is for files; a set of the catalogue takes {listing(_CATALOGUE_OPTIONS)}"
                )
    table, origin = _obtain(entry, report)
    with reading(entry.name):
        roles, on_roles = with_defaults(entry, list(table.columns), given)
    dataset = files.assign_roles(
        entry.name, table, target=roles.target, drop=roles.drop, nominal=roles.nominal, groups=roles.groups
    )
    cautions = entry.remarks if entry.caution else ()
    notes = (f"{entry.title}, {origin}", *cautions, *on_roles, *dataset.notes)
    return replace(dataset, notes=notes, credit=entry.credit)


def _obtain(entry: Entry, report: Callable[..., None]) -> tuple[pd.DataFrame, str]:
    """A catalogue set's table, and where it came from."""
    if found := find(file_names(entry)):
        place, path = found
        try:
            return read_copy(entry, path), "bundled" if place == "bundled" else f"from {path.name} in {place}"
        except UnavailableError as error:
            raise UnavailableError(f"{entry.name}: cannot use {path}, because {error}; replace it") from error
    if not entry.addresses:
        raise UnavailableError(
            f"{entry.name}: this set cannot be downloaded; if you have it, put it {_where()}, "
            f"as {entry.name}.csv or {entry.name}.csv.gz with a header row and the class last"
        )
    from rsbench.data.catalogue import uci

    try:
        return uci.fetch_entry(entry, report), "downloaded from UCI"
    except UnavailableError as error:
        raise UnavailableError(
            f"{entry.name}: {error}. Get {uci.UCI_URL}/{entry.addresses[0]} and put it, "
            f"or the {entry.file} inside it, {_where()}"
        ) from error


def _where() -> str:
    if folder := supplied_folder():
        return f"in {folder} (RSBENCH_DATA) or in {cache_folder()}"
    return f"in {cache_folder()} or in a folder named by RSBENCH_DATA"


def _load_by_id(uci_id: int, report: Callable[..., None], options: dict[str, Any]) -> Dataset:
    """UCI's features and its first target, unless the options say otherwise."""
    from rsbench.data.catalogue import uci

    name = f"uci:{uci_id}"
    with reading(name):
        given = ReadOptions.of(options)
    path, described = uci.fetch_by_id(uci_id, report)
    with reading(name):
        target = next(iter(described.targets), None) if given.target is None else given.target
        if target is None:
            raise InputError(
                f"UCI names no class column; set `target` to one of {listing(described.columns)}"
            )
        uses = {"target": [target], "keep": given.keep, "groups": [given.groups] if given.groups else []}
        used = {i for option, columns in uses.items() for i in positions(option, columns, described.columns)}
    unused = [
        column
        for i, column in enumerate(described.columns)
        if i not in used and column not in described.features
    ]
    layout = {"header": True, "delimiter": ",", "encoding": "utf-8"}
    dataset = files.read_dataset(path, **layout | options | {"target": target, "drop": given.drop + unused})
    notes = [f"left out, as they are not among the set's features: {listing(unused)}"] if unused else []
    return replace(dataset, name=name, notes=(*dataset.notes, *notes), credit=described.credit)
