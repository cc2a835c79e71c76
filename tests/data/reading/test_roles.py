"""Which column is the class, and which columns would leak it."""

import numpy as np
import pandas as pd
import pytest

from rsbench.errors import InputError
from tests.support import supplied

ROWS = 120
SORTED = np.repeat(["ill", "well"], ROWS // 2)


def draw(values, seed=0):
    return np.random.default_rng(seed).choice(values, ROWS)


def measured(seed):
    return np.random.default_rng(seed).normal(size=ROWS).round(3)


def table(**first):
    return pd.DataFrame({**first, "x": measured(1), "class": SORTED})


@pytest.mark.parametrize(
    ("columns", "likelier"),
    [
        ([draw([0, 1]), measured(1), draw(range(20, 70))], 1),
        ([draw([1, 2, 3]), measured(1), draw(range(150, 170))], 1),
        ([measured(1), draw(["low", "high"]), measured(2), draw(range(20, 70))], 2),
        ([range(ROWS), draw([0, 1]), measured(1), draw(range(20, 70))], 2),
        ([draw(list("LBR")), *(draw(range(1, 6), seed) for seed in range(1, 5))], 1),
        ([draw([1, 2]), measured(1), draw([f"name {i}" for i in range(90)], 2)], 1),
    ],
)
def test_a_likelier_class_stops_the_reading(read, columns, likelier):
    frame = pd.DataFrame(dict(enumerate(columns)))
    with pytest.raises(InputError, match=f"column 'c{likelier}' .* is likelier .*`target: {likelier}`"):
        read(frame, named=False, header=False)
    for target in (likelier, len(columns)):
        dataset = read(frame, named=False, header=False, target=target)
        assert (dataset.y.name, dataset.doubts) == (f"c{target}", ())


def test_names_are_no_classes_even_without_a_rival(read):
    frame = pd.DataFrame({"x": measured(1), "model": draw([f"name {i}" for i in range(150)])})
    with pytest.raises(InputError, match=r"'model', would make \d+ classes of 120 rows"):
        read(frame)


def test_two_plausible_classes_are_a_doubt_unless_a_header_decides(read):
    frame = pd.DataFrame({"grade": draw([1, 2]), "x": measured(1), "site": draw([1, 2, 3], 2)})
    assert read(frame, named=False).doubts == (
        "The last column, 'c3' (3 values), was taken as the class, but 'c1' (2 values) could be the class "
        "too; say `target: 3` or `target: 1` to settle it.",
    )
    assert "`target: site` or `target: grade`" in read(frame).doubts[0]
    for names in ({"site": "class"}, {"site": "RiskLevel"}, {"site": "d"}, {"grade": "sex"}):
        assert read(frame.rename(columns=names)).doubts == ()
    assert read(frame, named=False, columns=["label", "x", "site"]).y.name == "label"


def test_a_first_column_like_the_other_attributes_is_no_rival(read):
    board = pd.DataFrame({seed: draw(list("xob"), seed) for seed in range(5)})
    assert read(board.assign(last=SORTED), named=False).doubts == ()


@pytest.mark.parametrize(
    ("file", "rival"),
    [("lymphography/lymphography.data", "'c1' (4"), ("mushroom/agaricus-lepiota.data", "'c1' (2")],
)
def test_uci_s_files_with_the_class_first_are_doubted(read, file, rival):
    assert f"but {rival}" in read(supplied(f"raw/{file}").read_bytes()).doubts[0]


@pytest.mark.parametrize("name", ["subject", "Patient", "name", "First Name", "姓名", "受试者", "病人编号"])
@pytest.mark.parametrize("people", [[f"S{i}" for i in range(30)], list(range(30)), [3, 5, 8, 9, 11, 12]])
def test_a_person_who_repeats_is_a_group(read, name, people):
    who = draw(people)
    dataset = read(table(**{name: who}))
    assert (list(dataset.X), list(dataset.groups)) == (["x"], list(map(str, who)))


def test_a_few_words_are_people_only_if_each_has_one_class(read):
    subjects = table(subject=draw(["art", "law", "music"]), student=draw([0, 1]))
    assert (list(read(subjects).X), read(subjects).groups) == (["subject", "student", "x"], None)
    assert read(table(name=np.repeat(["Ann", "Bo", "Cy", "Di"], 30))).groups.nunique() == 4


def test_the_class_by_another_name_is_neither_attribute_nor_group(read):
    kinds = draw([0, 1, 2])
    dataset = read(table(name=np.array(["oak", "elm", "ash"])[kinds]).assign(**{"class": kinds}))
    assert (list(dataset.X), dataset.groups) == (["x"], None)


def test_text_that_labels_blocks_of_one_class_is_a_group_under_any_name(read):
    blocks = np.repeat([f"mol-{i}" for i in range(30)], 4)
    assert list(read(table(compound=blocks)).groups) == list(blocks)
    with pytest.raises(InputError, match="`groups: compound`"):
        read(table(compound=blocks).sample(frac=1, random_state=0))


@pytest.mark.parametrize("name", ["MRN", "ticket"])
@pytest.mark.parametrize("direction", [1, -1])
def test_a_record_number_is_left_out(read, name, direction):
    frame = table(**{name: 70_000 + direction * draw(range(1, 9)).cumsum()})
    assert list(read(frame).X) == ["x"]
    assert list(read(frame, keep=name).X) == [name, "x"]


@pytest.mark.parametrize(
    "frame",
    [
        table(ref=draw(range(1, 5000)).cumsum()),
        table(ref=2000 + draw(range(1, 50)).cumsum()).sample(frac=1, random_state=0),
        table(ref=draw(range(200_000, 900_000))),
        table(ref=np.arange(ROWS) // 4),
        table(income=draw(range(1, 9)).cumsum()),
    ],
)
def test_numbers_that_could_be_ids_or_predictors_are_the_user_s_to_settle(read, frame):
    name = frame.columns[0]
    with pytest.raises(InputError, match=rf"`drop: \[{name}\]` for IDs, or `keep: \[{name}\]`"):
        read(frame)
    assert (list(read(frame, keep=name).X), list(read(frame, drop=name).X)) == ([name, "x"], ["x"])


@pytest.mark.parametrize(
    "columns",
    [
        {"loan": draw(range(250, 18_000))},
        {"salary": draw(range(20_000, 90_000)) + 70_000 * (SORTED == "ill")},
        {"age": np.sort(draw(range(20, 80)))},
        {f"g{i}": draw(range(10_000, 40_000), i) + 30_000 * (SORTED == "ill") for i in range(6)},
    ],
)
def test_ordinary_whole_numbers_stay(read, columns):
    assert list(read(table(**columns)).X) == [*columns, "x"]


def test_serial_numbers_of_which_some_have_letters_are_an_id(read):
    codes = [f"B/{i * i}" if i % 5 == 0 else str(4000 + i * i) for i in range(ROWS)]
    assert list(read(table(voucher=codes)).X) == ["x"]


def sessions():
    """30 units of four scattered rows, each with one class and a number that says nothing about it."""
    random = np.random.default_rng(0)
    unit = random.permutation(ROWS) % 30
    numbers = random.permutation(900)[:30]
    return pd.DataFrame({"session": numbers[unit], "x": measured(1), "class": np.where(unit % 2, "a", "b")})


@pytest.mark.parametrize("written", [int, "s{}".format])
def test_repeated_values_of_one_class_each_could_be_groups_or_a_predictor(read, written):
    frame = sessions().assign(session=lambda frame: frame.session.map(written))
    with pytest.raises(InputError, match=r"`groups: session` for an ID, or `keep: \[session\]`"):
        read(frame)
    assert read(frame, groups="session").groups.nunique() == 30
    assert list(read(frame, keep="session").X) == ["session", "x"]


def test_among_many_columns_of_many_categories_one_may_decide_the_class(read):
    words = {name: draw([f"v{i}" for i in range(30)], seed) for seed, name in enumerate("pqrs")}
    frame = pd.DataFrame(words | {"class": [int(word[1:]) % 2 for word in words["p"]]})
    assert list(read(frame).X) == list("pqrs")


def test_a_speaker_is_a_person(read):
    assert read(sessions().rename(columns={"session": "speaker"})).groups.name == "speaker"


def test_ranges_of_a_measurement_and_copies_are_not_taken_for_units(read):
    frame = sessions()
    by_range = frame.assign(**{"class": np.where(frame.session > 450, "a", "b")})
    copies = frame.assign(x=frame.session / 7)
    assert list(read(by_range).X) == list(read(copies).X) == ["session", "x"]


@pytest.mark.parametrize("name", ["timestamp", "time", "StartDate"])
def test_a_timestamp_with_a_fraction_that_follows_the_class_stops_the_reading(read, name):
    with pytest.raises(InputError, match=rf"`drop: \[{name}\]`"):
        read(table(**{name: abs(measured(2)).cumsum()}))


def test_a_duration_that_predicts_the_class_is_an_attribute(read):
    assert "reaction_time" in read(table(reaction_time=measured(2) + 9 * (SORTED == "ill"))).X


def test_the_number_of_a_replicate_is_left_out(read):
    assert list(read(table(replicate=np.arange(ROWS) % 3 + 1)).X) == ["x"]
    assert list(read(table(rep=draw([0, 0, 0, 1]))).X) == ["rep", "x"]
