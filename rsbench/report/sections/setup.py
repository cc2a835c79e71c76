"""What was run: the tables of the data sets and of the methods."""

import re
from collections.abc import Iterator

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.report.pivot import cause, status_word
from rsbench.report.sections.prose import choice_rules, departure, is_even, own_code, prefilter_text
from rsbench.report.table import DASH, Cell, Table
from rsbench.report.view import View, settings_text, symbol, value_text
from rsbench.results.manifest import AlgorithmFacts

CAUTIONS = {remark for entry in CATALOGUE.values() if entry.caution for remark in entry.remarks}


def dataset_table(view: View) -> Table:
    say = view.say
    facts = [say("Rows"), say("Attributes"), say("Nominal"), say("Classes"), say("Missing values")]
    rows: list[list[Cell | str | int]] = []
    advice = []
    for dataset in view.results.manifest["datasets"]:
        if dataset["status"] != "ok":
            status = Cell(status_word(dataset["status"], say), notes=(cause(dataset["reason"]),))
            rows.append([dataset["name"], status, *[DASH] * (len(facts) - 1)])
            continue
        cautions = re.split(r"(?<=\.) ", _sentences([note for note in dataset["notes"] if note in CAUTIONS]))
        # A sentence that quotes a config's key is advice.
        advice += [f"{dataset['name']}: {sentence}" for sentence in cautions if "`" in sentence]
        credit = _sentences([dataset["credit"], *(each for each in cautions if "`" not in each)])
        shape = (dataset["rows"], dataset["attributes"], dataset["nominal"], dataset["classes"])
        name = Cell(dataset["name"], notes=(credit, view.doubts.get(dataset["name"], "")))
        rows.append([name, *shape, dataset["missing"]])
    return Table("datasets", say("Data sets"), [[say("Data set"), *facts]], rows, advice=advice)


def reading_notes(view: View) -> Iterator[str]:
    """How each data set was read. That is for whoever ran the experiment, so it stays out of the tables."""
    for dataset in view.datasets:
        if notes := _sentences([note for note in dataset["notes"] if note not in CAUTIONS]):
            yield f"{dataset['name']}: {notes}"


def _sentences(remarks: list[str]) -> str:
    return " ".join(f"{remark.rstrip('.')}." for remark in remarks if remark)


def algorithm_table(view: View) -> Table:
    say = view.say
    rows: list[list[Cell | str]] = []
    for label, algorithm in view.algorithms.items():
        source = _sentences([algorithm["source"]])
        notes = (view.stand_ins.get(label, ""), say.paragraph([source, departure(view, [label])]).strip())
        fixed = algorithm["parameters"] | ({"size_of": algorithm["size_of"]} if algorithm["size_of"] else {})
        reducer = algorithm["name"]
        if algorithm["prefilter"]:
            reducer = say(
                "{name}, after {prefilter}", name=reducer, prefilter=prefilter_text(view, algorithm)
            )
        rule = choice_rules(view)[algorithm["choose"]] if algorithm["grid"] else DASH
        rows.append(
            [
                Cell(label, notes=notes),
                reducer,
                settings_text(fixed) or DASH,
                _grid_text(algorithm) or DASH,
                rule,
            ]
        )
    header = [say("Algorithm"), say("Reducer"), say("Fixed"), say("Grid"), say("Headline")]
    judges = [say.paragraph(own_code(view, judge)) for judge in view.results.manifest["classifiers"]]
    return Table("algorithms", say("Algorithms"), [header], rows, notes=judges)


def _grid_text(algorithm: AlgorithmFacts) -> str:
    def listed(values: list) -> str:
        texts = [value_text(value) for value in values]
        return ", ".join([*texts[:2], "…", texts[-1]] if is_even(values) else texts)

    return "; ".join(f"{symbol(name)} = {listed(values)}" for name, values in algorithm["grid"].items())
