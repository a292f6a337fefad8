"""Several `ambient run` processes on one database. Tests judge them by what the stand-in servers saw."""

import re
import subprocess
import sys
import time
from collections import Counter
from http.client import HTTPConnection

import pytest

from bot.store.tables import Run
from tests.live import TOKEN, Live
from tests.standins.loopback import HOST

PATIENCE = 180  # seconds; several processes start at once, perhaps on one core


class Member:
    def __init__(self, fleet, name, arguments, environ):
        self.name, self._log = name, fleet.directory / f"{name}.log"
        environ = {**fleet.environ, "PORT": "0", "MEMBER": name, **environ}
        with self._log.open("wb") as log:
            command = [*fleet.program, "run", *arguments]
            self.process = subprocess.Popen(command, cwd=fleet.directory, env=environ, stdout=log, stderr=log)

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def is_ready(self):
        assert self.process.poll() is None, self.output
        return "  Model" in self.output  # the last of the facts in its greeting

    def get(self, path):
        connection = HTTPConnection(HOST, int(re.search(rf"http://{HOST}:(\d+)", self.output)[1]), timeout=PATIENCE)
        try:
            connection.request("GET", path, headers={"Authorization": f"Bearer {TOKEN}"})
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Fleet(Live):
    def __init__(self, directory, database_url):
        super().__init__(directory, database_url)
        self.members = []
        self.program = [sys.executable, "-m", "bot"]

    def launch(self, *names, role="all", **environ):
        """Start a process for each name, all at once. Each finds its name in ${MEMBER}."""
        started = [Member(self, name, ["--role", role], environ) for name in names]
        self.members += started
        self.until(lambda: all(member.is_ready for member in started))
        return started

    @property
    def output(self):
        return "".join(f"--- {member.name}\n{member.output}" for member in self.members)

    def until(self, predicate, timeout=PATIENCE):
        deadline = time.monotonic() + timeout
        while not (value := predicate()):
            assert time.monotonic() < deadline, f"Waited in vain. {self._runs()}\n{self.output}"
            time.sleep(0.2)
        return value

    def _runs(self):
        return Counter(f"{run.phase}, {run.outcome}: {run.reason}" for run in self.rows(Run))

    def close(self):
        for member in self.members:
            member.kill()
        super().close()


@pytest.fixture
def fleet(tmp_path, database_url):
    fleet = Fleet(tmp_path, database_url)
    yield fleet
    fleet.close()
    assert "Traceback" not in fleet.output, fleet.output
