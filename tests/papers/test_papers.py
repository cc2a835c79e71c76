"""`rsbench reproduce` on two small sets, and the rules by which figures and claims are judged."""

import os
import subprocess
import sys

import pandas as pd
import pytest

from rsbench.papers.claims import counted
from rsbench.papers.comparison import Comparison
from rsbench.papers.paper import printed
from rsbench.results.reading import Results
from rsbench.shipped import CONFIGS
from tests.cli.typed import read


def reproduce(out, *arguments):
    """Without RSBENCH_DATA, so that QSAR and DrivFace cannot be had."""
    environment = {key: value for key, value in os.environ.items() if key != "RSBENCH_DATA"}
    command = [sys.executable, "-m", "rsbench", "reproduce", *arguments, "--out", out, "--jobs", "1"]
    done = subprocess.run(
        command, env=environment | {"PYTHONUTF8": "1"}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done


SETS = ("--dataset", "wine", "--dataset", "qsar", "--dataset", "drivface")


@pytest.fixture(scope="module")
def reproduced(tmp_path_factory):
    out = tmp_path_factory.mktemp("reproduction")
    return out, reproduce(out, *SETS)


@pytest.fixture(scope="module")
def comparison(reproduced):
    return pd.read_csv(reproduced[0] / "comparison.csv", dtype=str, keep_default_na=False)


def test_every_numbered_table_and_figure_is_written(reproduced):
    out, _ = reproduced
    numbers = {"msds": [1, 2, 3, 4, 5], "fsiar": [1, 3, 4, 5, 6], "granularity": [1, 2, 3, 4, 5, 6, 7]}
    for paper, tables in numbers.items():
        assert all((out / paper / "tables" / f"{paper}_table_{number}.md").is_file() for number in tables)
    figures = {file.stem for file in (out / "figures").glob("*.pdf")}
    assert figures >= {
        "msds_figure_1",
        "msds_figure_2",
        "fsiar_figure_1_whole_table",
        "fsiar_figure_1_nested",
    }


def test_sets_that_cannot_be_had_are_marked_and_listed_last(reproduced, comparison):
    out, done = reproduced
    listed = done.stdout[done.stdout.index("These sets could not be had") :]
    assert "biodeg.csv" in listed and "DrivFace.mat" in listed
    assert "skipped" in (out / "tables" / "msds_table_3.md").read_text(encoding="utf-8")
    for dataset in ("qsar", "score", "drivface"):
        rows = comparison[comparison.dataset == dataset]
        assert set(rows.judgement) == {"no result"} and set(rows.ours) == {""} and rows.note.all()


def test_comparison_holds_every_printed_figure(comparison):
    assert list(comparison)[:9] == [
        *("paper", "table", "dataset", "method", "classifier", "quantity", "printed", "ours", "note")
    ]
    figures = {
        "msds_selection": ["ttc", "attributes", "scales"],
        "msds_accuracy": ["accuracy_percent", "sd_percent"],
        "fsiar_position": ["best_accuracy_percent", "n_attributes"],
        "fsiar_parameters": ["k", "epsilon"],
        "fsiar_comparison": ["accuracy_percent", "n_attributes"],
        "granularity_quoted": ["value"],
    }
    for name, columns in figures.items():
        own = comparison[comparison.paper == name.split("_")[0]]
        listed = set(zip(own.dataset, own.printed, strict=True))
        theirs = printed(name, as_text=True)
        assert all(pair in listed for c in columns for pair in zip(theirs.dataset, theirs[c], strict=True))
    assert ((comparison.ours != "") | (comparison.note != "")).all()


def test_our_figures_are_the_stored_ones(reproduced, comparison):
    summary = Results(reproduced[0] / "fsiar").summary.set_index(["algorithm", "classifier", "protocol"])
    [row] = comparison.query("dataset == 'wine' and table == '6' and method == 'fsiar'").itertuples()
    assert float(row.ours) == pytest.approx(100 * summary.accuracy["fsiar", "knn", "whole_table"], abs=1e-3)
    assert float(row.ours_nested) == pytest.approx(100 * summary.accuracy["fsiar", "knn", "nested"], abs=1e-3)


def test_the_iris_example_matches_but_for_its_ndi(comparison):
    iris = comparison[comparison.dataset == "iris"].groupby("quantity").judgement.agg(set).to_dict()
    assert iris == {"granularity": {"equal"}, "reduct": {"equal"}, "ndi": {"differs"}}


def test_a_stand_in_or_a_cost_is_never_judged_equal(comparison):
    wine = comparison[comparison.dataset == "wine"]
    unlike = wine[(wine.quantity == "ttc") | wine.method.isin(["omge", "pmge", "ref5"])]
    assert len(unlike) == 16 and set(unlike.judgement) == {"not comparable"}


def test_a_cost_claim_counts_the_stored_draws(reproduced):
    draws = Results(reproduced[0] / "msds").cost_draws
    cheapest = draws.groupby(["algorithm", "draw"]).ttc.min()
    inside = (cheapest["msds"] <= cheapest["msds_grid"]).sum()
    claims = read(reproduced[0] / "claims.csv").set_index(["claim", "protocol"])
    assert claims.evidence["The cheapest δ lies in [−1.5, −0.5]", "whole_table"].startswith(
        f"Under half of the sets were run. {inside} of 20 "
    )
    assert set(claims.verdict) == {"not tested"}
    assert claims.groupby("paper").size().to_dict() == {"msds": 12, "fsiar": 10, "granularity": 4}


def test_a_second_run_rewrites_no_result_and_report_restores_the_page(reproduced, cli):
    out, _ = reproduced
    kept = [*out.glob("*.csv"), *out.glob("*/*.csv"), *out.rglob("report.html")]
    before = [file.stat().st_mtime_ns for file in kept]
    assert "Classifying" not in reproduce(out, *SETS).stderr
    assert [file.stat().st_mtime_ns for file in kept] == before
    tables = [out / "claims.csv", out / "msds" / "tables" / "msds_table_4.md"]
    contents = [table.read_bytes() for table in tables]
    for table in tables:
        table.unlink()
    cli(f"report {out.as_posix()}")
    assert [table.read_bytes() for table in tables] == contents


def test_a_paper_without_any_of_its_data_still_reports(tmp_path):
    reproduce(tmp_path, "--dataset", "qsar", "--dataset", "divorce", "--dataset", "drivface")
    assert set(read(tmp_path / "claims.csv").verdict) == {"not tested"}


def test_unknown_papers_and_sets_are_refused(cli):
    assert "did you mean 'fsiar'" in cli.refusal("reproduce fsair")
    assert "no chosen paper uses 'qsar'" in cli.refusal("reproduce fsiar --dataset qsar")


def test_the_imported_selections_are_the_printed_ones():
    theirs = printed("msds_selection").query("dataset != 'score'")
    expected = theirs.assign(algorithm="printed_" + theirs.method)[
        ["algorithm", "dataset", "attributes", "scales"]
    ]
    assert pd.read_csv(CONFIGS / "msds_printed.csv").to_numpy().tolist() == expected.to_numpy().tolist()


@pytest.mark.parametrize(
    ("supporting", "claimed", "verdict"),
    [(8, 0.8, "holds"), (7, 0.8, "partly"), (4, 0.8, "partly"), (3, 0.8, "does not hold"), (9, 1, "partly")],
)
def test_verdicts_follow_the_claimed_share(supporting, claimed, verdict):
    claim = counted("c", "nested", pd.Series(range(10)) < supporting, "sets", claimed)
    assert (claim.verdict, claim.evidence) == (verdict, f"{supporting} of 10 sets.")


@pytest.mark.parametrize(
    ("accuracy", "why_not", "judgement"),
    [
        (0.90004, "", "equal"),
        (0.919, "", "within spread"),
        (0.921, "", "differs"),
        (0.9, "Why.", "not comparable"),
    ],
)
def test_figures_are_judged_against_the_spread(accuracy, why_not, judgement):
    ours = {"status": "ok", "accuracy": accuracy, "accuracy_sd": 0.02}
    figure = Comparison("5", "wine", "m", "knn", "accuracy_percent", "90.00")
    assert figure.against(ours, "accuracy", unit=100, why_not=why_not).judgement == judgement
