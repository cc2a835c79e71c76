"""Times one piece of work on growing samples of a table, and extends the times to the whole."""

import json
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from math import log
from typing import Any, NamedTuple

import numpy as np
from numba.core.event import install_timer

from rsbench.digests import as_json
from rsbench.execution.tasks import Backend, Failure, Job, Task
from rsbench.experiment.planning.datasets import PlannedDataset
from rsbench.model.decision_table import DecisionTable


class Shape(NamedTuple):
    rows: float
    attributes: float


_SMALLEST = Shape(128, 16)
# A sample grows until its fit takes a small share of the work that it stands for, within these bounds.
_SHARE_OF_THE_WORK, _LEAST_SECONDS, _MOST_SECONDS = 0.002, 0.03, 0.5
_STEEPEST = 2.5
_RESOLUTION = 1e-4
TIME_LIMIT = 20.0


@dataclass(frozen=True)
class Probe:
    """The processor `seconds` and the `values` of the last sample.

    The time is taken to grow as a power of the rows and of the attributes, as it did in their last doubling.
    """

    shape: Shape
    seconds: float
    values: list[str]
    exponents: Shape

    def seconds_at(self, shape: Shape) -> float:
        """A small sample's overheads hide the growth, so beyond it the time grows at least linearly."""
        seconds = self.seconds
        for size, sampled, exponent in zip(shape, self.shape, self.exponents, strict=True):
            seconds *= (size / sampled) ** (max(exponent, 1) if size > sampled else exponent)
        return seconds


@dataclass(frozen=True)
class Timed(Task[Any]):
    """Another task. Its value holds that one's processor time and, if it keeps them, that one's values.

    One that may not end gets a time limit, and so a worker. That is where all users' code runs.
    """

    task: Task[Any]
    keeps_values: bool
    may_not_end: bool

    @property
    def settings(self) -> object:
        return self.task.settings

    @property
    def runs_user_code(self) -> bool:
        return self.task.runs_user_code

    def warm_up(self) -> None:
        self.task.warm_up()

    def compute(self, table: DecisionTable, items: list[Any]) -> list[bytes]:
        """The least of three times for a short fit. One that had to compile or load kernels is run again."""
        times: list[float] = []
        compiling: list[float] = []
        for _ in range(3):
            compiling.clear()
            start = time.process_time()
            with install_timer("numba:compiler_lock", compiling.append):
                values = self.task.compute(table, items)
            times.append(max(time.process_time() - start, _RESOLUTION))
            if times[-1] > _LEAST_SECONDS and not compiling:
                break
        return [as_json([min(times), [value.decode() for value in values if self.keeps_values]]).encode()]


Work = Callable[[PlannedDataset], tuple[Timed, list[Any]]]


def probed(dataset: PlannedDataset, whole: Shape, times: float, work: Work, backend: Backend) -> Probe | None:
    """`times` says how often the work will be done. None means that it failed on the first sample."""
    shape, exponents = Shape(*map(min, _SMALLEST, whole)), [1.0, 1.0]
    probe: Probe | None = None
    axis = 1
    while True:
        sample = _sample(dataset, shape)
        task, items = work(sample)
        job = Job(task, items, TIME_LIMIT if task.may_not_end or task.runs_user_code else None)
        with closing(backend.outcomes([(job, sample.table)])) as outcomes:
            _, outcome = next(outcomes)
        if isinstance(outcome, Failure):
            if outcome.status == "timed_out":
                return Probe(shape, TIME_LIMIT, probe.values if probe else [], Shape(*exponents))
            return probe
        seconds, values = json.loads(outcome[0])
        if probe:
            # A last, short step says little, so it counts as a doubling in which the rest grew as before.
            growth = shape[axis] / probe.shape[axis]
            doubled = seconds / probe.seconds * (2 / growth) ** exponents[axis]
            exponents[axis] = min(max(log(doubled, 2), 0), _STEEPEST)
        probe = Probe(shape, seconds, values, Shape(*exponents))
        enough = min(max(_SHARE_OF_THE_WORK * times * probe.seconds_at(whole), _LEAST_SECONDS), _MOST_SECONDS)
        if shape == whole or seconds >= enough:
            return probe
        if shape[1 - axis] < whole[1 - axis]:
            axis = 1 - axis
        shape = shape._replace(**{Shape._fields[axis]: min(2 * shape[axis], whole[axis])})


def _sample(dataset: PlannedDataset, shape: Shape) -> PlannedDataset:
    """Each sample holds the smaller ones, and the first holds a row of each class."""
    table, random = dataset.table, np.random.default_rng(0)
    shuffled = random.permutation(len(table))
    firsts = np.unique(table.labels[shuffled], return_index=True)[1]
    rows = np.append(shuffled[firsts], np.delete(shuffled, firsts))[: int(shape.rows)]
    attributes = random.permutation(len(dataset.names))[: int(shape.attributes)]
    return replace(dataset, table=table.rows(np.sort(rows))).with_attributes(sorted(attributes.tolist()))
