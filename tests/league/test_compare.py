"""`rsbench compare`, as typed."""

from dataclasses import replace
from pathlib import Path

import pytest

import rsbench
from rsbench.league.place import comparison_again
from rsbench.league.stored import League
from rsbench.report import Options
from tests.cli.typed import write

FIRST = "def first(X, y, count=1):\n    return list(range(count))\n"
SMALL = "iris,wine,zoo,new_thyroid,glass,ecoli,lymphography,lung_cancer"


@pytest.fixture
def no_files(monkeypatch):
    """Figures and Word files would take most of the time."""
    monkeypatch.setattr("rsbench.league.comparing.write_report", lambda *_: None)


def shipped_as(monkeypatch, league):
    monkeypatch.setattr(League, "read", lambda: league)


def test_it_writes_an_ordinary_folder_that_leads_with_the_place(cli, league):
    write("mine.py", FIRST)
    outcome = cli(f"compare mine.py --dataset {SMALL} --against mrmr --against all_attributes --jobs 1")
    assert "first takes place 3 of 3 on 8 data sets" in outcome.words
    assert "more accurate than: none. It is significantly less accurate than: " in outcome.words
    assert "mrmr" in outcome.words.split("less accurate than: ")[1]
    results = rsbench.Results(Path("results/compare_mine"))
    assert list(results.summary.algorithm.unique()) == ["first", "all_attributes", "mrmr"]
    shipped = league.nested("summary", SMALL.split(","), ["mrmr"])
    assert results.summary.query("algorithm == 'mrmr'").accuracy.tolist() == shipped.accuracy.tolist()
    assert results.summary.query("algorithm != 'first'").seconds.isna().all()  # another machine's
    assert len(results.predictions("iris", "first", "svm")) == 150
    page = (results.path / "report.html").read_text(encoding="utf-8")
    assert "first takes place 3" in page and (results.path / "tables/league.tex").exists()
    assert "those of rsbench's league" in (results.path / "setup.txt").read_text(encoding="utf-8")
    assert "first" in cli("report results/compare_mine").words
    assert comparison_again(results.path, Options()).verdicts[0].startswith("first takes place 3")
    assert comparison_again(Path(__file__).parents[1] / "results/version_1", Options()) is None


def test_a_copy_of_a_rival_ties_with_it_and_a_ranking_gets_the_leagues_sizes(cli, no_files):
    write(
        "mine.py",
        "import numpy as np, rsbench\n"
        "@rsbench.declare(ranking=True)\n"
        "def spread(X, y):\n"
        "    return np.argsort(-X.var(axis=0), kind='stable')\n",
    )
    outcome = cli("compare mine.py --dataset iris,wine --against variance --out out --jobs 1")
    assert (
        "0/2/0" in outcome.words and "needs 6 data sets" in outcome.words and "Caution" not in outcome.words
    )
    assert rsbench.Results(Path("out")).manifest["algorithms"][0]["grid"] == {"k": [1, 2, 3, 4, 6, 8]}


def test_a_large_grid_and_a_failure_are_told(cli, no_files):
    write("mine.py", FIRST)
    outcome = cli("compare mine.py --dataset iris,wine --against johnson --set count=1:5:1 --jobs 1", code=1)
    assert "tuned over 5 grid points, and the league's reducers over at most 4" in outcome.words
    assert "first failed on iris, which the places leave out" in outcome.words
    assert "of 2 on wine" in outcome.words


def test_other_versions_are_sampled_and_flagged(cli, no_files, league, monkeypatch):
    folds = league.tables["folds"].copy()
    folds.loc[folds.algorithm == "johnson", "accuracy"] = 0
    other = replace(
        league, libraries=league.libraries | {"numpy": "1.0"}, tables=league.tables | {"folds": folds}
    )
    shipped_as(monkeypatch, other)
    write("mine.py", FIRST)
    words = cli("compare mine.py --dataset iris --against johnson,quickreduct --out out --jobs 1").words
    assert "computed with numpy 1.0 (here " in words and "came out differently: johnson." in words
    assert any("numpy 1.0" in notice for notice in rsbench.Results(Path("out")).manifest["notices"])


def test_other_folds_are_refused_and_can_be_recomputed(cli, no_files, league, monkeypatch):
    shipped_as(monkeypatch, replace(league, datasets=league.datasets | {"iris": "other"}))
    write("mine.py", FIRST)
    command = "compare mine.py --dataset iris --against johnson --out out --jobs 1"
    assert "folds of iris are not those of the shipped league" in cli.refusal(command)
    cli(f"{command} --recompute")
    summary = rsbench.Results(Path("out")).summary.query("algorithm == 'johnson'")
    assert summary.accuracy.tolist() == league.nested("summary", ["iris"], ["johnson"]).accuracy.tolist()
    assert summary.seconds.notna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--against mrnr", "the league has no reducer 'mrnr'; did you mean"),
        ("--against fruar", "fruar is not in the league, since it is too slow"),
        ("--dataset mushroom", "the league has no data set 'mushroom'"),
        ("--set folds=10", "first has no parameter 'folds'"),
        ("--set datasets=iris", "the league fixes that"),
        ("--set label=mrmr", "two algorithms are called 'mrmr'"),
        ("--algorithm frist", "defines no algorithm 'frist'; did you mean 'first'?"),
    ],
)
def test_bad_options(cli, options, message):
    write("mine.py", FIRST)
    assert message in cli.refusal(f"compare mine.py {options}")


def test_a_file_of_several_algorithms_needs_a_name(cli):
    write("mine.py", FIRST + FIRST.replace("first", "second"))
    assert "defines first, second; name one with --algorithm" in cli.refusal("compare mine.py")
