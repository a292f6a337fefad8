"""Turning the slots that are due into runs."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.config.fields import ConfigError
from bot.config.triggers import TriggerSpec
from bot.engine.results import merge_into_previous
from bot.runs.job import Services
from bot.schedule import Cron, Hours, Once, Schedule, describe_duration, next_slot
from bot.store import prepared
from bot.store.tables import Outcome, Phase, Run, Trigger
from bot.triggers import health
from bot.triggers.looks import ON_TIME
from bot.triggers.scheduling import add_trigger_run, run_columns

BATCH = 100  # triggers in one transaction
MAX_COUNTED = 2000  # missed slots are counted one by one, so a year of `* * * * *` must stop somewhere
LOOK_AGAIN = timedelta(minutes=1)

_OF_SLOT = select(Run.id).where(Run.trigger_id == bindparam("trigger"), Run.slot == bindparam("slot"))


def fire_due(services: Services) -> int:
    """Fire one batch. The row lock and the move of `next_fire_at` give each slot to exactly one process."""
    with services.db.write() as session:
        now = services.clock.now()
        due = select(Trigger).where(col(Trigger.next_fire_at) <= now).order_by(col(Trigger.next_fire_at))
        triggers = session.exec(due.limit(BATCH).with_for_update(skip_locked=True)).all()
        everything_off = health.all_off(session, services.settings) if triggers else None
        unfinished = _unfinished(session, [trigger.lane for trigger in triggers])
        for trigger in triggers:
            off = everything_off or health.switched_off(trigger, services.settings) or health.snoozed(trigger, now)
            _Firing(services, session, trigger, now, unfinished.get(trigger.lane, [])).fire(off is not None)
    return len(triggers)


def _unfinished(session: Session, lanes: list[str]) -> dict[str, list[Run]]:
    found: dict[str, list[Run]] = {}
    waiting = select(Run).where(col(Run.lane).in_(lanes), col(Run.phase).in_([Phase.DUE, Phase.WAITING]))
    for run in session.exec(waiting.with_for_update()):
        found.setdefault(run.lane, []).append(run)
    return found


class _Firing:
    def __init__(self, services: Services, session: Session, trigger: Trigger, now: datetime, lane: list[Run]) -> None:
        self.services, self.session, self.trigger, self.now, self.lane = services, session, trigger, now, lane

    def fire(self, off: bool) -> None:
        trigger, now = self.trigger, self.now
        slot = trigger.next_fire_at or now
        trigger.planned_at = now
        try:
            spec = self.services.catalog.spec(trigger)
        except ConfigError:  # this process lacks a variable; the run fails, and says which
            spec = None
        if spec is None or trigger.disabled_at:
            trigger.next_fire_at = now + health.LONGEST_PROBE
            if not off and not self.lane:
                add_trigger_run(self.session, now, trigger, "probe" if spec else "schedule")
            return
        zone = self.services.people.zone(trigger.person)
        schedule, hours = spec.cadence(zone), spec.hours(zone)
        if off:
            # A one-off time has no later slot, so it waits.
            trigger.next_fire_at = now + LOOK_AGAIN if isinstance(schedule, Once) else next_slot(schedule, hours, now)
        elif isinstance(schedule, Cron):
            self._clock_time(spec, schedule, hours, slot)
        elif hours and not hours.contains(now):
            trigger.next_fire_at = hours.next_open(now)
        else:
            trigger.next_fire_at = self._after_interval(schedule, hours, slot)
            self._run(slot)

    def _after_interval(self, schedule: Schedule, hours: Hours | None, slot: datetime) -> datetime | None:
        """Counted from the slot, so that intervals do not drift; but from now after downtime, so that none bunch up."""
        return next_slot(schedule, hours, slot if self.now - slot <= _slack(schedule, slot) else self.now)

    def _clock_time(self, spec: TriggerSpec, schedule: Cron, hours: Hours | None, first: datetime) -> None:
        slots, upcoming = [first], next_slot(schedule, hours, first)
        while upcoming and upcoming <= self.now:
            slots.append(upcoming)
            after = max(upcoming, self.now - spec.catch_up) if len(slots) >= MAX_COUNTED else upcoming
            upcoming = next_slot(schedule, hours, after)
        self.trigger.next_fire_at = upcoming
        late = self.now - slots[-1]
        in_time = late <= ON_TIME or (late <= spec.catch_up and (hours is None or hours.contains(self.now)))
        if missed := slots[:-1] if in_time else slots:
            reason = f"Ambient was not running then, and catches up once, within {describe_duration(spec.catch_up)}"
            self._record(Outcome.MISSED, reason, missed)
        if in_time:
            self._run(slots[-1])

    def _run(self, slot: datetime) -> None:
        self.trigger.last_slot_at = slot
        if deferred := next((run for run in self.lane if run.outcome == Outcome.DEFERRED), None):
            deferred.count, deferred.last_for = deferred.count + 1, slot
            if deferred.updated_at.date() < self.now.date():  # there is money again, and this slot wants it now
                deferred.due_at = deferred.updated_at = self.now
        elif ahead := next((run for run in self.lane if run.phase == Phase.DUE and run.slot), None):
            if ahead.turn == 0:  # it has not begun, so it can stand for the newer slot
                slot, ahead.scheduled_for, ahead.last_for = ahead.scheduled_for, slot, slot
            self._record(Outcome.SKIPPED, "an earlier run had not finished", [slot])
        elif not self._has_run(slot):
            add_trigger_run(self.session, self.now, self.trigger, "schedule", slot=slot, scheduled_for=slot)

    def _has_run(self, slot: datetime) -> bool:
        """A slot comes round twice only when the clock was set back."""
        return prepared.execute(self.session, _OF_SLOT, trigger=self.trigger.id, slot=slot).first() is not None

    def _record(self, outcome: Outcome, reason: str, slots: list[datetime]) -> None:
        run = Run(
            **run_columns(self.trigger),
            woke_by="schedule",
            phase=Phase.DONE,
            outcome=outcome,
            reason=reason,
            scheduled_for=slots[0],
            last_for=slots[-1],
            count=len(slots),
            updated_at=self.now,
        )
        if not merge_into_previous(self.session, run):
            self.session.add(run)


def _slack(schedule: Schedule, slot: datetime) -> timedelta:
    following = schedule.next_after(slot)
    return (following - slot) / 2 if following else timedelta(0)
