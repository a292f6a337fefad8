"""A whole running bot: `ambient run` as a process of its own, on the real clock, against the loopback stand-ins.

def test_something(live):                      # the fixture is in this module: `from tests.live import live`
    live.model.queue("Two pull requests wait.")
    live.start(TRIGGERS_YAML, AMBIENT_DAILY_CAP_USD="0.10")   # returns once Slack is connected
    question = live.slack.say(OWNER, "What is new?")
    live.slack.wait_for_message("Two pull", thread_ts=question.ts)
    live.restart(kill=True)
    assert live.json("runs")[0]["outcome"] == "posted"

A start takes seconds. Where the engine is not what is tested, `bench` (tests/harness.py) is much quicker.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack, suppress
from http.client import HTTPConnection, HTTPException

import pytest
from sqlmodel import select

from bot.store.database import Database
from tests.paths import ROOT
from tests.standins.loopback import HOST
from tests.standins.model import ModelServer
from tests.standins.slack import APPROVER, MEMBER, OWNER, SlackServer
from tests.standins.web import WebServer

TOKEN = "live-dashboard-token"
PATIENCE = 60  # seconds; generous, as a busy machine can take ten to import the SDKs


class Live:
    def __init__(self, directory, database_url):
        self.directory, self.process, self.environ = directory, None, {}
        self._closing = ExitStack()
        self.model, self.slack, self.web = (
            self._closing.enter_context(kind()) for kind in (ModelServer, SlackServer, WebServer)
        )
        self._database_url, self._log = database_url, directory / "ambient.log"
        self._db = Database(database_url)
        self._closing.callback(self._db.close)

    def configure(self, config="triggers: []\n", *, model=True, slack="socket", **environ):
        """`slack` is "socket", "http" or None. An http source at ${WEB}/NAME is fed by `web.route("/NAME", items)`."""
        people = {"AMBIENT_OWNER": OWNER, "AMBIENT_APPROVERS": APPROVER, "AMBIENT_USERS": MEMBER}
        self.environ = {
            **{name: os.environ[name] for name in ("PATH", "HOME", "LANG") if name in os.environ},
            "PYTHONPATH": str(ROOT),
            "DATABASE_URL": self._database_url,
            "AMBIENT_TIMEZONE": "UTC",
            "AMBIENT_TOKEN": TOKEN,
            "WEB": self.web.url,
            **self.web.env,
            **(self.model.env if model else {}),
            **{"socket": self.slack.env | people, "http": self.slack.http_env | people, None: {}}[slack],
            **environ,
        }
        if config is not None:
            self.write(config)
        return self

    def start(self, config="triggers: []\n", *, healthy=True, **options):
        return self.configure(config, **options).restart(healthy=healthy)

    def restart(self, *, kill=False, healthy=True, **environ):
        """A new process on the same database. It returns when /healthz is 200, or without `healthy` when it answers."""
        self.stop(kill=kill)
        with socket.create_server((HOST, 0)) as free:
            self.port = free.getsockname()[1]
        self.environ |= {"PORT": str(self.port), **environ}
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "bot", "run"], cwd=self.directory, env=self.environ, stdout=log, stderr=log
            )
        self.wait_for(lambda: self.health() == 200 if healthy else self.health())
        if "SLACK_SIGNING_SECRET" in self.environ:
            self.slack.deliver_to(f"{self.url}/slack/events")
        return self

    def stop(self, *, kill=False):
        """With SIGTERM, or with SIGKILL. Returns the exit status."""
        process, self.process = self.process, None
        if process is None:
            return None
        process.send_signal(signal.SIGKILL if kill else signal.SIGTERM)
        try:
            return process.wait(15)
        finally:
            process.kill()
            self.slack.wait_for(lambda: not self.slack.delivery.links)

    def write(self, text, name="triggers.yaml"):
        (self.directory / name).write_text(textwrap.dedent(text) + "\n", encoding="utf-8")

    @property
    def url(self):
        return f"http://{HOST}:{self.port}"

    @property
    def output(self):
        """All that its processes have printed and logged."""
        return self._log.read_text(encoding="utf-8") if self._log.exists() else ""

    def request(self, path, method="GET", body=None, headers=None):
        """The status and the text of a request to the bot, by default with the dashboard's token."""
        connection = HTTPConnection(HOST, self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, {"Authorization": f"Bearer {TOKEN}"} if headers is None else headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def health(self):
        with suppress(OSError, HTTPException):
            return self.request("/healthz")[0]

    def command(self, *arguments):
        """Run `ambient …` beside the bot."""
        command = [sys.executable, "-m", "bot", *arguments]
        options = {"capture_output": True, "text": True, "timeout": PATIENCE, "stdin": subprocess.DEVNULL}
        return subprocess.run(command, cwd=self.directory, env=self.environ, **options)

    def json(self, *arguments):
        return json.loads(self.command(*arguments, "--json").stdout)

    def rows(self, table, *where):
        with self._db.read() as session:
            return session.exec(select(table).where(*where).order_by(*table.__table__.primary_key)).all()

    def wait_for(self, predicate, timeout=PATIENCE):
        """The first true value of `predicate()`. It fails at once if the bot has ended."""
        deadline = time.monotonic() + timeout
        while not (value := predicate()):
            assert self.process is None or self.process.poll() is None, f"The bot ended:\n{self.output}"
            assert time.monotonic() < deadline, f"Waited in vain. Slack: {self.slack.lately()}\n{self.output}"
            time.sleep(0.05)
        return value

    def posted(self, containing="", channel=None, **where):
        """Wait for a message of the bot's in Slack."""
        return self.wait_for(lambda: self.slack.messages(channel, containing=containing, **where))[0]

    def close(self):
        with self._closing:
            self.stop(kill=True)


@pytest.fixture
def live(tmp_path, database_url):
    bot = Live(tmp_path, database_url)
    yield bot
    bot.close()
    assert "Traceback" not in bot.output, bot.output
