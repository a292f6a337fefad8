"""Which suspects may still be nudged in their thread, or chased in a DM, after /loop-stop.

A stop is kept as its time and its scope, so it also covers messages that no look has sifted yet.
"""

from collections.abc import Collection
from datetime import datetime

from pydantic import BaseModel
from sqlmodel import Session, col, select

from bot.listening import retention
from bot.runs.services import Services
from bot.store import values
from bot.store.tables import Fate, LooseEndKind, Sifted, Sifting, Trigger

STOPS = "listening.stops"


class NudgeStop(BaseModel):
    at: datetime
    people: list[str] | None  # None for everybody
    channel: str | None
    thread_ts: str | None

    def covers(self, row: Sifted) -> bool:
        return (
            row.written_at <= self.at
            and (self.people is None or row.author in self.people)
            and self.channel in (None, row.channel)
            and self.thread_ts in (None, row.thread_ts or row.ts)
        )


def stops(session: Session) -> list[NudgeStop]:
    return [NudgeStop.model_validate(each) for each in values.get(session, STOPS, [])]


def cancel_pending(
    session: Session, services: Services, *, people: Collection[str] | None, channel: str | None, thread_ts: str | None
) -> int:
    """What they have written there so far goes only where its trigger posts. Returns how many nudges that ends."""
    listening = select(Trigger).where(Trigger.type == "listen", col(Trigger.removed_at).is_(None))
    triggers = {trigger.id: trigger for trigger in session.exec(listening)}
    if not triggers:
        return 0
    values.lock(session, STOPS)
    now = services.clock.now()
    earlier = [each for each in stops(session) if each.at > now - retention.LONGEST]
    stop = NudgeStop(at=now, people=None if people is None else list(people), channel=channel, thread_ts=thread_ts)
    values.put(session, STOPS, [each.model_dump(mode="json") for each in (*earlier, stop)])
    pending = select(Sifting).where(col(Sifting.trigger_id).in_(triggers), col(Sifting.due_at).is_not(None))
    return sum(
        stop.covers(row) and not any(each.covers(row) for each in earlier)
        for row in session.exec(pending.where(Sifting.fate == Fate.PENDING))
        if triggers[row.trigger_id].spec.get("nudge")
        or (row.kind == LooseEndKind.PROMISE and services.people.is_user(row.author or ""))
    )
