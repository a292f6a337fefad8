"""Switching one trigger off and on, and keeping its breaks. The caller has locked the row."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, select

from bot.runs.services import Services
from bot.store import values
from bot.store.database import signal
from bot.store.runs import DUE
from bot.store.tables import Goal, Trigger
from bot.triggers import health
from bot.triggers.access import spec_of
from bot.triggers.scheduling import plan

MAX_BREAKS_KEPT = 50


class CannotResume(Exception):
    """The message says what stands in the way, in plain text."""


@dataclass(frozen=True)
class Break:
    """A stretch in which a trigger was off. It leaves no runs, so it is kept to explain the silence."""

    start: datetime
    end: datetime | None
    reason: str


def pause(session: Session, now: datetime, trigger: Trigger, by: str) -> bool:
    """False if it was paused already. `by` ends the sentence "it was paused by"."""
    if trigger.paused_by:
        return False
    trigger.paused_by, trigger.next_fire_at = by, None
    set_break(session, trigger.id, now, f"it was paused by {by}")
    return True


def snooze(session: Session, now: datetime, trigger: Trigger, by: str, until: datetime) -> None:
    trigger.snoozed_until = until
    if not trigger.paused_by:
        set_break(session, trigger.id, now, f"it was snoozed by {by}", until)


def unsnooze(session: Session, now: datetime, trigger: Trigger) -> None:
    """Unlike `resume`, it leaves a pause and failures as they are."""
    trigger.snoozed_until = None
    if not trigger.paused_by:
        set_break(session, trigger.id, now, None)
    signal(session, DUE)


def resume(session: Session, services: Services, trigger: Trigger) -> bool:
    """End a pause or a snooze, and forgive failures. False if there was none of these. Raises CannotResume."""
    now = services.clock.now()
    if not trigger.enabled:
        raise CannotResume(f"{trigger.name} says enabled: false in {trigger.file}, line {trigger.line}. Change that.")
    goal = session.exec(select(Goal).where(Goal.trigger_id == trigger.id, Goal.status == "paused")).first()
    if goal:
        raise CannotResume(f"Its goal is paused. To carry on with it: ambient goals resume {goal.id}")
    spec = spec_of(services, trigger)
    if spec is None:
        raise CannotResume(f"The entry of {trigger.name} cannot be read here; ambient check says why.")
    stopped = trigger.paused_by or trigger.disabled_at
    changed = stopped or trigger.failures or health.snoozed(trigger, now)
    trigger.paused_by = trigger.snoozed_until = None
    health.forgive(session, trigger)
    set_break(session, trigger.id, now, None)
    if stopped:
        plan(trigger, spec, services.people.zone(trigger.person), now)
        signal(session, DUE)
    return bool(changed)


def still_off(session: Session, services: Services, trigger: Trigger) -> str | None:
    """Why it does not run although its own pause or snooze has ended, if that is so."""
    return health.all_off(session, services.settings) or health.switched_off(trigger, services.settings)


def break_at(session: Session, trigger: Trigger, time: datetime) -> Break | None:
    for start, end, reason in (*values.get(session, _key(trigger.id), []), *values.get(session, _key(None), [])):
        found = Break(datetime.fromisoformat(start), datetime.fromisoformat(end) if end else None, reason)
        if found.start <= time and (found.end is None or time < found.end):
            return found
    return None


def set_break(
    session: Session, trigger_id: int | None, now: datetime, reason: str | None, until: datetime | None = None
) -> None:
    """End the break that is under way, and begin another if there is a `reason`. With no id, that of everything."""
    kept = values.get(session, _key(trigger_id), [])
    if kept and (kept[-1][1] is None or datetime.fromisoformat(kept[-1][1]) > now):
        kept[-1][1] = now
    if reason:
        kept.append([now, until, reason])
    if kept:
        values.put(session, _key(trigger_id), kept[-MAX_BREAKS_KEPT:])


def _key(trigger_id: int | None) -> str:
    return f"breaks:{trigger_id or 'all'}"
