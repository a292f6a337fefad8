"""Triggers that end by themselves: after they have spoken `once`, or at their `until`.

A watch is then gone. An entry of the file is paused, until it is edited or resumed.
"""

from datetime import datetime
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from bot.config.triggers import TriggerSpec
from bot.delivery import notices, outbox
from bot.delivery.text import literal
from bot.loose_ends import alerts
from bot.runs.services import Services
from bot.runs.stop import Stop
from bot.runs.work import Ending
from bot.store.tables import Message, Outcome, Trigger
from bot.triggers import health, watches
from bot.triggers.spec import spec_of

SPOKEN, PASSED = "itself, as it has spoken once", "itself, as its last day has passed"  # who has paused it


class Overdue(Stop):
    """The run of a trigger whose `until` has come."""


def overdue(spec: TriggerSpec, user_zone: ZoneInfo, now: datetime) -> Overdue | None:
    end = spec.end(user_zone)
    return Overdue(Outcome.SKIPPED, f"it ended at {end:%Y-%m-%d %H:%M %Z}, as planned") if end and end <= now else None


def settle(ending: Ending, trigger: Trigger) -> None:
    """End the trigger, which is locked, if this was its last run. A welcome, or an answer to somebody, is not."""
    run = ending.run
    counts = ending.stop.outcome == Outcome.POSTED and run.woke_by != "welcome" and not run.input.get("text")
    if isinstance(ending.stop, Overdue):
        _end(ending.session, ending.now, trigger, PASSED)
    elif counts and (spec := spec_of(ending.services, trigger)) and spec.once and _began_a_thread(ending):
        _end(ending.session, ending.now, trigger, SPOKEN)


def _began_a_thread(ending: Ending) -> bool:
    """A reply under an earlier post, such as a recovery, is not its one word."""
    own = select(Message.id).where(Message.run_id == ending.run.id, col(Message.kind).in_(["post", "card"]))
    return ending.session.exec(own).first() is not None


def end_paused(session: Session, services: Services) -> None:
    """A watch that is off has no run that would end it."""
    now = services.clock.now()
    for trigger in watches.live(session, col(Trigger.paused_by).is_not(None) | col(Trigger.disabled_at).is_not(None)):
        if overdue(services.catalog.spec(trigger), services.people.zone(trigger.person), now):
            session.refresh(trigger, with_for_update=True)
            _end(session, now, trigger, PASSED)


def revive(trigger: Trigger) -> bool:
    """For an entry that was edited. True if it had ended, and must be planned afresh."""
    ended = trigger.paused_by in (SPOKEN, PASSED)
    if ended:
        trigger.paused_by = None
    return ended


def _end(session: Session, now: datetime, trigger: Trigger, how: str) -> None:
    alerts.look_again(session, trigger.id)
    if not watches.is_watch(trigger):
        trigger.paused_by, trigger.next_fire_at = trigger.paused_by or how, None
        return
    if how == PASSED and not trigger.removed_at and not trigger.paused_by:  # or silence would be taken for no news
        text = f"The watch **{literal(trigger.name)}** has ended, as planned."
        place = trigger.spec["channel"]
        outbox.post(session, now, text, to=place, private_to=trigger.person, kind=notices.KIND, unasked=True)
    health.retire(session, trigger, now)
