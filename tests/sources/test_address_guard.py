"""Where a link from chat may lead. Other addresses than loopback are only values, or meet a fake connect."""

import socket
from ipaddress import ip_address

import pytest

from bot.config.load import load
from bot.config.readers import readers_of
from bot.config.shared import Shared
from bot.settings import Settings
from bot.sources import link_pace
from bot.sources.address_guard import is_public
from tests.standins.web import WebServer

PUBLIC = "93.184.216.34"


class Network:
    """A resolver that knows only `names`, and a connect that notes its address and reaches only 127.0.0.1."""

    def __init__(self, monkeypatch):
        self.names, self.connected = {}, []
        self._resolve, self._connect = socket.getaddrinfo, socket.create_connection
        monkeypatch.setattr(socket, "getaddrinfo", self.resolve)
        monkeypatch.setattr(socket, "create_connection", self.connect)

    def resolve(self, host, port, *rest, **options):
        if host not in self.names:
            return self._resolve(host, port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)
        answers = self.names[host]
        given = answers.pop(0) if len(answers) > 1 else answers[0]
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (each, port)) for each in given.split()]

    def connect(self, address, *rest, **options):
        """Our server plays the public host."""
        self.connected.append(address[0])
        if address[0] not in (PUBLIC, "127.0.0.1"):
            raise ConnectionRefusedError
        return self._connect(("127.0.0.1", address[1]), *rest, **options)


@pytest.fixture
def network(monkeypatch):
    return Network(monkeypatch)


def linked(desk, url, allow=None, **keys):
    shared = Shared.parse({"web": {"allow": allow or []}, "vars": {"key": "${TOKEN}"}}, desk.environ)
    return shared.with_links({"it": {"type": "http", "url": url, **keys}})


def named(url, host):
    return url.replace("127.0.0.1", host)


def port_of(server):
    return server.url.rpartition(":")[2]


def test_only_global_unicast_is_public():
    private = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 192.168.1.1 192.0.0.9 198.18.0.1 224.0.0.1
        240.0.0.1 255.255.255.255 168.63.129.16 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 ::ffff:0:a00:1 64:ff9b::10.0.0.1
        64:ff9b:1::1 2002:a00:1:: 2001::1 2001:db8::1 fd00::1 fe80::1%lo fec0::1 ff0e::1"""
    public = f"{PUBLIC} ::ffff:{PUBLIC} 64:ff9b::{PUBLIC} 2606:2800:220:1::1"
    assert [each for each in private.split() if is_public(ip_address(each))] == []
    assert [each for each in public.split() if not is_public(ip_address(each))] == []


@pytest.mark.parametrize("kind", ["page", "rss", "http"])
def test_a_private_host_is_refused_with_the_line_that_would_allow_it(desk, web, network, kind):
    failure = desk.failure(linked(desk, web.route("/a", []), type=kind))
    assert f'web: {{allow: ["127.0.0.1:{port_of(web)}"]}}' in str(failure) and not network.connected


@pytest.mark.parametrize(
    "host", ["2130706433", "0x7f.1", "127.1", "[::ffff:127.0.0.1]", "[::1]", "a.test", "both.test"]
)
def test_however_it_is_spelt(desk, web, network, host):
    network.names = {"a.test": ["127.0.0.1"], "both.test": [f"{PUBLIC} 127.0.0.1"]}
    failure = desk.failure(linked(desk, named(web.route("/a", []), host), ["127.0.0.1"]))
    assert "not a public address" in str(failure) and not network.connected


def test_allow_names_a_host_or_one_of_its_ports(desk, web, network):
    network.names = {"wiki.test": ["::1 127.0.0.1"]}
    url = named(web.route("/a", [{"id": 1}]), "wiki.test")
    for allow in ("Wiki.Test.", f"wiki.test:{port_of(web)}"):
        assert desk.ids(linked(desk, url, [allow])) == ["1"]
    for allow in ("wiki.test:1", "test", "my.wiki.test"):
        assert "not a public address" in str(desk.failure(linked(desk, url, [allow])))


def test_the_connection_goes_to_the_answer_that_was_checked_and_each_look_checks_again(desk, web, network, clock):
    network.names = {"shop.test": [PUBLIC, "127.0.0.1"]}
    shared = linked(desk, named(web.route("/a", [{"id": 1}], etag=True), "shop.test"))
    assert desk.ids(shared) == ["1"] and web.requests[0].headers["Host"].startswith("shop.test")
    clock.set(clock.now() + link_pace.EVERY)
    assert "not a public address" in str(desk.failure(shared)) and network.connected == [PUBLIC]


def test_a_redirect_and_a_next_page_are_checked(desk, web, network):
    network.names = {"shop.test": [PUBLIC, "127.0.0.1"]}
    paged = web.route("/one", [{"id": 1}], headers={"Link": '</two>; rel="next"'})
    assert "not a public address" in str(desk.failure(linked(desk, named(paged, "shop.test"))))
    with WebServer() as inner:
        url = web.route("/a", status=302, headers={"Location": inner.route("/b", [])})
        failure = desk.failure(linked(desk, url, [f"127.0.0.1:{port_of(web)}"]))
        assert f":{port_of(inner)} is not a public address" in str(failure) and not inner.requests
    assert [request.path for request in web.requests] == ["/one", "/a"]


def test_a_request_carries_nothing_of_ours(desk, web, network, clock, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password hunter22")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    url = web.route("/a", [], headers={"Set-Cookie": "a=b"})
    with WebServer() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        shared = linked(desk, url + "?k=${TOKEN}&t={{now}}", ["127.0.0.1"])
        assert desk.items(shared) == []
        clock.set(clock.now() + link_pace.EVERY)
        assert desk.items(shared) == [] and not proxy.requests
    assert web.requests[1].query == {"k": "${TOKEN}", "t": "{{now}}"}
    assert {name.lower() for name in web.requests[1].headers} == {
        *("host", "user-agent", "accept", "accept-encoding", "connection")
    }


def test_it_is_not_given_the_kept_reply_of_a_source_of_the_file(desk, web, network):
    url = web.route("/a", [{"id": 1}], etag=True)
    desk.look({"type": "http", "url": url})
    desk.look(linked(desk, url, ["127.0.0.1"]))
    assert "If-None-Match" not in web.requests[1].headers


@pytest.mark.parametrize(
    "url, keys, words",
    [
        ("http://127.0.0.1:9/?k=s3cret-t0ken-value", {}, "holds a secret"),
        ("http://127.0.0.1:9/%733cret-t0ken-value", {}, "holds a secret"),
        ("http://me:pw@127.0.0.1:9/", {}, "holds a login"),
        ("http://127.0.0.1:9/", {"headers": {"A": "b"}}, "only in the file"),
        ("http://127.0.0.1:9/", {"type": "page", "render": True}, "only in the file"),
        ("http://127.0.0.1:9/", {"type": "sql"}, "unknown link type"),
        ("file:///etc/hostname", {}, "must start with http"),
    ],
)
def test_what_no_link_may_be(desk, network, url, keys, words):
    assert words in str(desk.failure(linked(desk, url, ["127.0.0.1"], **keys))) and not network.connected


def test_a_link_is_open_to_all_and_leaves_the_files_source_of_its_name_alone(desk):
    shared = desk.shared({"type": "command", "command": ["true"]})
    with_link = shared.with_links({"it": {"type": "rss", "url": "http://127.0.0.1:9/?a=b"}})
    assert (with_link.sources["it"].type, readers_of(with_link, "it")) == ("rss", ["users"])
    assert (shared.raw["sources"]["it"]["type"], readers_of(shared, "it")) == ("command", ["owner"])


@pytest.mark.parametrize("entry", ["http://wiki.internal", "'*.internal'", "10.0.0.0/8", "wiki:99999", "fd00::1"])
def test_a_bad_host_is_an_error_at_its_line_and_allows_nothing(tmp_path, entry):
    path = tmp_path / "triggers.yaml"
    path.write_text(f"triggers: []\nweb:\n  allow:\n    - good.internal\n    - {entry}\n")
    loaded = load(path, Settings.load({}, None))
    (error,) = loaded.errors
    assert error.line == 5 and "is not a host or host:port" in error.message and not loaded.shared.web.allow
