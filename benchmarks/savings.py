"""What `min_cost` saves over `msds` at its best δ, on the public sets of the `msds` paper."""

from time import perf_counter

import pandas as pd

import rsbench
from benchmarks.ours import reducts
from benchmarks.tables import drawn_costs
from benchmarks.targets import DELTAS
from rsbench.experiment.config.loading import load_config
from rsbench.kernels.compiling import SLACK

DRAWS = 20
_PAPER = load_config("configs/msds.yaml").config
# The bins at each set's coarsest scale.
BINS = {entry.name: (entry.scales or _PAPER.scales).bins for entry in _PAPER.datasets}


def run(sheet):
    sheet.say("Each draw gives new costs. The time is that of the whole fit, binning included.")
    sheet.table("Data set", "Optima proven", "Median time (s)", "Largest time (s)", "Mean saving", "Range")
    everything = []
    for name in BINS:
        if sheet.wants("min_cost", name):
            dataset = rsbench.load_dataset(name)
            trial(dataset, 0)  # compiles the kernels
            trials = [trial(dataset, seed) for seed in range(1 if sheet.quick else DRAWS)]
            sheet.checked(f"min_cost on {name}", all(each["saving"] > -SLACK for each in trials))
            sheet.row(name, *_summary(trials))
            everything += trials
    if everything:
        sheet.row("All", *_summary(everything))


def trial(dataset, seed):
    """One draw of costs."""
    X, y = dataset.X, dataset.y
    shared = {"costs": drawn_costs(X.shape[1], seed), "lambda": 1.5, "scales": {"bins": BINS[dataset.name]}}
    start = perf_counter()
    exact = rsbench.make_reducer("min_cost", **shared).fit(X, y)
    seconds = perf_counter() - start
    greedy = reducts(X, y, [{"name": "msds"} | shared | point for point in DELTAS])
    saving = 1 - exact.ttc_ / min(each["ttc"] for each in greedy)
    return {"proven": exact.optimal_, "seconds": seconds, "saving": saving}


def _summary(trials):
    proven, seconds, saving = (pd.DataFrame(trials)[key] for key in ("proven", "seconds", "saving"))
    savings = f"{saving.mean():.1%}", f"{saving.min():.1%} to {saving.max():.1%}"
    return f"{proven.sum()} of {len(trials)}", seconds.median(), seconds.max(), *savings
