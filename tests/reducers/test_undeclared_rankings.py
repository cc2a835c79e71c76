"""A function that returns every attribute may be a ranking, or may have been asked for that many."""

import numpy as np
import pytest

from rsbench.errors import InputError
from rsbench.reducers.adapters import as_reducer

X, Y = np.random.default_rng(0).random((20, 4)), np.arange(20) % 2


def selected(function):
    return list(as_reducer(function, "own", "checksum")().fit(X, Y).selected_)


def test_a_number_of_iterations_does_not_hide_a_ranking():
    with pytest.raises(InputError, match="ranking=True"):
        selected(lambda X, y, iterations=100: np.arange(X.shape[1])[::-1])


@pytest.mark.parametrize("k", [4, 6, 100])
def test_a_function_may_be_asked_for_more_than_there_are(k):
    assert selected(lambda X, y, k=k: np.arange(X.shape[1])[::-1][:k]) == [3, 2, 1, 0]


def test_a_search_that_cannot_take_equal_columns_keeps_its_answer():
    def search(X, y):
        assert np.linalg.matrix_rank(X) == X.shape[1]
        return [3, 2, 1, 0]

    assert selected(search) == [3, 2, 1, 0]
