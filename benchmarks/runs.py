"""`rsbench run` on each paper's grid, beside a plain script."""

import json
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.answers import same_selections
from benchmarks.measuring import CORES, RSBENCH, THREADS, measure_command
from benchmarks.sheet import COMPARISON, comparison, verdict
from benchmarks.tables import Table, scratch
from rsbench.evaluation.registry import BUILT_IN, make_judge
from rsbench.experiment.config.loading import load_config
from rsbench.experiment.planning.plan import make_plan
from rsbench.results.reading import Results

CLASSIFIERS = BUILT_IN["classifier"] | {"knn": "sklearn.neighbors:KNeighborsClassifier"}
RATIO = 10
HELP_SECONDS = 0.5
# The mean gap in accuracy over one set's grid. scikit-learn leaves ties between neighbours to its search.
ALLOWED_GAP, ALLOWED_KNN_GAP = 0.005, 0.05


@dataclass(frozen=True)
class Experiment:
    """The entries of a paper's config that are its own method, under its own protocol."""

    paper: str
    rival: str
    protocol: str
    labels: list[str]
    datasets: list[str] | None = None
    subset: str = "all of the paper's sets"


EXPERIMENTS = [
    Experiment("msds", "partitions:msds_with_scales", "whole_table", ["msds_grid"]),
    Experiment("fsiar", "fuzzy:fsiar", "whole_table", ["fsiar"]),
    Experiment(
        "granularity",
        "neighborhoods:neighborhood",
        "nested",
        [f"{search}_{measure}" for measure in ("ndi", "si") for search in ("greedy", "global", "local")],
        ["wine", "wpbc", "sonar", "glass", "heart", "ionosphere", "wdbc", "wbc"],
        "the sets of under 1,000 rows and 100 attributes",
    ),
]


def run(sheet):
    sheet.say(
        "Whole commands, from start-up to the written report, with kernels already compiled. The script has "
        "the same folds and seeds, is timed once with all threads allowed, and gives only reducts and "
        "accuracy. The gap is the largest mean difference in accuracy over one set's grid, in points."
    )
    chosen = [experiment for experiment in EXPERIMENTS if sheet.wants(experiment.paper)]
    sheet.table("Paper", "Sets", "Scores", "Jobs", "Answer", *COMPARISON)
    for experiment in chosen:
        _compare(sheet, experiment)
    for experiment in chosen:
        names = f" ({', '.join(experiment.datasets)})" if experiment.datasets else ""
        sheet.say(f"{experiment.paper}: {experiment.protocol}, on {experiment.subset}{names}.")
    if sheet.wants("help"):
        seconds = min(measure_command([*RSBENCH, "--help"], CORES).seconds for _ in range(5))
        sheet.say(
            f"`rsbench --help`: {seconds:.2f} s; target {HELP_SECONDS} s, {verdict(seconds < HELP_SECONDS)}."
        )


def _compare(sheet, experiment):
    small = _config(sheet, experiment, quick=True)
    config = _config(sheet, experiment, sheet.quick)
    plan = make_plan(load_config(config))
    script = measure_command(
        [sys.executable, "-m", "benchmarks.rivals.script", _described(experiment, plan)], CORES
    )
    measure_command([*RSBENCH, "run", small, "--out", scratch(f"{experiment.paper}-warm-up")], CORES)
    for jobs in THREADS:
        out = scratch(f"{experiment.paper}-{jobs}")
        ours = measure_command([*RSBENCH, "run", config, "--out", out, "--jobs", jobs], jobs)
        results = Results(out)
        answer = sheet.checked(
            f"the run of {experiment.paper}", *_agreement(results, json.loads(script.answer))
        )
        counts = len(plan.datasets), f"{len(results.folds):,}"
        sheet.row(experiment.paper, *counts, jobs, answer, *comparison(ours, script, RATIO))


def _config(sheet, experiment, quick):
    """A file of the paper's config, cut down to the experiment."""
    paper = load_config(f"configs/{experiment.paper}.yaml").document.data
    names = ["wine"] if quick else experiment.datasets
    config = {key: paper[key] for key in ("scales", "costs", "outliers") if key in paper} | {
        "datasets": [
            entry
            for entry in map(_in_full, paper["datasets"])
            if (not names or entry["name"] in names) and sheet.wants(experiment.paper, entry["name"])
        ],
        "algorithms": [
            entry | {"protocols": experiment.protocol}
            for entry in map(_in_full, paper["algorithms"])
            if entry.get("label") in experiment.labels
        ],
        # A run would give each fold its own seed, which `cross_val_score` cannot.
        "classifiers": [
            entry
            | (
                {"random_state": 0}
                if "random_state" in make_judge(entry["name"]).estimator.get_params()
                else {}
            )
            for entry in map(_in_full, paper["classifiers"])
        ],
        "validation": paper["validation"]
        | {"protocol": experiment.protocol}
        | ({"folds": 2} if quick else {}),
    }
    return _saved(f"{experiment.paper}{'_small' * quick}.yaml", config)


def _in_full(entry):
    return entry if isinstance(entry, dict) else {"name": entry}


def _described(experiment, plan):
    """A file that tells the script what to do."""

    def described(dataset):
        costs = dataset.costs and {"costs": list(dataset.costs.values()), "bins": dataset.scaling.bins}
        return {
            "table": str(Table(dataset.name).file()),
            # In the order in which a run shows them to classifiers, on which a forest's samples depend.
            "training": [
                fold.train[np.random.default_rng(fold.seed).permutation(len(fold.train))].tolist()
                for fold in dataset.folds
            ],
            "grid": [a.fixed | point | (costs or {}) for a in plan.algorithms for point in a.points.values()],
        }

    description = {
        "reducer": f"benchmarks.rivals.{experiment.rival}",
        "protocol": experiment.protocol,
        "classifiers": [(CLASSIFIERS[entry.name], entry.parameters) for entry in plan.judges.values()],
        "datasets": list(map(described, plan.datasets)),
    }
    return _saved(f"{experiment.paper}.json", description)


def _saved(name, content):
    scratch(name).write_text(json.dumps(content), encoding="utf-8")
    return scratch(name)


def _agreement(results, points):
    """Whether a results folder holds the script's reducts and accuracies, and a remark on the gaps."""
    point = ["dataset", "algorithm", "parameters"]
    ours = [
        {
            "selected": [int(number) - 1 for number in row.numbers.split()],
            "scales": list(map(int, row.scales.split())),
        }
        for _, folds in results.reducts.fillna({"scales": ""}).groupby(point, sort=False)
        for row in folds.itertuples()
    ]
    same, _ = same_selections(None, ours, [reduct for each in points for reduct in each["reducts"]])
    grid = pd.concat(classifiers for _, classifiers in results.grid.groupby(point, sort=False))
    grid["gap"] = abs(grid.accuracy - np.ravel([each["accuracies"] for each in points]))
    gaps = (
        grid.groupby(["classifier", "dataset"]).gap.mean(skipna=False).groupby("classifier").max(skipna=False)
    )
    close = all(gap <= (ALLOWED_KNN_GAP if name == "knn" else ALLOWED_GAP) for name, gap in gaps.items())
    return same and close, "same reducts; gap " + ", ".join(
        f"{name} {100 * gap:.2f}" for name, gap in gaps.items()
    )
