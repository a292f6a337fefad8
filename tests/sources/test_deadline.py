"""A server that answers a byte at a time does not outlast `timeout`, and is hung up on."""

import time

import pytest

from bot.sources import reader
from tests.plugins import install
from tests.standins.loopback import HOST, TricklingServer

OVER_HTTP = {
    "http": {},
    "statuspage": {},
    "github": {"repo": "acme/api"},
    "sentry": {"org": "acme", "token": "a-token"},
    "rss": {},
    "slack": {"channel": "C123", "token": "a-token"},
    "prometheus": {"query": "up"},
    "ics": {},
}
PLUG_IN = """
    from concurrent.futures import ThreadPoolExecutor
    from urllib.request import urlopen
    from bot.plugin import Source

    class Ours(Source):
        url: str
        def read(self, context):
            return context.http.get(self.url).json()

    class Threaded(Ours):
        def read(self, context):
            with ThreadPoolExecutor() as pool:
                return pool.submit(super().read, context).result()

    class Own(Ours):
        def read(self, context):
            try:
                urlopen(self.url).read()
            except OSError:
                pass
            return []
"""


def is_cut_short(desk, source, server, fault, **sections):
    began = time.monotonic()
    assert "did not answer within 1s" in str(desk.failure(desk.shared(source | {"timeout": "1s"}, **sections)))
    assert time.monotonic() - began < 3
    return server.wait_for(lambda: fault.hung_up, 3)


@pytest.mark.parametrize("kind", OVER_HTTP)
def test_headers_that_trickle(desk, web, kind):
    assert is_cut_short(desk, {"type": kind, "url": web.url, **OVER_HTTP[kind]}, web, web.trickle())


@pytest.mark.parametrize("kind", ["Ours", "Threaded", "Own"])
def test_a_plug_in_whatever_client_it_uses(desk, web, tmp_path, monkeypatch, kind):
    install(tmp_path, monkeypatch, PLUG_IN, sources={"slow": kind})
    assert is_cut_short(desk, {"type": "slow", "url": web.url}, web, web.trickle())


def test_an_mcp_server(desk, web):
    import mcp  # noqa: F401  (its first import could use up the second)

    servers = {"desk": {"url": web.url, "reads": ["open"]}}
    source = {"type": "mcp", "server": "desk", "tool": "open"}
    assert is_cut_short(desk, source, web, web.trickle(times=None), mcpServers=servers)


@pytest.mark.parametrize(("security", "start"), [("none", b"* OK "), ("ssl", b"\x16\x03\x03\x40\x00")])
def test_a_mail_server(desk, security, start):
    with TricklingServer(start) as server:
        source = {"type": "imap", "host": HOST, "port": server.port, "security": security, "user": "u", "password": "p"}
        assert is_cut_short(desk, source, server, server.fault)


class TricklingPostgres(TricklingServer):
    """Lets anyone in, if it `admits`, and then sends a notice that never ends."""

    def __init__(self, admits):
        self._admits = admits
        super().__init__(b"N\x00\x00\x40\x00" if admits else b"R\x00\x00\x07\x00")

    def converse(self, connection, address):
        connection.recv(1000)
        if self._admits:
            connection.sendall(b"R\x00\x00\x00\x08\x00\x00\x00\x00Z\x00\x00\x00\x05I")
        super().converse(connection, address)


@pytest.mark.parametrize("admits", [False, True])
def test_a_database(desk, admits):
    import psycopg  # noqa: F401

    with TricklingPostgres(admits) as server:
        url = f"postgresql://me@{HOST}:{server.port}/shop?sslmode=disable&gssencmode=disable"
        assert is_cut_short(desk, {"type": "sql", "url": url, "query": "select 1"}, server, server.fault)


def test_a_source_works_as_soon_as_its_server_recovers(desk, web):
    source = {"type": "http", "url": web.route("/q", [{"id": 1}]), "timeout": "1s"}
    assert desk.ids(source) == ["1"]  # and so a connection could be left in a pool
    fault = web.trickle(times=reader.MAX_STUCK + 1)
    for _ in range(fault.times):
        assert str(desk.failure(source)) == "it did not answer within 1s"
    assert desk.ids(source) == ["1"]
    assert web.wait_for(lambda: fault.hung_up == fault.times)
