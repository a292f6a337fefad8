"""Carrying on after the clock was set back, when plans made in the false future would never come due."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta

from sqlmodel import col, or_, select, update

from bot.config.fields import ConfigError
from bot.delivery.slack import LONGEST_RETRY_AFTER
from bot.engine.due import Due
from bot.loose_ends import alerts
from bot.runs.services import Services
from bot.store.tables import Approval, Message, Run, Thread, Trigger
from bot.triggers.scheduling import plan

log = logging.getLogger(__name__)

SKEW = timedelta(minutes=5)  # between the clocks of several hosts
# Slots that ran up to this far ahead are not run again. Those beyond it ran on a wrong clock, and are still to come.
STILL_DONE = timedelta(days=1)
LONGEST_WAIT = timedelta(seconds=LONGEST_RETRY_AFTER)  # of a message that is not held


def was_set_back(due: Due, now: datetime) -> bool:
    """The rows say so, and not the clock: their writer may be gone, or may commit only after a rewind."""
    latest = due.last_planned, due.last_run_change, due.last_message and due.last_message - LONGEST_WAIT
    return any(time and time > now + SKEW for time in latest)


def rewind(services: Services) -> None:
    log.warning("The clock was set back; planning the triggers afresh")
    with services.db.write() as session:
        now = services.clock.now()
        # Runs before triggers, and each by id, as all others lock them.
        for run in session.exec(
            select(Run).where(col(Run.updated_at) > now + SKEW).order_by(col(Run.id)).with_for_update()
        ):
            run.due_at = run.due_at and now + (run.due_at - run.updated_at)
            run.updated_at = now
        session.exec(update(Run).where(col(Run.slot) > now + STILL_DONE).values(slot=None))
        ahead = or_(col(Trigger.planned_at) > now + SKEW, col(Trigger.last_run_at) > now + SKEW)
        for trigger in session.exec(select(Trigger).where(ahead).order_by(col(Trigger.id)).with_for_update()):
            alerts.set_back(session, now, trigger)
            for name in ("last_slot_at", "last_run_at", "last_ok_at", "last_read_at"):
                if (time := getattr(trigger, name)) and time > now and not _is_spent_one_off(trigger, name):
                    setattr(trigger, name, now)
            trigger.planned_at = now
            if trigger.disabled_at:
                trigger.next_fire_at = trigger.next_fire_at and now
                continue
            with suppress(ConfigError):
                plan(trigger, services.catalog.spec(trigger), services.people.zone(trigger.person), now)
        for name in ("last_message_at", "last_follow_up_at"):
            session.exec(update(Thread).where(getattr(Thread, name) > now + SKEW).values({name: now}))
        for card in session.exec(select(Approval).where(col(Approval.created_at) > now + SKEW).with_for_update()):
            card.due_at, card.created_at = card.due_at and now + (card.due_at - card.created_at), now
        too_far = or_(col(Message.status) != "held", col(Message.due_at) > now + STILL_DONE)
        session.exec(update(Message).where(col(Message.due_at) > now + SKEW, too_far).values(due_at=now))


def _is_spent_one_off(trigger: Trigger, column: str) -> bool:
    return column == "last_slot_at" and trigger.next_fire_at is None and "at" in trigger.spec
