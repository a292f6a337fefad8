"""The slots that lie ahead of a trigger."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlmodel import Session, select

from bot.operations.access import spec_of
from bot.operations.ambient import Ambient
from bot.schedule import Every, Hours, Once, Schedule, next_slot
from bot.store.runs import DEFERRED
from bot.store.tables import Run, Trigger
from bot.triggers import health

_TICK = timedelta(microseconds=1)


def slots_of(ambient: Ambient, trigger: Trigger) -> Iterator[datetime]:
    """When it will run, if nothing changes. The free checks of a disabled trigger are not runs."""
    slot, spec = trigger.next_fire_at, spec_of(ambient, trigger)
    if slot is None or spec is None or trigger.disabled_at or health.switched_off(trigger, ambient.settings):
        return
    zone = ambient.people.zone(trigger.person)
    schedule, hours, wakes = spec.cadence(zone), spec.hours(zone), trigger.snoozed_until
    if wakes and slot < wakes:
        slot = _after_snooze(schedule, hours, slot, wakes)
    while slot:
        yield slot
        slot = next_slot(schedule, hours, slot)


def deferrals(session: Session) -> dict[int | None, Run]:
    """The deferred run of each trigger that has one, by the trigger's id."""
    deferred = select(Run).where(DEFERRED)
    return {run.trigger_id: run for run in session.exec(deferred)}


def next_run(ambient: Ambient, trigger: Trigger, deferred: Run | None) -> datetime | None:
    """A deferred run takes in the slots of its own day, and goes with the first of a later one."""
    slots = slots_of(ambient, trigger)
    if deferred is None or health.switched_off(trigger, ambient.settings):
        return next(slots, None)
    later = (slot for slot in slots if slot.date() > deferred.updated_at.date())
    return min(filter(None, [deferred.due_at, next(later, None)]), default=None)


def _after_snooze(schedule: Schedule, hours: Hours | None, slot: datetime, wakes: datetime) -> datetime | None:
    if isinstance(schedule, Once):
        return wakes
    if isinstance(schedule, Every):
        return next_slot(schedule, hours, wakes - _TICK - (wakes - _TICK - slot) % schedule.interval)
    return next_slot(schedule, hours, wakes - _TICK)
