"""Carrying on after the clock was set back, when plans made in the false future would never come due."""

import logging
from contextlib import suppress
from datetime import timedelta

from sqlmodel import col, select, update

from bot.agent.job import Services
from bot.config.fields import ConfigError
from bot.store.tables import Message, Run, Trigger
from bot.triggers.plan import plan

log = logging.getLogger(__name__)

SKEW = timedelta(minutes=5)  # between the clocks of several hosts
# Slots that ran up to this far ahead are not run again. Those beyond it ran on a wrong clock, and are still to come.
STILL_DONE = timedelta(days=1)


def rewind(services: Services) -> None:
    log.warning("The clock was set back; planning the triggers afresh")
    with services.db.write() as session:
        now = services.clock.now()
        for trigger in session.exec(select(Trigger).where(col(Trigger.planned_at) > now + SKEW).with_for_update()):
            for name in ("last_slot_at", "last_run_at", "last_ok_at", "last_read_at"):
                if (time := getattr(trigger, name)) and time > now and not _is_spent_one_off(trigger, name):
                    setattr(trigger, name, now)
            trigger.planned_at = now
            if trigger.disabled_at:
                trigger.next_fire_at = trigger.next_fire_at and now
                continue
            with suppress(ConfigError):
                plan(trigger, services.catalog.spec(trigger), services.people.zone(trigger.person), now)
        for run in session.exec(select(Run).where(col(Run.updated_at) > now + SKEW).with_for_update()):
            run.due_at = run.due_at and now + (run.due_at - run.updated_at)
            run.updated_at = now
        session.exec(update(Run).where(col(Run.slot) > now + STILL_DONE).values(slot=None))
        session.exec(update(Message).where(col(Message.due_at) > now + STILL_DONE).values(due_at=now))


def _is_spent_one_off(trigger: Trigger, column: str) -> bool:
    return column == "last_slot_at" and trigger.next_fire_at is None and "at" in trigger.spec
