"""Keeping one slow source from taking all the threads that work on runs."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

AT_ONCE = 8  # runs in one source
SLOW_SECONDS = 1.0


class SourceBusy(Exception):
    """As many runs as may are waiting for this source, and it is slow."""


class LookLimit:
    def __init__(self) -> None:
        self._left = threading.Condition()
        self._entered: dict[str, list[float]] = {}  # by source, when each of the runs in it began

    @contextmanager
    def enter(self, source: str) -> Iterator[None]:
        """Waits its turn at a quick source. Raises SourceBusy at a slow one."""
        with self._left:
            inside = self._entered.setdefault(source, [])
            while len(inside) >= AT_ONCE:
                patience = inside[-1] + SLOW_SECONDS - time.monotonic()
                if patience <= 0:
                    raise SourceBusy
                self._left.wait(patience)
            inside.append(began := time.monotonic())
        try:
            yield
        finally:
            with self._left:
                inside.remove(began)
                self._left.notify_all()
