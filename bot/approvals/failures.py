"""Approved actions that failed, or whose outcome is unknown. Each needs attention until somebody dismisses it."""

from sqlmodel import Session, col, select

from bot.store import values
from bot.store.tables import Value

_PREFIX = "failed_action:"


def note(session: Session, approval_id: int) -> None:
    values.put(session, f"{_PREFIX}{approval_id}", approval_id)


def dismiss(session: Session, approval_id: int) -> None:
    values.drop(session, f"{_PREFIX}{approval_id}")


def undismissed(session: Session) -> list[int]:
    """The ids of their approvals."""
    return list(session.exec(select(Value.value).where(col(Value.key).startswith(_PREFIX, autoescape=True))))
