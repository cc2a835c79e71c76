"""Runs the same jobs on a Dask cluster. Data and plug-ins travel through the scheduler."""

import multiprocessing
import threading
import warnings
from typing import Any

import cloudpickle

from rsbench.digests import code_digest
from rsbench.errors import InputError, described
from rsbench.execution.local import Worker
from rsbench.execution.tasks import CRASHED, Failure, Job, Outcome, Outcomes, Task, attempt
from rsbench.model.decision_table import DecisionTable

SECONDS_TO_CONNECT = 10

_of_thread = threading.local()


class DaskBackend:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask; install rsbench with its extra, as '.[dask]'") from None
        try:
            self._client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._address = address
        self._tables: dict[str, Any] = {}

    @property
    def cores(self) -> int:
        """Those that have joined so far."""
        return sum(self._client.nthreads().values()) or 1

    def expect(self, tasks: list[Task[Any]]) -> None:
        """Its workers may be on other machines, which share no compiled kernel."""

    def outcomes(self, jobs: list[tuple[Job, DecisionTable]]) -> Outcomes:
        """All are sent at once, which keeps workers fed that join later, as those of a batch queue do."""
        from distributed import KilledWorker, as_completed

        # Pickled here, a plug-in is never loaded by the scheduler.
        pickled = [cloudpickle.dumps(job) for job, _ in jobs]
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                tables = [self._sent(table) for _, table in jobs]
                futures = self._client.map(_run, pickled, tables, drivers_code=code_digest(), pure=False)
            positions = {future.key: position for position, future in enumerate(futures)}
            for future in as_completed(futures, loop=self._client.loop):
                try:
                    outcome = future.result()
                except KilledWorker:
                    outcome = CRASHED
                yield positions[future.key], outcome
        except InputError:
            raise
        except Exception as error:
            if self._client.status == "running":
                raise OSError(f"the cluster at {self._address} failed: {described(error)}") from None
            raise OSError(f"the Dask scheduler at {self._address} no longer answers") from None

    def _sent(self, table: DecisionTable) -> Any:
        """Unlike scattered data, a table in the graph outlives the workers that hold it."""
        if table.checksum not in self._tables:
            self._tables[table.checksum] = self._client.submit(_held, table, pure=False)
        return self._tables[table.checksum]

    def close(self) -> None:
        self._client.close()


def _held(table: DecisionTable) -> DecisionTable:
    return table


def _run(pickled_job: bytes, table: DecisionTable, drivers_code: str) -> Outcome:
    if code_digest() != drivers_code:
        raise InputError("a Dask worker has other versions of rsbench or its libraries; install the same")
    try:
        job = cloudpickle.loads(pickled_job)
    except Exception as error:
        return Failure("failed", f"could not be loaded by a worker: {described(error)}")
    if not job.isolated:
        return attempt(job, table, 1)
    if not hasattr(_of_thread, "worker"):
        # Dask starts its workers as daemons, which may not have children.
        multiprocessing.current_process().daemon = False
        _of_thread.worker = Worker()
    return _of_thread.worker.run(job, table, 1)
