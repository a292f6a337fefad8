"""Keeping a process's many threads to a few connections. PostgreSQL allows 100 in all, and small plans 20."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Throttle:
    """A limit that gives way. A full pool would deadlock threads that need a second connection, and while a frozen
    peer's row lock holds up all the others, the heartbeat must still get through.
    """

    def __init__(self, count: int, patience_seconds: float) -> None:
        self._free = threading.Semaphore(count)
        self._patience = patience_seconds
        self._holders: set[int] = set()

    @contextmanager
    def admit(self) -> Iterator[None]:
        thread = threading.get_ident()
        if thread in self._holders or not self._free.acquire(timeout=self._patience):
            yield
            return
        self._holders.add(thread)
        try:
            yield
        finally:
            self._holders.discard(thread)
            self._free.release()
