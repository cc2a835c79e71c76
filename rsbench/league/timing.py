"""The CPU time of each reducer's grid. Unlike the time on the clock, it hardly depends on other load."""

import time
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rsbench.execution.scheduler import Request, Scheduler
from rsbench.execution.tasks import Failure, Task
from rsbench.experiment.planning.plan import Plan
from rsbench.experiment.reducing import Fit, Parameters, Reducing, task_of
from rsbench.model.decision_table import DecisionTable

# A quick search is timed twice, since its first run may load kernels.
_QUICK_SECONDS = 1.0


@dataclass(frozen=True)
class _Timing(Task[list[Parameters]]):
    """Its items are whole grids."""

    reducing: Reducing

    @property
    def settings(self) -> object:
        return self.reducing.settings

    @property
    def runs_user_code(self) -> bool:
        return self.reducing.runs_user_code

    def compute(self, table: DecisionTable, items: list[list[Parameters]]) -> list[bytes]:
        return [f"{self._least_seconds(table, grid):.2g}".encode() for grid in items]

    def _least_seconds(self, table: DecisionTable, grid: list[Parameters]) -> float:
        self.reducing.warm_up()
        first = self._seconds(table, grid)
        return min(first, self._seconds(table, grid)) if first < _QUICK_SECONDS else first

    def _seconds(self, table: DecisionTable, grid: list[Parameters]) -> float:
        problem = self.reducing.split.training(table).problem()
        start = time.process_time()
        self.reducing.reducts(problem, grid)
        return time.process_time() - start


def times_table(plan: Plan, scheduler: Scheduler) -> pd.DataFrame:
    """On the training rows of each set's first fold. The scheduler should have one core."""
    requests: dict[tuple[str, str], Request[Any]] = {}
    for dataset, algorithm in plan.pairings():
        task = task_of(Fit(dataset, algorithm, dataset.folds[0]))
        assert isinstance(task, Reducing)
        points = algorithm.settings_of_points
        grid = {" ".join(points): list(points.values())}
        requests[dataset.name, algorithm.label] = Request(dataset.table, _Timing(task), grid)
    rows = []
    answers = scheduler.answers("Timing", list(requests.values()))
    for (names, request), answer in zip(requests.items(), answers, strict=True):
        [seconds] = (answer[name] for name in request.items)
        rows.append((*names, None if isinstance(seconds, Failure) else float(seconds)))
    return pd.DataFrame(rows, columns=["dataset", "algorithm", "cpu_seconds"])
