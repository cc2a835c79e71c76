"""Each judge's table of each metric, with ranks and signs of significance in that of the leading one."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from rsbench.report import statistics
from rsbench.report.comparison import BETTER, WORSE, Comparison
from rsbench.report.pivot import Quantity, records
from rsbench.report.sections.verdicts import sign_legend
from rsbench.report.table import Cell, Table
from rsbench.report.view import View, has, is_tuned, settings_text


def leading_tables(view: View, compared: list[Comparison]) -> Iterator[Table]:
    by_name = {comparison.name: comparison for comparison in reversed(compared)}
    for classifier, frame in view.summary.groupby("classifier", sort=False):
        table = _table(view, classifier, frame, view.metric_of(classifier))
        if classifier in by_name and len(by_name[classifier].mean_ranks) > 1:
            if view.settings.ranks:
                _add_ranks(table, by_name[classifier])
            if view.settings.marks and classifier not in view.clusterers:
                _add_signs(table, view, classifier)
        yield table
        if classifier in view.clusterers:
            yield from _fixed_points(view, classifier, frame)


def other_tables(view: View, metric: Quantity) -> Iterator[Table]:
    for classifier, frame in view.summary.groupby("classifier", sort=False):
        if metric != view.metric_of(classifier) and has(frame, metric):
            yield _table(view, classifier, frame, metric)


def _table(view: View, classifier: str, frame: pd.DataFrame, metric: Quantity) -> Table:
    say = view.say
    caption = view.caption(say("{quantity} of {classifier}", quantity=metric.title, classifier=classifier))
    footnotes = view.optimistic_clusterings(classifier)
    notes = [say.paragraph([view.sd_note(classifier), say("The best of each row is in bold.")])]
    if classifier in view.clusterers:
        notes.append(_meaning(view, metric))
    else:
        notes.append(view.optimism_of(metric))
    name = view.name(metric.column, classifier)
    return view.by_algorithm(frame, name, caption, [metric], notes, label_notes=footnotes)


def _meaning(view: View, metric: Quantity) -> str:
    say = view.say
    meanings = {
        "accuracy": say("Accuracy is counted after matching clusters to classes, one to one."),
        "nmi": say("NMI is mutual information over the arithmetic mean of the two entropies."),
        "ari": say("ARI is the Rand index, adjusted for chance."),
    }
    return meanings.get(metric.column, "")


def _add_ranks(table: Table, comparison: Comparison) -> None:
    """The ranks that the tests use, so a row that they leave out has none."""
    scores, say = comparison.scores, comparison.view.say
    ranks = pd.DataFrame(statistics.ranks(scores.to_numpy()), scores.index, scores.columns).to_dict("index")
    labels = comparison.rows.algorithm.unique()
    for dataset, row in zip(comparison.rows.dataset.unique(), table.rows, strict=True):
        for label, cell in zip(labels, row[1:], strict=True):
            if label in ranks.get(dataset, ()):
                cell.rank = f"{ranks[dataset][label]:g}"
    for row in table.footer:
        for label, cell in zip(labels, row[1:], strict=True):
            if label in comparison.mean_ranks and cell.number is not None:
                cell.rank = f"{comparison.mean_ranks[label]:.2f}"
    table.legend.append(say("In brackets: the rank, where 1 is best, and with an average the mean rank."))


def _add_signs(table: Table, view: View, classifier: str) -> None:
    """The control against each rival, fold by fold."""
    column, folds = view.metric_of(classifier).column, view.chosen_folds
    folds = folds[(folds.classifier == classifier) & (folds.status == "ok")]
    by_fold = folds.groupby(["dataset", "repeat", "fold", "algorithm"])[column].mean().unstack()
    rows = view.summary[view.summary.classifier == classifier]
    shares, tested = _test_shares(view), False
    for dataset, row in zip(rows.dataset.unique(), table.rows, strict=True):
        if dataset not in shares or dataset not in by_fold.index or view.control not in by_fold:
            continue
        scores = dict(zip(by_fold, by_fold.loc[dataset].to_numpy(dtype=float).T, strict=True))
        for label, cell in zip(rows.algorithm.unique(), row[1:], strict=True):
            if cell.number is None or label not in scores:
                continue
            leads = scores[view.control] - scores[label]
            leads = leads[~np.isnan(leads)]
            tested |= len(leads) > 1
            if statistics.corrected_t_test(leads, shares[dataset]) < view.settings.alpha:
                cell.sign = BETTER if leads.mean() > 0 else WORSE
    if tested:
        table.legend.append(sign_legend(view, view.say("corrected resampled t-test of each cell alone")))


def _test_shares(view: View) -> dict[str, float]:
    """The share of rows that each split tests, for the data sets whose splits are scored one by one."""
    holdout = view.config["validation"].get("holdout")
    return {
        dataset["name"]: holdout if dataset["splitting"] == "holdout" else 1 / dataset["folds"]
        for dataset in view.datasets
        if dataset["splitting"] in ("folds", "holdout")
    }


def _fixed_points(view: View, clusterer: str, headlines: pd.DataFrame) -> Iterator[Table]:
    """Beside the point that the classes chose, one that was fixed without them: the middle of the grid."""
    say, metric = view.say, replace(view.metric_of(clusterer), best=None)
    middles = {
        label: {name: values[(len(values) - 1) // 2] for name, values in algorithm["grid"].items()}
        for label, algorithm in view.algorithms.items()
        if is_tuned(algorithm)
    }
    fixed = {
        (point["dataset"], point["algorithm"]): point
        for point in records(view.grid[view.grid.classifier == clusterer])
        if json.loads(point["parameters"]) == middles.get(point["algorithm"])
    }
    rows: list[list[Cell | str]] = [
        [
            view.dataset_cell(chosen["dataset"]),
            view.label_cell(chosen["algorithm"]),
            settings_text(middles[chosen["algorithm"]]),
            metric.cell(fixed.get((chosen["dataset"], chosen["algorithm"])), say),
            metric.cell(chosen, say),
        ]
        for chosen in records(headlines[headlines.algorithm.isin(middles)])
    ]
    if not rows:
        return
    header = [
        say("Data set"),
        say("Algorithm"),
        say("Fixed point"),
        say("At that point"),
        say("Chosen by classes"),
    ]
    score = say(
        "{quantity} of {clusterer} at a fixed and a chosen grid point",
        quantity=metric.title,
        clusterer=clusterer,
    )
    meaning = say("The fixed point is the middle of the grid. The chosen one is optimistic.")
    notes = [meaning, view.sd_note(clusterer), view.optimism_of(metric, clusterer)]
    yield Table(view.name("fixed", clusterer), view.caption(score), [header], rows, stubs=2, notes=notes)
