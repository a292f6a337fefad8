"""Deleting the loose ends that have long been closed."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, select

from bot.store.tables import AlertMessage, LooseEnd, Message

KEPT_AT_LEAST = timedelta(days=15)  # the weekly note counts them


def prune(session: Session, now: datetime, before: datetime) -> None:
    """One whose snooze still silences its item stays."""
    is_awake = col(LooseEnd.snoozed_until).is_(None) | (col(LooseEnd.snoozed_until) < now)
    old = select(LooseEnd.id).where(col(LooseEnd.ended_at) < min(before, now - KEPT_AT_LEAST), is_awake)
    session.exec(delete(AlertMessage).where(col(AlertMessage.loose_end_id).in_(old)))
    session.exec(delete(LooseEnd).where(col(LooseEnd.id).in_(old)))


def messages_in_use(session: Session) -> ColumnElement[bool]:
    """While it is kept, an alert's messages say who may see it, and a question's posts follow its edits."""
    listing = {id for ids in session.exec(select(LooseEnd.told_in)) for id in ids}
    of_alert = select(AlertMessage.message_id).where(AlertMessage.message_id == Message.id).exists()
    return of_alert | col(Message.id).in_(listing)
