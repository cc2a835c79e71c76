"""The tables of each algorithm's reducts: their size, time, cost and stability."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from rsbench.report.pivot import Quantity, finished, records
from rsbench.report.table import Cell, Table
from rsbench.report.view import View, has, settings_text


def reduct_tables(view: View) -> Iterator[Table]:
    say, shown = view.say, view.shown
    smallest = say("The smallest of each row is in bold.")
    yield _of_reducts(view, "size", say("Attributes in the reduct"), [shown.size], [smallest])
    note = say("The reduction ratio is the share of the attributes that is kept.")
    yield _of_reducts(view, "reduction_ratio", shown.ratio.title, [shown.ratio], [note])
    if len(searches := view.of_searches(view.summary)):
        notes = [view.time_note(searches.algorithm)]
        yield _of_reducts(view, "time", say("Time to find one reduct (ms)"), [shown.time], notes, searches)
    if any(view.algorithms[label]["grid"] for label in view.summary.algorithm):
        yield _chosen_parameters(view)


def ttc_table(view: View) -> Table:
    say, quantities, notes = view.say, [view.shown.ttc], [view.cost_note]
    if view.about_costs and has(view.summary, view.shown.coverage):
        bold = say("Bold marks the lowest TTC among results that are not behind in coverage.")
        quantities.append(view.shown.coverage)
        notes += [_coverage_note(view), bold if len(view.algorithms) > 1 else ""]
    return _of_reducts(view, "ttc", say("Total test cost"), quantities, notes)


def cost_tables(view: View) -> Iterator[Table]:
    if not view.about_costs:
        return
    yield ttc_table(view)
    if has(view.summary, view.shown.coverage):
        coverage = replace(view.shown.coverage, best=max, sd=True)
        yield _of_reducts(view, "coverage", coverage.title, [coverage], [_coverage_note(view)])
    yield from _gaps(view)


def _coverage_note(view: View) -> str:
    return view.say("Coverage, for reducers that report it, is the share of rows in the positive region.")


def stability_tables(view: View) -> Iterator[Table]:
    say, shown = view.say, view.shown
    meaning = say(
        "Stability is the share of rows that two folds' classifiers both get right or both get wrong. "
        "A constant classifier scores 1, so read it with the accuracy."
    )
    for classifier, frame in view.summary.groupby("classifier", sort=False):
        if has(frame, shown.stability):
            caption = view.caption(say("Classification stability of {classifier}", classifier=classifier))
            quantities = [shown.stability, replace(shown.accuracy, sd=False, best=None)]
            name = view.name("stability", classifier)
            yield view.by_algorithm(frame, name, caption, quantities, [meaning, view.optimism])
    indexes = [Quantity(name.lower(), name, 3, best=max) for name in ("Jaccard", "Nogueira", "Kuncheva")]
    searches = view.of_searches(view.summary)
    indexes = [index for index in indexes if has(searches, index)]
    if indexes and view.protocol == "nested":  # the other protocol has one reduct for all folds
        note = say(
            "1 means the same reduct in every fold. Nogueira's index is undefined (–) for empty or full "
            "reducts, and Kuncheva's also for reducts of unequal size."
        )
        yield _of_reducts(view, "reduct_stability", say("Reduct stability"), indexes, [note], searches)


def _of_reducts(
    view: View,
    name: str,
    caption: str,
    quantities: Sequence[Quantity],
    notes: Iterable[str] = (),
    summary: pd.DataFrame | None = None,
) -> Table:
    if view.protocol != "nested":  # one reduct serves all folds
        quantities = [replace(quantity, sd=False) for quantity in quantities]
    summary = view.summary if summary is None else summary
    has_it = summary[quantities[0].column].notna() | ~summary.algorithm.isin(
        summary.algorithm[summary.status == "ok"]
    )
    # An algorithm that finished, yet never has the quantity, gets no column.
    frame = summary[summary.algorithm.isin(summary.algorithm[has_it])]
    frame, rows = _distinct(view, frame, [quantity.column for quantity in quantities])
    if quantities[0].sd and f"{quantities[0].column}_sd" in frame:
        notes = [view.sd_note(), *notes]
    return view.by_algorithm(frame, view.name(name), view.caption(caption), quantities, notes, rows=rows)


def _distinct(view: View, frame: pd.DataFrame, columns: list[str]) -> tuple[pd.DataFrame, dict[str, str]]:
    """Facts about reducts, and their row headings: classifiers appear only if they chose differently."""
    cell = ["dataset", "algorithm"]
    distinct = frame.drop_duplicates([*cell, "status", *columns])
    return (
        (frame, {"classifier": view.say("Classifier")}) if distinct.duplicated(cell).any() else (distinct, {})
    )


def _chosen_parameters(view: View) -> Table:
    say = view.say
    frame = view.summary[[bool(view.algorithms[label]["grid"]) for label in view.summary.algorithm]]
    cell = ["dataset", "algorithm", "classifier"]
    choices: dict[tuple, Counter[str]] = defaultdict(Counter)
    if ((frame.parameters == "") & (frame.choose != "mean") & (frame.status == "ok")).any():
        for *key, parameters in view.chosen_folds[[*cell, "parameters"]].to_numpy().tolist():
            choices[tuple(key)][parameters] += 1

    def text(record: dict) -> str:
        counts = choices[tuple(record[column] for column in cell)]
        if record["choose"] == "mean":
            return say("mean over the grid")
        if record["parameters"] or not counts:
            return settings_text(record["parameters"])
        parameters, count = counts.most_common(1)[0]
        return f"{settings_text(parameters)} ({count}/{counts.total()})"

    frame, rows = _distinct(view, frame.assign(choice=list(map(text, records(frame)))), ["choice"])
    note = say("Where folds chose differently, the commonest choice is shown, with its share of the folds.")
    notes = [note] if any(choices.values()) else []
    name, caption = view.name("parameters"), view.caption(say("Chosen parameters"))
    return view.by_algorithm(frame, name, caption, [Quantity("choice")], notes, rows=rows, average=False)


def _gaps(view: View) -> Iterator[Table]:
    """How far an exact search that met its limit may be from the optimum."""
    say, reducts = view.say, view.own(view.results.reducts)
    if not {"optimal", "lower_bound"} <= set(reducts):
        return
    searches = defaultdict(list)
    for record in filter(finished, records(reducts[reducts.optimal.notna()])):
        searches[record["dataset"], record["algorithm"], settings_text(record["parameters"])].append(record)
    figures = [
        view.shown.ttc,
        Quantity("lower_bound", say("Lower bound"), 1),
        Quantity("gap", say("Gap (%)"), 2, 100),
    ]
    rows: list[list[Cell | str]] = []
    for (dataset, label, settings), found in searches.items():
        unproven = [
            record | {"gap": 1 - record["lower_bound"] / record["ttc"] if record["ttc"] else 0}
            for record in found
            if not record["optimal"]
        ]
        if unproven:
            worst = max(unproven, key=lambda record: record["gap"])
            share = f"{len(unproven)}/{len(found)}"
            rows.append([dataset, f"{label} {settings}".strip(), share, *(q.cell(worst) for q in figures)])
    if rows:
        header = [say("Data set"), say("Algorithm"), say("Unproven"), *(q.title for q in figures)]
        note = say("The figures are those of the search with the widest gap: (TTC − lower bound) / TTC.")
        caption = view.caption(say("Searches that stopped before proving the lowest cost"))
        yield Table(view.name("gap"), caption, [header], rows, stubs=2, notes=[note, view.cost_note])
