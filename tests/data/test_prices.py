"""Price lists in each layout, the worked example, and the profile of a data set."""

import json
import runpy
from pathlib import Path

import pandas as pd
import pytest

from rsbench.data.prices import read_error_costs, read_prices
from rsbench.data.profile import ColumnProfile, profile
from rsbench.data.reading.files import assign_roles, read_dataset
from rsbench.errors import InputError
from rsbench.model.costs import Prices
from rsbench.model.table import InformationTable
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
        (
            "test,price,group,discounted\na,7,A,\nb,5,A,3\n",
            "column 4: the discounted price of 'a' is missing",
        ),
        ("test,price,group,discounted\na,7,A,ask\n", "the discounted price of 'a' is 'ask'"),
        ("test,price,group,discounted\na,7,,5\n", "'a' is discounted but in no group"),
        ("test,price,group,discount\na,7,A,2\n", "lower prices or the amounts taken off"),
        ("test,price,group,discounted\na@1,7,A,5\na@2,6,B,4\n", "the group of 'a' is given twice"),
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


SHARING = {
    "age": 1,
    "chol": {"price": 7.27, "group": "A", "discounted": 5.17},
    "fbs": {"price": 5.2, "group": "A", "discounted": 3.1},
}
UCI = {
    "cost": "age:\t\t\t1.00\nchol:\t7.27\nfbs:5.20\n\n",
    "expense": "age:\t\t1.00,\t1.00\nchol:\t7.27,\t5.17\nfbs: 5.20, 3.10\n",
    "group": "A, B.\n\nchol:\t\tA.\nfbs:\tA.\n",
}


@pytest.mark.parametrize(
    "text",
    [
        "attribute,price,group,discounted\nage,1,,1\nchol,7.27,A,5.17\nfbs,5.2,A,3.1\n",
        "Group;Test;Discounted price;Full price\n-;age;;1\nA;chol;5,17 €;7,27 €\nａ.;fbs;3,10 €;5,20 €\n",
        "项目,价格,组别,折扣价\nage,1\nchol,7.27,A,5.17\nfbs,5.2,A,3.1\n",
        "attribute,age,chol,fbs\nprice,1,7.27,5.2\ngroup,,A,A\ndiscounted,1,5.17,3.1\n",
    ],
)
def test_groups_and_discounted_prices(prices, text):
    assert prices(text) == SHARING


@pytest.mark.parametrize(
    ("text", "discounted"),
    [
        ("attribute,scale 1,scale 2,group,discounted\nmri,900,600,1,800\n", 800),
        ("attribute,scale 1,group,discounted,scale 2\nmri,900,1,800,600\n", 800),
        ("attribute,scale,price,group,discounted\nmri,2,600,1,500\nmri,1,900,1,800\n", [800, 500]),
    ],
)
def test_groups_beside_a_price_for_each_scale(prices, text, discounted):
    assert prices(text) == {"mri": {"price": [900, 600], "group": "1", "discounted": discounted}}


def test_a_group_or_a_discount_alone_changes_no_price(prices, tmp_path):
    assert prices("attribute,price,group\na,7,blood\nb,5,blood\n") == {"a": 7, "b": 5}
    assert prices("attribute,price,discounted\na,7,5\nb,5,3\n") == {"a": 7, "b": 5}
    assert "without 'discounted'" in read_prices(tmp_path / "prices.csv").note


def uci_files(folder, **texts):
    for suffix, text in texts.items():
        if text is not None:
            (folder / f"heart.{suffix}").write_text(text, encoding="utf-8")


@pytest.mark.parametrize("named", UCI)
def test_any_of_the_uci_files_brings_in_the_others(tmp_path, named):
    uci_files(tmp_path, **UCI)
    found, note = read_prices(tmp_path / f"heart.{named}")
    assert found == SHARING and note.endswith("costs are shared in A (2 tests)")


def test_a_uci_cost_file_without_its_groups_gives_full_prices(tmp_path):
    uci_files(tmp_path, **UCI | {"group": None})
    found, note = read_prices(tmp_path / "heart.cost")
    assert found == {"age": 1, "chol": 7.27, "fbs": 5.2} and "heart.group is missing" in note


@pytest.mark.parametrize(
    ("named", "changed", "message"),
    [
        ("expense", {"group": None}, "'chol' is discounted; give its group in heart.group"),
        ("group", {"expense": None}, "put heart.expense beside it"),
        ("cost", {"cost": "age: 1\nchol: 9\nfbs: 5.2"}, "differ on the price of 'chol'"),
        ("cost", {"group": "A.\nchl: A."}, "names 'chl', which has no price"),
        ("cost", {"expense": "age: 1"}, "line 1 of heart.expense is 'age: 1'"),
        ("cost", {"cost": "age: 1\nage: 1"}, "line 2 of heart.cost gives 'age' again"),
    ],
)
def test_uci_files_that_do_not_fit_together_are_named(tmp_path, named, changed, message):
    uci_files(tmp_path, **UCI | changed)
    with pytest.raises(InputError, match=message):
        read_prices(tmp_path / f"heart.{named}")


def test_all_tests_of_heart_cost_what_turney_s_prices_add_up_to(prices):
    rows = [f"{name},1" for name in ("age", "sex", "cp", "trestbps")] + ["restecg,15.5", "ca,100.9"]
    rows += ["chol,7.27,A,5.17", "fbs,5.2,A,3.1", "thalach,102.9,B,1", "thal,102.9,B,1"]
    rows += [f"{name},87.3,C,1" for name in ("exang", "oldpeak", "slope")]
    costs = prices("\n".join(["attribute,price,group,discounted", *rows]))
    heart = Prices.of(costs, InformationTable.of(pd.DataFrame(0, [0], list(costs))).schema)
    assert heart.total(range(13)) == 323.97
    assert sum(map(heart.cost, range(13))) == pytest.approx(600.57)


FRAME = pd.DataFrame(
    {"price": [1, 7.27, 5.2], "group": [None, "A", "A"], "discounted": [1, 5.17, 3.1]}, list(SHARING)
)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(SHARING),
        json.dumps({"costs": SHARING}),
        FRAME.to_json(),
        FRAME.reset_index(names="attribute").to_json(),
        FRAME.reset_index(names="test").to_json(),
        FRAME.reset_index(names="test").to_json(orient="records"),
    ],
)
def test_prices_in_json(tmp_path, text):
    (tmp_path / "prices.json").write_text(text, encoding="utf-8-sig")
    assert read_prices(tmp_path / "prices.json").prices == SHARING


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1,}', "line 1, column . is not JSON"),
        ('{"a": 1, "a": 2}', "'a' is given twice"),
        ('{"a": "dear"}', "'a' cannot cost 'dear'"),
        ("[1, 2]", "should give each attribute its price"),
    ],
)
def test_bad_json_is_named(tmp_path, text, message):
    (tmp_path / "prices.json").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_prices(tmp_path / "prices.json")


@pytest.fixture
def error_costs(tmp_path):
    def error_costs(text):
        path = tmp_path / ("errors.json" if text.startswith("{") else "errors.csv")
        path.write_text(text, encoding="utf-8")
        return read_error_costs(path)

    return error_costs


@pytest.mark.parametrize(
    "text", ["class,cost\n1,500\n2,12.5\n", "1;500 €\n2;12,50 €\n", '{"1": 500, "2": 12.5}']
)
def test_one_error_cost_for_each_class(error_costs, text):
    assert error_costs(text) == {"1": 500, "2": 12.5}


@pytest.mark.parametrize(
    "text",
    [
        ",ill,well\nill,,500\nwell,50,-\n",
        "true/predicted,well,ill\nill,500,\nwell,,50\n",
        "predicted/true,ill,well\nill,,50\nwell,500,\n",
        "ill,well\nill,,500\nwell,50,\n",
        "cost,predicted,actual\n500,well,ill\n50,ill,well\n",
    ],
)
def test_an_error_cost_for_each_prediction(error_costs, text):
    assert error_costs(text) == {"ill": {"well": 500}, "well": {"ill": 50}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,5\n1,0,2\n9,3,0\n", "names the true classes"),
        (",a,b\na,0,\nb,1,0\n", "row 2, column 3: the cost of 'a' is missing"),
        ("a,1\nb,-2\n", "the cost of 'b' is '-2'"),
        ("a,1\na,2\n", "given twice"),
        ("class,cost\n", "no costs"),
    ],
)
def test_unclear_error_costs_are_named(error_costs, text, message):
    with pytest.raises(InputError, match=message):
        error_costs(text)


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
