import sys

import pytest

from tests.web.postgresql import PostgreSQL

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]  # The server needs Linux.


@pytest.fixture(scope="session")
def postgresql():
    cluster = PostgreSQL()
    yield cluster
    cluster.remove()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The options that choose it."""
    if request.param == "sqlite":
        return []
    return ["--database", request.getfixturevalue("postgresql").new_database()]
