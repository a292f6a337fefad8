"""Faults at an exact point. A window as narrow as that between a post and its record is seldom hit by chance."""

import signal
from contextlib import suppress
from pathlib import Path

SIGNALS = (signal.SIGKILL, signal.SIGSTOP)


class Traps:
    """An armed trap is a file. The first process to reach its point deletes it, and sends itself the signal."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def arm(self, point: str, number: signal.Signals) -> None:
        self._file(point, number).touch()

    def is_armed(self, point: str, number: signal.Signals) -> bool:
        return self._file(point, number).exists()

    def disarm(self, point: str, number: signal.Signals) -> bool:
        """True for the one caller that found it armed."""
        with suppress(FileNotFoundError):
            self._file(point, number).unlink()
            return True
        return False

    def pass_by(self, point: str) -> None:
        for number in SIGNALS:
            if self.disarm(point, number):
                signal.raise_signal(number)

    def _file(self, point: str, number: signal.Signals) -> Path:
        return self._folder / f"{number.name} {point}"
