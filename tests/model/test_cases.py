"""Rows that would give each other's class away stay in one fold, and no others do."""

import numpy as np
import pandas as pd
import pytest

import rsbench
from rsbench.kernels.nearest_products import nearest_by_products
from rsbench.model.cases import cases_of
from rsbench.model.labels import class_codes
from rsbench.model.table import InformationTable
from tests.experiments import experiment, two_classes


def cases(rows, groups=None, labels=None):
    table = InformationTable.of(np.array(rows, dtype=float))
    labels = np.arange(len(table)) % 2 if labels is None else labels
    return pd.factorize(cases_of(table, labels, groups and pd.Series(groups), True))[0].tolist()


def test_copies_match_on_gaps_and_signed_zeros_and_chain_with_groups():
    rows = [[0.0, np.nan, 1, 1], [-0.0, np.nan, 1, 1], [1, 2, 3, 4], [2, 3, 4, 5], [1, 2, 3, 4], [0, 2, 1, 1]]
    assert cases(rows) == [0, 0, 1, 2, 1, 3]
    assert cases(rows, ["p", "q", "r", "q", "s", "t"]) == [0, 0, 1, 0, 1, 2]


@pytest.mark.parametrize("columns", [8, 11, 15])
def test_repeats_are_split_only_where_chance_explains_them(columns):
    random = np.random.default_rng(columns)
    independent = random.integers(0, 2, (600, columns))
    copied = independent[:200].repeat(3, axis=0)
    assert cases(independent) == list(range(600))
    assert max(cases(copied)) + 1 == len(np.unique(copied, axis=0))


def test_repeats_that_follow_from_the_coding_or_the_class_are_chance():
    codes = np.random.default_rng(0).integers(0, 4, (400, 3))
    assert max(cases(np.eye(4)[codes].reshape(400, 12))) == 399
    assert max(cases(np.tile(codes[:, :2] % 2, 4))) == 399
    assert max(cases(np.tile(codes[:, :1] % 2, 12), labels=codes[:, 0] % 2)) == 399


@pytest.mark.parametrize(("columns", "jitter"), [(3, 1e-4), (6, 0.001), (30, 0.05)])
def test_replicates_are_one_case(columns, jitter):
    random = np.random.default_rng(0)
    rows = random.normal(size=(80, columns)).repeat(4, axis=0) + random.normal(0, jitter, (320, columns))
    assert cases(rows) == np.arange(80).repeat(4).tolist()


def test_near_copies_count_only_where_they_pervade():
    random = np.random.default_rng(0)
    rows = random.normal(size=(300, 5))
    rows[:3] = rows[3:6] + 1e-5
    flags = random.integers(0, 2, (300, 5))
    tables = [rows, rows[:, :1], np.c_[flags, random.lognormal(0, 1.5, 300)], rows / 1000 + flags[:, :1]]
    assert [max(cases(table)) for table in tables] == [299] * 4


@pytest.mark.parametrize("name", ["iris", "wine", "glass", "sonar", "image", "vehicle", "yeast", "ecoli"])
def test_ordinary_tables_have_no_near_copies(name):
    dataset = rsbench.load_dataset(name)
    found = cases_of(InformationTable.of(dataset.X), class_codes(dataset.y)[0], None, True)
    assert found.max() + 1 >= len(dataset.X.drop_duplicates())


def noise(kind):
    random, table = np.random.default_rng(0), two_classes(150, 12, signal=0)
    attributes = table.columns[:-1]
    if kind == "discrete copies":
        table[attributes] = (table[attributes] > 0).astype(int)
    table = pd.concat([table] * 4, ignore_index=True)
    if kind == "replicates":
        table[attributes] += random.normal(0, 0.001, (600, 12))
    return table


@pytest.mark.parametrize("kind", ["copies", "discrete copies", "replicates"])
@pytest.mark.parametrize(
    ("validation", "least", "most"), [({}, 0.38, 0.62), ({"duplicates": "split"}, 0.93, 1)]
)
def test_noise_scores_chance_by_default(tmp_path, kind, validation, least, most):
    results = experiment(
        tmp_path, noise(kind), ["all_attributes"], classifiers=["cart"], validation=validation
    )
    assert least <= results.summary.accuracy[0] <= most


def test_classes_are_numbered_as_their_names_sort():
    labels, names = class_codes(np.array(["b", "10", "a", "2", "b", "-1.5", "nan"]))
    assert (labels.tolist(), names) == ([4, 2, 3, 1, 4, 0, 5], ["-1.5", "2", "10", "a", "b", "nan"])


@pytest.mark.parametrize("ordered", [False, True])
def test_the_nearest_rows_are_those_of_a_full_sort(ordered):
    rows = np.random.default_rng(0).random((90, 3))
    rows = np.sort(rows, axis=0) if ordered else rows
    queries, neighbours, squared = np.array([0, 89, 40]), np.zeros((3, 7), np.int64), np.empty((3, 7))
    nearest_by_products(2 * rows[queries] @ rows.T, (rows**2).sum(axis=1), queries, neighbours, squared)
    literal = ((rows[queries, None] - rows) ** 2).sum(axis=2)
    assert neighbours.tolist() == literal.argsort(axis=1)[:, 1:8].tolist()
    assert squared == pytest.approx(np.sort(literal, axis=1)[:, 1:8])


@pytest.mark.parametrize("jitter", [0, 0.001])
def test_the_number_of_a_run_does_not_part_replicates(jitter):
    random = np.random.default_rng(0)
    measured = random.normal(size=(100, 4)).repeat(3, axis=0) + random.normal(0, jitter, (300, 4))
    found = np.reshape(cases(np.column_stack([np.arange(300) % 3, measured])), (100, 3))
    assert (found == found[:, :1]).all() and found.max() > 90
