"""The plan of a paper's leak-free run: nested, on the data as rsbench reads and splits it by default."""

from dataclasses import replace

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.experiment.config.loading import ConfigFile
from rsbench.experiment.config.schema import IMPORTED, AlgorithmEntry, Config, DatasetEntry, Pricing
from rsbench.experiment.planning.algorithms import labels_of
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.experiment.planning.plan import Plan, make_plan
from rsbench.model.problem import wild_cells
from rsbench.papers.run import NESTED, Changes
from rsbench.progress import Progress


def leak_free_plan(
    file: ConfigFile, plan: Plan, labels: list[str], progress: Progress
) -> tuple[Plan | None, dict[str, Changes]]:
    """The plan of these algorithms, on only the sets whose data change, and what changes in each."""
    config = _leak_free_config(file.config, labels)
    if not (config.algorithms and plan.datasets):
        return None, {}
    clean = make_plan(replace(file, config=config, name=f"{file.name}, leak-free"), progress, True)
    published = {dataset.name: dataset for dataset in plan.datasets}
    pairs = [(published[dataset.name], dataset) for dataset in clean.datasets if dataset.name in published]
    every = {ours.name: _changes(theirs, ours) for theirs, ours in pairs}
    changes = {name: found for name, found in every.items() if found["leaks"] or found["reading"]}
    datasets = [_at_prices_of(theirs, ours) for theirs, ours in pairs if ours.name in changes]
    return replace(clean, names=list(changes), datasets=datasets, skipped={}) if changes else None, changes


def _leak_free_config(config: Config, labels: list[str]) -> Config:
    """Every key that is not named here, the studies among them, goes back to its default."""
    algorithms = _algorithms(config.algorithms, labels)
    validation = config.validation.model_copy(update={"protocol": [NESTED], "duplicates": "together"})
    kept = ("classifiers", "clusterers", "metrics", "metric", "scales", "seed", "time_limit", "language")
    return Config.model_construct(
        datasets=[_default_reading(entry) for entry in config.datasets],
        algorithms=algorithms,
        validation=validation,
        control=config.control if any(entry.label == config.control for entry in algorithms) else None,
        **{key: getattr(config, key) for key in kept},
    )


def _algorithms(entries: list[AlgorithmEntry], labels: list[str]) -> list[AlgorithmEntry]:
    """A list of attributes that was made for the paper's data does not fit other columns or folds."""
    labelled = [
        entry.model_copy(update={"label": label})
        for label, entry in zip(labels_of(entries), entries, strict=True)
        if entry.name not in (IMPORTED, "fixed") and NESTED in (entry.protocols or [NESTED])
    ]
    available = {entry.label for entry in labelled}
    wanted = {*labels, *(entry.size_of for entry in labelled if entry.label in labels)}
    return [entry for entry in labelled if entry.label in wanted and entry.size_of in {None, *available}]


def _default_reading(entry: DatasetEntry) -> DatasetEntry:
    """In a user's file, `keep` and `drop` say what the columns are, so they stay."""
    update: dict[str, object] = {"outliers": None, "costs": Pricing()}
    if "codes" in entry.model_fields_set:
        update["codes"] = "nominal"
    if entry.source in CATALOGUE:
        groups = CATALOGUE[entry.source].groups.lower()
        update |= {"keep": [], "drop": [column for column in entry.drop if str(column).lower() != groups]}
    return entry.model_copy(update=update)


def _changes(theirs: PlannedDataset, ours: PlannedDataset) -> Changes:
    leaks = [f"{name} left out" for name in theirs.names if name not in ours.names]
    if ours.resampling.n_cases < theirs.resampling.n_cases:
        leaks.append(f"{len(ours.table)} rows grouped into {ours.resampling.n_cases} cases")
    reading = []
    if (coded := _n_nominal(ours) - _n_nominal(theirs)) > 0:
        reading.append(f"{coded} coded attributes read as nominal" if coded > 1 else "a code read as nominal")
    if wild_cells(ours.table.conditions) and not wild_cells(theirs.table.conditions):
        reading.append("wild cells clipped")
    return Changes(leaks=leaks, reading=reading)


def _n_nominal(dataset: PlannedDataset) -> int:
    return int(dataset.table.conditions.schema.nominal.sum())


def _at_prices_of(theirs: PlannedDataset, ours: PlannedDataset) -> PlannedDataset:
    """Costs go by position, so without this a column left out would change the others' prices."""
    costs = theirs.costs and {name: theirs.costs[name] for name in ours.names}
    return replace(ours, pricing=theirs.pricing, costs=costs)
