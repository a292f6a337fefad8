"""Telling the owner of trouble, once for each cause."""

from datetime import datetime

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select

from bot.delivery import outbox
from bot.store import prepared
from bot.store.database import insert
from bot.store.tables import Notice

KIND = "notice"

_CLEAR = delete(Notice).where(col(Notice.key).in_(bindparam("keys")))


def tell(session: Session, now: datetime, key: str, markdown: str) -> bool:
    """Post a notice, unless one with this key is open. If Slack will not take it, it goes to the inbox."""
    statement = insert(session, Notice).values(key=key, text=markdown, since=now).on_conflict_do_nothing()
    if session.exec(statement.returning(col(Notice.key))).first() is None:
        return False
    outbox.post(session, now, markdown, kind=KIND)
    return True


def clear(session: Session, *keys: str) -> None:
    """The cause is gone; if it comes back, that is news again."""
    prepared.execute(session, _CLEAR, keys=keys)


def open_notices(session: Session) -> list[Notice]:
    """Oldest first."""
    return list(session.exec(select(Notice).order_by(col(Notice.since), col(Notice.key))))
