import pytest

from tests.deployment.cluster import Cluster


@pytest.fixture(scope="package", params=["sqlite", "postgresql"])
def running_cluster(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    postgres = request.getfixturevalue("postgres") if request.param == "postgresql" else None
    url = postgres.new_database() if postgres else f"sqlite:///{folder}/prunery.db"
    with Cluster(folder, url) as cluster:
        yield cluster


@pytest.fixture
def cluster(running_cluster):
    """Two API processes and two workers on one database. Those that the last test ended are replaced."""
    running_cluster.mend()
    yield running_cluster
    running_cluster.cancel_all()
