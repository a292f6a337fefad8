"""To a probe, down is an item."""

import gzip
import re
import socket
import ssl
import threading
import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from bot.config.fields import ConfigError
from bot.config.readers import readers_of
from bot.config.sources import parse_source
from bot.operations.live.sources import try_sources
from bot.sources import web as web_module
from bot.sources.probe_visit import MAX_BODY_BYTES
from bot.sources.reader import MAX_STUCK, SourceReader
from bot.store.tables import SourceChange
from tests.plugins import install
from tests.standins.loopback import HOST, TricklingServer
from tests.standins.web import Response, WebServer

PEM = serialization.Encoding.PEM


def probe(desk, url, **keys):
    (item,) = desk.items({"type": "probe", "url": url, **keys})
    return item


def verdict(item):
    return item["ok"], item["status"], item["error"].replace(item["name"], "HOST")


def test_up(desk, web):
    item = probe(desk, web.route("/health", text="fine"))
    assert 0 <= item.pop("ms") < 5000
    name = f"{HOST}:{web.port}"
    assert item == {"id": "probe", "name": name, "ok": True, "status": 200, "error": "", "cert_days": None}


@pytest.mark.parametrize(
    ("reply", "keys", "expected"),
    [
        (Response(b"", 204), {}, (True, 204, "")),
        (Response(b"", 503, {"Retry-After": 600}), {}, (False, 503, "HOST answered 503")),
        (Response(b"", 429), {}, (False, 429, "HOST answered 429")),
        (Response(b"", 401), {"status": 401}, (True, 401, "")),
        (Response(b"", 401), {"status": "200, 401"}, (True, 401, "")),
        (Response(b""), {"status": [401, 403]}, (False, 200, "HOST answered 200, not 401 or 403")),
        (Response(b"all well"), {"contains": "well"}, (True, 200, "")),
        (Response(b"Back soon"), {"contains": "well"}, (False, 200, "HOST answered 200 without the text 'well'")),
        (
            Response(b"Gr\xfcn", 200, {"Content-Type": "text/html; charset=latin1"}),
            {"contains": "Grün"},
            (True, 200, ""),
        ),
        (Response(gzip.compress(b"well"), 200, {"Content-Encoding": "gzip"}), {"contains": "well"}, (True, 200, "")),
        (Response(b"", 302, {"Location": "/other"}), {"contains": "other"}, (True, 200, "")),
        (Response(b"", 302, {"Location": "/other"}), {"followRedirects": False}, (False, 302, "HOST answered 302")),
        (Response(b"", 301, {"Location": "/other"}), {"status": 301}, (True, 301, "")),
        (Response(b"", 302, {"Location": "/it"}), {}, (False, 302, "HOST redirects more than 5 times")),
    ],
)
def test_what_counts_as_up(desk, web, reply, keys, expected):
    web.route("/other", text="the other page")
    assert verdict(probe(desk, web.route("/it", handler=lambda _: reply), **keys)) == expected


@pytest.mark.parametrize(
    "reply",
    [
        Response(b"not gzip", 200, {"Content-Encoding": "gzip"}),
        Response(b"", 302, {"Location": "ftp://127.0.0.1/"}),
        Response(b"", 302, {"Location": "http://[broken"}),
        Response(b"", 302, {"Location": f"http://{'a' * 70}.invalid/"}),  # too long to be looked up
    ],
)
def test_a_reply_that_makes_no_sense(desk, web, reply):
    item = probe(desk, web.route("/it", handler=lambda _: reply))
    assert not item["ok"] and item["error"]


def test_a_connection_that_is_dropped_or_refused(desk):
    with WebServer() as server:
        server.drop()
        assert "broke off" in probe(desk, server.url)["error"]
        assert verdict(probe(desk, server.url.replace("http", "https"), timeout="1s"))[:2] == (False, 0)
    assert verdict(probe(desk, server.url)) == (False, 0, "HOST cannot be reached: Connection refused")


def test_a_name_that_does_not_resolve(desk, monkeypatch):
    def resolve(*_):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    assert probe(desk, "http://shop.invalid")["error"] == "shop.invalid cannot be reached: Name or service not known"


def test_a_resolver_that_hangs_is_down_however_often_it_does(desk, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: over.wait() and [])
    try:
        found = [verdict(probe(desk, "http://shop.invalid", timeout="1s")) for _ in range(MAX_STUCK + 1)]
    finally:
        over.set()
    assert set(found) == {(False, 0, "HOST did not answer within 1s")}


@pytest.mark.parametrize(
    ("scheme", "start", "status"),
    [
        ("http", b"HTTP/1.1 200 OK\r\nX-Slow: ", 0),
        ("http", b"HTTP/1.0 200 \n\n", 200),  # a body with no end, which would look whole once it is cut
        ("https", b"\x16\x03\x03\x40\x00", 0),
    ],
)
def test_a_slow_drip(desk, scheme, start, status):
    with TricklingServer(start) as server:
        item = probe(desk, f"{scheme}://{HOST}:{server.port}", timeout="1s")
        assert verdict(item) == (False, status, "HOST did not answer within 1s") and 1000 <= item["ms"] < 3000
        server.wait_for(lambda: server.fault.hung_up, 3)


@pytest.mark.parametrize("packed", [False, True])
def test_only_the_start_of_a_huge_body_is_read(desk, web, packed):
    body = b"first" + bytes(25_000_000) + b"last"
    reply = Response(gzip.compress(body, 1), 200, {"Content-Encoding": "gzip"}) if packed else Response(body)
    url = web.route("/it", handler=lambda _: reply)
    assert len(body) > MAX_BODY_BYTES and probe(desk, url)["ok"] and probe(desk, url, contains="first")["ok"]
    assert probe(desk, url, contains="last")["error"].endswith("without the text 'last' in its first 2 MB")


def test_no_secret_is_in_the_item_or_follows_a_redirect(desk, web):
    with WebServer() as other:
        web.route("/hook/abc", handler=lambda _: Response(b"", 302, {"Location": f"{other.url}/x?key=from-the-site"}))
        other.route("/x", {"error": "hunter22 is wrong"}, status=500)
        url = f"http://me:hunter22@{HOST}:{web.port}/hook/abc?k=plain-key"
        item = probe(desk, url, headers={"X-Key": "${TOKEN}"})
    assert (item["name"], item["error"]) == (f"{HOST}:{web.port}", f"{HOST}:{other.port} answered 500")
    assert web.requests[0].headers["X-Key"] == "s3cret-t0ken-value" and web.requests[0].headers["Authorization"]
    assert not {"x-key", "authorization"} & set(map(str.lower, other.requests[0].headers))


def test_who_may_read_it_by_default(desk):
    public = {"type": "probe", "url": "https://example.com/health"}
    assert readers_of(desk.shared(public), "it") == ["users"]
    assert readers_of(desk.shared(public | {"headers": {"X-Key": "${TOKEN}"}}), "it") == ["owner"]


@pytest.mark.parametrize("keys", [{"status": 42}, {"status": []}, {"status": "fine"}, {"url": "example.com"}])
def test_a_bad_key_is_named(keys):
    with pytest.raises(ConfigError, match=next(iter(keys))):
        parse_source({"type": "probe", "url": "https://example.com"} | keys)


def test_a_plug_in_of_its_name_wins(desk, tmp_path, monkeypatch):
    code = """
        from bot.plugin import Source

        class Mine(Source):
            depth: int
            def read(self, context):
                return [{"id": "mine", "depth": self.depth}]
    """
    install(tmp_path, monkeypatch, code, sources={"probe": "Mine"})
    assert desk.items({"type": "probe", "depth": 3}) == [{"id": "mine", "depth": 3}]


class SecureServer(WebServer):
    """Its certificate is signed by itself, and can be replaced."""

    def __init__(self, directory):
        self._directory, self.tls = directory, None
        super().__init__()
        self.url = self.url.replace("http", "https")
        self.route("/", text="fine")

    def certify(self, days, *, trusted=True, address=HOST):
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
        name = x509.Name.from_rfc4514_string(f"CN=stand-in {x509.random_serial_number()}")
        period = now - timedelta(days=100), now + timedelta(days=days, hours=12)
        builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), *period)
        names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))])
        certificate = builder.add_extension(names, False).sign(key, hashes.SHA256()).public_bytes(PEM)
        path = self._directory / f"{self.port}.pem"
        path.write_bytes(
            certificate + key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(path)
        if trusted:
            with (self._directory / "trusted.pem").open("ab") as file:
                file.write(certificate)
            web_module._client.cache_clear()  # noqa: SLF001

    def converse(self, connection, address):
        with self.tls.wrap_socket(connection, server_side=True) as secured:
            super().converse(secured, address)


@pytest.fixture
def site(tmp_path, monkeypatch, clock):
    clock.set(datetime.now(UTC))  # which OpenSSL goes by
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    with SecureServer(tmp_path) as server:
        server.certify(30)
        yield server
    web_module._client.cache_clear()  # noqa: SLF001


def test_the_days_left_on_a_certificate(desk, site, web):
    item = probe(desk, site.url)
    assert (item["ok"], item["cert_days"]) == (True, 30)
    site.certify(89)
    assert probe(desk, site.url)["cert_days"] == 89
    assert probe(desk, web.route("/", status=301, headers={"Location": site.url}))["cert_days"] == 89


def test_over_redirects_it_is_the_first_to_end(desk, site, tmp_path):
    with SecureServer(tmp_path) as other:
        other.certify(5)
        url = site.route("/away", status=302, headers={"Location": other.url})
        assert probe(desk, url)["cert_days"] == 5
    site.fail("/away", 503)
    assert probe(desk, url)["cert_days"] == 5
    site.route("/away", text="here now")
    assert probe(desk, url)["cert_days"] == 30


@pytest.mark.parametrize(
    ("days", "options", "why"),
    [(-3, {}, "has expired"), (7, {"trusted": False}, "self.signed"), (7, {"address": "127.0.0.2"}, "mismatch")],
)
def test_a_certificate_that_is_refused(desk, site, days, options, why):
    site.certify(days, **options)
    item = probe(desk, site.url, headers={"X-Key": "${TOKEN}"})
    assert (item["ok"], item["status"], item["cert_days"], site.requests) == (False, 0, days, [])
    assert re.fullmatch(f"the certificate of {item['name']} is not valid: .*{why}.*", item["error"])


def test_an_outage_hides_no_date_and_renews_no_certificate(desk, site, db, clock):
    site.certify(10)
    probe(desk, site.url)
    site.certify(3650, trusted=False)
    assert probe(desk, site.url)["cert_days"] == 10
    site.stop()
    desk.sources = SourceReader(desk.sources.settings, db, clock)
    clock.set(clock.now() + timedelta(days=2))
    item = probe(desk, site.url)
    assert (item["ok"], item["cert_days"]) == (False, 8)
    assert probe(desk, f"{site.url}/never-seen")["cert_days"] is None


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("up", (True, 200, "")),
        ("down", (False, 0, "HOST cannot be reached")),
        ({"ok": False}, (False, 0, "HOST cannot be reached")),
        ({"status": 503}, (False, 503, "HOST answered 503")),
        ({"error": "it is on fire"}, (False, 0, "it is on fire")),
        ({"ms": 4000}, (True, 200, "")),
    ],
)
def test_a_scenario_gives_as_little_as_it_likes(given, expected):
    item = parse_source({"type": "probe", "url": "https://example.com/health"}).fill_in(given, UTC)
    assert verdict(item) == expected and item["cert_days"] == 90


@pytest.mark.parametrize("given", ["sideways", {"status": "bad"}, {"ok": "no"}])
def test_a_scenario_that_gives_nonsense(given):
    with pytest.raises(ValueError, match="a probe"):
        parse_source({"type": "probe", "url": "https://example.com/health"}).fill_in(given, UTC)


def test_an_outage_is_an_alert_and_its_jitter_is_neither_news_nor_history(bench):
    delays = iter(range(1000))
    bench.web.route("/health", handler=lambda _: time.sleep(next(delays) % 5 / 250) or "fine")
    bench.start("""
        sources:
          site: {type: probe, url: "${WEB}/health"}
        triggers:
          - {name: down, type: threshold, watch: site.ok == false, message: "It is down: {{ item.error }}"}
          - {name: beat, type: heartbeat, every: 1m, preFilter: site, budgetUsd: 0}
    """)
    bench.run_for("5m")
    assert bench.posts() == [] and len(bench.rows(SourceChange)) == 1
    outage = bench.web.fail("/health", 503, times=None)
    bench.run_for("8m")
    outage.release()
    bench.run_for("1m")
    alert, recovery = [each.text for each in bench.messages() if each.trigger == "down"]
    assert alert.startswith("It is down: 127.0.0.1") and "answered 503" in alert and "Recovered" in recovery
    assert bench.outcomes("beat").count("posted") == 2 and len(bench.rows(SourceChange)) == 3
    assert bench.notices() == [] and "failed" not in bench.outcomes()


def test_doctor_warns_of_one_that_is_down(bench):
    bench.web.route("/health", text="fine")
    bench.start("""
        sources:
          well: {type: probe, url: "${WEB}/health"}
          ill: {type: probe, url: "${WEB}/gone", fields: [ms]}
    """)
    well, ill, _ = try_sources(bench.ambient)
    assert "1 item" in str(well) and "warning" in str(ill) and "its address is down" in str(ill)
