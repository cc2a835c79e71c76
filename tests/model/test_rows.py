"""Which rows are the same."""

import numpy as np
import pytest

from rsbench.model.rows import row_kinds


@pytest.mark.parametrize(("width", "levels"), [(2, 3), (150, 2), (12, 40), (5, 2**31 - 1)])
def test_kinds_go_by_first_appearance_however_many_columns_fit_in_a_number(width, levels):
    rng = np.random.default_rng(width)
    table = rng.integers(0, levels, (20, width), np.int32)[rng.integers(0, 20, 300)]
    table[np.arange(100), rng.integers(0, width, 100)] = 0
    table[:, 0] %= 2
    seen = {}
    assert row_kinds(table.T).tolist() == [seen.setdefault(tuple(row), len(seen)) for row in table]
