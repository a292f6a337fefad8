"""Cancelling reminders, and the return of what was snoozed. An alert is never among them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from sqlmodel import Session, col, select

from bot.loose_ends import reminding, rows, telling
from bot.runs.services import Services
from bot.store.runs import UNFINISHED
from bot.store.tables import LooseEnd, LooseEndStatus, Message, Run, RunKind, Thread

Place = tuple[str | None, str | None]  # a channel, and the ts of a thread's root


@dataclass(frozen=True)
class Scope:
    people: Collection[str] | None  # whose; None for everybody's
    shared: bool = False  # and whatever is private to nobody
    channel: str | None = None
    thread_ts: str | None = None

    def has_person_of(self, end: LooseEnd) -> bool:
        if self.people is None or (self.shared and not end.private_to):
            return True
        return end.private_to in self.people or end.snoozed_by in self.people

    def has_place(self, place: Place) -> bool:
        return self.channel in (None, place[0]) and self.thread_ts in (None, place[1])


class Stopped(NamedTuple):
    nudges: int
    reminders: int


def stop(session: Session, services: Services, scope: Scope, by: str) -> Stopped:
    chosen = set()
    for run in session.exec(select(Run).where(Run.kind == RunKind.LOOSE_END, UNFINISHED).order_by(col(Run.id))).all():
        end = session.get(LooseEnd, reminding.Check.of(run).loose_end)
        if end and scope.has_person_of(end) and any(map(scope.has_place, _places(session, run, end))):
            chosen.add(end.id)
    cancelled = cancel(session, services, chosen, by)
    reminders = sum(end.reminds is not None for end in cancelled)
    return Stopped(len(cancelled) - reminders, reminders)


def cancel(session: Session, services: Services, end_ids: Collection[int], by: str) -> list[LooseEnd]:
    """Returns those that were still to come. One that people have been told of stays open; any other is withdrawn."""
    for end_id in sorted(end_ids):
        reminding.cancel(session, services, end_id, f"stopped by {services.people.name(by)}")
    pending = [end for end_id in sorted(end_ids) if (end := rows.lock(session, end_id)) and end.due_at]
    for end in pending:
        end.due_at = end.snoozed_by = end.snoozed_until = None
        if end.raised_at is None:
            rows.close(end, services.clock.now(), LooseEndStatus.WITHDRAWN, by)
        telling.show(session, services, end)
    return pending


def _places(session: Session, run: Run, end: LooseEnd) -> list[Place]:
    """Where its message stands, where it was asked for, and where it was told of."""
    places: list[Place] = [(end.channel, end.thread_ts or end.ts)]
    if (asked_in := reminding.Check.of(run).asked_in) and (thread := session.get(Thread, asked_in)):
        places.append((thread.channel, thread.thread_ts))
    if end.message_id and (post := session.get(Message, end.message_id)):
        places.append((post.channel, post.thread_ts or post.ts))
    return places
