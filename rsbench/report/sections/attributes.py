"""Which attributes were chosen, by name."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator

import pandas as pd

from rsbench.report.language import Language
from rsbench.report.pivot import Quantity, records
from rsbench.report.table import DASH, Cell, Table
from rsbench.report.view import View

# How many attributes are named: of one reduct, and of several, where each has a count.
MOST_OF_ONE, MOST_OF_SEVERAL = 30, 12

# A reduct's attributes and scales, as they are stored.
Stored = tuple[str, str]


def attribute_tables(view: View) -> Iterator[Table]:
    say = view.say
    if (summary := view.of_searches(view.summary)).empty:
        return
    cell = ["dataset", "algorithm", "classifier"]
    reducts = reducts_behind(view, view.chosen_folds, cell)
    found: dict[tuple[str, str], dict[str, Cell]] = defaultdict(dict)
    for record in records(summary, [*cell, "status", "reason"]):
        dataset, label, classifier = key = tuple(record[column] for column in cell)
        record["names"] = attributes_text(reducts[key], say)
        found[dataset, label][classifier] = Quantity("names").cell(record, say)
    differ = {key for key, cells in found.items() if len({names.text for names in cells.values()}) > 1}
    rows: list[list[Cell | str]] = []
    for (dataset, label), cells in found.items():
        shown = cells if (dataset, label) in differ else {say("all"): cells.popitem()[1]}
        for classifier, names in shown.items():
            stub = [classifier] if differ else []
            rows.append([view.dataset_cell(dataset), view.label_cell(label), *stub, names])
    stubs = [say("Data set"), say("Algorithm")]
    if differ:
        stubs.append(say("Classifier"))
    title = say("Chosen attributes")
    notes = list(attribute_notes(view, [row[-1] for row in rows]))
    yield Table(
        view.name("attributes"), view.caption(title), [[*stubs, title]], rows, stubs=len(stubs), notes=notes
    )


def reducts_behind(view: View, folds: pd.DataFrame, by: list[str]) -> dict[tuple, list[Stored]]:
    """The reducts that these rows of folds.csv were scored with, under their values of the columns `by`."""
    # With size_of, one fold has a reduct for each size that a classifier asked for.
    on = ["dataset", "algorithm", "parameters", "n_attributes"]
    on += ["repeat", "fold"] if view.protocol == "nested" else []
    reducts = records(view.own(view.results.reducts), [*on, "attributes", "scales"])
    stored = {tuple(map(r.get, on)): (r["attributes"], r["scales"]) for r in reducts if r["attributes"]}
    found = defaultdict(list)
    for record in records(folds[[*on, "classifier"]].drop_duplicates()):
        if reduct := stored.get(tuple(map(record.get, on))):
            found[tuple(map(record.get, by))].append(reduct)
    return found


def attributes_text(reducts: list[Stored], say: Language) -> str:
    """One reduct in the order chosen, as `mri@2, age`; or several, as `mri@2 (9/10), age (4/10)`."""
    scales: dict[str, list[str]] = defaultdict(list)
    for attributes, levels in reducts:
        names = json.loads(attributes)
        for name, scale in zip(names, levels.split() or [""] * len(names), strict=True):
            scales[name].append(scale and f"@{scale}")
    several = len(reducts) > 1
    commonest = sorted(scales, key=lambda name: -len(scales[name]))

    def text(name: str) -> str:
        test = name + Counter(scales[name]).most_common(1)[0][0]
        return f"{test} ({len(scales[name])}/{len(reducts)})" if several else test

    shown = [text(name) for name in commonest[: MOST_OF_SEVERAL if several else MOST_OF_ONE]]
    if rest := len(scales) - len(shown):
        return say("{names} and {count} more", names=say.list(shown), count=rest)
    return say.list(shown) or DASH


def attribute_notes(view: View, cells: list[Cell | str]) -> Iterator[str]:
    say = view.say
    if view.protocol == "nested":
        yield say("Attributes come with the share of the folds' reducts that hold them, the commonest first.")
    elif any(a["grid"] and a["choose"] == "mean" for a in view.algorithms.values()):
        yield say("For a mean over a grid, attributes come with the share of its reducts that hold them.")
    if any(isinstance(cell, Cell) and "@" in cell.text for cell in cells):
        yield say("@ gives an attribute's commonest scale; 1 is the finest.")
