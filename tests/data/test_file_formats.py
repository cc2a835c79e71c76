"""Workbooks, ARFF, KEEL, MATLAB and Parquet; the limits on size; and UCI's files as they are shipped."""

import datetime
import gzip

import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import xlsxwriter

from rsbench.data.reading import limits
from rsbench.data.reading.files import read_dataset
from rsbench.errors import InputError
from tests.support import supplied

X = np.array([[0.5, 7], [0, 3], [2.5, 0], [0, 9]])
Y = np.array([[1.0], [2], [1], [2]])
ROWS = [["a", "b", "class"], *np.hstack([X, Y]).tolist()]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)
    return path


def assert_is_the_table(dataset):
    np.testing.assert_array_equal(dataset.X, X)
    assert list(dataset.y) == ["1", "2", "1", "2"]


def test_the_only_sheet_with_a_table_is_read_past_its_title_and_margin(tmp_path):
    rows = [["Survey"], [], *([None, *row] for row in ROWS), [None, "Mean", 4.75]]
    dataset = read_dataset(workbook(tmp_path / "t.xlsx", about=[["Made in spring"]], data=rows, spare=[]))
    assert_is_the_table(dataset)
    assert "sheet 'data', header in row 3" in dataset.notes[0]


def test_of_two_tables_the_user_picks_one(tmp_path):
    path = workbook(tmp_path / "t.xlsx", old=ROWS[:3], new=ROWS)
    with pytest.raises(InputError, match="'new', 'old'; pick one, as in `sheet: new`"):
        read_dataset(path)
    assert_is_the_table(read_dataset(path, sheet="new"))
    assert_is_the_table(read_dataset(path, sheet=2))


def test_cells_of_every_type(tmp_path):
    day = datetime.date(2024, 3, 1)
    rows = [
        ["n", "ok", "seen", "class"],
        [1.234, True, day, "01"],
        ["2.5", False, day, 1],
        ["?", True, day, 1],
    ]
    dataset = read_dataset(workbook(tmp_path / "t.xlsx", data=rows))
    np.testing.assert_array_equal(dataset.X["n"], [1.234, 2.5, np.nan])
    assert (list(dataset.X), list(dataset.X["ok"])) == (["n", "ok"], ["True", "False", "True"])
    assert list(dataset.y) == ["01", "1", "1"]


def test_merged_cells_fill_their_rows_and_error_cells_are_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["a", "b", "class"])
        sheet.write_column("A2", [5, 1, 8, 2])
        sheet.write_column("B2", [5, 1, 8])
        sheet.write_formula("B5", "=1/0", value="#DIV/0!")
        sheet.merge_range("C2:C3", "x")
        sheet.merge_range("C4:C5", "y")
    assert list(read_dataset(tmp_path / "t.xlsx", drop="b").y) == ["x", "x", "y", "y"]
    with pytest.raises(InputError, match="row 5, column 'b', holds '#DIV/0!'"):
        read_dataset(tmp_path / "t.xlsx")


ARFF = r"""% A comment
@RELATION r
@attribute 'the size' integer
@ATTRIBUTE code {01,2}
@attribute note {'it\'s, so', "50%"}
@attribute kind{NA,b}
@data
% Another
1.5, 01, 'it\'s, so', NA
?,2,"50%",b % why

{0 7, 3 b}
{}
"""


def test_arff_with_quotes_comments_and_sparse_rows(tmp_path):
    (tmp_path / "t.arff").write_text(ARFF, encoding="utf-8")
    dataset = read_dataset(tmp_path / "t.arff")
    np.testing.assert_array_equal(dataset.X["the size"], [1.5, np.nan, 7, 0])
    assert list(dataset.X["code"]) == ["01", "2", "01", "01"]
    assert list(dataset.X["note"]) == ["it's, so", "50%", "it's, so", "it's, so"]
    assert list(dataset.y) == ["NA", "b", "b", "NA"]
    for row, message in [("{9 1}", "row 14 is not a sparse row"), ("1,2,b", "row 14 has 3 of")]:
        (tmp_path / "t.arff").write_text(ARFF + row, encoding="utf-8")
        with pytest.raises(InputError, match=message):
            read_dataset(tmp_path / "t.arff")


def test_keel_names_its_class(tmp_path):
    (tmp_path / "t.dat").write_text(
        "@relation r\n@attribute Kind {1, 2}\n@attribute A real[0.0, 2.5]\n@attribute B integer [0, 9]\n"
        "@inputs A, B\n@outputs Kind\n@data\n1, 0.5, 7\n2, 0.0, 3\n1, 2.5, 0\n2, 0.0, 9\n",
        encoding="utf-8",
    )
    assert_is_the_table(read_dataset(tmp_path / "t.dat"))


def test_keel_s_inputs_are_the_attributes(tmp_path):
    path = tmp_path / "t.dat"
    text = (
        "@relation r\n@attribute A real\n@attribute W real\n@attribute B real\n@attribute Kind {1.0 2.0}\n"
        "@inputs A, B\n@outputs Kind\n@data\n0.5,4,7,1\n0,4,3,2\n2.5,1,0,1\n0,8,9,2\n"
    )
    path.write_text(text, encoding="utf-8")
    assert_is_the_table(read_dataset(path))
    assert list(read_dataset(path, keep="W").X) == ["A", "W", "B"]
    path.write_text(text.replace("A, B", "A, C"), encoding="utf-8")
    with pytest.raises(InputError, match="@inputs lists 'c'"):
        read_dataset(path)


@pytest.mark.parametrize(
    ("row", "column", "message"),
    [
        ("?,w,a", "c", "row 8, column 'c', holds 'w' but is declared {u, v}"),
        ("?,u,z", "class", "row 8, column 'class', holds 'z' but is declared {a, b}"),
        ("low,u,a", "x", "row 8, column 'x', holds 'low' but is declared numeric"),
    ],
)
def test_arff_cells_keep_to_their_declaration(tmp_path, row, column, message):
    path = tmp_path / "t.arff"
    header = "@relation r\n@attribute x numeric\n@attribute c {u,v}\n@attribute class {a,b}\n@data\n"
    path.write_text(f"{header}?,u,a\n?,v,b\n{row}\n?,u,a\n?,v,b\n", encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_dataset(path)
    assert len(read_dataset(path, nominal=column).y) == 5


def test_a_stray_matlab_vector_is_the_class_only_if_the_matrix_holds_none(tmp_path):
    scipy.io.savemat(tmp_path / "t.mat", {"data": np.hstack([X, Y]), "fold": [0, 0, 1, 1]})
    with pytest.raises(InputError, match=r"data \(4 x 3\), fold \(4\); pick"):
        read_dataset(tmp_path / "t.mat")
    assert_is_the_table(read_dataset(tmp_path / "t.mat", variable="data"))
    scipy.io.savemat(tmp_path / "t.mat", {"meas": X + 0.25, "kind": Y})
    assert list(read_dataset(tmp_path / "t.mat").y) == ["1", "2", "1", "2"]


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "Y": Y},
        {"fea": scipy.sparse.csc_matrix(X), "gnd": Y.T.astype(np.uint8), "other": np.eye(3)},
        {"X": X.T, "Y": Y},
        {"wine": np.hstack([X, Y]), "version": 2},
        {"set": {"data": X, "truth": Y}},
        {"X": X, "Y": np.array([["1"], ["2"], ["1"], ["2"]], dtype=object)},
        {"cells": np.array(ROWS, dtype=object)},
    ],
)
def test_matlab_layouts(tmp_path, variables):
    scipy.io.savemat(tmp_path / "t.mat", variables, do_compression=True)
    assert_is_the_table(read_dataset(tmp_path / "t.mat"))


def test_matlab_variables_are_picked_where_they_are_unclear(tmp_path):
    scipy.io.savemat(tmp_path / "t.mat", {"train": X, "test": X[:3], "truth": Y})
    with pytest.raises(InputError, match=r"train \(4 x 2\), test \(3 x 2\).*`variable: "):
        read_dataset(tmp_path / "t.mat")
    with pytest.raises(InputError, match="do not fit"):
        read_dataset(tmp_path / "t.mat", variable=["test", "truth"])
    assert_is_the_table(read_dataset(tmp_path / "t.mat", variable=["train", "truth"]))


def version_7_3(path, **datasets):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, settings in datasets.items():
            file.create_dataset(name, **settings).attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    return path


def test_matlab_7_3_stores_matrices_turned(tmp_path):
    assert_is_the_table(read_dataset(version_7_3(tmp_path / "t.mat", X={"data": X.T}, Y={"data": Y.T})))


def test_parquet_keeps_its_types_and_its_index_is_no_class(tmp_path):
    frame = pd.DataFrame(
        {"a": [1, None, 7], "code": pd.Categorical(["1", "2", "1"]), "ill": [True, False, True]}
    )
    frame.set_axis([5, 9, 2]).to_parquet(tmp_path / "t.parquet")
    dataset = read_dataset(tmp_path / "t.parquet")
    assert list(dataset.X.dtypes.astype(str)) == ["float64", "category"]
    assert list(dataset.y) == ["True", "False", "True"]


@pytest.mark.parametrize(
    "start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"MATLAB 5.0", b"MATLAB 7.3", b"PAR1\x15"]
)
def test_a_damaged_file_is_an_input_error(tmp_path, start):
    (tmp_path / "t").write_bytes(start + bytes(200))
    with pytest.raises(InputError, match="cannot be read as"):
        read_dataset(tmp_path / "t")


def test_small_files_that_would_fill_the_memory_are_refused(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"0" * 10_000_000) * 500)
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    attributes = "".join(f"@attribute a{i} real\n" for i in range(10_000))
    (tmp_path / "c.arff").write_text(f"@relation r\n{attributes}@data\n" + "{}\n" * 20_000, encoding="utf-8")
    sparse = scipy.sparse.csc_matrix((2_000_000, 100))
    scipy.io.savemat(tmp_path / "d.mat", {"X": sparse}, do_compression=True)
    version_7_3(tmp_path / "e.mat", X={"shape": (10**5, 10**5), "dtype": "f8", "chunks": True})
    (tmp_path / "f.csv").write_text("1," * (limits.MOST_COLUMNS + 1), encoding="utf-8")
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="limit of"):
            read_dataset(path)


def test_a_far_cell_that_only_has_a_style_takes_no_room(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(ROWS):
            sheet.write_row(i, 0, row)
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert_is_the_table(read_dataset(tmp_path / "t.xlsx"))


CTG = {"sheet": "Data", "skip_rows": 1, "drop_rows": ["2129-2131"], "drop": ["1-9", "33-42", "NSP"]}


@pytest.mark.parametrize(
    ("name", "file", "options"),
    [
        ("abalone", "abalone.data", {}),
        ("cardiotocography", "CTG.xls", CTG),
        ("dermatology", "dermatology.data", {}),
        ("divorce", "divorce.csv", {}),
        ("glass", "glass.data", {}),
        ("heart", "heart.dat", {}),
        ("hill", "*without_noise_Training.data", {}),
        ("image", "", {"target": 1}),
        ("ionosphere", "ionosphere.data", {}),
        ("iris", "iris.data", {}),
        ("letter", "letter-recognition.data", {"target": 1}),
        ("lymphography", "lymphography.data", {"target": 1}),
        ("magic", "magic04.data", {}),
        ("maternal", "*.csv", {}),
        ("mushroom", "agaricus-lepiota.data", {"target": 1}),
        ("musk", "clean1.data", {"drop": [1]}),
        ("qsar", "biodeg.csv", {}),
        ("satimage", "sat.*", {}),
        ("scadi", "SCADI.csv", {}),
        ("sonar", "sonar.all-data", {}),
        ("spambase", "spambase.data", {}),
        ("waveform", "waveform.data", {}),
        ("wbc", "breast-cancer-wisconsin.data", {"drop": [1]}),
        ("wdbc", "wdbc.data", {"target": 2, "drop": [1]}),
        ("wine", "wine.data", {"target": 1}),
        ("wpbc", "wpbc.data", {"target": 2, "drop": [1]}),
    ],
)
def test_files_as_uci_ships_them_equal_the_cleaned_ones(name, file, options):
    dataset = read_dataset(supplied(f"raw/{name}") / file, **options)
    cells = pd.read_csv(supplied(f"{name}.csv"))
    classes = cells.pop("class")
    expected = cells.set_axis(dataset.X.columns, axis=1).astype(dict(dataset.X.dtypes))
    pd.testing.assert_frame_equal(dataset.X, expected, rtol=1e-12, atol=0)
    labels = np.digitize(dataset.y.astype(int), [9, 11]) if name == "abalone" else dataset.y
    np.testing.assert_array_equal(pd.factorize(labels)[0], pd.factorize(classes)[0])


def test_damage_that_would_crash_scipy_is_an_input_error(tmp_path):
    scipy.io.savemat(tmp_path / "t.mat", {"X": X})
    data = bytearray((tmp_path / "t.mat").read_bytes())
    # The tag that gives the type of the numbers comes just before them.
    data[-X.nbytes - 8] = 0
    (tmp_path / "t.mat").write_bytes(data)
    with pytest.raises(InputError, match="cannot be read as a MATLAB file"):
        read_dataset(tmp_path / "t.mat")
