"""The threads that take a worker's polls. A poll that is slow stops counting, so that it holds up no other."""

import logging
import threading
import time
from collections import deque
from collections.abc import Sequence

from bot.engine.polls import Poll, poll
from bot.runs.services import Services

log = logging.getLogger(__name__)

AT_ONCE = 16
SLOW_SECONDS = 0.4  # less than a tick
MAX_THREADS = 500  # slow ones included


class PollThreads:
    def __init__(self, services: Services, executor: str) -> None:
        self._services, self.executor = services, executor
        self._lock = threading.Lock()
        self._waiting: deque[Poll] = deque()
        self._began: dict[threading.Thread, tuple[int, float]] = {}  # the trigger's id, and when

    def take(self, polls: Sequence[Poll]) -> None:
        """Call it at every tick, even with none."""
        with self._lock:
            for each in polls:
                (self._waiting.appendleft if each.is_alert else self._waiting.append)(each)
            fresh = sum(time.monotonic() - began < SLOW_SECONDS for _, began in self._began.values())
            for _ in range(min(len(self._waiting), AT_ONCE - fresh, MAX_THREADS - len(self._began))):
                first = self._waiting.popleft()
                thread = threading.Thread(target=self._work, args=(first,), name="poll", daemon=True)
                self._began[thread] = first.trigger.id, time.monotonic()
                thread.start()

    @property
    def trigger_ids(self) -> set[int]:
        """Of the polls that it has yet to finish."""
        with self._lock:
            return {each.trigger.id for each in self._waiting} | {id for id, _ in self._began.values()}

    def stop(self) -> None:
        with self._lock:
            self._waiting.clear()

    def _work(self, one: Poll) -> None:
        try:
            poll(self._services, one)
        except Exception:  # the next beat finds that nobody has it
            log.exception("A poll of %s broke off", one.trigger.name)
        finally:
            with self._lock:
                del self._began[threading.current_thread()]
        self.take(())
