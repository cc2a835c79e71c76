"""Delimited text as people save it: layout, types, class, and the faults that must not pass."""

import gzip
import random

import numpy as np
import pandas as pd
import pytest

from rsbench.data.reading.files import assign_roles, matching, read_dataset
from rsbench.data.reading.records import read_records
from rsbench.data.reading.text import read_text
from rsbench.errors import InputError

HEADER = "age,weight,ward,class\n"
BODY = (
    "34,61.5,east,yes\n51,1080.25,west,no\n29,70,east,yes\n40,-5.5,west,no\n62,8.5,east,no\n45,9,west,yes\n"
)
PLAIN = HEADER + BODY
CELLS = [
    [34, 61.5, "east"],
    [51, 1080.25, "west"],
    [29, 70, "east"],
    [40, -5.5, "west"],
    [62, 8.5, "east"],
    [45, 9, "west"],
]
CLASSES = ["yes", "no", "yes", "no", "no", "yes"]
WORDS = "a,a,a\na,b,b\nb,a,b\nb,b,a\n" * 3
SEMICOLONS = PLAIN.replace(",", ";")


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


SAVED = {
    "plain": PLAIN,
    "semicolons": SEMICOLONS,
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "full-width commas": PLAIN.replace(",", "，"),
    "aligned": each_line(PLAIN, lambda line: "".join(f"{cell:>9}" for cell in line.split(",")) + " "),
    "comma and space": PLAIN.replace(",", " , "),
    "comma and tab": PLAIN.replace(",", ",\t"),
    "quoted": each_line(PLAIN, lambda line: '"' + line.replace(",", '","') + '"'),
    "quoted and spaced": each_line(PLAIN, lambda line: ' "' + line.replace(",", '"  "') + '"'),
    "single quotes": each_line(PLAIN, lambda line: "'" + line.replace(",", "','") + "'"),
    "single quotes and spaces": each_line(PLAIN, lambda line: "'" + line.replace(",", "' '") + "'"),
    "full-width letters": PLAIN.replace("70,east", "70,ｅａｓｔ").replace("9,west,yes", "9,west,ｙｅｓ"),
    "stray full stops": PLAIN.replace("70,east,yes", "70,east.,yes。"),
    "Orange": HEADER + "c,c,d,d\n,,,class\n" + BODY,
    "Orange in one row": "C#age,C#weight,D#ward,cD#class\n" + BODY,
    "decimal comma": SEMICOLONS.replace(".", ","),
    "decimal comma and spaces": PLAIN.replace(",", " ").replace(".", ","),
    "thousands": PLAIN.replace("1080.25", '"1,080.25"'),
    "thousands points": SEMICOLONS.replace(".", ",").replace("1080", "1.080"),
    "typography": PLAIN.replace("-", "−").replace("34", "３４").replace("west,no", "west\xa0,no"),
    "currency": PLAIN.replace("61.5", "$61.50").replace("-5.5", "-$5.5"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "DOS": PLAIN.replace("\n", "\r\n") + "\x1a",
    "title": "Ward survey, spring\n\n" + PLAIN,
    "padded title": "Ward survey,,,\n,,,\n" + PLAIN + ",,,\n,\n",
    "export details": "Exported by,clinic\nRows,6\n\n" + PLAIN,
    "comments": "# one, two, three, four, five\n# six\n" + PLAIN,
    "NumPy header": "# " + PLAIN.replace(",", " "),
    "group row": "body,,place,\n" + PLAIN,
    "blank rows": PLAIN.replace("\n", "\n \n"),
    "margins": each_line(PLAIN, lambda line: f",{line},"),
    "trailing delimiter": HEADER + each_line(BODY, lambda line: line + ","),
    "Excel hint": "sep=;\n" + SEMICOLONS,
    "code fence": f"```csv\n{PLAIN}```\n",
    "Markdown": each_line(
        HEADER + "---,---:,---,---\n" + BODY, lambda line: f"| {line} |".replace(",", " | ")
    ),
    "remarks": HEADER.replace("\n", ",Remarks\n") + each_line(BODY, lambda line: line + ",seen"),
    "total": PLAIN + "Total,1223.75,,\n",
    "pandas index": "," + HEADER + "".join(f"{i * 7},{row}\n" for i, row in enumerate(BODY.split())),
    "R row names": HEADER + "".join(f'"{i + 1}",{row}\n' for i, row in enumerate(BODY.split())),
    "class first": each_line(PLAIN, lambda line: ",".join(np.roll(line.split(","), 1))),
    "UTF-8 with a mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(read, way):
    dataset = read(SAVED[way])
    assert list(dataset.X) == ["age", "weight", "ward"]
    assert dataset.X.to_numpy().tolist() == CELLS
    assert list(dataset.X.dtypes.astype(str)) == ["float64", "float64", "category"]
    assert (dataset.y.name, list(dataset.y)) == ("class", CLASSES)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "Survey\n" + BODY,
        BODY.replace(",", ";").replace(".", ","),
        BODY.replace(",", " ").replace(".", ","),
    ],
)
def test_a_table_without_a_header_loses_no_row(read, text):
    dataset = read(text)
    assert (list(dataset.X), dataset.X.to_numpy().tolist()) == (["c1", "c2", "c3"], CELLS)
    assert "no header" in dataset.notes[0]


def test_the_first_note_says_what_was_guessed(read):
    assert read("Survey\n" + SAVED["decimal comma"]).notes == (
        "Read table.csv (semicolon-separated text, ascii, header in row 2, decimal comma): 6 rows, "
        "3 attribute columns (1 nominal: ward), 2 classes in column 4 (class)",
    )


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("sky,wind,play\nsun,weak,no\nrain,weak,yes\nsun,gale,no\nrain,gale,yes\n", ["sky", "wind"], 4),
        ("sun,weak,no\nrain,weak,yes\nsun,gale,no\nrain,gale,yes\n", ["c1", "c2"], 4),
        ("400,415,class\n.1,.2,a\n.3,.1,b\n.5,.5,a\n", ["400", "415"], 3),
        ("0,1,2,3,4,5\n.5,1,1,0,2,1\n.7,0,1,2,2,0\n", ["0", "1", "2", "3", "4"], 2),
        ("0,1,2\n" + ".4,.2,0\n.8,.1,1\n.3,.6,2\n" * 2, ["0", "1"], 6),
        ("age,sex,ill\n\n?,m,a\n30,f,b\n35,m,b\n50,f,a\n", ["age", "sex"], 4),
        (",,,a\n1,5,3,b\n4,2,9,a\n7,2,1,b\n", ["c1", "c2", "c3"], 4),
    ],
)
def test_headers_are_told_from_data(read, text, names, rows):
    dataset = read(text)
    assert (list(dataset.X), len(dataset.y)) == (names, rows)


@pytest.mark.parametrize(
    "labels", [("None", "NA"), ("01", "1"), ("良性", "恶性"), ("TRUE", "FALSE"), ("-", "+")]
)
def test_labels_and_categories_stay_as_typed(read, labels):
    dataset = read(
        "x,kind,class\n" + "".join(f"{i}.5,{label},{label}\n" for i, label in enumerate(labels * 2))
    )
    assert list(dataset.y) == [*labels, *labels]
    if labels[0] == "01":
        dataset = read("kind,class\n01,a\n1,b\n01,b\n", nominal="kind")
    assert list(dataset.X["kind"])[:2] == list(labels)


def test_gbk_is_detected_and_any_encoding_can_be_named(read, tmp_path):
    text = "年龄,体重,类别\n34,61.5,良性\n51,80.2,恶性\n29,70,良性\n"
    assert list(read(text.encode("gbk")).y) == ["良性", "恶性", "良性"]
    assert read_text(tmp_path / "table.csv") == text
    assert list(read("x,y\n1,да\n5,нет\n".encode("koi8-r"), encoding="koi8-r").y) == ["да", "нет"]


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        *(
            (labels, "gbk")
            for labels in ("良性 恶性", "是 否", "高 中 低", "类A 类B 类C 类D 类E 类F 类G 类H")
        ),
        *(("是 否", encoding) for encoding in ("utf-8", "utf-16", "utf-16-le")),
        *((labels, "cp1252") for labels in ("bénin malin", "groß klein", "sí no")),
    ],
)
def test_a_few_labels_show_the_encoding_however_late_and_often(read, labels, encoding):
    labels = ["u"] * 40_000 + labels.split() * 100
    text = "x,class\n" + "".join(f"0.125,{label}\n" for label in labels)
    assert list(read(text.encode(encoding)).y) == labels


def test_what_comes_after_many_plain_rows_is_still_noticed(read):
    start = "a;b;class\n" + "7;0;x\n3;0;y\n" * 20_000
    dataset = read(start + "2,5;NA;良性\n")
    assert (dataset.X["a"].iloc[-1], dataset.y.iloc[-1], dataset.X["b"].isna().sum()) == (2.5, "良性", 1)
    with pytest.raises(InputError, match="row 40002 reaches column 4"):
        read(start + "1;2;3;x\n")


def test_gaps_are_counted(read):
    dataset = read("a,b,c,d,class\n0,0,u,,a\n?,.1,?,,a\n1,n/a,u,,b\n1,1,NA,,b\n")
    assert dataset.X.isna().sum().tolist() == [1, 1, 1, 4]
    assert dataset.notes[1].startswith("Took NA as a category in c; ")
    assert dataset.notes[2] == "7 missing values will be imputed: a (1), b (1), c (1), d (4)"
    own = read("a,c,class\n-999.0,?,a\nnd,nd,b\n4,?,b\n", missing=[-999, "nd"])
    assert own.X.isna().to_numpy().tolist() == [[True, False], [True, True], [False, False]]


def test_codes_with_a_word_are_nominal_and_measurements_with_a_unit_are_numbers(read):
    rows = zip(["2", "4", "more"] * 2, ["1.5 kg", "2 kg"] * 3, ["5%", "0", "80%"] * 2, "ababab", strict=True)
    X = read("doors,mass,share,class\n" + "\n".join(map(",".join, rows))).X
    assert X.iloc[:3].to_numpy().tolist() == [["2", 1.5, 5], ["4", 2, 0], ["more", 1.5, 80]]


def test_quoted_cells_keep_their_delimiters_and_rows_their_numbers(read):
    text = 'a,b,class\n"x y","z, ""w""",0\nx,"y\nz",1\nx,"y\nz",0\n'
    assert read(text).X.to_numpy().tolist() == [["x y", 'z, "w"'], ["x", "y z"], ["x", "y z"]]
    with pytest.raises(InputError, match="row 5 has no class"):
        read(text + "x,y,\n")


def test_ids_and_dates_are_left_out_with_a_note_and_other_distinct_numbers_stay(read):
    text = "n,who,patient_id,seen,mass,mark@1,class\n" + "".join(
        f"{i + 5},p{i},{i * i + 70},2024-03-0{i % 2 + 1},{i * i},{i},{'ab'[i % 2]}\n" for i in range(6)
    )
    dataset = read(text)
    assert list(dataset.X) == ["mass", "mark@1"]
    assert dataset.notes[1].startswith("Left out n, who, patient_id: ")
    assert dataset.notes[2].startswith("Left out seen: it holds dates")
    assert list(read(text, keep=["n", 2, "seen"], drop="mark").X) == ["n", "who", "seen", "mass"]


def visits(**columns):
    return pd.DataFrame({**columns, "x": np.arange(300) / 7, "class": ["a", "b"] * 150}).to_csv(index=False)


@pytest.mark.parametrize("prefix", ["P", ""])
def test_an_id_that_repeats_groups_the_rows(read, prefix):
    rows, patients = np.arange(300), [f"{prefix}{1001 + i // 5}" for i in range(300)]
    text = visits(visit_id=rows // 2, patient_id=patients, ward_id=rows % 12, number=rows % 41)
    dataset = read(text)
    assert (list(dataset.X), list(dataset.groups)) == (["ward_id", "number", "x"], patients)
    assert dataset.notes[1].startswith("Took patient_id as `groups`") and "60 values" in dataset.notes[1]
    kept, dropped = read(text, keep="patient_id", drop=1), read(text, drop="1-2")
    assert ("patient_id" in kept.X, kept.groups, dropped.groups) == (True, None, None)
    assert list(read(text, groups="ward_id").X) == ["number", "x"]


def test_one_return_visit_makes_groups_and_rows_without_an_id_stay_apart(read):
    groups = read(visits(id=["S0", "", "?", *(f"S{i}" for i in range(297))])).groups
    assert (groups[0], groups[3], groups.nunique()) == ("S0", "S0", 299)


@pytest.mark.parametrize(
    ("middle", "foot", "left_out"),
    [
        ("", "Mean SD", "row 14 (Mean), row 15 (SD)"),
        ("", "Min Max", "row 14 (Min), row 15 (Max)"),
        ("Subtotal", "Subtotal Total", "row 8 (Subtotal), row 15 (Subtotal), row 16 (Total)"),
        ("Total", "Total", "row 8 (Total), row 15 (Total)"),
    ],
)
def test_rows_that_sum_up_are_left_out(read, middle, foot, left_out):
    rows = [f"p{i},{i}.5,{i % 2}" for i in range(12)]
    rows[6:6] = [f"{label},99,1" for label in middle.split()]
    dataset = read("\n".join(["name,x,class", *rows, *(f"{label},99,1" for label in foot.split())]))
    assert list(dataset.X["x"]) == [i + 0.5 for i in range(12)]
    assert dataset.notes[1].endswith(left_out)


def test_rows_that_only_look_odd_stay(read):
    assert len(read("who,x,class\nAnn,1.5,a\nBo,2.5,b\nMax,0.5,a\n").y) == 3
    assert len(read("cut,x,class\n" + "total,1.5,a\npartial,2.5,b\n" * 9).y) == 18
    assert len(read("x,y,class\nc,d,a\n" + WORDS).y) == 13
    assert len(read("x,y,class\nc,d,e\n" + WORDS, header=True).y) == 13
    assert list(read("x,class\n1.234,a\n5,b\n").X["x"]) == [1.234, 5]


def test_columns_go_by_name_number_or_span(read):
    dataset = read(PLAIN, target="3", drop=["WEIGHT"], nominal=[1])
    assert (list(dataset.X), dataset.X["age"][0], dataset.y.name) == (["age", "class"], "34", "ward")
    grouped = read(PLAIN, groups="ward", drop="2-2")
    assert (list(grouped.X), list(grouped.groups[:2])) == (["age"], ["east", "west"])


def test_every_guess_can_be_overridden(read):
    text = "x:y:z\n1:2:3\n1,200:7:a\nkg:m:-\n3,400:9:b\n"
    dataset = read(
        text, skip_rows=1, header=True, delimiter=":", decimal="comma", drop_rows=[4], format="text"
    )
    assert dataset.X.to_dict("list") == {"1": [1.2, 3.4], "2": [7, 9]}
    assert len(read("p,q\nr,s\nr,s\n", header=False).y) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        (HEADER, "no rows under its header"),
        (HEADER + "1,2,x,a\n", "only one class"),
        (PLAIN.replace("no", "yes"), "column 'class', there is only one class, 'yes'"),
        ("a,b\n1,0.31\n1,0.52\n2,0.77\n", "column 'b' holds measurements.*`target: a`"),
        ("a,b\n1,0\n1,100\n2,900\n2,1000\n", "holds measurements"),
        (PLAIN.replace("70", "heavy"), "row 4, column 'weight', holds 'heavy' among numbers"),
        (PLAIN.replace("61.5", "#DIV/0!"), "row 2, column 'weight', holds '#DIV/0!'"),
        (BODY.replace("34", "old"), "row 1, column 'c1', holds 'old'"),
        (PLAIN.replace("70", "inf"), "row 4, column 'weight', is infinite"),
        (PLAIN.replace("70", "70%"), "row 2, column 'weight'.*others are in %"),
        (PLAIN.replace("70,", ""), "row 4 has 3 of the table's 4 cells"),
        (PLAIN.replace("70", "70,5"), "row 4 reaches column 5"),
        (PLAIN.replace("70,east", '70,"east'), "row 4 opens a quote"),
        (PLAIN.replace("70,east", '70,"').replace("8.5,east", '8.5,"'), "row 4 opens a quote"),
        (PLAIN.replace("70,east,yes", "70,east,?"), r"row 4 has no class.*`drop_rows: \[4\]`"),
        (PLAIN.replace("70,east,yes", "70,east,Yes"), "row 4, column 'class', holds 'Yes' where other rows"),
        (PLAIN.replace("70,east", "70,East."), "row 4, column 'ward', holds 'East.'"),
        ("a,b\n5,1\n7,2\n1,1\n3,2\n9,NA\n", "row 6, column 'b', holds 'NA' among numbered classes"),
        (SEMICOLONS.replace("8.5", "8,5"), "row 6, column 'weight', holds '8,5', but the decimal mark"),
        ('a,b\n"1,200",x\n950,y\n', "row 2, column 'a', holds '1,200', which could be.*`decimal: "),
        ("a;b\n1.200;x\n950;y\n", "row 2, column 'a', holds '1.200', which could be"),
        (HEADER + "years,kg,-,-\n" + BODY, r"row 2 holds words.*`drop_rows: \[2\]`"),
        ("a\tb\n1.200\tx\n950\ty\n", "row 2, column 'a', holds '1.200', which could be"),
        ("a,b\n" + "#DIV/0!,x\n5,y\n6,x\n5,y\n" * 3, "row 2, column 'a', holds '#DIV/0!' among numbers"),
        ("0,1,2\n" + "4,2,0\n8,1,1\n3,6,2\n" * 2, "row 1 .*header or data"),
        ("颜色,形状,类别\ncolor,shape,class\n" + WORDS, r"row 2 .*second header.*`drop_rows: \[2\]`"),
        ("x,y,k\ne,e,e\n,,class\n" + WORDS, r"second header.*`drop_rows: \[2, 3\]`"),
        (PLAIN + PLAIN, "row 8 repeats the header"),
        ("2019,2020,2021,2022,kind\n5,1,7,2,a\n3,3,1,8,b\n", "row 1 .*header or data"),
        ("400,415,kind\n" + ".1,.2,a\n.3,.1,b\n" * 4, "row 1 alone has the class 'kind'"),
        ("a,b\n5,2,x\n3,4,y\n", "has 2 names for the 3 cells"),
        (PLAIN.replace("weight", "age"), "columns 1 and 2 are both named 'age'"),
        (PLAIN.replace("ward", "label"), "'label', 'class' could each be the class"),
        ("a\n1\n2\n", "no column besides the class"),
        ("a,b\n1,x\n2,y\n3,x\n", r"no attribute is left.*`keep: \[a\]`"),
        ("a,b,c\n1,5,1\n7,2,2\n3,9,1\n4,4,2\n15,20,6\n", "row 6 holds the sums"),
        ("a b class\n1 5 high risk\n7 2 low risk\n", "has 3 names for the 4 cells"),
        (PLAIN.replace("70", "70o"), "row 4, column 'weight', holds '70o'"),
        ("1 1:0.5 2:0.3\n-1 1:0.2 2:x\n", "row 2 is not a label and index:value pairs"),
        ("<html><table>", "HTML"),
        (b"Rar!\x1a\x07", "unpack it"),
        (bytes(range(256)), "not text"),
        (gzip.compress(PLAIN.encode())[:-9], "damaged or cut short"),
    ],
)
def test_a_fault_is_one_line_that_names_its_place(read, text, message):
    with pytest.raises(InputError, match=rf"^\S*table\.csv: .*{message}[^\n]*$"):
        read(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "wart"}, "`target: wart` names no column; did you mean 'ward'"),
        ({"drop": [0]}, "numbered 1 to 4"),
        ({"groups": 4, "target": 4}, "is the class column"),
        ({"headr": True}, "did you mean 'header'"),
        ({"delimiter": "::"}, "one character"),
        ({"drop_rows": ["last"]}, "row numbers"),
        ({"encoding": "runes"}, "`encoding: runes` is unknown"),
    ],
)
def test_a_bad_option_is_named(read, options, message):
    with pytest.raises(InputError, match=message):
        read(PLAIN, **options)


def test_parts_are_stacked_and_must_agree(tmp_path):
    folder = tmp_path / "runs [2]"
    folder.mkdir()
    files = {
        "set.trn": "n,a,class\n1,5,x\n2,7,y\n3,5,x\n",
        "set.tst": "n;a;class\n1;$8;y\n2;?;y\n3;1;x\n",
        **dict.fromkeys(["set.names", "README.txt", ".hidden.csv", "~$set.xlsx"], "no table"),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    assert matching(folder) == matching(folder / "*") == [folder / "set.trn", folder / "set.tst"]
    dataset = read_dataset(folder / "set.t*")
    assert (dataset.name, list(dataset.X)) == ("set", ["a"])
    np.testing.assert_array_equal(dataset.X["a"], [5, 7, 5, 8, np.nan, 1])
    for text, message in [
        ("n,a,class\n1,odd,x\n7,2,x\n9,2,y", "row 2 of z.csv"),
        ("n,b,class\n1,2,x", "'b' for 'a'"),
    ]:
        (folder / "z.csv").write_text(text, encoding="utf-8")
        with pytest.raises(InputError, match=message):
            read_dataset(folder)
    for absent in ("none.csv", "*.arff"):
        with pytest.raises(InputError, match="there is no"):
            matching(folder / absent)


def test_a_typed_frame_keeps_every_column():
    frame = pd.DataFrame(
        {"id": [1, 2, 3], "code": [1.0, None, 2.0], "word": list("uvw"), "y": [1.0, 2.0, 1.0]}
    )
    dataset = assign_roles("set", frame.set_axis([7, 8, 9]), nominal=["code"])
    assert list(dataset.X.dtypes.astype(str)) == ["float64", "category", "category"]
    assert (list(dataset.X["code"].cat.categories), list(dataset.y)) == (["1", "2"], ["1", "2", "1"])
    assert dataset.notes == ("1 missing value will be imputed: code (1)",)


def test_records_are_text_under_their_header(tmp_path):
    path = tmp_path / "reducts.csv"
    path.write_text("Reducts\nfold,attributes\n01,3 5 7\n\n2,\n", encoding="utf-8")
    assert read_records(path) == {
        3: {"fold": "01", "attributes": "3 5 7"},
        5: {"fold": "2", "attributes": ""},
    }
    path.write_text("fold,attributes\n1,3 5 7\n2,1 4 6\n", encoding="utf-8")
    assert read_records(path)[3] == {"fold": "2", "attributes": "1 4 6"}
    path.write_text("fold,attributes\n1,3,5\n", encoding="utf-8")
    with pytest.raises(InputError, match="row 2 reaches column 3"):
        read_records(path)


def test_damaged_text_gives_a_table_or_a_clear_error(read):
    draw = random.Random(0)
    texts = [text for text in SAVED.values() if isinstance(text, str)]
    for _ in range(300):
        characters = list(draw.choice(texts))
        for _ in range(draw.randint(1, 6)):
            characters[draw.randrange(len(characters))] = draw.choice(["", "1e999", *'",;\t\n ?.\0%'])
        try:
            dataset = read("".join(characters))
            assert len(dataset.X) == len(dataset.y) > 1
        except InputError as error:
            assert "\n" not in str(error)
