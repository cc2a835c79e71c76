"""`fast_forest` beside scikit-learn's random forest: time, memory and accuracy."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

from benchmarks.measuring import Job, measure
from benchmarks.sheet import COMPARISON, comparison
from benchmarks.tables import Table
from rsbench.evaluation.fast_forest import FastForest

FORESTS = {"ours": FastForest, "rival": RandomForestClassifier}
# Each table with its number of trees, and the ratio of times that is aimed at.
TIMED = [
    (Table("synthetic", 200, 8), 100, 10),
    (Table("synthetic", 500, 20), 100, 10),
    (Table("synthetic", 1000, 40), 100, 10),
    (Table("synthetic", 2000, 20, classes=50), 100, 10),
    (Table("synthetic", 200, 2000), 100, 2),
    (Table("synthetic", 100_000, 20), 20, 2),
]
SETS = ["glass", "image", "ionosphere", "iris", "maternal", "sonar", "wdbc", "wine"]
SEEDS = 5


def run(sheet):
    sheet.say("A fit on four fifths of the rows and a prediction of the rest, on one thread.")
    sheet.table("Table", "Trees", "Our accuracy", "Rival's accuracy", *COMPARISON)
    for table, trees, target in TIMED[:1] if sheet.quick else TIMED:
        if sheet.wants("forest speed"):
            table = sheet.sized(table)
            jobs = [Job("benchmarks.forest:held_out", table, [{"side": s, "trees": trees}]) for s in FORESTS]
            ours, rival = (measure(job, threads=1) for job in jobs)
            sheet.row(table, trees, *ours.answer, *rival.answer, *comparison(ours, rival, target))

    sheet.say("Means in percent over seeds of 5-fold cross-validation, with the difference's standard error.")
    sheet.table("Data set", "Class weights", "Score", "Ours", "Rival", "Difference")
    for name in SETS[:1] if sheet.quick else SETS:
        if sheet.wants("forest accuracy", name):
            for class_weight, metric in [(None, "accuracy"), ("balanced", "balanced_accuracy")]:
                ours, rival = (scores(side, name, class_weight, metric, sheet.quick) for side in FORESTS)
                error = np.std(ours - rival, ddof=1) / np.sqrt(len(ours))
                difference = f"{np.mean(ours - rival):+.2f} ± {error:.2f}"
                sheet.row(name, class_weight or "none", metric, ours.mean(), rival.mean(), difference)


def held_out(X, y, side, trees):
    cut = len(y) * 4 // 5
    return FORESTS[side](trees, random_state=0).fit(X[:cut], y[:cut]).score(X[cut:], y[cut:])


def scores(side, name, class_weight, metric, quick):
    """One score for each seed, which draws both the folds and the forest."""
    X, y = Table(name).arrays()
    means = []
    for seed in range(2 if quick else SEEDS):
        forest = FORESTS[side](10 if quick else 100, class_weight=class_weight, random_state=seed)
        folds = StratifiedKFold(5, shuffle=True, random_state=seed)
        means.append(cross_val_score(forest, X, y, cv=folds, scoring=metric).mean())
    return 100 * np.array(means)
