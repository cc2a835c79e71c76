import pytest

from rsbench.execution.backends import backend_for
from rsbench.execution.scheduler import Scheduler
from rsbench.execution.store import open_store
from rsbench.league.stored import League
from rsbench.progress import silent


@pytest.fixture(scope="session")
def league():
    return League.read()


@pytest.fixture
def scheduler(monkeypatch):
    """It computes in this process, where the kernels are loaded already."""
    monkeypatch.setattr("rsbench.execution.local.SECONDS_BEFORE_HANDOVER", 3600)
    with open_store(None) as store, backend_for(1, None) as backend:
        yield Scheduler(store, backend, None, silent)
