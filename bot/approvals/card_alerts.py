"""Which cards belong to which alerts: an alert's own, and those of the tools that its agent asked for."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlmodel import Session, col, or_, select

from bot.store.tables import AlertMessage, Approval, LooseEnd, Message


def cards_of(session: Session, alert_ids: Collection[int]) -> Sequence[Approval]:
    """Oldest first, as they are now."""
    posts = select(AlertMessage.message_id).where(col(AlertMessage.loose_end_id).in_(alert_ids))
    own = col(Approval.id).in_(select(Message.approval_id).where(col(Message.id).in_(posts)))
    of_tools = col(Approval.run_id).in_(select(Message.run_id).where(col(Message.id).in_(posts)))
    query = select(Approval).where(
        or_(own, of_tools & (Approval.kind == "tool")), col(Approval.message_id).is_not(None)
    )
    return session.exec(query.order_by(col(Approval.id)).execution_options(populate_existing=True)).all()


def lock_alerts(session: Session, approval: Approval) -> Sequence[LooseEnd]:
    """Those of a card that is locked. Lock them before any message."""
    by_run = approval.kind == "tool" and approval.run_id is not None
    posts = select(Message.id).where(
        Message.run_id == approval.run_id if by_run else Message.approval_id == approval.id
    )
    ids = select(AlertMessage.loose_end_id).where(col(AlertMessage.message_id).in_(posts))
    query = select(LooseEnd).where(col(LooseEnd.id).in_(ids)).order_by(col(LooseEnd.id))
    return session.exec(query.with_for_update().execution_options(populate_existing=True)).all()


def card_changed(session: Session, now: datetime, approval: Approval) -> None:
    """Make its alerts due, so that their escalations stop offering it."""
    for alert in lock_alerts(session, approval):
        alert.due_at = now
