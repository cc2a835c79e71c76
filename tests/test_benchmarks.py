import subprocess
import sys
from pathlib import Path

from benchmarks import categories
from benchmarks.answers import same_selections
from benchmarks.reducers import LITERALS
from benchmarks.tables import Table
from rsbench.reducers import BUILT_IN


def test_a_quick_benchmark_prints_and_saves_its_table(tmp_path):
    options = ["targets", "--quick", "--match", "fsiar synthetic", "--out", tmp_path]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", *options],
        cwd=Path(__file__).parent.parent,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    saved = (tmp_path / "targets_trial.md").read_text(encoding="utf-8")
    assert saved.strip() == done.stdout.strip()
    assert "| fsiar | synthetic, 150 × 8, 3 classes | NumPy | 1 | same |" in saved


def test_another_attribute_or_scale_is_another_answer():
    ours = [{"selected": [2, 0], "scales": [3, 1]}]
    assert same_selections(None, ours, [[0, 2]])[0]
    assert same_selections(None, ours, [{"0": 1, "2": 3}])[0]
    assert not same_selections(None, ours, [[0, 1]])[0]
    assert not same_selections(None, ours, [{"0": 1, "2": 2}])[0]


def test_both_sides_of_the_categories_benchmark_do_the_same_job():
    X, y = Table("categories", 300, 4, classes=2).arrays()
    job = {"judge": "cart", "folds": 3, "nominal": 4}
    assert categories.ours(X, y, **job) == categories.scikit_learn(X, y, **job)


def test_every_reducer_with_a_search_of_its_own_has_a_twin_to_be_timed_against():
    assert set(BUILT_IN) - set(LITERALS) == {"keep_accuracy", "random_subset", "all_attributes", "fixed"}
