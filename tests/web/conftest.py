"""The real web server on a free loopback port, over the bench's engine."""

import shutil
from functools import cached_property

import httpx2
import pytest

from bot.web.server import WebServer
from tests.web.pages import Page

TOKEN = "the-token-of-the-tests"


class Dashboard:
    """`api` sends the token; `get` and `post` act as a signed-in browser with no script; `stranger` has nothing."""

    def __init__(self, bench):
        self.bench = bench
        self.trouble = None
        self.server = None
        self._clients = []

    def start(self, config="[]\n", *, slack_http=None, **options):
        self.bench.write(config, end="")
        self.bench.start(**{"PORT": "0", "AMBIENT_TOKEN": TOKEN, **options})
        return self.serve(WebServer(self.bench.ambient, healthy=lambda: self.trouble, slack_http=slack_http))

    def serve(self, server):
        self.server, self._token = server, server.link.partition("token=")[2] or TOKEN
        self.server.start()
        self.url = f"http://127.0.0.1:{self.server.port}"
        return self

    def client(self, **headers):
        options = {"trust_env": False, "verify": False, "timeout": 60}  # a simulation may take 15 seconds
        self._clients.append(httpx2.Client(base_url=self.url, headers=headers, **options))
        return self._clients[-1]

    @cached_property
    def stranger(self):
        return self.client()

    @cached_property
    def api(self):
        return self.client(Authorization=f"Bearer {self._token}")

    @cached_property
    def browser(self):
        client = self.client(Accept="text/html")
        client.post("/signin", data={"token": self._token})
        client.follow_redirects = True
        return client

    @cached_property
    def csrf(self):
        return self.get("/activity").fields["csrf"]

    def get(self, path):
        return Page(self.browser.get(path))

    def post(self, path, **fields):
        return Page(self.browser.post(path, data={"csrf": self.csrf, **fields}))

    def close(self):
        for client in self._clients:
            client.close()
        if self.server:
            self.server.stop()


@pytest.fixture
def dashboard(bench):
    dashboard = Dashboard(bench)
    yield dashboard
    dashboard.close()


@pytest.fixture(scope="module")
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("the browser tests need Chromium on PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need Playwright")
    with playwright.sync_playwright() as driver:
        # It must reach nothing but the server under test.
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = driver.chromium.launch(executable_path=program, args=[loopback_only, "--no-proxy-server"])
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium, dashboard):
    """Fails the test if a script breaks, or if the page tries what its own policy forbids."""
    context, faults = chromium.new_context(), []
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert faults == []
