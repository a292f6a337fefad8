"""Triggers that people asked for in chat. Each is one person's, and posts to them alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice, pairwise, takewhile
from typing import Any

from sqlmodel import Session, col, select

from bot.config.triggers import parse_trigger
from bot.loose_ends import reminding, stopping
from bot.people.directory import People
from bot.runs.services import Services
from bot.schedule import Schedule
from bot.store import values
from bot.store.catalog import digest
from bot.store.runs import UNFINISHED
from bot.store.tables import Approval, Json, LooseEnd, Run, Trigger
from bot.triggers import watches

MAX_EACH = 10  # schedules, reminders and cards that wait, for one person
MIN_GAP = timedelta(minutes=15)
_SLOTS_CHECKED = 100
_NAME = re.compile(r"(reminder|schedule)-([0-9]{1,18})-[0-9a-f]{4}")


@dataclass(frozen=True)
class Asked:
    name: str
    what: str
    when: str  # in English
    next_run: datetime | None


@dataclass(frozen=True)
class Origin:
    noun: str  # reminder or schedule
    run_id: int  # of the answer that set it


def name_for(origin: Origin, arguments: Json) -> str:
    """The same if the call is repeated after a crash. It tells nothing, as names are widely listed."""
    return f"{origin.noun}-{origin.run_id}-{digest(arguments)[:4]}"


def origin_of(name: str) -> Origin | None:
    """None for a name that `name_for` did not give."""
    match = _NAME.fullmatch(name)
    return Origin(match[1], int(match[2])) if match else None


def of_person(session: Session, person: str) -> list[Trigger]:
    return still_to_run(session, Trigger.person == person)


def still_to_run(session: Session, *where: Any) -> list[Trigger]:
    """The cadence of a goal is not among them."""
    under_way = select(Run.id).where(Run.trigger_id == Trigger.id, UNFINISHED).exists()
    query = select(Trigger).where(
        *where,
        col(Trigger.person).is_not(None),
        Trigger.type == "cron",
        col(Trigger.file).is_(None),
        col(Trigger.maker).is_(None),
        col(Trigger.removed_at).is_(None),
    )
    waits = col(Trigger.next_fire_at).is_not(None) | under_way
    switched_off = col(Trigger.paused_by).is_not(None) | col(Trigger.disabled_at).is_not(None)
    return list(session.exec(query.where(waits | switched_off).order_by(col(Trigger.id))))


def is_spent(trigger: Trigger) -> bool:
    """Whether it is a reminder or a schedule for one time, which has come."""
    is_off = trigger.paused_by or trigger.disabled_at
    return trigger.type == "cron" and not (trigger.file or trigger.maker or trigger.next_fire_at or is_off)


def describe(trigger: Trigger, people: People) -> Asked:
    spec = parse_trigger(trigger.spec)
    when = spec.cadence(people.zone(trigger.person)).describe()
    return Asked(trigger.name, text_of(trigger), when, trigger.next_fire_at)


def text_of(trigger: Trigger) -> str:
    """What a reminder says, or what a schedule asks of the model."""
    return str(trigger.spec.get("prompt") or trigger.spec.get("vars", {}).get("text", ""))


def has_room(session: Session, person: str) -> bool:
    """Holds the person's count still to the end of the transaction."""
    values.lock(session, f"schedules:{person}")
    waiting = select(Approval.id).where(
        Approval.kind == "schedule", Approval.status == "pending", Approval.person == person
    )
    theirs = [*of_person(session, person), *reminding.pending_of(session, person), *session.exec(waiting)]
    return len(theirs) < MAX_EACH


def of_messages(session: Session, person: str) -> list[Asked]:
    """Their reminders of a message that may go unanswered."""
    return [
        Asked(_name_of(end), f"if nobody has answered: {end.title}", "once", end.due_at)
        for end in reminding.pending_of(session, person)
    ]


def _name_of(end: LooseEnd) -> str:
    return f"unanswered-{end.id}"


def delete(session: Session, services: Services, person: str, name: str) -> bool:
    if ids := [end.id for end in reminding.pending_of(session, person) if _name_of(end) == name.strip().lower()]:
        return bool(stopping.cancel(session, services, ids, person))
    trigger = next((each for each in of_person(session, person) if each.name == name.strip().lower()), None)
    if trigger is None:
        return False
    watches.remove(session, services, trigger, "its schedule was deleted")
    return True


def slots(schedule: Schedule, after: datetime) -> Iterator[datetime]:
    slot = schedule.next_after(after)
    while slot:
        yield slot
        slot = schedule.next_after(slot)


def too_often(schedule: Schedule, now: datetime, least: timedelta = MIN_GAP) -> bool:
    return any(later - slot < least for slot, later in pairwise(islice(slots(schedule, now), _SLOTS_CHECKED)))


def runs_within(schedule: Schedule, first: datetime, span: timedelta) -> int:
    """From its `first` slot on."""
    return 1 + sum(1 for _ in takewhile(lambda slot: slot < first + span, slots(schedule, first)))
