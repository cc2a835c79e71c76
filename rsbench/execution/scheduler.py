"""Answers requests from the store, and computes the rest, each piece once."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Generic

from rsbench.digests import code_digest, digest
from rsbench.execution.store import Store
from rsbench.execution.tasks import Backend, Failure, Item, Job, Task
from rsbench.model.decision_table import DecisionTable
from rsbench.progress import Progress

# Each item's value by its name.
Answer = Mapping[str, bytes | Failure]


@dataclass(frozen=True)
class Request(Generic[Item]):
    """A task's items by name. Requests for the same task share jobs, unless their `label` differs."""

    table: DecisionTable
    task: Task[Item]
    items: Mapping[str, Item]
    label: str = ""


@dataclass(eq=False)
class _Batch:
    """All requests for one task."""

    key: str
    table: DecisionTable
    task: Task[Any]
    values: dict[str, bytes | Failure]
    missing: dict[str, Any] = field(default_factory=dict)

    def shares(self) -> Iterator[list[str]]:
        """The names of the missing items, as many at a time as one job takes."""
        names = list(self.missing)
        size = self.task.most_items(self.table) or len(names) or 1
        return (names[start : start + size] for start in range(0, len(names), size))


_Share = tuple[_Batch, list[str]]


@dataclass(frozen=True)
class Scheduler:
    store: Store
    backend: Backend
    time_limit: float | None
    progress: Progress

    def answers(self, description: str, requests: Sequence[Request[Any]]) -> list[Answer]:
        """An answer for each request. Failures are not stored, so the next run tries them again."""
        batches: dict[tuple[str, str], _Batch] = {}
        answers: list[Answer] = []
        for request in requests:
            table, task = request.table, request.task
            # Shortened, since it is stored with every item.
            key = digest(code_digest(), type(task).__name__, table.checksum, task.settings)[:32]
            if (key, request.label) not in batches:
                batches[key, request.label] = _Batch(key, table, task, dict(self.store.read(key)))
            batch = batches[key, request.label]
            batch.missing |= {name: item for name, item in request.items.items() if name not in batch.values}
            answers.append(batch.values)
        shares = [(batch, names) for batch in batches.values() for names in batch.shares()]
        shares.sort(key=lambda share: share[0].task.goes_last)
        # Large tables first, so that no core is left with a long job at the end.
        shares.sort(key=lambda share: (-share[0].table.conditions.cells.size, share[0].table.checksum))
        # What failed together is tried again item by item, so that only the items at fault fail.
        while shares:
            failed = self._compute(description, shares)
            shares = [(batch, [name]) for batch, names in failed if len(names) > 1 for name in names]
        return answers

    def _compute(self, description: str, shares: list[_Share]) -> list[_Share]:
        """Returns the shares that failed."""
        jobs = [
            (Job(batch.task, [batch.missing[name] for name in names], self.time_limit), batch.table)
            for batch, names in shares
        ]
        failed = []
        self.progress(description, 0, len(jobs))
        with closing(self.backend.outcomes(jobs)) as outcomes:
            for finished, (position, outcome) in enumerate(outcomes, 1):
                batch, names = shares[position]
                if isinstance(outcome, Failure):
                    batch.values |= dict.fromkeys(names, outcome)
                    failed.append(shares[position])
                else:
                    values = dict(zip(names, outcome, strict=True))
                    self.store.write(batch.key, values)
                    batch.values |= values
                self.progress(description, finished, len(jobs))
        return failed
