"""The estimate of a run's time, on a clock that counts the work."""

import json

import numpy as np
import pandas as pd
import pytest

import rsbench
from rsbench.execution.tasks import Failure
from rsbench.experiment.config.loading import load_config
from rsbench.experiment.estimating.estimate import Estimate, estimate, may_take_hours
from rsbench.experiment.planning.plan import make_plan
from rsbench.progress import silent
from tests.cli.typed import write


class Counting:
    """A reducer takes n²·m ns and gives each grid point its own reduct of two. A judge takes n·m µs."""

    def __init__(self, failure=None):
        self.jobs, self.failure = [], failure

    def outcomes(self, jobs):
        [(job, table)] = jobs
        self.jobs.append((job, table))
        m, n = table.conditions.cells.shape
        reducts = [json.dumps({"selected": [0, i + 1], "scales": None}) for i in range(len(job.items))]
        answer = [n * n * m * 1e-9, reducts] if job.task.keeps_values else [n * m * 1e-6, []]
        yield 0, self.failure or [json.dumps(answer).encode()]


@pytest.fixture(autouse=True)
def tall(cli):
    X = np.random.default_rng(0).integers(0, 100, (20_000, 5))
    pd.DataFrame(X).add_prefix("a").assign(kind=np.where(X[:, 0] > 50, "p", "q")).to_csv("t.csv", index=False)


def plan_of(algorithm, dataset="t.csv", **more):
    config = {"datasets": [dataset], "algorithms": [algorithm], "classifiers": ["knn"]}
    return make_plan(load_config(config | more))


def test_samples_are_extended_to_every_fit_and_inner_fold():
    plan, backend = plan_of({"name": "neighborhood", "radius": [0.1, 0.2, 0.3]}), Counting()
    expected = estimate(plan, backend, silent)
    assert expected.seconds["neighborhood", "t"] == pytest.approx(10 * 20_000**2 * 5 * 1e-9)
    assert expected.seconds["knn", "t"] == pytest.approx(10 * 3 * 5 * 20_000 * 2 * 1e-6)
    assert max(len(table) for _, table in backend.jobs) < 20_000


def test_a_plugin_is_timed_only_in_a_worker_and_its_failure_is_named():
    rsbench.register(lambda X, y: [0], "mine")
    backend = Counting(Failure("failed", "no"))
    expected = estimate(plan_of("mine"), backend, silent)
    assert backend.jobs and all(job.isolated and job.time_limit for job, _ in backend.jobs)
    assert expected.in_words(2) == "What failed on its sample is not counted: mine."


def test_only_a_large_run_is_probed_before_it_starts():
    assert not may_take_hours(plan_of("fruar", "wine"))
    assert may_take_hours(plan_of({"name": "fruar", "lambda": "0.1:3:0.1"}))


def test_a_long_run_says_so_first(cli, monkeypatch, no_files_of_reports):
    monkeypatch.setattr("rsbench.experiment.estimating.estimate.may_take_hours", lambda plan: True)
    long = Estimate({("msds", "wine"): 4.2 * 3600, ("knn", "wine"): 1})
    monkeypatch.setattr("rsbench.experiment.estimating.estimate.estimate", lambda *_: long)
    write("c.yaml", "datasets: wine\nalgorithms: msds\nclassifiers: knn\nvalidation: {folds: 2}")
    before, _, _ = cli("run c.yaml --jobs 1").stderr.partition("Reducing")
    assert "about 4 hours on one core" in before and "msds on wine" in before and "rough" in before
    assert "hours" not in cli("run c.yaml --jobs 1 --set seed=0").stderr


def test_a_dry_run_measures_real_fits(cli):
    write("c.yaml", "datasets: wine\nalgorithms: [msds, {name: mrmr, size_of: msds}]")
    words = cli("run c.yaml --dry-run").words
    assert "From scratch, this takes" in words and "failed" not in words
