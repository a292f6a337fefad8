"""`render: true`, in a real Chromium, on loopback pages."""

import shutil
import time
from pathlib import Path

import pytest

from bot.sources import page_browser
from tests.sources.conftest import Desk
from tests.standins.web import WebServer

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
HTML = {"Content-Type": "text/html"}
APP = """<style>.off {display: none}</style><title>App</title><img src="%s"><div id=app></div><script>
fetch("/price").then((reply) => reply.text()).then((price) => setTimeout(() => {
    app.innerHTML = `<div id=plans><p>Pro ${price}<p class=off>Secret plan</div>` }, 700))</script>"""


@pytest.fixture
def desk(db, clock, tmp_path, web):
    """Its browser can reach nothing but 127.0.0.1. Its HOME tells its own processes from any others."""
    pytest.importorskip("playwright")
    only_loopback = "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --no-proxy-server --no-sandbox"
    (tmp_path / "chromium").write_text(f'#!/bin/sh\nexec {shutil.which("chromium")} {only_loopback} "$@"\n')
    (tmp_path / "chromium").chmod(0o755)
    return Desk(db, clock, tmp_path, {**web.env, "PATH": f"{tmp_path}:/usr/bin:/bin", "HOME": str(tmp_path)})


def left_behind(desk):
    def ours(path):
        try:
            return f"HOME={desk.directory}\0".encode() in path.read_bytes()
        except OSError:
            return False

    end = time.monotonic() + 10
    while (found := list(filter(ours, Path("/proc").glob("[0-9]*/environ")))) and time.monotonic() < end:
        time.sleep(0.1)
    return found


@needs_chromium
def test_it_reads_what_scripts_write_and_its_headers_stay_home(desk, web):
    web.route("/price", text="$49")
    with WebServer() as other:
        web.route("/logo", status=302, headers={"Location": other.route("/logo", text="")})
        url = web.route("/app", text=APP % "/logo", headers=HTML)
        keys = {"render": True, "select": "#plans", "headers": {"X-Key": "abc"}, "timeout": "90s"}
        (item,) = desk.items({"type": "page", "url": url, **keys})
        assert [each.headers.get("X-Key") for each in other.requests] == [None]
    assert (item["title"], item["text"], item["number"]) == ("App", "Pro $49", 49)
    assert web.requests_to("/price")[0].headers["X-Key"] == "abc" and not left_behind(desk)


@needs_chromium
def test_a_page_that_hangs_is_ended_with_its_browser(desk, web):
    url = web.route("/app", text="<p>Hello<script>setTimeout(() => { for (;;); }, 50)</script>", headers=HTML)
    failure = desk.failure({"type": "page", "url": url, "render": True, "timeout": "6s"})
    assert "within 6s" in str(failure) and not left_behind(desk)


def test_it_says_what_to_install(desk, tmp_path):
    source = {"type": "page", "url": "http://127.0.0.1:9/", "render": True}
    desk.sources.settings.environ["PATH"] = str(tmp_path / "empty")
    assert str(desk.failure(source)) == page_browser.NO_BROWSER
    (tmp_path / "playwright.py").write_text("raise ImportError")
    desk.sources.settings.environ["PYTHONPATH"] = str(tmp_path)
    assert str(desk.failure(source)) == page_browser.NO_PLAYWRIGHT
