import pytest

from bot.config.shared import Shared
from bot.people.audience import Audience
from bot.people.directory import People
from bot.settings import Settings
from bot.sources.errors import SourceError
from bot.sources.reader import SourceReader
from tests.standins.asgi import served
from tests.standins.web import WebServer


class Desk:
    """A looker, and a configuration written the way a user writes one."""

    def __init__(self, db, clock, directory, environ):
        self.directory, self.environ = directory, environ
        self.sources = SourceReader(Settings.load(environ, None), db, clock)
        self.people = People(self.sources.settings, db, None, clock)

    def shared(self, source, **sections):
        shared = Shared.parse({"sources": {"it": source}, "directory": str(self.directory), **sections}, self.environ)
        assert not shared.problems
        return shared

    def look(self, source, reader=None, **options):
        if reader:
            options["audience"] = Audience(self.people, reader, reader)
        if isinstance(source, str):
            return self.sources.look(source, Shared.parse({}, self.environ), **options)
        return self.sources.look("it", source if isinstance(source, Shared) else self.shared(source), **options)

    def items(self, source, **options):
        return self.look(source, **options).items

    def ids(self, source, **options):
        return [item["id"] for item in self.items(source, **options)]

    def failure(self, source, **options):
        with pytest.raises(SourceError) as caught:
            self.look(source, **options)
        return caught.value


@pytest.fixture
def web(clock):
    with WebServer(clock.now) as server:
        yield server


@pytest.fixture
def desk(db, clock, tmp_path, web):
    return Desk(db, clock, tmp_path, {**web.env, "TOKEN": "s3cret-t0ken-value", "PATH": "/usr/bin:/bin"})


@pytest.fixture(scope="session")
def mcp_url():
    from tests.standins import mcp_server  # slow to import

    with served(mcp_server.server.streamable_http_app()) as url:
        yield f"{url}/mcp"
