"""`rsbench algorithms`, as typed."""

from rsbench.reducers import BUILT_IN


def test_algorithms_lists_every_reducer_with_its_parameters(cli):
    outcome = cli("algorithms")
    assert [line for line in outcome.stdout.splitlines() if line[:1].strip()] == list(BUILT_IN)
    assert max(map(len, outcome.stdout.splitlines())) <= 80
    words = cli("algorithms msds").words
    assert "lambda=1.5" in words and "Usual grid: delta: -4:0:0.5" in words and "Source: " in words
    assert "did you mean 'fsiar'?" in cli.refusal("algorithms fisar")
