import pytest

from bot.store.database import Database
from tests.conftest import empty_database


@pytest.fixture
def other_url(tmp_path_factory):
    """A second empty database, of the same kind as `database_url`."""
    with empty_database(tmp_path_factory.mktemp("other")) as url:
        yield url


@pytest.fixture
def connect():
    """Opens a database without migrating it."""
    opened = []

    def connect(url):
        opened.append(Database(url, durable=False))
        return opened[-1]

    yield connect
    for db in opened:
        db.close()
