"""The catalogue's facts, and the bundled files."""

from collections import Counter

import pandas as pd
import pytest

from rsbench.data.catalogue.collections import COLLECTIONS
from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.data.catalogue.published_prices import published_prices
from rsbench.data.loading import availability, load_as_published, load_dataset
from rsbench.errors import InputError
from rsbench.experiment.config.loading import load_config
from rsbench.shipped import CONFIGS, DATASETS
from tests.support import supplied

BUNDLED = sorted(path.stem for path in DATASETS.glob("*.csv"))
REORDERED = {"image", "lymphography"}
RENAMED = {"cleveland", "libras"}
GENE_SETS = {"colon", "srbct"}
PAPERS = {key: load_config(CONFIGS / f"{key}.yaml").config for key in ("msds", "fsiar", "granularity")}
IN_PAPERS = {entry.source for config in PAPERS.values() for entry in config.datasets}


def test_at_least_fifty_sets_are_bundled():
    assert len(BUNDLED) >= 50
    assert [name for name in CATALOGUE if availability(name) == "bundled"] == BUNDLED


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_set_is_as_its_entry_says(name):
    entry, dataset = CATALOGUE[name], load_dataset(name)
    assert dataset.name == name
    assert dataset.X.shape == (entry.rows, entry.default_attributes)
    nominal = [number for number, dtype in enumerate(dataset.X.dtypes, 1) if dtype == "category"]
    assert nominal == entry.nominal_numbers
    assert Counter(dataset.y) == entry.classes
    assert entry.creators and entry.creators in dataset.credit and entry.doi in dataset.credit
    assert ("GPL" if name in GENE_SETS else "CC BY 4.0") in dataset.credit


def second_copy(name):
    """With the changes that datasets/README.md lists."""
    path = supplied(f"{name}.csv" if name in IN_PAPERS | {"iris"} else f"more/{name}.csv.gz")
    table = pd.read_csv(path, dtype={"class": str}, keep_default_na=False, na_values="")
    if name == "abalone":
        table["sex"] = table["sex"].map({"M": 1, "F": 2, "I": 3})
    if name == "bupa":
        table["class"] = ["3_or_more" if drinks >= 3 else "under_3" for drinks in table.pop("drinks")]
    if name == "vowel":
        assert list(load_dataset(name).groups.astype(int)) == list(table["SpeakerNumber"])
        return table.iloc[:, 3:]
    return table


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_set_equals_a_second_copy(name):
    expected, dataset = second_copy(name), load_as_published(name)
    ours = dataset.X.join(dataset.y)
    if name in RENAMED:
        expected.columns = ours.columns
    tables = [ours, expected]
    if name in REORDERED:
        tables = [table.sort_values(list(table), ignore_index=True) for table in tables]
    assert list(ours) == list(expected)
    cells, expected_cells = (table.to_numpy(object, na_value=None).tolist() for table in tables)
    assert cells == expected_cells


@pytest.mark.parametrize("paper", PAPERS)
def test_a_papers_config_has_the_papers_data(paper):
    for entry in PAPERS[paper].datasets:
        if availability(entry.source) in ("bundled", "RSBENCH_DATA"):
            dataset = load_dataset(entry.source, **entry.read_options)
            assert dataset.X.select_dtypes(float).shape[1] == CATALOGUE[entry.source].attributes
            assert dataset.X.shape[1] == CATALOGUE[entry.source].attributes and dataset.groups is None


def test_each_bundled_set_is_of_exactly_one_kind():
    kinds = [name for kind in ("numeric", "mixed", "nominal", "wide") for name in COLLECTIONS[kind]]
    assert sorted(kinds) == COLLECTIONS["bundled"] == BUNDLED
    assert COLLECTIONS["wide"] == ["colon", "lung_cancer", "srbct"]
    assert "wine" in COLLECTIONS["numeric"] and "heart" in COLLECTIONS["mixed"]
    assert "zoo" in COLLECTIONS["nominal"]
    assert "iris" in COLLECTIONS["small"] and not {"colon", "wdbc"} & set(COLLECTIONS["small"])
    assert not COLLECTIONS.keys() & CATALOGUE.keys()


def test_twins_have_the_same_cases():
    twins = {name: entry.twin_of for name, entry in CATALOGUE.items() if entry.twin_of}
    assert not set(twins.values()) & twins.keys()
    for name, columns, twins_columns in [
        ("heart", ["age", "rest_bp", "serum_chol"], ["age", "trestbps", "chol"]),
        ("australian", ["A3", "A7", "A10"], ["A3", "A8", "A11"]),
    ]:
        rows, twins_rows = load_dataset(name).X[columns], load_dataset(twins[name]).X[twins_columns]
        assert set(map(tuple, rows.to_numpy())) <= set(map(tuple, twins_rows.to_numpy()))
    assert CATALOGUE["spect"].classes == CATALOGUE[twins["spect"]].classes


@pytest.mark.parametrize(
    ("name", "apart", "together"), [("cleveland", 600.57, 323.97), ("hepatitis", 51.38, 42.98)]
)
def test_published_prices_cover_every_attribute(name, apart, together):
    prices = pd.read_csv(published_prices(name))
    assert list(prices["attribute"]) == list(load_dataset(name).X)
    shared = (prices["price"] - prices["discounted"]).round(2).groupby(prices["group"])
    assert (shared.nunique() == 1).all()
    assert prices["price"].sum() == pytest.approx(apart)
    assert apart - (shared.sum() - shared.first()).sum() == pytest.approx(together)


def test_a_set_without_published_prices_names_those_that_have_them():
    with pytest.raises(InputError, match=r"wine has no published prices.*cleveland, hepatitis"):
        published_prices("wine")


def test_the_command_lists_sets_and_collections(cli):
    rows = [line.split() for line in cli("datasets").stdout.splitlines()]
    assert ["wpbc", "198", "32", "2", "bundled", "numeric"] in rows
    assert all([name, str(len(sets))] in [row[:2] for row in rows] for name, sets in COLLECTIONS.items())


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
    assert all(1 <= number <= entry.attributes for number in entry.nominal_numbers)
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
