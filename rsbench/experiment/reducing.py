"""The first stage: reducts of training rows."""

import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.core.event import install_timer

from rsbench.digests import as_json
from rsbench.errors import interruptible
from rsbench.execution.scheduler import Request, Scheduler
from rsbench.execution.tasks import Failure, Task
from rsbench.experiment.planning.algorithms import PlannedAlgorithm, Prefilter
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.model.decision_table import DecisionTable
from rsbench.model.problem import Problem
from rsbench.model.splits import Split
from rsbench.model.table import InformationTable
from rsbench.reducers.base import Reducer
from rsbench.reducers.narrowing import narrowed
from rsbench.reducers.ranking import Ranking
from rsbench.reducers.reduct import Reduct

Parameters = dict[str, Any]

_loaded: set[type[Reducer]] = set()


@dataclass(frozen=True)
class Fit:
    """One algorithm's grid on one split. `size` is the `k` that it takes from another algorithm."""

    dataset: PlannedDataset
    algorithm: PlannedAlgorithm
    split: Split
    size: int | Failure | None = None


@dataclass(frozen=True)
class Reducing(Task[Parameters]):
    """Its items are grid points, with the parameters that are not `given`."""

    split: Split
    reducer: type[Reducer]
    given: Parameters
    prefilter: Prefilter | None = None

    @property
    def settings(self) -> object:
        prefilter = self.prefilter and (self.prefilter.facts(), self.prefilter.reducer.fingerprint)
        reducer = self.reducer.name, self.reducer.fingerprint, sorted(self.given.items())
        return self.split.checksum, reducer, prefilter

    @property
    def runs_user_code(self) -> bool:
        return self.reducer.is_plugin or bool(self.prefilter and self.prefilter.reducer.is_plugin)

    def most_items(self, table: DecisionTable) -> int | None:
        """A plug-in's grid points share no work, so each is timed alone."""
        return 1 if self.reducer.is_plugin and not self.reducer.shares_work() else None

    def warm_up(self) -> None:
        _load_kernels(self.reducer)

    def compute(self, table: DecisionTable, items: list[Parameters]) -> list[bytes]:
        """`seconds` is the time of all the points, divided evenly among the fits that they needed."""
        problem = self.split.training(table).problem()
        self.warm_up()
        compiling: list[float] = []  # of kernels that only these parameters or data need
        start = time.perf_counter()
        with install_timer("numba:compiler_lock", compiling.append):
            reducts = self.reducts(problem, items)
        seconds = time.perf_counter() - start - sum(compiling)
        n_fits = len(items)
        if issubclass(self.reducer, Ranking):
            n_fits = len({as_json(point | {"k": None}) for point in items})
        kept = ("selected", "scales", "coverage", "ttc", "stop", "details")
        facts = ({name: getattr(reduct, name) for name in kept} for reduct in reducts)
        return [as_json(each | {"seconds": seconds / n_fits}).encode() for each in facts]

    def reducts(self, problem: Problem, points: list[Parameters]) -> list[Reduct]:
        """A reduct for each grid point, with its steps."""
        if problem.n_classes == 1:
            return [Reduct((), "the training rows hold one class")] * len(points)
        grid = [self.given | point for point in points]
        if self.prefilter is None:
            return self._reduced(self.reducer, problem, grid)
        [passed] = self._reduced(self.prefilter.reducer, problem, [self.prefilter.parameters])
        kept = sorted(passed.selected)
        if not kept:
            return [Reduct((), "the prefilter kept nothing")] * len(points)
        part = problem.keeping(kept)
        grid = [narrowed(parameters, problem.schema, kept) for parameters in grid]
        return [reduct.renumbered(kept) for reduct in self._reduced(self.reducer, part, grid)]

    def _reduced(self, reducer: type[Reducer], problem: Problem, grid: list[Parameters]) -> list[Reduct]:
        seed: Parameters = (
            {"random_state": self.split.seed} if "random_state" in reducer.parameter_types() else {}
        )
        with interruptible():
            return reducer.reduce_grid(problem, [reducer(**seed | parameters) for parameters in grid])


def _load_kernels(reducer: type[Reducer]) -> None:
    """That is no part of a reducer's running time."""
    if reducer in _loaded:
        return
    _loaded.add(reducer)
    problem = Problem(InformationTable.of(np.random.default_rng(0).random((40, 4))), np.arange(40) % 2)
    problem.values  # noqa: B018
    if not reducer.is_plugin:
        reducer().checked().reduce(problem)


def find_reducts(
    fits: Iterable[Fit], scheduler: Scheduler, description: str = "Reducing"
) -> dict[Fit, list[Reduct | Failure]]:
    """Each fit's reducts, in grid order, and each with its TTC."""
    found: dict[Fit, list[Reduct | Failure]] = {}
    requests: dict[Fit, Request[Parameters]] = {}
    for fit in dict.fromkeys(fits):
        task = task_of(fit)
        if isinstance(task, Failure):
            found[fit] = [task] * fit.algorithm.n_points
        else:
            # Under its label, so that each algorithm is timed apart.
            requests[fit] = Request(
                fit.dataset.table, task, fit.algorithm.settings_of_points, fit.algorithm.label
            )
    for fit, answer in zip(requests, scheduler.answers(description, list(requests.values())), strict=True):
        values = (answer[name] for name in fit.algorithm.settings_of_points)
        found[fit] = [
            value if isinstance(value, Failure) else fit.dataset.priced(_stored_reduct(json.loads(value)))
            for value in values
        ]
    return found


def task_of(fit: Fit) -> Reducing | Failure:
    algorithm = fit.algorithm
    if isinstance(fit.size, Failure):
        return fit.size
    given = algorithm.inherited_from(fit.dataset)
    if fit.size is not None:
        given["k"] = fit.size
    if algorithm.imported:
        listed = algorithm.imported.parameters(fit.dataset, fit.split)
        if isinstance(listed, Failure):
            return listed
        given |= listed
    return Reducing(fit.split, algorithm.reducer, given, algorithm.prefilter)


def _stored_reduct(facts: Mapping[str, Any]) -> Reduct:
    scales = tuple(facts["scales"]) if facts["scales"] else None
    return Reduct(**{**facts, "selected": tuple(facts["selected"]), "scales": scales})
