"""Small experiments for tests, run in this process and without a report."""

from collections import Counter
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from rsbench.experiment.execution.workers import attempt

from rsbench.experiment.config.loading import load_config
from rsbench.experiment.planning.plan import make_plan
from rsbench.experiment.runner import run_plan
from rsbench.progress import silent
from rsbench.reducers import registry
from rsbench.results.folder import locked


@pytest.fixture(autouse=True, scope="module")
def own_registry():
    """Import it, and other modules' tests never see the algorithms that yours register."""
    with patch.dict(registry.registered):
        yield


class Recording:
    """A back end that runs every task here, plug-ins too, and keeps a list of them."""

    def __init__(self, backwards=False):
        self.tasks, self.step = [], -1 if backwards else 1

    def outcomes(self, tasks):
        for position, (task, sample) in list(enumerate(tasks))[:: self.step]:
            self.tasks.append(task)
            yield position, attempt(task, sample, 1)

    def count(self, function):
        return sum(len(task.items) for task in self.tasks if task.function.__name__ == function)

    def reducts(self):
        """How many were computed, by algorithm."""
        finding = (task for task in self.tasks if task.function.__name__ == "find_reducts")
        return Counter(task.shared[0].name for task in finding for _ in task.items)


def two_classes(rows=60, columns=5, seed=0, signal=1.0):
    """Columns a, b, c, ... of which each says less about the class than the one before."""
    random = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    X = random.normal(size=(rows, columns)) + signal * y[:, None] * 2 / np.arange(1, columns + 1)
    names = [chr(ord("a") + i) if columns <= 26 else f"column_{i:023}" for i in range(columns)]
    return pd.DataFrame(X.round(6), columns=names).assign(**{"class": np.array(["no", "yes"])[y]})


def planned(folder, table, algorithms, entry=None, **config):
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / "table.csv", index=False)
    datasets = [{"path": str(folder / "table.csv"), **(entry or {})}]
    defaults = {"datasets": datasets, "classifiers": ["knn"], "validation": {"folds": 4}}
    return make_plan(load_config(defaults | {"algorithms": algorithms} | config))


def carried_out(plan, out, backend=None, fresh=False):
    with locked(out) as folder:
        return run_plan(plan, folder, backend or Recording(), silent, fresh)


def experiment(folder, table, algorithms, backend=None, **config):
    return carried_out(planned(folder, table, algorithms, **config), folder / "out", backend)


def assert_same(results, expected):
    """Equal in all but the timings."""
    for name in ("folds", "reducts", "grid", "summary", "noise"):
        ours, theirs = (getattr(each, name).filter(regex="^(?!seconds)") for each in (results, expected))
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


def selected(numbers):
    """The indexes of a reduct as reducts.csv gives it."""
    return [int(number) - 1 for number in numbers.split()]
