"""Calling a function again and again, on a thread of its own."""

import logging
import threading
from collections.abc import Callable

log = logging.getLogger(__name__)


class Timer:
    """It waits on the monotonic clock, so it carries on when the wall clock is set back, and it can be woken early."""

    def __init__(self, name: str, seconds: float, call: Callable[[], object]) -> None:
        self._name, self._seconds, self._call = name, seconds, call
        self._woken = threading.Event()
        self._stopped = False
        self._thread = threading.Thread(target=self._loop, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def stop(self, wait_seconds: float = 1.0) -> None:
        self._stopped = True
        self._woken.set()
        self._thread.join(wait_seconds)

    def _loop(self) -> None:
        last_error = ""
        while not self._stopped:
            self._woken.clear()
            try:
                self._call()
                last_error = ""
            except Exception as error:  # a database that is down would otherwise fill the log
                if repr(error) != last_error:
                    log.exception("The %s failed, and will be tried again", self._name)
                last_error = repr(error)
            if not self._stopped:
                self._woken.wait(self._seconds)
