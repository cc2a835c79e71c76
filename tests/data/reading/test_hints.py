"""Following a message's hint once mends the file."""

import re

import numpy as np
import pytest
import yaml

from rsbench.data.reading.files import read_dataset
from rsbench.errors import InputError


def rows(count, row=lambda i: None, header="x,class"):
    return "\n".join([header, *(row(i) or f"{i % 7}.5,{'ab'[i % 4 // 2]}" for i in range(count))])


def hints(read, content, **options):
    with pytest.raises(InputError) as refusal:
        read(content, **options)
    written = re.findall(r"`(\w+: [^`]+)`", str(refusal.value))
    return {key: value for hint in written for key, value in yaml.safe_load(hint).items()}


@pytest.mark.parametrize(
    ("content", "key", "left"),
    [
        (rows(60, lambda i: i % 2 and "1.5,?"), "drop_rows", 30),
        (rows(400, lambda i: 50 <= i < 350 and "1.5,"), "drop_rows", 100),
        (rows(400, lambda i: i % 2 and "1.5,"), "drop_unlabelled", 200),
        (rows(40, lambda i: {9: "1.5", 20: "1,5,a", 30: "2"}.get(i)), "drop_rows", 37),
        (rows(40, lambda i: i in (9, 30) and "x,class"), "drop_rows", 38),
        (rows(40, lambda i: i in (9, 30) and "1.5,NA"), "drop_rows", 38),
        (rows(40, lambda i: i in (9, 30) and "1.5,NA"), "nominal", 40),
        (rows(40, lambda i: i > 32 and f"lost {i},a"), "missing", 40),
        (rows(40, lambda i: i == 9 and "lost,a", '"size: a, b",class'), "nominal", 40),
        (rows(40, lambda i: f"{i % 3},{i % 5},{i % 7},{'ab'[i % 2]}", "x,x,x,class"), "drop", 40),
    ],
    ids=lambda value: "" if isinstance(value, str) and "\n" in value else None,
)
def test_one_hint_is_enough(read, content, key, left):
    assert len(read(content, **{key: hints(read, content)[key]}).y) == left


def test_a_new_mark_of_a_gap_keeps_those_of_the_other_columns(read):
    odd = {5: "n.d.,1,u,a", 9: "1,NA,u,a", 12: "1,2,?,b", 15: "1,lost,v,b"}
    text = rows(
        30, lambda i: odd.get(i, f"{i % 7}.5,{i % 5}.5,{'uv'[i % 2]},{'ab'[i % 3 // 2]}"), "p,q,r,class"
    )
    assert read(text, missing=hints(read, text)["missing"]).X.isna().sum().tolist() == [1, 2, 1]


def test_a_hint_keeps_what_was_listed_already(read):
    text = rows(20, lambda i: {3: "1.5", 9: "1.5,"}.get(i))
    assert hints(read, text, drop_rows=[5]) == {"drop_rows": [5, 11]}


def test_the_hint_for_the_class_also_asks_about_a_leading_id(read):
    random = np.random.default_rng(0)
    text = "".join(f"{random.integers(10**5, 10**7)},{'MB'[i % 2]},{i % 9}.5,{i}.25\n" for i in range(40))
    assert read(text, **hints(read, text)).X.shape == (40, 2)


def test_rows_without_a_class_are_left_out_of_each_file_that_has_them(tmp_path):
    (tmp_path / "a.csv").write_text(rows(8, lambda i: i == 2 and "1.5,"), encoding="utf-8")
    (tmp_path / "b.csv").write_text(rows(8), encoding="utf-8")
    dataset = read_dataset(tmp_path, **hints(read_dataset, tmp_path))
    assert (len(dataset.y), dataset.notes[1]) == (15, "Left out 1 row without a class")
