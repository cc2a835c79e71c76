"""What is computed, and what every back end does with it."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from functools import cache
from traceback import extract_tb
from typing import Any, Generic, Protocol, TypeVar

from threadpoolctl import ThreadpoolController

from rsbench.errors import described, interruptible
from rsbench.kernels.threads import limited_threads
from rsbench.model.decision_table import DecisionTable

Item = TypeVar("Item")


@dataclass(frozen=True)
class Failure:
    """Why there is no result. `status` is failed, timed_out or skipped."""

    status: str
    reason: str


CRASHED = Failure("failed", "crashed its worker, or ran out of memory")


class Task(ABC, Generic[Item]):
    """A computation on one table, for items that gain from being computed together."""

    @property
    @abstractmethod
    def settings(self) -> object:
        """All that its values depend on, but for the table and the item. The store is keyed on it."""

    @property
    @abstractmethod
    def runs_user_code(self) -> bool:
        """If so, it never runs in the driver's process."""

    @abstractmethod
    def compute(self, table: DecisionTable, items: list[Item]) -> list[bytes]:
        """Each item's value, as it is stored."""

    @property
    def goes_last(self) -> bool:
        """Whether its jobs wait for the others of their table."""
        return False

    def most_items(self, table: DecisionTable) -> int | None:
        """How many items one job may take; by default all."""
        return None

    def warm_up(self) -> None:
        """Whatever should happen before a time limit starts to count."""
        return


@dataclass(frozen=True)
class Job:
    """What a worker gets at one time."""

    task: Task[Any]
    items: list[Any]
    time_limit: float | None = None

    @property
    def isolated(self) -> bool:
        return self.task.runs_user_code or self.time_limit is not None


Outcome = list[bytes] | Failure
Outcomes = Generator[tuple[int, Outcome], None, None]


class Backend(Protocol):
    @property
    def cores(self) -> int:
        """How many jobs it runs at one time."""

    def expect(self, tasks: list[Task[Any]]) -> None:
        """Tasks like these will come later, so a spare worker may warm them up."""

    def outcomes(self, jobs: list[tuple[Job, DecisionTable]]) -> Outcomes:
        """Each job's position and outcome, as it finishes."""

    def close(self) -> None: ...


def attempt(job: Job, table: DecisionTable, threads: int) -> Outcome:
    """Libraries get one thread, because their sums round differently with more."""
    try:
        with interruptible(), limited_threads(threads), _library_threads().limit(limits=1):
            return job.task.compute(table, job.items)
    except (Exception, SystemExit) as error:
        # A plug-in that was sent to a worker keeps its line numbers, but not its file's name.
        sent = [frame for frame in extract_tb(error.__traceback__) if frame.filename == "<dynamic-code>"]
        place = f" (in {sent[-1].name}, line {sent[-1].lineno})" if sent else ""
        return Failure("failed", described(error) + place)


@cache
def _library_threads() -> ThreadpoolController:
    """Those of BLAS and OpenMP, which scikit-learn loads. Finding them is slow, so it is done once."""
    import sklearn  # noqa: F401

    return ThreadpoolController()
