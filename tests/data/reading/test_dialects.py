"""Orange, Rseslib, LIBSVM and weighted ARFF; the habits of R and Weka; and wide tables."""

import numpy as np
import pandas as pd
import pytest

from rsbench.errors import InputError

CELLS = [[0.5, "1"], [2, "2"], [7.5, "1"], [3, "3"]]
RSESLIB_HEADER = (
    "# Trees\nkind decision, nominal\nsize\tconditional, numeric\nplot skip\nsoil conditional, nominal\n"
)
RSESLIB_ROWS = "1 0.5 9 1\n2, 2, 4, 2\n# Felled\n1 7.5 9 1\n2  3 4 3\n"
ARFF = "@relation r\n@attribute size real {2}\n@attribute soil {1,2,3}\n@attribute kind {1,2} {1.0}\n@data\n"


@pytest.mark.parametrize(
    "text",
    [
        "kind\tsize\tplot\tsoil\nd\tc\tc\td\nclass\t\tignore\n1\t.5\t9\t1\n2\t2\t4\t2\n1\t7.5\t9\t1\n2\t3\t4\t3\n",
        "size,soil,kind,w\nc,1 2 3,d,c\n,,c,w\n.5,1,1,9\n2,2,2,4\n7.5,1,1,9\n3,3,2,4\n",
        "size\tsoil\tkind\ncontinuous\tdiscrete\tdiscrete\n\t\t\n.5\t1\t1\n2\t2\t2\n7.5\t1\t1\n3\t3\t2\n",
        "cD#kind,size,D#soil,mS#note\n1,.5,1,a\n2,2,2,a\n1,7.5,1,b\n2,3,3,b\n",
        f"\\beginheader\n{RSESLIB_HEADER}\\endheader\n{RSESLIB_ROWS}",
        ARFF + "0.5,1,1,{3}\n2,2,2, {3}\n{0 7.5}, {3.0}\n3,3,2 {3}\n",
    ],
)
def test_a_declared_header_gives_the_class_names_and_types(read, text):
    dataset = read(text)
    assert (list(dataset.X), dataset.X.to_numpy().tolist()) == (["size", "soil"], CELLS)
    assert (dataset.y.name, list(dataset.y), dataset.doubts) == ("kind", list("1212"), ())


def test_rseslib_s_header_may_lie_beside_the_rows(read, tmp_path):
    (tmp_path / "t.hdr").write_text(RSESLIB_HEADER + "missing_value lost\n", encoding="utf-8")
    dataset = read(RSESLIB_ROWS + "1 lost 4 2\n", "t.dat")
    assert (dataset.y.name, dataset.X[:4].to_numpy().tolist()) == ("kind", CELLS)
    assert np.isnan(dataset.X["size"][4])
    (tmp_path / "t.hdr").write_text("ENVI\nsamples = 4\n", encoding="utf-8")
    assert read("x,class\n.5,a\n2,b\n", "t.dat").y.name == "class"


def test_letters_that_orange_uses_may_be_data(read):
    assert len(read("p,q,class\nc,d,s\nc,m,i\nd,d,s\nc,d,i\n").y) == 4


def test_a_weighted_row_counts_once_or_not_at_all(read):
    dataset = read(ARFF + "0.5,1,1,{40}\n2,2,2\n9,1,1,{0}\n7.5,1,1,{.5}\n3,3,2\n")
    assert dataset.X.to_numpy().tolist() == CELLS
    assert dataset.doubts == (
        "The file weights its rows, from 0.5 to 40, but each row counts once here.",
        "The table leaves out 1 row of weight 0.",
    )


def test_arff_s_declarations_outrank_the_guesses(read):
    header = "@relation r\n@attribute a real\n@attribute b real\n@attribute class {big,Big,big.}\n@data\n"
    dataset = read(header + "1.5,?,big\n4,?,Big\n2,?,big.\n")
    assert (list(dataset.y), list(dataset.X.dtypes)) == (["big", "Big", "big."], [float, float])


def test_libsvm_s_absent_cells_are_zero(read):
    dataset = read("# Sparse\n-1\n+1 1:0.5 3:2e1 # first\n\n-1 2:4\n1\t1:7\n")
    assert dataset.X.to_numpy().tolist() == [[0, 0, 0], [0.5, 0, 20], [0, 4, 0], [7, 0, 0]]
    assert list(dataset.y) == ["-1", "1", "-1", "1"]
    with pytest.raises(InputError, match="limit of"):
        read("1 1:1\n2 999999999:1\n")


def test_columns_names_a_file_without_a_header(read):
    text, names = "1,2,3,4,0\n5,1,1,8,1\n2,7,4,4,0\n3,3,9,1,1\n", ["a", "b", "c", "2020", "class"]
    dataset = read(text, columns=names, drop="b")
    assert (list(dataset.X), len(dataset.y)) == (["a", "c", "2020"], 4)
    assert len(read("p,q,r,s,t\n" + text, columns=names).y) == 4
    with pytest.raises(InputError, match="`columns` lists 4 names for 5 columns"):
        read(text, columns=names[:4])


def test_a_bare_na_among_quoted_words_is_a_gap(read):
    text = '"x","land","class"\n1.5,"NA","a"\n2.5,NA,"b"\nNA,"EU","a"\n4.5,"EU","b"\n'
    assert read(text).X["land"].tolist() == ["NA", np.nan, "EU", "EU"]
    with pytest.raises(InputError, match="row 6 has no class"):
        read(text + '3,"EU",NA\n')


def test_single_quotes_go_and_apostrophes_stay(read):
    cells = ["'a, b'", r"'it\'s'", "it's", "5'", "\"'q'\"", "'?'"]
    text = "word,class\n" + "".join(f"{cell},{label}\n" for cell in cells for label in "ab")
    assert read(text).X["word"][::2].tolist() == ["a, b", "it's", "it's", "5'", "'q'", np.nan]


def test_short_codes_and_numbers_are_respelled_unless_listed_as_nominal(read):
    text = "sex,class\nM,0\nＭ,1\nF,0.0\nF.,1\nM,1.0\n"
    dataset = read(text)
    assert (list(dataset.X["sex"]), list(dataset.y)) == (list("MMFFM"), list("01011"))
    assert "'Ｍ' as 'M' in sex" in dataset.notes[1]
    assert read(text, nominal="sex").X["sex"].nunique() == 4


@pytest.mark.parametrize("saving", [{}, {"sep": ";", "decimal": ","}, {"na_rep": "?"}, {"quoting": 1}])
def test_a_wide_table_reads_as_it_was_written(read, saving):
    numbers = np.random.default_rng(0).normal(size=(14, 1100)).round(2)
    numbers[numbers > 1.5] = numbers[:, 7] = np.nan
    frame = pd.DataFrame(numbers).add_prefix("g")
    frame.insert(600, "site", pd.Categorical(["far, east", "west"] * 7))
    text = frame.assign(**{"class": ["01", "1"] * 7}).to_csv(index=False, **saving)
    dataset = read(text)
    pd.testing.assert_frame_equal(dataset.X, frame)
    assert list(dataset.y[:2]) == ["01", "1"]


def test_a_stray_word_in_a_wide_table_is_named(read):
    frame = pd.DataFrame(np.random.default_rng(0).random((14, 1100)).round(2)).add_prefix("g").astype(object)
    frame.iloc[9, 700] = "lost"
    with pytest.raises(InputError, match="row 11, column 'g700', holds 'lost'"):
        read(frame.assign(kind=list("ab") * 7))
