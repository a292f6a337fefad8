"""The time that the campaign's processes see. The machine's clock is never touched."""

import mmap
import struct
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

# DBOS dates its rows by the database's clock, which is the machine's. Were we ahead, they would be pruned as old.
BEGINS_AGO = timedelta(days=60)

_OFFSET = struct.Struct("d")
_machine_time = time.time  # `inside` replaces the name


class Dial:
    """One process's distance from the machine's clock, in a file that the campaign and the process both map."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            path.write_bytes(_OFFSET.pack(0))
        with path.open("r+b") as file:
            self._offset = memoryview(mmap.mmap(file.fileno(), _OFFSET.size)).cast("d")

    def set(self, seconds: float) -> None:
        self._offset[0] = seconds

    def time(self) -> float:
        return _machine_time() + self._offset[0]


class Calendar:
    """The campaign's days. Each begins at noon UTC, so that no jump of hours leaves it."""

    def __init__(self, dials: list[Dial]) -> None:
        self._dials = dials
        self._offset = -BEGINS_AGO.total_seconds()
        self._error = 0.0
        self.next_day()

    def now(self) -> datetime:
        """The right time."""
        return datetime.fromtimestamp(_machine_time() + self._offset, UTC)

    def shown(self) -> datetime:
        """The time that the processes believe in."""
        return self.now() + timedelta(seconds=self._error)

    def next_day(self) -> None:
        noon = self.now().replace(hour=12, minute=0, second=0, microsecond=0) + timedelta(days=1)
        self._offset = noon.timestamp() - _machine_time()
        self.set_wrong(timedelta())

    def set_wrong(self, by: timedelta) -> None:
        self._error = by.total_seconds()
        for dial in self._dials:
            dial.set(self._offset + self._error)

    def skew(self, dial: Dial, by: timedelta) -> None:
        dial.set(self._offset + self._error + by.total_seconds())
