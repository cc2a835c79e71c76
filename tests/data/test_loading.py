"""Names, paths and options given to load_dataset."""

import gzip

import pandas as pd
import pytest

from rsbench.data.loading import availability, check_source, load_dataset
from rsbench.errors import InputError, UnavailableError

TABLE = "size,colour,kind\n" + "1.5,red,a\n2.5,blue,b\n3.5,red,a\n0.5,blue,b\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty RSBENCH_DATA."""
    monkeypatch.setenv("RSBENCH_DATA", str(tmp_path))
    return tmp_path


def test_roles_can_be_changed_on_a_named_set():
    dataset = load_dataset("heart", target="sex", drop=["oldpeak"], nominal=["major_vessels"], groups="age")
    assert dataset.y.name == "sex" and set(dataset.y) == {"0", "1"}
    assert not {"sex", "oldpeak", "age"} & set(dataset.X)
    assert list(dataset.X.select_dtypes("category"))[-3:] == ["major_vessels", "thal", "class"]
    assert dataset.groups.iloc[0] == "70"
    assert "Statlog" in dataset.credit


def test_options_left_at_their_defaults_change_nothing():
    assert load_dataset("iris", target=None, drop=[], sheet=None).X.equals(load_dataset("iris").X)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drop": ["alcohl"]}, "wine: .*did you mean 'alcohol'"),
        ({"targt": "ash"}, "wine: .*did you mean 'target'"),
        ({"keep": ["tme"]}, "wine: `keep: tme` names no column"),
        ({"delimiter": ";"}, "wine: `delimiter` is for files"),
    ],
)
def test_a_bad_option_on_a_named_set(options, message):
    with pytest.raises(InputError, match=message):
        load_dataset("wine", **options)


def test_codes_are_nominal_unless_asked_for_as_numbers():
    X, numbers = load_dataset("heart").X, load_dataset("heart", codes="numeric").X
    assert [X.columns.get_loc(name) + 1 for name in X.select_dtypes("category")] == [2, 3, 6, 7, 9, 11, 13]
    assert list(X["thal"].cat.categories) == ["3", "6", "7"]
    pd.testing.assert_frame_equal(X.astype(float), numbers)
    assert list(load_dataset("heart", codes="numeric", nominal="thal").X.select_dtypes("category")) == [
        "thal"
    ]


def test_words_stay_nominal_when_codes_are_numbers():
    assert list(load_dataset("flags", codes="numeric").X.select_dtypes("category")) == [
        "MainHue", "TopLeft", "BotRight"
    ]  # fmt: skip


@pytest.mark.parametrize("options", [{}, {"drop": ["time"]}, {"drop": [1]}, {"codes": "numeric"}])
def test_wpbc_loses_its_time(options):
    X = load_dataset("wpbc", **options).X
    assert X.shape == (198, 32) and "time" not in X


@pytest.mark.parametrize("keep", [["time"], "Time", [1]])
def test_wpbcs_time_can_be_kept_in_its_place(keep):
    dataset = load_dataset("wpbc", keep=keep)
    assert list(dataset.X) == ["time", *load_dataset("wpbc").X]
    assert "Kept time, which leaks the class" in dataset.notes


def test_wpbcs_columns_keep_their_numbers_without_time():
    dataset = load_dataset("wpbc", drop=[2])
    assert dataset.X.columns[0] == "texture_mean"
    assert any("`keep: [time]`" in note for note in dataset.notes)


@pytest.mark.parametrize(("name", "column", "count"), [("vowel", "speaker", 15), ("musk", "molecule", 92)])
def test_rows_of_one_source_are_grouped(name, column, count):
    grouped = load_dataset(name)
    assert grouped.groups.nunique() == count and column not in grouped.X
    parted = load_dataset(name, drop=[column])
    assert parted.groups is None and parted.X.equals(grouped.X)
    kept = load_dataset(name, keep=[column])
    assert kept.groups is None and len(kept.X[column].cat.categories) == count
    regrouped = load_dataset(name, groups=1)
    assert list(regrouped.X) == list(grouped.X)[1:] and regrouped.groups.name == grouped.X.columns[0]


def test_the_column_of_groups_can_be_the_class():
    dataset = load_dataset("vowel", target="speaker")
    assert dataset.groups is None and dataset.y.nunique() == 15


@pytest.mark.parametrize("call", [load_dataset, check_source])
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("wnie", "wnie: no data set has this name; did you mean 'wine'"),
        ("QSAR", "did you mean 'qsar'"),
        ("patients", "did you mean 'patients.csv'"),
        ("patient.csv", "no such file in .*did you mean 'patients.csv'"),
        ("glass.csv", "no such file in .*did you mean 'glass'"),
        ("elsewhere/table.csv", "no such file in .*elsewhere$"),
        ("inner", "no data file there"),
        ("*.xlsx", "no data file there"),
        ("", "needs a name or a path"),
        ("uci:glass", "as in uci:42"),
        ("uci:0", "as in uci:42"),
    ],
)
def test_an_unknown_source_gets_one_helpful_line(call, source, message, tmp_path):
    (tmp_path / "patients.csv").write_text(TABLE, encoding="utf-8")
    (tmp_path / "inner").mkdir()
    with pytest.raises(InputError, match=message) as caught:
        call(source, base=tmp_path)
    assert not isinstance(caught.value, UnavailableError) and "\n" not in str(caught.value)


def test_checking_a_source_asks_nothing_of_uci(folder, offline):
    asked = len(offline.asked)
    for source in ("qsar", "uci:42", "score"):
        check_source(source, None)
    assert [availability(name) for name in ("wine", "qsar", "uci:42", "score", "wnie")] == [
        "bundled", "download", "download", "missing", "missing"
    ]  # fmt: skip
    assert len(offline.asked) == asked


@pytest.mark.parametrize("source", ["table.csv", "t*.csv", "."])
def test_a_path_starts_from_the_base(tmp_path, source):
    (tmp_path / "table.csv").write_text(TABLE, encoding="utf-8")
    dataset = load_dataset(source, base=tmp_path, drop=["size"])
    assert list(dataset.X) == ["colour"] and dataset.credit == ""


@pytest.mark.parametrize(("file", "pack"), [("spare.csv", bytes), ("spare.csv.gz", gzip.compress)])
def test_any_table_in_the_supplied_folder_has_a_name(folder, file, pack):
    (folder / file).write_bytes(pack(TABLE.encode()))
    dataset = load_dataset("spare")
    assert (dataset.name, list(dataset.X), list(dataset.y)) == ("spare", ["size", "colour"], list("abab"))
    assert availability("spare") == "RSBENCH_DATA"
    with pytest.raises(InputError, match="did you mean 'spare'"):
        check_source("spar", None)


def test_a_bundled_set_comes_before_the_supplied_folder(folder):
    (folder / "wine.csv").write_text(TABLE, encoding="utf-8")
    assert load_dataset("wine").X.shape == (178, 13)


@pytest.mark.parametrize(
    ("file", "reason"),
    [("qsar.csv", "has 4 rows and 2 attributes, not 1055 and 41"), ("qsar.csv.gz", "is damaged")],
)
def test_another_table_never_passes_for_a_catalogue_set(folder, file, reason):
    (folder / file).write_text(TABLE, encoding="utf-8")
    with pytest.raises(UnavailableError, match=f"qsar: cannot use .*{file}, because .*{reason}"):
        load_dataset("qsar")


@pytest.mark.parametrize("name", ["drivface_rebuilt", "score"])
def test_a_set_that_uci_lacks_says_where_to_put_it(folder, name):
    with pytest.raises(UnavailableError, match=f"cannot be downloaded.*as {name}.csv") as caught:
        load_dataset(name)
    assert str(folder) in str(caught.value)


def test_a_collection_is_no_data_set_and_lists_its_members():
    with pytest.raises(InputError, match=r"wide: it is a collection.*colon"):
        load_dataset("wide")
