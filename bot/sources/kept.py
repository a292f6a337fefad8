"""What is kept in memory between looks, within a bound."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any


class Kept:
    """Forgets what was used longest ago once the sizes add up to more than `max_bytes`."""

    OVERHEAD = 1_000  # charged to each entry, so that many tiny ones are bounded too

    def __init__(self, max_bytes: int) -> None:
        self._room = max_bytes
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Any, size: int = 0) -> None:
        with self._lock:
            self._room += self._entries.pop(key, (None, 0))[1] - size - self.OVERHEAD
            self._entries[key] = value, size + self.OVERHEAD
            while self._room < 0:
                self._room += self._entries.popitem(last=False)[1][1]
