"""Where a run computes."""

from contextlib import closing

from rsbench.execution.cluster import DaskBackend
from rsbench.execution.local import LocalBackend
from rsbench.execution.tasks import Backend


def backend_for(cores: int | None, scheduler: str | None) -> "closing[Backend]":
    """The Dask cluster at this address, or else so many cores of this machine."""
    return closing(DaskBackend(scheduler) if scheduler else LocalBackend(cores))
