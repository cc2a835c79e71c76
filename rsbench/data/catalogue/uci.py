"""Downloads from the UCI Machine Learning Repository into the cache."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import pandas as pd
import ucimlrepo.fetch
from ucimlrepo.dotdict import dotdict

from rsbench.data.catalogue.download import NotFoundError, Report, download
from rsbench.data.catalogue.entries import CATALOGUE, UCI_LICENCE, Entry, citation
from rsbench.data.catalogue.folders import cache_folder, imported_files, staging
from rsbench.data.catalogue.local_files import read_copy
from rsbench.errors import UnavailableError

UCI_URL = "https://archive.ics.uci.edu"
# UCI's count of a set's rows can be slightly off.
_MISCOUNT = 2


@dataclass(frozen=True)
class Description:
    """What UCI says of the columns of a set that ucimlrepo serves, and whom to credit."""

    columns: list[str]
    features: list[str]
    targets: list[str]
    credit: str


def address(path: str) -> str:
    return f"{(os.environ.get('RSBENCH_UCI_URL') or UCI_URL).rstrip('/')}/{path.lstrip('/')}"


def fetch_entry(entry: Entry, report: Report) -> pd.DataFrame:
    """Download a catalogue set, and cache it if it matches its entry. An error gives only the reason."""
    with staging() as folder:
        file = _download_first(entry, folder, report)
        table = read_copy(entry, file)
        _keep(file)
        return table


def fetch_by_id(uci_id: int, report: Report) -> tuple[Path, Description]:
    """The cached CSV file of any set that ucimlrepo serves, downloaded if need be."""
    table, description = imported_files(uci_id)
    if not (table.is_file() and description.is_file()):
        with staging() as folder:
            try:
                described = _import(uci_id, folder / table.name, report)
            except UnavailableError as error:
                raise UnavailableError(
                    f"uci:{uci_id}: {error}. See {UCI_URL}/dataset/{uci_id}; "
                    "a file saved from there works by its path"
                ) from error
            (folder / description.name).write_text(json.dumps(asdict(described)), encoding="utf-8")
            _keep(folder / table.name)
            _keep(folder / description.name)
    try:
        return table, Description(**json.loads(description.read_bytes()))
    except (ValueError, TypeError) as error:
        raise UnavailableError(f"{description} is damaged; delete it to download the set again") from error


def _download_first(entry: Entry, folder: Path, report: Report) -> Path:
    """UCI has moved its files once, so a set may be only at its older address."""
    for path in entry.addresses:
        file = folder / PurePosixPath(path).name
        try:
            download(address(path), file, report)
        except NotFoundError:
            if path == entry.addresses[-1]:
                raise
        else:
            break
    return file


def _import(uci_id: int, file: Path, report: Report) -> Description:
    """A set through ucimlrepo, its CSV saved as `file`.

    ucimlrepo has no timeout, retry or progress, and follows whatever address the API gives.
    So the two answers that it needs are downloaded here, and it reads the local copies.
    """
    answer_file = file.with_name("answer.json")
    download(address(f"api/dataset?id={uci_id}"), answer_file, report)
    try:
        answer = json.loads(answer_file.read_bytes())
        if answer["status"] != 200:
            raise UnavailableError(f"UCI has no set with the id {uci_id}")
        if not (data_url := answer["data"]["data_url"]):
            raise UnavailableError("UCI does not offer this set through ucimlrepo")
        on_our_host = data_url.startswith(address(""))
        whole = download(data_url if on_our_host else address(urlsplit(data_url).path), file, report)
        answer["data"]["data_url"] = str(file)
        answer_file.write_text(json.dumps(answer), encoding="utf-8")
        served = _run_ucimlrepo(uci_id, answer_file)
        if not whole:
            _check_whole(file, len(served.data.original), served.metadata.num_instances or 0)
        return _describe(uci_id, served)
    except UnavailableError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, ucimlrepo.DatasetNotFoundError) as error:
        raise UnavailableError("UCI's answer is not a data set") from error


def _check_whole(file: Path, rows: int, listed: int) -> None:
    if rows < listed - _MISCOUNT or not file.read_bytes().endswith(b"\n"):
        of_all = f" of {listed:,}" if listed >= rows else ""
        raise UnavailableError(f"the download was cut short at row {rows:,}{of_all}; try again")


def _run_ucimlrepo(uci_id: int, answer_file: Path) -> dotdict:
    usual = ucimlrepo.fetch.API_BASE_URL
    # After the "#", the query that ucimlrepo appends is no part of the file's name.
    ucimlrepo.fetch.API_BASE_URL = f"{answer_file.as_uri()}#"
    try:
        return ucimlrepo.fetch_ucirepo(id=uci_id)
    finally:
        ucimlrepo.fetch.API_BASE_URL = usual


def _describe(uci_id: int, served: dotdict) -> Description:
    known = next((entry for entry in CATALOGUE.values() if entry.uci_id == uci_id), None)
    identifiers = known.identifiers if known else ()
    features = [name for name in served.data.features.columns if name not in identifiers]
    targets = [] if served.data.targets is None else list(served.data.targets.columns)
    facts = served.metadata
    creators = ", ".join(facts.creators or ())
    if creators and facts.year_of_dataset_creation:
        creators += f" ({facts.year_of_dataset_creation})"
    return Description(
        list(served.data.headers),
        features,
        targets,
        credit=citation(creators, facts.name, uci_id, facts.dataset_doi, UCI_LICENCE),
    )


def _keep(file: Path) -> None:
    file.replace(cache_folder() / file.name)
