"""Turning the slots that are due into runs and polls."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.config.fields import ConfigError
from bot.config.triggers import TriggerSpec
from bot.engine.due import NOT_BEING_POLLED
from bot.engine.polls import Poll, Polls, is_free
from bot.engine.slot_count import TICK, count_slots, last_slot
from bot.runs.ending import keep_or_merge
from bot.runs.services import Services
from bot.schedule import Cron, Every, Hours, Once, Schedule, describe_duration, next_slot
from bot.store import prepared
from bot.store.database import signal
from bot.store.runs import DUE, UNFINISHED
from bot.store.tables import Outcome, Phase, Run, Trigger
from bot.triggers import health
from bot.triggers.looks import ON_TIME
from bot.triggers.scheduling import add_trigger_run, run_columns
from bot.triggers.spec import typed

BATCH = 100  # triggers in one transaction
LOOK_AGAIN = timedelta(minutes=1)

_OF_SLOT = select(Run.id).where(Run.trigger_id == bindparam("trigger"), Run.slot == bindparam("slot"))


def fire_due(services: Services, polls: Polls | None) -> None:
    """Fire one batch. The row lock, with `next_fire_at` or `polled_by`, gives each slot to exactly one process."""
    with services.db.write() as session:
        now = services.clock.now()
        due = select(Trigger).where(col(Trigger.next_fire_at) <= now, NOT_BEING_POLLED)
        batch = due.order_by(col(Trigger.next_fire_at)).limit(BATCH).with_for_update(skip_locked=True)
        triggers = session.exec(batch).all()
        everything_off = health.all_off(session, services.settings) if triggers else None
        unfinished = _unfinished(session, [trigger.lane for trigger in triggers])
        claimed = []
        for trigger in (each for each in triggers if each.lane in unfinished):  # the others at the next tick
            off = everything_off or health.switched_off(trigger, services.settings) or health.snoozed(trigger, now)
            firing = _Firing(services, session, trigger, now, unfinished[trigger.lane])
            if poll := firing.fire(off is not None, polls.executor if polls else None):
                claimed.append(poll)
        if len(triggers) == BATCH:
            signal(session, DUE)
    if polls:
        polls.take(claimed)


def _unfinished(session: Session, lanes: list[str]) -> dict[str, list[Run]]:
    """The runs of each lane, with those that wait locked. A lane in which somebody else holds one is left out.

    Others lock runs and then triggers, so waiting for them here could deadlock.
    """
    in_lanes = select(Run).where(col(Run.lane).in_(lanes))
    waiting = in_lanes.where(col(Run.phase).in_([Phase.DUE, Phase.WAITING]))
    locked = {run.id for run in session.exec(waiting.with_for_update(skip_locked=True))}
    runs = session.exec(in_lanes.where(UNFINISHED).order_by(col(Run.id))).all()
    held = {run.lane for run in runs if run.phase != Phase.ACTIVE and run.id not in locked}
    found: dict[str, list[Run]] = {lane: [] for lane in lanes if lane not in held}
    for run in runs:
        found.get(run.lane, []).append(run)
    return found


class _Firing:
    def __init__(self, services: Services, session: Session, trigger: Trigger, now: datetime, lane: list[Run]) -> None:
        self.services, self.session, self.trigger, self.now, self.lane = services, session, trigger, now, lane

    def fire(self, off: bool, executor: str | None) -> Poll | None:
        """Returns a poll, if the slot is one and there is an `executor` to take it."""
        trigger, now = self.trigger, self.now
        slot = trigger.next_fire_at or now
        trigger.planned_at = now
        try:
            spec = self.services.catalog.spec(trigger)
        except ConfigError:  # this process lacks a variable; the run fails, and says which
            spec = None
        if spec is None or trigger.disabled_at:
            trigger.next_fire_at = now + health.LONGEST_PROBE
            if not off and is_free(self.lane, now):
                add_trigger_run(self.session, now, trigger, "probe" if spec else "schedule")
            return None
        zone = self.services.people.zone(trigger.person)
        schedule, hours = spec.cadence(zone), spec.hours(zone)
        if off:
            # A one-off time has no later slot, so it waits.
            trigger.next_fire_at = now + LOOK_AGAIN if isinstance(schedule, Once) else next_slot(schedule, hours, now)
        elif isinstance(schedule, Cron):
            self._clock_time(spec, schedule, hours, slot)
        elif hours and not hours.contains(now):
            trigger.next_fire_at = hours.next_open(now)
        elif executor and isinstance(schedule, Every) and self._can_be_polled(spec, slot):
            trigger.polled_by = executor
            return Poll(trigger, self._after_interval(schedule, hours, slot), spec.is_alert)
        else:
            trigger.next_fire_at = self._after_interval(schedule, hours, slot)
            self._run(slot)
        return None

    def _can_be_polled(self, spec: TriggerSpec, slot: datetime) -> bool:
        return typed(spec).is_polled and is_free(self.lane, self.now) and not self._has_run(slot)

    def _after_interval(self, schedule: Schedule, hours: Hours | None, slot: datetime) -> datetime | None:
        """Counted from the slot, so that intervals do not drift; but from now after downtime, so that none bunch up."""
        return next_slot(schedule, hours, slot if self.now - slot <= _slack(schedule, slot) else self.now)

    def _clock_time(self, spec: TriggerSpec, schedule: Cron, hours: Hours | None, first: datetime) -> None:
        latest = last_slot(schedule, hours, first, self.now + TICK)
        self.trigger.next_fire_at = next_slot(schedule, hours, latest)
        late = self.now - latest
        in_time = late <= ON_TIME or (late <= spec.catch_up and (hours is None or hours.contains(self.now)))
        end = latest if in_time else latest + TICK
        if first < end:
            reason = f"Ambient was not running then, and catches up once, within {describe_duration(spec.catch_up)}"
            missed = last_slot(schedule, hours, first, end), count_slots(schedule, hours, first, end)
            self._record(Outcome.MISSED, reason, first, *missed)
        if in_time:
            self._run(latest)

    def _run(self, slot: datetime) -> None:
        self.trigger.last_slot_at = slot
        if deferred := next((run for run in self.lane if run.outcome == Outcome.DEFERRED), None):
            deferred.count, deferred.last_for = deferred.count + 1, slot
            if deferred.updated_at.date() < self.now.date():  # there is money again, and this slot wants it now
                deferred.due_at = deferred.updated_at = self.now
        elif ahead := next((run for run in self.lane if run.phase == Phase.DUE and run.slot), None):
            if ahead.turn == 0:  # it has not begun, so it can stand for the newer slot
                slot, ahead.scheduled_for, ahead.last_for = ahead.scheduled_for, slot, slot
            self._record(Outcome.SKIPPED, "an earlier run had not finished", slot, slot, 1)
        elif not self._has_run(slot):
            add_trigger_run(self.session, self.now, self.trigger, "schedule", slot=slot, scheduled_for=slot)

    def _has_run(self, slot: datetime) -> bool:
        """A slot comes round twice only when the clock was set back."""
        return prepared.execute(self.session, _OF_SLOT, trigger=self.trigger.id, slot=slot).first() is not None

    def _record(self, outcome: Outcome, reason: str, first: datetime, last: datetime, count: int) -> None:
        run = Run(
            **run_columns(self.trigger),
            woke_by="schedule",
            phase=Phase.DONE,
            outcome=outcome,
            reason=reason,
            scheduled_for=first,
            last_for=last,
            count=count,
            updated_at=self.now,
        )
        keep_or_merge(self.session, run)


def _slack(schedule: Schedule, slot: datetime) -> timedelta:
    following = schedule.next_after(slot)
    return (following - slot) / 2 if following else timedelta(0)
