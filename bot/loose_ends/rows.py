"""Locking and closing a loose end, whatever its kind."""

from datetime import datetime

from sqlmodel import Session, select

from bot.store.tables import LooseEnd, LooseEndStatus


def lock(session: Session, id: int) -> LooseEnd | None:
    """The row as it is now, held to the end of the transaction."""
    query = select(LooseEnd).where(LooseEnd.id == id).with_for_update().execution_options(populate_existing=True)
    return session.exec(query).first()


def close(end: LooseEnd, now: datetime, status: LooseEndStatus, by: str | None = None) -> bool:
    """End a locked row. False if it had ended already. Whoever acknowledged an alert stays the one who closed it."""
    if end.ended_at:
        return False
    if end.closed_at is None:
        end.closed_at, end.closed_by = now, by
    end.status, end.ended_at, end.due_at = status, now, None
    return True
