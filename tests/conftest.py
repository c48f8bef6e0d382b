import os
from contextlib import ExitStack

import pytest

from tests.harness import Postgres, Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One `prunery serve` at its defaults, shared by all tests."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="session")
def api(server):
    return server.api


@pytest.fixture
def start_server(tmp_path):
    """`start_server("--processes", 2, api_keys="k")`: a server of the test's own, in `tmp_path`."""
    with ExitStack() as stack:
        yield lambda *arguments, **settings: stack.enter_context(Server(tmp_path, *arguments, **settings))


@pytest.fixture(scope="session")
def postgres():
    if not Postgres.programs():
        assert not os.environ.get("CI"), "CI must have PostgreSQL"
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as cluster:
        yield cluster


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/prunery.db"
    return request.getfixturevalue("postgres_url")
