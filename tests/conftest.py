"""Keeps every test away from UCI and from the user's cache."""

import pytest

from tests.cli.typed import cli, no_files_of_reports  # noqa: F401
from tests.uci_server import running_server


@pytest.fixture(autouse=True, scope="session")
def offline(tmp_path_factory):
    """UCI answers 404, and the cache starts empty. Subprocesses inherit both."""
    with running_server() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RSBENCH_UCI_URL", server.url)
        patch.setenv("RSBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("no_proxy", "127.0.0.1")
        yield server
