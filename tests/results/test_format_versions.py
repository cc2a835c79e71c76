"""A results folder of any release opens in every later one."""

import json
import shutil
from pathlib import Path

import pytest

from rsbench.results.reading import COLUMNS, Results
from tests.cli.typed import read, write


@pytest.fixture
def folder(cli):
    return Path(shutil.copytree(Path(__file__).parent / "version_1", "old"))


def test_version_1_opens_whole(cli, folder):
    stored = {file: file.read_bytes() for file in folder.iterdir()}
    words = cli("report old").words
    summary = read("old/summary.csv").query("protocol == 'nested'")
    assert all(f"{100 * accuracy:.2f} ±" in words for accuracy in summary.accuracy)
    for name in COLUMNS:
        assert len(getattr(Results(folder), name)) == len(read(f"old/{name}.csv")) > 0
    tables = {file.stem for file in folder.glob("tables/*.md")}
    assert tables >= {"accuracy_knn", "accuracy_knn_whole_table", "ttc", "stability_knn", "noise_labels_knn"}
    assert {file: file.read_bytes() for file in stored} == stored


def test_a_later_version_is_refused(cli, folder):
    write("old/manifest.json", json.dumps(Results(folder).manifest | {"format_version": 2}))
    assert "format version 2; upgrade rsbench" in cli.refusal("report old")
