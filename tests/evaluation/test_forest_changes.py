"""The shortcut behind permutation importance, against sending the changed rows down the trees."""

import numpy as np
import pytest

from rsbench.evaluation.forest import RankedTable, grow_forest


@pytest.mark.parametrize("out_of_bag", [True, False])
def test_changes_are_those_of_a_second_pass(out_of_bag):
    random = np.random.default_rng(0)
    X = random.integers(6, size=(150, 5))
    table = RankedTable.of(X, (X[:, 0] + X[:, 2] + random.integers(2, size=150)) % 3)
    forest, rows, donors = grow_forest(table, n_estimators=8), np.arange(150), random.permutation(150)
    shares = forest.out_of_bag_shares if out_of_bag else forest.shares
    groups = [range(2, 4), range(1)]
    for group, change in zip(
        groups, forest.changes(table.values, rows, donors, groups, out_of_bag), strict=True
    ):
        values = table.values.copy()
        values[group] = values[group][:, donors]
        assert change.any() and np.allclose(change, shares(values) - shares(table.values))
