"""The `ambient run` processes of one installation. Signals go only through the handles of processes started here."""

import os
import resource
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from chaos.clocks import Dial
from chaos.traps import Traps

ROOT = Path(__file__).resolve().parent.parent
READY = b" is running, with "
RESTART_SECONDS = 0.3
COMMAND_SECONDS = 30


class Member:
    """One place in the fleet. Like a service manager, it starts a new process whenever the last has ended."""

    def __init__(self, name: str, folder: Path, environ: Mapping[str, str], guard: str | None) -> None:
        self.name, self._folder, self._environ = name, folder, environ
        self.dial = Dial(folder / f"{name}.dial")
        self.log = folder / f"{name}.log"
        self.ready = False
        self.deaths: list[int] = []  # the exit codes of processes that were running, and that nobody ended
        self._arguments = [f"{name}.dial", "traps", *([f"--without={guard}"] if guard else [])]
        self._file_limit = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = False
        self.may_start = threading.Event()
        self.may_start.set()
        self._keeper = threading.Thread(target=self._keep, daemon=True)

    def start(self) -> None:
        self._keeper.start()

    def send(self, number: signal.Signals) -> None:
        with self._lock:
            if self._process:
                if number in (signal.SIGKILL, signal.SIGTERM):
                    self.ready = False
                self._process.send_signal(number)

    def run_command(self, *command: str) -> None:
        """As somebody would type it on this member's machine."""
        with self._start(*command) as process, (self._folder / "commands.log").open("ab") as log:
            overdue = threading.Timer(COMMAND_SECONDS, process.kill)
            overdue.start()
            log.writelines(process.stdout or ())
            overdue.cancel()

    def limit_files(self, size: int) -> None:
        """Writes past `size` bytes of any file fail, in this process and those that follow it."""
        with self._lock:
            self._file_limit = size
            self._apply_limit()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self.may_start.set()
        self.send(signal.SIGKILL)
        if self._keeper.is_alive():
            self._keeper.join()

    def _apply_limit(self) -> None:
        if self._process and self._process.poll() is None:
            hard = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
            with suppress(ProcessLookupError):
                resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, (self._file_limit, hard))

    def _keep(self) -> None:
        with self.log.open("ab", buffering=0) as log:
            while process := self._spawn():
                with process:
                    for line in process.stdout or ():  # a pipe, so that the log is whole when the disk is "full"
                        log.write(line)
                        self.ready |= READY in line
                    code = process.wait()
                if self.ready and code not in (0, -signal.SIGKILL):
                    self.deaths.append(code)
                self.ready = False
                log.write(f"== process {process.pid} ended with {code}\n".encode())
                time.sleep(RESTART_SECONDS)

    def _spawn(self) -> subprocess.Popen[bytes] | None:
        self.may_start.wait()
        with self._lock:
            if self._closed:
                return None
            self._process = self._start("run")
            self._apply_limit()
            return self._process

    def _start(self, *command: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-m", "chaos.inside", *self._arguments, *command],
            cwd=self._folder,
            env=self._environ,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            process_group=0,
        )


class Fleet:
    """`environ` is filled in before `start`. Nothing is inherited, so no real key or address can reach a process."""

    def __init__(self, folder: Path, size: int, guard: str | None) -> None:
        (folder / "traps").mkdir()
        self.traps = Traps(folder / "traps")
        self.environ = {
            "PATH": os.defpath,
            "HOME": str(folder),
            "PYTHONPATH": str(ROOT),
            "PYTHONUNBUFFERED": "1",
            "PYTHONUTF8": "1",
        }
        self.members = [Member(f"process-{number + 1}", folder, self.environ, guard) for number in range(size)]

    @property
    def ready(self) -> bool:
        return all(member.ready for member in self.members)

    def start(self) -> None:
        for member in self.members:
            member.start()

    def send(self, number: signal.Signals) -> None:
        for member in self.members:
            member.send(number)

    @contextmanager
    def down(self) -> Iterator[None]:
        """Every process is killed, and none starts until the end."""
        for member in self.members:
            member.may_start.clear()
            member.send(signal.SIGKILL)
        try:
            yield
        finally:
            for member in self.members:
                member.may_start.set()

    def close(self) -> None:
        for member in self.members:
            member.close()
