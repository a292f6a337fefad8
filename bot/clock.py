"""Time is passed in, so that tests and simulation can run a month in a moment."""

from datetime import UTC, datetime, timedelta
from typing import Protocol


class Clock(Protocol):
    def now(self) -> datetime:
        """The current time, in UTC."""


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)


class VirtualClock:
    """A clock that moves only when told to."""

    def __init__(self, start: datetime) -> None:
        self._now = start.astimezone(UTC)

    def now(self) -> datetime:
        return self._now

    def set(self, time: datetime) -> None:
        self._now = time.astimezone(UTC)

    def advance(self, by: timedelta) -> None:
        self._now += by


def iso(time: datetime) -> str:
    """A time as JSON output gives it: UTC, ISO 8601, whole seconds."""
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def next_utc_day(time: datetime) -> datetime:
    """When the caps start afresh."""
    return time.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
