import pytest

from tests.harness import Server

KEYS = {"api_keys": "first-secret, second-secret", "read_keys": "read-secret"}


@pytest.fixture(scope="package")
def guarded(tmp_path_factory):
    """Two API processes that ask for keys."""
    settings = {**KEYS, "cors_origins": "https://app.example", "log_level": "debug"}
    with Server(tmp_path_factory.mktemp("guarded"), "--processes", 2, **settings) as server:
        yield server
