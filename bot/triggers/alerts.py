"""The life of one item's alert: holding, firing, recovered, reopened. No I/O, so that every case is a small test."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from pydantic import BaseModel


class Event(StrEnum):
    CROSSED = "crossed the threshold"
    STILL = "still over the threshold"
    REOPENED = "crossed again"
    RECOVERED = "recovered"


class Alert(BaseModel, frozen=True):
    held: float | None = None  # seconds for which the condition was seen to hold, while it is not yet firing
    firing: bool = False
    alerted_at: datetime | None = None
    thread: int | None = None  # the message that announced it
    open: bool = False  # the last word in that thread is that it is firing
    reopened: bool = False


@dataclass(frozen=True)
class Rule:
    wait: timedelta  # `for`
    cooldown: timedelta | None
    slack: timedelta  # looks jitter, and a moment's shortfall must not cost a whole interval

    def step(self, alert: Alert, holds: bool, now: datetime, observed: timedelta) -> tuple[Alert, Event | None]:
        """`observed` is the time since the last look, or 0 if the condition was out of sight meanwhile."""
        cooling = self._cooling(alert, now)
        if not holds:
            # Once reopened it may be flapping, so it is not called recovered until the cooldown has ended.
            recovered = alert.open and not (alert.reopened and cooling)
            calm = alert.model_copy(update={"held": None, "firing": False, "open": alert.open and not recovered})
            return calm if cooling else Alert(), Event.RECOVERED if recovered else None
        announced = Alert(firing=True, alerted_at=now, open=True)
        if alert.firing:
            return (announced, Event.STILL) if self.cooldown and not cooling else (alert, None)
        held = 0.0 if alert.held is None else alert.held + observed.total_seconds()
        if self.wait and held + self.slack.total_seconds() < self.wait.total_seconds():
            return alert.model_copy(update={"held": held}), None
        if not cooling:
            return announced, Event.CROSSED
        again = alert.model_copy(update={"held": None, "firing": True, "open": True, "reopened": True})
        return again, None if alert.reopened else Event.REOPENED

    def kept_back(self, alert: Alert) -> Alert:
        """For an item that is snoozed: as it was, but ready to speak at the first look after the snooze."""
        return alert if alert.firing else alert.model_copy(update={"held": self.wait.total_seconds()})

    def gone(self, alert: Alert, now: datetime) -> Alert:
        """It clears silently, but its cooldown stands, should it come back."""
        if not self._cooling(alert, now):
            return Alert()
        return alert.model_copy(update={"held": None, "firing": False, "open": False})

    def _cooling(self, alert: Alert, now: datetime) -> bool:
        return bool(self.cooldown and alert.alerted_at and abs(now - alert.alerted_at) + self.slack < self.cooldown)
