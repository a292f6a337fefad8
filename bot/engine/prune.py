"""Deleting old records. Daily totals stay."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy.orm import aliased
from sqlmodel import col, delete, select

from bot.store import values
from bot.store.database import Database
from bot.store.tables import Approval, Charge, Cursor, Event, Message, Phase, Run, Trigger

KEEP_REMOVED = timedelta(days=30)  # the state of a trigger that left the file
BATCH = 2000  # rows in one transaction, so that no writer waits long
REACHED = "prune.reached"
LONGEST_STEP = timedelta(days=1)


def believable(db: Database, now: datetime) -> datetime:
    """The time to prune by. It follows a leap of the clock a day at a time, as the leap may be a mistake."""
    with db.write() as session:
        if reached := values.get(session, REACHED):
            now = min(now, datetime.fromisoformat(reached) + LONGEST_STEP)
        values.put(session, REACHED, now.isoformat())
    return now


def prune(db: Database, now: datetime, keep: timedelta) -> None:
    before = now - keep
    removed = select(Trigger.id).where(col(Trigger.removed_at) < now - KEEP_REMOVED)
    with db.write() as session:
        session.exec(delete(Cursor).where(col(Cursor.trigger_id).in_(removed)))
        session.exec(delete(Trigger).where(col(Trigger.id).in_(removed)))
    _delete(db, Run, Run.phase == Phase.DONE, col(Run.updated_at) < before)
    _delete(db, Charge, Charge.status != "open", col(Charge.day) < min(before, now - timedelta(days=2)).date())
    _delete(db, Event, col(Event.received_at) < before)
    _delete(db, Approval, Approval.status != "pending", col(Approval.decided_at) < before)
    # A card stays while its approval does, and any message while its thread is in use.
    reply = aliased(Message)
    _delete(
        db,
        Message,
        col(Message.created_at) < before,
        col(Message.due_at).is_(None),
        Message.status != "held",
        ~select(Approval.id).where(Approval.id == Message.approval_id).exists(),
        ~select(reply.id).where(reply.parent_id == Message.id, col(reply.created_at) >= before).exists(),
    )


def _delete(db: Database, table: Any, *where: Any) -> None:
    while True:
        with db.read() as session:
            ids = session.exec(select(table.id).where(*where).limit(BATCH)).all()
        if not ids:
            return
        with db.write() as session:
            session.exec(delete(table).where(table.id.in_(ids)))
