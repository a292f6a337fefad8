"""A time limit for a whole request, which closes its connection when it passes.

A library's `timeout` is for each read, so a server that sends a byte a second never meets it. Put the request inside
`Deadline`, whatever the library is (httpx2, the Anthropic SDK, urllib, smtplib, imaplib):

    try:
        with Deadline(30):
            reply = client.get(url, headers=NO_KEEP_ALIVE, timeout=30)
    except DeadlinePassed as error:
        ...  # error.__cause__ is what the library made of the cut, which tells whether the request had gone out

It covers the connections that are opened inside the block, from the first packet, so TLS handshakes too. One from a
pool is not covered: a client that outlives the block must send NO_KEEP_ALIVE. Looking up a host's name cannot be cut
short, but nothing connects once the time is up. Deadlines nest, and follow work into threads that copy the context.
"""

import socket
import sys
import threading
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from types import TracebackType
from typing import Any, Self

NO_KEEP_ALIVE = {"Connection": "close"}

_current: ContextVar[tuple["Deadline", ...]] = ContextVar("deadlines", default=())


class DeadlinePassed(TimeoutError):
    """Raised even if the block ended without an error, since a reply that was cut can look complete."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"it took longer than {seconds:g} s")
        self.seconds = seconds


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.passed = False
        self._ended = threading.Event()
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] = []
        self._watcher = threading.Thread(target=self._watch, name="deadline", daemon=True)

    def __enter__(self) -> Self:
        _listen_for_connections()
        self._watcher.start()
        self._token = _current.set((*_current.get(), self))
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: TracebackType | None) -> None:
        _current.reset(self._token)
        with self._lock:
            self._ended.set()
            while self._sockets:
                self._sockets.pop().close()
        self._watcher.join()
        if self.passed and isinstance(error, Exception | None):
            raise DeadlinePassed(self.seconds) from error

    def cover(self, connection: socket.socket) -> None:
        """Called for each connection as it opens. Call it yourself for one that was open before the block."""
        with self._lock:
            if self.passed:
                raise DeadlinePassed(self.seconds)
            if not self._ended.is_set():
                # A duplicate, because TLS takes the descriptor away from the socket that it wraps.
                self._sockets.append(socket.fromfd(connection.fileno(), connection.family, connection.type))

    def _watch(self) -> None:
        wait = self.seconds
        while not self._ended.wait(wait):
            with self._lock:
                self.passed = not self._ended.is_set() or self.passed
                for connection in self._sockets:
                    with suppress(OSError):
                        connection.shutdown(socket.SHUT_RDWR)  # unlike closing, this wakes whoever waits on it
            wait = 0.1  # again, for a socket that had yet to connect


@cache
def _listen_for_connections() -> None:
    """Python's audit events are the one place where every library's connections can be seen."""

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.connect":
            for deadline in _current.get():
                deadline.cover(arguments[0])

    sys.addaudithook(hear)
