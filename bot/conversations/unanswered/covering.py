"""Keeping reflection from scheduling a follow-up for what a reminder covers."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from bot.conversations import askers
from bot.loose_ends.reminding import REMINDER, Check
from bot.store.tables import Outcome, Run, RunKind, Thread

NEAR = timedelta(days=1)  # a follow-up so close to a reminder's time is taken to be for the same request


def asked_in(session: Session, thread: Thread) -> list[Run]:
    """The runs of the reminders that chats of this thread have set, be they still to come or not."""
    reminders = select(Run).where(
        Run.kind == RunKind.LOOSE_END,
        Run.woke_by == REMINDER,
        Run.outcome != Outcome.CANCELLED,
        col(Run.input)["asked_in"].as_integer() == thread.id,
    )
    return list(session.exec(reminders.order_by(col(Run.id))))


def covers(session: Session, thread: Thread, at: datetime) -> bool:
    """Whether the latest requests there were all for reminders, or a reminder is due near `at`."""
    reminders = asked_in(session, thread)
    if not reminders:
        return False
    chats = askers.chats(session, thread)
    latest = [chat for chat in chats if chat.input["turn"] > thread.reflected_to] or chats[-1:]
    only_reminders = {chat.id for chat in latest} <= {Check.of(each).asked_by for each in reminders}
    return only_reminders or any(abs(each.scheduled_for - at) <= NEAR for each in reminders)
