"""The catalogue's facts, and the bundled files."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.data.loading import availability, load_dataset
from rsbench.shipped import DATASETS
from tests.support import supplied

BUNDLED = sorted(path.stem for path in DATASETS.glob("*.csv"))
REORDERED = {"image", "lymphography"}


def test_fourteen_sets_are_bundled():
    assert len(BUNDLED) == 14
    assert [name for name in CATALOGUE if availability(name) == "bundled"] == BUNDLED


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_set_is_as_its_entry_says(name):
    entry, dataset = CATALOGUE[name], load_dataset(name)
    assert dataset.name == name
    assert dataset.X.shape == (entry.rows, entry.attributes)
    assert set(dataset.X.dtypes) == {np.dtype(float)}
    assert Counter(dataset.y) == entry.classes
    assert entry.creators in dataset.credit and entry.doi in dataset.credit and "CC BY 4.0" in dataset.credit


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_set_equals_an_independent_copy(name):
    expected = pd.read_csv(supplied(f"{name}.csv"), dtype={"class": str})
    if name == "abalone":
        expected["sex"] = expected["sex"].map({"M": 1, "F": 2, "I": 3})
    dataset = load_dataset(name)
    tables = [dataset.X.join(dataset.y), expected]
    if name in REORDERED:
        tables = [table.sort_values(list(table), ignore_index=True) for table in tables]
    pd.testing.assert_frame_equal(*tables, check_dtype=False, check_exact=True)


@pytest.mark.parametrize("name", sorted(CATALOGUE.keys() - {*BUNDLED, "drivface", "score"}))
def test_a_supplied_set_is_as_its_entry_says(name):
    path = supplied(f"{name}.csv.gz" if name == "drivface_rebuilt" else f"{name}.csv")
    dataset = load_dataset(name)
    assert availability(name) == "RSBENCH_DATA"
    assert Counter(dataset.y) == CATALOGUE[name].classes
    assert [*dataset.X, "class"] == list(pd.read_csv(path, nrows=0))


@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=list(CATALOGUE))
def test_an_entry_agrees_with_itself(entry):
    assert sum(entry.classes.values()) == (0 if entry.name == "score" else entry.rows)
    assert len(entry.columns) in (0, entry.attributes)
    assert bool(entry.file) == bool(entry.addresses) == bool(entry.uci_id and entry.name not in BUNDLED)


def test_the_rebuilt_faces_are_not_credited_to_uci():
    entry = CATALOGUE["drivface_rebuilt"]
    assert "not UCI's matrix" in entry.credit and "Repository" not in entry.credit
    assert "academic use" in entry.credit


def test_the_readme_credits_each_bundled_set():
    readme = (DATASETS / "README.md").read_text(encoding="utf-8")
    for name in BUNDLED:
        assert CATALOGUE[name].creators in readme and CATALOGUE[name].doi in readme
