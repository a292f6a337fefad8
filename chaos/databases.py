"""The campaign's own databases, and how each is interrupted and runs out of disk."""

import os
import pwd
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg

from chaos.fleet import Fleet
from chaos.waiting import wait_until

START_SECONDS = 120


class CannotRun(Exception):
    """The campaign itself is in trouble, which says nothing about a promise."""


class SQLite:
    name = "sqlite"
    processes = 2

    def __init__(self, folder: Path) -> None:
        self._path = folder / "ambient.db"
        self.url = f"sqlite:///{self._path}"

    def start(self) -> None:
        """The processes make the file."""

    def close(self) -> None:
        """The file goes with the campaign's folder."""

    def interrupt(self, seconds: float, *, crash: bool) -> None:
        """It has no server to restart. The nearest thing is another program that holds its write lock."""
        with closing(sqlite3.connect(self._path, timeout=START_SECONDS)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
            time.sleep(seconds)

    @contextmanager
    def full_disk(self, fleet: Fleet) -> Iterator[None]:
        for member in fleet.members:
            member.limit_files(0)
        try:
            yield
        finally:
            for member in fleet.members:
                member.limit_files(resource.getrlimit(resource.RLIMIT_FSIZE)[0])


class PostgreSQL:
    """A cluster in a temporary folder, whose server is a child of the campaign."""

    name = "postgresql"
    processes = 3

    def __init__(self, folder: Path) -> None:
        self._bin, self._as_owner, self._log = _binaries(), _owner(), folder / "postgresql.log"
        self._data = Path(tempfile.mkdtemp(prefix="ambient-chaos-cluster-"))
        self._server: subprocess.Popen[bytes] | None = None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"

    def start(self) -> None:
        if self._as_owner:
            os.chown(self._data, self._as_owner["user"], self._as_owner["group"])
        options = ["-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        if self._spawn(self._bin / "initdb", "-D", self._data, *options).wait():
            raise CannotRun(f"initdb failed; see {self._log}")
        self._serve()

    def close(self) -> None:
        self._stop(signal.SIGQUIT)
        shutil.rmtree(self._data)

    def interrupt(self, seconds: float, *, crash: bool) -> None:
        """After a `crash` it starts by replaying its log."""
        self._stop(signal.SIGQUIT if crash else signal.SIGINT)
        time.sleep(seconds)
        self._serve()

    @contextmanager
    def full_disk(self, fleet: Fleet) -> Iterator[None]:
        """It cannot write its log, so it panics, as it does on a real full disk. It is started again afterwards."""
        assert self._server
        server = self._server.pid
        self._limit_files(server)
        for child in _children(server):
            self._limit_files(child)
        try:
            yield
        finally:
            self.interrupt(0, crash=True)

    def _limit_files(self, pid: int) -> None:
        """Through a program, since even root may lack the right to limit another user's process."""
        self._spawn("prlimit", f"--pid={pid}", "--fsize=1048576:").wait()

    def _serve(self) -> None:
        settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "", "max_connections": 300}
        settings["fsync"] = "off"  # the machine does not crash, so what it has cached is safe
        options = [f"--{name}={value}" for name, value in settings.items()]

        def is_up() -> bool:
            if self._server is None or self._server.poll() is not None:  # its port may not be free yet
                self._server = self._spawn(self._bin / "postgres", "-D", self._data, "-p", self._port, *options)
            with suppress(psycopg.OperationalError), psycopg.connect(self.url, connect_timeout=5):
                return True
            return False

        if not wait_until(is_up, START_SECONDS, every=0.2):
            raise CannotRun(f"PostgreSQL did not start; see {self._log}")

    def _stop(self, number: signal.Signals) -> None:
        if self._server:
            self._server.send_signal(number)
            self._server.wait()

    def _spawn(self, *command: object) -> subprocess.Popen[bytes]:
        with self._log.open("ab") as log:
            return subprocess.Popen(
                list(map(str, command)), cwd="/", env={"PATH": os.defpath}, stdout=log, stderr=log, **self._as_owner
            )


def _binaries() -> Path:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if initdb := debian[-1] if debian else shutil.which("initdb"):
        return Path(initdb).resolve().parent
    raise CannotRun("PostgreSQL's initdb was not found. Install PostgreSQL, or pass --database sqlite")


def _owner() -> dict[str, Any]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return {}
    account = pwd.getpwnam("nobody")
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


def _children(parent: int) -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == parent:
                found.append(int(stat.parent.name))
    return found


DATABASES = {each.name: each for each in (SQLite, PostgreSQL)}
