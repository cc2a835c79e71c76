"""What the advice of `keep_accuracy` loses and saves, on folds that its search never saw."""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import recall_score
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.sheet import verdict
from rsbench.data.catalogue.collections import COLLECTIONS
from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.evaluation.features import Features
from rsbench.experiment.config.loading import load_config
from rsbench.experiment.planning.plan import make_plan
from rsbench.kernels.threads import limited_threads
from rsbench.model.problem import Problem
from rsbench.model.table import InformationTable
from rsbench.reducers import MSDS, KeepAccuracy
from rsbench.reducers.wrappers.offers import attributes_of, measured

# The search was designed on parts of these and on synthetic tables, so they are not measured.
DESIGN_SETS = {"abalone", "chess", "image", "spambase", "splice", "waveform40"}
SETS = [name for name in COLLECTIONS["bundled"] if name not in DESIGN_SETS]
# Forward selection takes long, so the rivals run on the small sets with 8 to 22 attributes.
RIVAL_SETS = [name for name in COLLECTIONS["small"] if 8 <= CATALOGUE[name].default_attributes <= 22]
SHARES_OF_BILL = (0.01, 0.02, 0.035, 0.05, 0.075, *(step / 20 for step in range(2, 21)))
DRAWS = 20
# Each has its own folds and prices. On a small set, one row of a rare class is worth several points.
SEEDS = (0, 1, 2)


def run(sheet):
    sheet.say(
        "Three draws of five outer folds, and of prices from 1 to 200 that hold at every scale. The judge is "
        "scikit-learn's forest with balanced classes, since the advice is for balanced accuracy. "
        "Scores are of the pooled folds, in percent."
    )
    with limited_threads(1):
        for part in (losses, rivals, real_prices, shuffled):
            part(sheet)
    if not sheet.quick and sheet.wants("advice speed"):
        speed(sheet)


def losses(sheet):
    sheet.table(
        "Data set",
        "Balanced, all",
        "Loss",
        "Loss, classes unweighted",
        "Bill (%)",
        "msds: loss",
        "msds: bill",
        "Loss in the first draw",
    )
    rows = {}
    for name in ["iris"] if sheet.quick else SETS:
        if sheet.wants("advice loss", name):
            draws = [loss_on(study) for study in studies_of(name, sheet.quick)]
            rows[name] = [*np.mean(draws, axis=0), draws[0][1]]
            sheet.row(name, *(f"{value:z.1f}" for value in rows[name]))
    if rows:
        table = np.array(list(rows.values()))
        sheet.row("Mean", *(f"{value:z.2f}" for value in table.mean(axis=0)))
        above = [f"{name} ({row[1]:.1f})" for name, row in rows.items() if row[1] > 4]
        sheet.say(
            f"A mean loss of at most 1: {verdict(table[:, 1].mean() <= 1)}. At most 40% of the bill: "
            f"{verdict(table[:, 3].mean() <= 40)}. None above 4: {verdict(not above)}. {', '.join(above)}"
        )


def loss_on(study):
    def everything(fold):
        return range(len(study.prices))

    def advice(fold):
        return attributes_of(study.menu(fold).advice.panel)

    (of_all, _), (own, bill), (of_msds, bill_of_msds) = map(study.outcome, (everything, advice, study.msds))
    unweighted_loss = study.outcome(everything, None)[0] - study.outcome(advice, None)[0]
    return of_all, of_all - own, unweighted_loss, bill, of_all - of_msds, bill_of_msds


def rivals(sheet):
    sheet.say(
        "The bill at which the menu reaches each rival's balanced accuracy, over that rival's bill. Its "
        "scores are smoothed by isotonic regression; where it never gets there, it pays for all tests. "
        "In brackets are the points that the menu gains when it may spend what the rival did."
    )
    sheet.table("Data set", "msds", "Forward selection", "Cost-weighted L1")
    rows = []
    for name in ["iris"] if sheet.quick else RIVAL_SETS:
        if sheet.wants("advice rivals", name):
            rows.append(bills_on(studies_of(name, sheet.quick)))
            sheet.row(name, *(f"{ours:.1f} / {theirs:.1f} ({gain:+.1f})" for ours, theirs, gain in rows[-1]))
    if rows:
        ours, theirs, gains = np.array(rows).T
        ratios = ours.sum(axis=1) / theirs.sum(axis=1)
        sheet.row("Ratio of the sums", *ratios)
        sheet.row("Median ratio", *np.median(ours / theirs, axis=1))
        sheet.row("Sets where the menu is cheaper", *(ours < theirs).sum(axis=1))
        sheet.row("Mean gain at the rival's bill", *(f"{gain:+.1f}" for gain in gains.mean(axis=1)))
        sheet.row(
            "Target", f"0.5: {verdict(ratios[0] <= 0.5)}", *(f"1: {verdict(r < 1)}" for r in ratios[1:])
        )


def bills_on(studies):
    """For each rival, our bill at its score, its bill, and our gain at its bill."""
    curves = [[study.outcome_within(share) for share in SHARES_OF_BILL] for study in studies]
    scores, bills = np.mean(curves, axis=0).T
    scores, found = isotonic_regression(scores).x, []
    for rival in (Study.msds, Study.forward, Study.weighted_l1):
        outcomes = [study.outcome(partial(rival, study)) for study in studies]
        score, bill = np.mean(outcomes, axis=0)
        ours = [study.outcome_within(own / 100)[0] for study, (_, own) in zip(studies, outcomes, strict=True)]
        found.append((bills[scores >= score].min(initial=100), bill, np.mean(ours) - score))
    return found


class Study:
    """One data set's folds, and each way to choose attributes from a fold's training rows."""

    def __init__(self, entry, costs=None, seed=0):
        config = {
            "datasets": [entry],
            "algorithms": ["all_attributes"],
            "validation": {"folds": 5},
            "seed": seed,
        }
        [self.dataset] = make_plan(load_config(config | {"costs": costs or {"low": 1, "high": 200}})).datasets
        self.prices = np.array([self.dataset.prices.cost(a) for a in range(len(self.dataset.names))])
        self.menu, self.predicted, self.columns = (
            cache(self._menu),
            cache(self._predicted),
            cache(self._columns),
        )

    def outcome(self, choose, class_weight="balanced"):
        """Balanced accuracy and the mean share of the full bill, in percent."""
        folds = self.dataset.folds
        chosen = [tuple(sorted(choose(fold))) for fold in folds]
        truth = np.concatenate([self.dataset.table.labels[fold.test] for fold in folds])
        predicted = np.concatenate(
            [self.predicted(*pair, class_weight) for pair in zip(folds, chosen, strict=True)]
        )
        balanced = recall_score(truth, predicted, labels=np.unique(truth), average="macro")
        bill = np.mean([self.prices[list(own)].sum() for own in chosen]) / self.prices.sum()
        return 100 * balanced, 100 * bill

    def outcome_within(self, share):
        return self.outcome(lambda fold: attributes_of(self.menu(fold).within(share * self.prices.sum())))

    def msds(self, fold):
        return MSDS(costs=self.prices.tolist()).reduce(fold.training(self.dataset.table).problem()).selected

    def forward(self, fold):
        """With KNN, until a step gains under 0.1 points. It takes no prices."""
        X, y = self._standardised(fold)
        selector = SequentialFeatureSelector(
            KNeighborsClassifier(), tol=0.001, scoring="balanced_accuracy", cv=3
        )
        with warnings.catch_warnings(action="ignore"):
            return selector.fit(X, y).get_support(indices=True).tolist()

    def weighted_l1(self, fold):
        """Each coefficient's penalty is in proportion to its price, and inner folds choose the strength."""
        X, y = self._standardised(fold)
        model = LogisticRegressionCV(
            Cs=np.logspace(-2, 1, 7), cv=3, l1_ratios=(1,), solver="saga", tol=0.01, random_state=0
        ).set_params(scoring="balanced_accuracy", class_weight="balanced")
        is_common = np.bincount(y)[y] >= 3  # each inner fold needs every class
        with warnings.catch_warnings(action="ignore"):
            model.fit(X[is_common] * np.median(self.prices) / self.prices, y[is_common])
        return np.flatnonzero(model.coef_.any(axis=0)).tolist()

    def _standardised(self, fold):
        X = self.columns(fold).codes(measured(range(len(self.prices))))[fold.train]
        return (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-9), self.dataset.table.labels[fold.train]

    def _menu(self, fold):
        return KeepAccuracy(costs=self.prices.tolist()).menu(fold.training(self.dataset.table).problem())

    def _columns(self, fold):
        training, tests = fold.training(self.dataset.table), measured(range(len(self.prices)))
        features = Features(training.conditions, training.labels, self.dataset.scaling, tests)
        return features.of(self.dataset.table.conditions)

    def _predicted(self, fold, attributes, class_weight):
        y = self.dataset.table.labels[fold.train]
        if not attributes:
            return np.full(len(fold.test), np.bincount(y).argmax())
        X = self.columns(fold).one_hot(measured(attributes))
        return (
            RandomForestClassifier(class_weight=class_weight, random_state=0)
            .fit(X[fold.train], y)
            .predict(X[fold.test])
        )


@cache
def studies_of(name, quick):
    return [Study(name, seed=seed) for seed in (SEEDS[:1] if quick else SEEDS)]


def real_prices(sheet):
    folder = Path(os.environ.get("RSBENCH_DATA", ""))
    if sheet.quick or not sheet.wants("advice prices"):
        return
    if thyroid := next(folder.glob("**/thyroid_prices.csv"), None) if folder.name else None:
        entry = {
            "path": str(thyroid.with_name("thyroid.csv")),
            "test": str(thyroid.with_name("thyroid_test.csv")),
        }
        study = Study(entry, {"prices": str(thyroid)})
        advice = study.menu(study.dataset.folds[0]).advice
        score, _ = study.outcome(lambda fold: attributes_of(advice.panel))
        names = ", ".join(study.dataset.names[attribute] for attribute in attributes_of(advice.panel))
        sheet.say(
            f"Thyroid: {names}, for {advice.bill:.2f} of 76.11, with balanced accuracy {score:.1f} on the "
            f"test file. At most 53, and at least 93: {verdict(advice.bill <= 53 and score >= 93)}."
        )
    else:
        sheet.say("Thyroid is skipped, since RSBENCH_DATA has no thyroid_prices.csv.")
    heart = Study("cleveland", "published").dataset
    table, buying = heart.table.conditions, 0
    nominal = np.flatnonzero(table.schema.nominal).tolist()
    for draw in range(DRAWS):
        X = np.column_stack([table.cells.T, np.random.default_rng(draw).normal(size=(len(table), 4))])
        tests = KeepAccuracy(costs=[*heart.prices.entries, 1, 1, 1, 1], nominal=nominal).fit(
            X, heart.table.labels
        )
        buying += bool((tests.selected_ >= len(heart.names)).any())
    sheet.say(
        f"Cleveland with four noise columns at 1 each: noise is bought in {buying} of {DRAWS} draws. "
        f"In none: {verdict(not buying)}."
    )


def shuffled(sheet):
    if not sheet.wants("advice shuffled"):
        return
    table, draws = Study("cleveland").dataset.table, 2 if sheet.quick else 2 * DRAWS
    labels = (np.random.default_rng(draw).permutation(table.labels) for draw in range(draws))
    empty = sum(not KeepAccuracy().reduce(Problem(table.conditions, own)).selected for own in labels)
    sheet.say(f"Cleveland with shuffled classes: it says that nothing predicts in {empty} of {draws} draws.")


def speed(sheet):
    sheet.say("Three classes; of the attributes, 30% are informative and 30% are mixtures of those.")
    sheet.table("Work", "Table", "CPU (s)", "Wall clock (s)", "Target (s)", "Verdict")
    X, y, prices = synthetic(1000, 40)
    KeepAccuracy().fit(X[:50], y[:50])
    problem = Problem(InformationTable.of(X), y)
    cpu, wall = timed(lambda: KeepAccuracy(costs=prices).reduce(problem))
    sheet.row("One fit", "1,000 x 40", cpu, wall, 2, verdict(wall <= 2))
    for rows, columns, target in ((1000, 40, 15), (100_000, 20, 120)):
        cpu, wall = timed_command(*synthetic(rows, columns))
        sheet.row("The command", f"{rows:,} x {columns}", cpu, wall, target, verdict(wall <= target))


def synthetic(rows, columns):
    useful = columns * 3 // 10
    X, y = make_classification(
        rows, columns, n_informative=useful, n_redundant=useful, n_classes=3, random_state=0
    )
    return X.round(4), y, np.random.default_rng(0).integers(1, 201, columns).tolist()


def timed_command(X, y, prices):
    with tempfile.TemporaryDirectory() as folder:
        table, price_list = pd.DataFrame(X).add_prefix("x"), Path(folder, "prices.csv")
        pd.DataFrame({"attribute": table.columns, "price": prices}).to_csv(price_list, index=False)
        table.assign(**{"class": y}).to_csv(Path(folder, "table.csv"), index=False)
        command = [
            sys.executable,
            "-m",
            "rsbench",
            "reduce",
            Path(folder, "table.csv"),
            "--costs",
            price_list,
        ]
        return timed(lambda: subprocess.run(command, check=True, capture_output=True))


def timed(work):
    """CPU time, with that of finished child processes, and time by the clock."""
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    work()
    return sum(os.times()[:4]) - cpu, time.perf_counter() - wall
