"""What was run: a paragraph for a paper, and tables of the data sets and algorithms."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.report.pivot import status_word
from rsbench.report.table import DASH, Cell, Table
from rsbench.report.view import View, percent_text, settings_text, symbol, value_text
from rsbench.results.manifest import AlgorithmFacts

# What a reader asks first about each classifier, as scikit-learn sets it.
USUAL_SETTINGS: dict[str, dict[str, object]] = {
    "knn": {"n_neighbors": 5},
    "svm": {"kernel": "rbf", "C": 1.0},
    "cart": {"criterion": "gini"},
    "random_forest": {"n_estimators": 100},
}
# As in the experiment, whose modules are too heavy for a report to import.
CAUTIONS = {remark for entry in CATALOGUE.values() if entry.caution for remark in entry.remarks}


def setup_paragraph(view: View) -> str:
    return view.say.paragraph(
        filter(None, [*_methods(view), *_validation(view), *_further(view), *_tools(view)])
    )


def dataset_table(view: View) -> Table:
    say = view.say
    facts = {"rows": say("Rows"), "attributes": say("Attributes"), "nominal": say("Nominal")}
    facts |= {"classes": say("Classes"), "missing": say("Missing values")}
    rows: list[list[Cell | str | int]] = []
    for dataset in view.results.manifest["datasets"]:
        if dataset["status"] == "ok":
            notes = (_sentences([dataset["credit"], *(n for n in dataset["notes"] if n in CAUTIONS)]),)
            shape = (dataset["rows"], dataset["attributes"], dataset["nominal"], dataset["classes"])
            rows.append([Cell(dataset["name"], notes=notes), *shape, dataset["missing"]])
        else:
            status = Cell(status_word(dataset["status"], say), notes=(dataset["reason"],))
            rows.append([dataset["name"], status, *[DASH] * (len(facts) - 1)])
    return Table("datasets", say("Data sets"), [[say("Data set"), *facts.values()]], rows)


def reading_notes(view: View) -> Iterator[str]:
    """How each data set was read. That is for whoever ran the experiment, so it stays out of the tables."""
    for dataset in view.datasets:
        if notes := _sentences([note for note in dataset["notes"] if note not in CAUTIONS]):
            yield f"{dataset['name']}: {notes}"


def _sentences(remarks: list[str]) -> str:
    return " ".join(f"{remark.rstrip('.')}." for remark in remarks if remark)


def algorithm_table(view: View) -> Table:
    say = view.say
    sized = {label: {"size_of": other} for label, other in view.size_of.items()}
    rows: list[list[Cell | str]] = [
        [
            Cell(label, notes=(view.stand_ins.get(label, ""), algorithm.get("source") or "")),
            algorithm["name"],
            settings_text(algorithm["parameters"] | sized.get(label, {})) or DASH,
            _grid_text(algorithm) or DASH,
            _rules(view)[algorithm["choose"]] if algorithm["grid"] else DASH,
        ]
        for label, algorithm in view.algorithms.items()
    ]
    header = [say("Algorithm"), say("Reducer"), say("Fixed"), say("Grid"), say("Headline")]
    return Table("algorithms", say("Algorithms"), [header], rows)


def _rules(view: View) -> dict[str, str]:
    say = view.say
    return {
        "best_accuracy": say("the grid point of best accuracy"),
        "lowest_cost": say("the grid point of highest coverage, then lowest cost"),
        "mean": say("the mean over the grid"),
    }


def _grid_text(algorithm: AlgorithmFacts) -> str:
    def listed(values: list) -> str:
        numbers = all(isinstance(value, int | float) for value in values)
        even = numbers and len({round(b - a, 10) for a, b in pairwise(values)}) == 1
        texts = [value_text(value) for value in values]
        return ", ".join([*texts[:2], "…", texts[-1]] if even and len(texts) > 4 else texts)

    return "; ".join(f"{symbol(name)} = {listed(values)}" for name, values in algorithm["grid"].items())


def _with_settings(view: View, label: str, *settings: str) -> str:
    text = "; ".join(filter(None, settings))
    return view.say("{text} ({details})", text=label, details=text) if text else label


def _methods(view: View) -> Iterator[str]:
    say = view.say
    algorithms = [
        _with_settings(view, label, settings_text(algorithm["parameters"]), _grid_text(algorithm))
        for label, algorithm in view.algorithms.items()
    ]
    classifiers = [
        _with_settings(view, c["label"], settings_text(USUAL_SETTINGS.get(c["name"], {}) | c["parameters"]))
        for c in view.results.manifest["classifiers"]
    ]
    yield say(
        "The algorithms were {algorithms}. The data sets were {datasets}. "
        "The reducts were judged with {classifiers}, with scikit-learn's defaults otherwise.",
        algorithms=say.list(algorithms),
        datasets=say.list(dataset["name"] for dataset in view.datasets) or DASH,
        classifiers=say.list(classifiers),
    )
    for label, other in view.size_of.items():
        yield say("{label} kept as many attributes as {other} did.", label=label, other=other)
    yield from view.stand_ins.values()
    yield from _scales(view)
    yield view.cost_note if view.about_costs else ""
    costs = view.config.get("costs") or {}
    if costs.get("distribution") and any(dataset["costs"] == "drawn" for dataset in view.datasets):
        settings = {name: value for name, value in costs.items() if name != "prices"}
        yield say("Unless a data set has its own, costs follow {settings}.", settings=settings_text(settings))


def _scales(view: View) -> Iterator[str]:
    say = view.say
    users = [label for label, algorithm in view.algorithms.items() if algorithm["uses_scales"]]
    if not (users := [label for label in users if label not in view.labels_of("imported")]):
        return
    reducts = view.results.reducts
    chose_scales = (reducts.scales != "")[reducts.n_attributes > 0].groupby(reducts.algorithm).any()

    def described(scales: dict[str, Any]) -> str:
        if scales["method"] == "std_merge":
            return say("{count} scales, cut in standard deviations", count=scales["count"])
        return say(
            "{count} nested scales of equal width, {bins} bins at the coarsest",
            count=scales["count"],
            bins=scales["bins"],
        )

    usual = described(view.config["scales"])
    if scaled := [label for label in users if chose_scales.get(label, True)]:
        yield say(
            "For {names}, a numeric attribute without given scales was given {scales}.",
            names=say.list(scaled),
            scales=usual,
        )
    if binned := [label for label in users if label not in scaled]:
        yield say(
            "For {names}, a numeric attribute without given scales was discretised once, "
            "at the finest of {scales}.",
            names=say.list(binned),
            scales=usual,
        )
    for dataset in view.datasets:
        if (own := described(dataset.get("scales") or view.config["scales"])) != usual:
            yield say("On {name} it was given {scales}.", name=dataset["name"], scales=own)


def _validation(view: View) -> Iterator[str]:
    say, validation, protocols = view.say, view.config["validation"], view.results.manifest["protocols"]
    yield say(
        "Accuracy comes from stratified {folds}-fold cross-validation (seed {seed}), "
        "with the same folds for every algorithm.",
        folds=validation["folds"],
        seed=view.config["seed"],
    )
    if validation["repeats"] > 1:
        yield say("It was repeated {repeats} times.", repeats=validation["repeats"])
    if fewer := [d for d in view.datasets if d.get("folds", validation["folds"]) != validation["folds"]]:
        counts = say.list(_with_settings(view, d["name"], str(d["folds"])) for d in fewer)
        yield say("Some data sets allowed fewer folds: {names}.", names=counts)
    if validation["duplicates"] == "together":
        yield say(
            "Rows with identical attributes were kept in one fold, "
            "unless the attributes allow so few distinct rows that repeats are expected."
        )
    else:
        yield say("Copies of a row could fall into different folds.")
    if any(entry.get("groups") is not None for entry in view.config.get("datasets", ())):
        yield say("Where a data set names groups, the rows of each group were kept in one fold.")
    if "nested" in protocols:
        yield say(
            "Under nested validation, preprocessing, the reduct and the choice of parameters "
            "used only the training rows of each fold."
        )
    if "whole_table" in protocols:
        yield say(
            "Under the whole-table protocol, reducts and parameters were chosen on all rows, "
            "so its accuracy is optimistic."
        )
    for rule, text in _rules(view).items():
        if names := [label for label, a in view.algorithms.items() if a["grid"] and a["choose"] == rule]:
            yield say("For {names} we report {rule}.", names=say.list(names), rule=text)
            if rule == "best_accuracy" and "nested" in protocols:
                yield say(
                    "Under nested validation, that point was chosen by an inner {folds}-fold "
                    "cross-validation of the training rows.",
                    folds=view.results.manifest["inner_folds"],
                )


def _further(view: View) -> Iterator[str]:
    say, results = view.say, view.results

    def percents(shares: Iterable[float]) -> str:
        return say.list(map(percent_text, sorted(set(shares) - {0})))

    kinds = {"labels": say("Label noise"), "attributes": say("Attribute noise")}
    for kind, frame in results.noise.groupby("kind", sort=False):
        yield say(
            "{noise} was added at levels of {levels}, to the training rows only, under nested validation.",
            noise=kinds[kind],
            levels=percents(frame.level),
        )
    if len(draws := results.cost_draws):
        yield say(
            "Costs were drawn {count} more times from each distribution ({names}), "
            "and the whole table was reduced each time.",
            count=draws.draw.nunique(),
            names=say.list(draws.distribution.unique()),
        )
    axes = {"rows": say("the rows"), "attributes": say("the attributes")}
    for axis, frame in results.timing.groupby("axis", sort=False):
        yield say(
            "Reduction was timed on {shares} of {axis}, as the median over {count} random subsets.",
            shares=percents(frame.share),
            axis=axes[axis],
            count=view.results.manifest["timed_subsets"],
        )


def _tools(view: View) -> Iterator[str]:
    say, manifest = view.say, view.results.manifest
    machine = manifest["machine"]
    yield say(
        "The experiments used {versions}, on {machine} with {cores} cores.",
        versions=say.list(f"{package} {version}" for package, version in manifest["versions"].items()),
        machine=_with_settings(view, machine["system"], machine["processor"]),
        cores=machine["cores"],
    )
