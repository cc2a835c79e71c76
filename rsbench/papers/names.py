"""Holds the names in a paper's files against its config, before anything is computed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.errors import InputError, suggestion
from rsbench.evaluation.metrics import OF_CLUSTERS, USUAL, metric_named
from rsbench.evaluation.registry import is_built_in
from rsbench.experiment.config.loading import ConfigFile
from rsbench.experiment.planning.algorithms import labels_of
from rsbench.experiment.planning.sources import sources_of
from rsbench.papers.paper import FACTS, PRINTED, Paper
from rsbench.papers.printed import PrintedFigure
from rsbench.papers.quantities import OF_REDUCTS, STABILITY
from rsbench.reducers.registry import reducer_class

_SYNONYMS = {"size": "n_attributes", "number_of_attributes": "n_attributes", "reduct_size": "n_attributes"}


def with_config_names(paper: Paper, file: ConfigFile) -> Paper:
    """The paper, with its names spelt as in the config.

    A name that the config lacks stays, since a reviewer may be unable to run a rival or to get a data set.
    One that only looks misspelt is refused.
    """
    assert paper.folder
    names, facts = _Names(paper, file), paper.facts
    mapped = [method.algorithm for method in facts.methods.values() if method.algorithm]
    for label in [*facts.compared, *facts.leak_free, *mapped]:
        if label not in names.parameters:
            hint = suggestion(label, names.parameters)
            raise InputError(f"{paper.folder / FACTS}: the config has no algorithm {label!r}; {hint}")
    figures: dict[object, PrintedFigure] = {}
    for figure in paper.printed:
        try:
            named = names.checked(figure)
            place = named.table, named.dataset, named.algorithm, named.classifier, named.quantity
            first = figures.setdefault((place, str(named.parameters)), named)
            if first is not named:
                raise InputError(f"it gives the same cell of Table {named.table} as row {first.row}")
        except InputError as error:
            raise InputError(f"{paper.folder / PRINTED}, row {figure.row}: {error}") from None
    checked = replace(paper, printed=list(figures.values()))
    if not any(names.is_run(figure) for figure in checked.printed):
        raise InputError(f"{paper.folder / PRINTED}: no row names a data set and an algorithm of the config")
    return checked


@dataclass(frozen=True)
class _Names:
    paper: Paper
    file: ConfigFile

    @cached_property
    def datasets(self) -> list[str]:
        return list(sources_of(self.file))

    @cached_property
    def parameters(self) -> dict[str, set[str]]:
        """Those that the config sets, by each algorithm's label."""
        entries = self.file.config.algorithms
        parameters: dict[str, set[str]] = {}
        for label, entry in zip(labels_of(entries), entries, strict=True):
            parameters.setdefault(label, set()).update(name.removesuffix("_") for name in entry.parameters)
        return parameters

    @cached_property
    def judges(self) -> list[str]:
        return [*labels_of(self.file.config.classifiers), *labels_of(self.file.config.clusterers)]

    @cached_property
    def metrics(self) -> list[str]:
        config = self.file.config
        return [*USUAL, *(OF_CLUSTERS if config.clusterers else ()), *config.metrics, config.metric]

    def is_run(self, figure: PrintedFigure) -> bool:
        has_data = figure.is_average or figure.dataset in self.datasets
        return has_data and self.paper.facts.label_of(figure.algorithm) in self.parameters

    def checked(self, figure: PrintedFigure) -> PrintedFigure:
        facts, dataset, classifier = self.paper.facts, figure.dataset, figure.classifier
        if not figure.is_average:
            dataset = _spelt(dataset, self.datasets, "data set", dataset.lower() in CATALOGUE)
        methods = [*self.parameters, *facts.methods]
        algorithm = _spelt(figure.algorithm, methods, "algorithm", _is_reducer(figure.algorithm))
        if classifier:
            judges = [*self.judges, *facts.classifiers]
            classifier = _spelt(classifier, judges, "classifier", is_built_in(classifier.lower()))
        quantity = _SYNONYMS.get(figure.quantity, figure.quantity)
        named = replace(
            figure, dataset=dataset, algorithm=algorithm, classifier=classifier, quantity=quantity
        )
        self._check_quantity(named)
        if quantity in self.metrics and metric_named(quantity).percent:
            self._check_unit(named)
        return named

    def _check_quantity(self, figure: PrintedFigure) -> None:
        label = self.paper.facts.label_of(figure.algorithm)
        if label not in self.parameters:
            return
        parameters = sorted(self.parameters[label])
        known = [*dict.fromkeys(self.metrics), STABILITY, *OF_REDUCTS, *parameters]
        if figure.quantity not in known:
            raise InputError(
                f"there is no quantity {figure.quantity!r}; {suggestion(figure.quantity, known)} "
                "(any other metric must be listed under the config's metrics)"
            )
        for name in figure.parameters:
            if name not in parameters:
                raise InputError(f"the config gives {label} no {name!r}; {suggestion(name, parameters)}")
        if figure.quantity in [*self.metrics, STABILITY] and not figure.classifier and len(self.judges) > 1:
            raise InputError(f"{figure.quantity} needs a classifier; {suggestion('', self.judges)}")

    def _check_unit(self, figure: PrintedFigure) -> None:
        value, quantity = float(figure.printed), figure.quantity
        most = 100 if self.paper.facts.percent else 1
        if abs(value) > most:
            raise InputError(f"{quantity} cannot be {figure.printed}: it should be at most {most}")
        if self.paper.facts.percent and 0 < value <= 1 and self._highest[figure.table, quantity] <= 1:
            raise InputError(
                f"{quantity} should be in percent, and its table has nothing above 1; write "
                f"{100 * value:g} for {figure.printed}, or put `percent: false` in {FACTS}"
            )

    @cached_property
    def _highest(self) -> dict[tuple[str, str], float]:
        highest: dict[tuple[str, str], float] = {}
        for figure in self.paper.printed:
            if figure.quantity in self.metrics:
                kind = figure.table, figure.quantity
                highest[kind] = max(highest.get(kind, 0), float(figure.printed))
        return highest


def _spelt(name: str, known: Collection[str], kind: str, exists_elsewhere: bool) -> str:
    """Capitals, spaces and hyphens make no difference, since papers have them and configs do not."""
    if name in known:
        return name
    by_letters = {_letters(each): each for each in known}
    if _letters(name) in by_letters:
        return by_letters[_letters(name)]
    if not exists_elsewhere and (near := get_close_matches(_letters(name), by_letters, 1, 0.75)):
        raise InputError(
            f"the config has no {kind} {name!r}; did you mean {by_letters[near[0]]!r}? "
            "If it is one that you cannot run, give it a less similar name"
        )
    return name


def _letters(name: str) -> str:
    return "".join(letter for letter in name.casefold() if letter not in " -_")


def _is_reducer(name: str) -> bool:
    try:
        reducer_class(name.lower())
    except InputError:
        return False
    return True
