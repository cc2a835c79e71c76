"""What `min_cost` saves over `msds` at its best δ, and how it fares beside HiGHS at equal prices."""

from time import perf_counter

import numpy as np
import pandas as pd

import rsbench
from benchmarks.ours import reducts
from benchmarks.rivals.exact import fewest_by_highs
from benchmarks.sheet import verdict
from benchmarks.tables import drawn_costs
from benchmarks.targets import DELTAS
from rsbench.data.loading import load_as_published
from rsbench.experiment.config.loading import load_config
from rsbench.kernels.compiling import SLACK
from rsbench.kernels.threads import limited_threads

DRAWS = 20
_PAPER = load_config("configs/msds.yaml").config
# The bins at each set's coarsest scale.
BINS = {entry.name: (entry.scales or _PAPER.scales).bins for entry in _PAPER.datasets}
# HiGHS gets the time once for each of these numbers of pairs to add at a look, and its best figures count.
BATCHES = (5, 20, 100)


def run(sheet):
    _beside_msds(sheet)


def beside_highs(sheet):
    names = [
        name for name in ("synthetic", "madelon", "arcene") if sheet.wants("min_cost equal prices", name)
    ]
    if not names:
        return
    sheet.say("Equal prices, one thread. HiGHS gets the time of our whole fit for its search alone.")
    sheet.table("Table", "Time (s)", "Our size", "Our bound", "HiGHS's size", "HiGHS's bound", "Verdict")
    for name in names:
        if name == "synthetic":
            X, y = _table_with_gaps()
        else:
            dataset = rsbench.load_dataset(name)
            X, y = dataset.X.to_numpy(float), dataset.y.to_numpy()
        if sheet.quick:
            X, y = X[:100, :12], y[:100]
        with limited_threads(1):
            rsbench.make_reducer("min_cost", work_limit=1e8).fit(X, y)  # compiles the kernels
            start = perf_counter()
            ours = rsbench.make_reducer("min_cost").fit(X, y)
            seconds = perf_counter() - start
            sizes, bounds = zip(*(fewest_by_highs(X, y, seconds, batch) for batch in BATCHES), strict=True)
        size, bound = min(sizes), max(bounds)
        sheet.checked(f"bounds of min_cost on {name}", ours.lower_bound_ <= size and bound <= ours.ttc_)
        met = verdict(ours.ttc_ <= size and ours.lower_bound_ >= bound)
        sheet.row(
            f"{name}, {len(X):,} × {X.shape[1]:,}", seconds, ours.ttc_, ours.lower_bound_, size, bound, met
        )


def _table_with_gaps():
    """Three classes from eight of 40 normal attributes, of which 70% of the values are missing."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 40)).round(3)
    y = (X[:, :8] @ rng.normal(size=(8, 3))).argmax(axis=1)
    return np.where(rng.random(X.shape) < 0.7, np.nan, X), y


def _beside_msds(sheet):
    sheet.say("Each draw gives new costs. The time is that of the whole fit, binning included.")
    sheet.table("Data set", "Optima proven", "Median time (s)", "Largest time (s)", "Mean saving", "Range")
    everything = []
    for name in BINS:
        if sheet.wants("min_cost", name):
            dataset = load_as_published(name)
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
    exact = rsbench.make_reducer("min_cost", outliers="keep", **shared).fit(X, y)
    seconds = perf_counter() - start
    greedy = reducts(X, y, [{"name": "msds"} | shared | point for point in DELTAS])
    saving = 1 - exact.ttc_ / min(each["ttc"] for each in greedy)
    return {"proven": exact.optimal_, "seconds": seconds, "saving": saving}


def _summary(trials):
    proven, seconds, saving = (pd.DataFrame(trials)[key] for key in ("proven", "seconds", "saving"))
    savings = f"{saving.mean():.1%}", f"{saving.min():.1%} to {saving.max():.1%}"
    return f"{proven.sum()} of {len(trials)}", seconds.median(), seconds.max(), *savings
