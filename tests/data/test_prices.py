"""Price lists in each layout, the worked example, and the profile of a data set."""

import runpy
from pathlib import Path

import pandas as pd
import pytest

from rsbench.data.prices import read_prices
from rsbench.data.profile import ColumnProfile, profile
from rsbench.data.reading.files import assign_roles, read_dataset
from rsbench.errors import InputError
from tests.data.test_file_formats import workbook

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def prices(tmp_path):
    def prices(text, **options):
        (tmp_path / "prices.csv").write_text(text, encoding="utf-8")
        return read_prices(tmp_path / "prices.csv", **options).prices

    return prices


@pytest.mark.parametrize(
    "text",
    [
        "attribute,price\nglucose,12.5\nmri,1900\n",
        "glucose,12.5\nmri,1900\n",
        "glucose 12.5\nmri 1900",
        "glucose: 12.5\nmri: 1900",
        "Tariff\n\nExam;Amount\nglucose;12,50 €\nmri;1.900,00 €\nTotal;1912,5\n",
        'test,cost ($)\nglucose,$12.50\nmri,"$1,900"\n',
        "属性,价格\nglucose,￥12.5\nmri,1900\n",
        "no,attribute,minutes,price,note\n1,glucose,5,12.5,fasting\n2,mri,40,1900,\n",
        "test,USD,minutes,ml\nglucose,12.5,5,2\nmri,1900,30,0\n",
        "项目,时间,金额\nglucose,5,12.5\nmri,30,1900\n",
        "test,price,medium wait,amount\nglucose,12.5,1,4\nmri,1900,2,4\n",
        "price,attribute\n12.5,glucose\n1900,mri\n",
        "attribute,price\n,USD\nglucose,12.5\nmri,1900\n",
        ",0\nglucose,12.5\nmri,1900\n",
        "glucose,mri\n12.5,1900\n",
        "attribute,glucose,mri\nprice,12.5,1900\n",
        ",glucose,mri\n0,12.5,1900\n",
    ],
)
def test_one_price_for_each_attribute(prices, text):
    assert prices(text) == {"glucose": 12.5, "mri": 1900}


@pytest.mark.parametrize(
    "text",
    [
        "attribute,scale 1,scale 2,scale 3\nage,0,,\nmri,900,600,400\n",
        "attribute,1,2,3\nage,0\nmri,900,600,400\n",
        ",1,2,3\nage,0,-,-\nmri,900,600,400\n",
        "attribute,price_3,price_2,price_1\nage,,,0\nmri,400,600,900\n",
        "attribute,coarse,medium,fine\nage,,,0\nmri,400,600,900\n",
        "属性,细粒度,中粒度,粗粒度\nage,0\nmri,900,600,400\n",
        "attribute,fine price,medium,coarse price\nage,0\nmri,900,600,400\n",
        "attribute,price\nage,0\nmri,900,600,400\n",
        "age,0\nmri,900,600,400\n",
        "age,0\nmri@2,600\nmri@1,900\nmri@3,400\n",
        "attribute,scale,price\nage,1,0\nmri,3,400\nmri,1,900\nmri,2,600\n",
        "age,1,0\nmri,1,900\nmri,2,600\nmri,3,400\n",
        "age,mri@1,mri@2,mri@3\n0,900,600,400\n",
        "scale,age,mri\n1,0,900\n2,,600\n3,,400\n",
        "age,mri\n0,900\n,600\n,400\n",
    ],
)
def test_a_price_for_each_scale(prices, text):
    assert prices(text) == {"age": 0, "mri": [900, 600, 400]}


def test_a_workbook_s_numbers_are_never_ambiguous(tmp_path):
    path = workbook(tmp_path / "p.xlsx", prices=[["Prices"], ["test", "fee"], ["a", 1.234], ["total", 950]])
    assert read_prices(path).prices == {"a": 1.234, "total": 950}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,12\nmri,"1,200"\n', "row 2, column 2: the price of 'mri' is '1,200', which could be 1200 or 1.2"),
        ("a;12\nmri;1.200\n", "row 2, column 2.*could be 1.2 or 1200"),
        (
            "attribute,price\na,12\nmri,1,200\n",
            "row 3, column 2.*reads 1,200, which could be one number or two",
        ),
        ("a,$2,000\n", r"reads \$2,000"),
        ("a,12\nmri,-3\n", "row 2, column 2: the price of 'mri' is '-3'"),
        ("a,12\nmri,ask\n", "'mri' is 'ask'"),
        ("a,12\nmri,\n", "'mri' is missing"),
        ("a,mri\nask,12\n", "'a' is 'ask'"),
        ("a,12\na,13\n", "row 2.*given twice"),
        ("a,12,,3\nb,3,2,1\n", "scale 1, 3; give scales"),
        ("a,$12\nb,€3\n", "one currency"),
        ("a,12\n,3\n", "row 2, column 2: this price has no attribute"),
        ("attribute,list price,member price\na,12,9\n", "could each be the price"),
        ("test,tokens,minutes\na,12,9\nb,5,3\n", "'tokens', 'minutes' could each be the price"),
        ("blood,950\nmri,1.200\n", "row 2, column 2.*could be 1.2 or 1200"),
        ("a,1,12\nb,1,30\n", "scales or prices"),
        ("attribute,price\n", "no prices"),
        ("price\n12\n30\n", "no column of attributes"),
    ],
)
def test_an_unclear_price_is_an_error_that_names_it(prices, text, message):
    with pytest.raises(InputError, match=message):
        prices(text)


def test_a_note_says_how_a_list_was_read(prices, tmp_path):
    prices("test,minutes,USD\nblood,5,50\nmri,30,900\n")
    assert read_prices(tmp_path / "prices.csv").note == (
        "Read prices.csv (comma-separated text, ascii, header in row 1): "
        "prices of 2 attributes in column 3 (USD): blood 50, mri 900"
    )
    prices("age,mri\n0,900\n,600\n")
    assert read_prices(tmp_path / "prices.csv").note.endswith("in row 2, row 3: age 0, mri 900/600")


def test_the_decimal_mark_can_be_named(prices):
    assert prices("a;12\nmri;1,200\n", decimal="point") == {"a": 12, "mri": 1200}


def test_the_course_marks_are_what_their_script_writes(tmp_path):
    runpy.run_path(str(EXAMPLES / "course_marks.py"))["write"](tmp_path)
    for name in ("course_marks.csv", "course_marks_prices.csv"):
        assert (tmp_path / name).read_text(encoding="utf-8") == (EXAMPLES / name).read_text(encoding="utf-8")


def test_each_course_has_three_nested_scales_and_their_prices():
    dataset, costs = (
        read_dataset(EXAMPLES / "course_marks.csv"),
        read_prices(EXAMPLES / "course_marks_prices.csv").prices,
    )
    assert (dataset.X.shape, dataset.y.nunique(), len(costs)) == ((206, 63), 4, 21)
    for course, (fine, middle, coarse) in costs.items():
        assert fine > middle > coarse
        for scale in (1, 2):
            assert dataset.X.groupby(f"{course}@{scale}")[f"{course}@{scale + 1}"].nunique().max() == 1


def test_a_profile_counts_gaps_duplicates_and_conflicts():
    frame = pd.DataFrame({"n": [1, 1, 1, None, None, 4], "kind": list("uuuvvu"), "class": list("aabbba")})
    facts = profile(assign_roles("set", frame.assign(void=float("nan"))))
    assert facts.columns == (
        ColumnProfile("n", "numeric", 2, 2, 1, 4),
        ColumnProfile("kind", "nominal", 2, 0),
        ColumnProfile("void", "empty", 0, 6),
    )
    assert (facts.rows, facts.classes, facts.gaps) == (6, {"a": 3, "b": 3}, 8)
    assert (facts.duplicates, facts.conflicts, facts.consistency) == (2, 3, 0.5)
