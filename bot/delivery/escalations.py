"""What the courier asks just before it sends an escalation, or the word of a recovery: is it still wanted?"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from bot.store import values
from bot.store.tables import AlertMessage, LooseEnd, LooseEndStatus, Message, Trigger

ESCALATION, RECOVERY = KINDS = "escalation", "recovery"
ACKNOWLEDGE = "acknowledge"  # the action of that button

# After downtime, an escalation first gives Slack's catch-up and its trigger's look a chance to call it off.
CATCH_UP_WAIT, LOOK_WAIT = timedelta(seconds=45), timedelta(seconds=20)
OVERDUE = timedelta(seconds=30)  # nothing is this late unless Ambient was down
_CATCHING_UP = "alerts.catching_up"


def alerts_of(session: Session, message_id: int) -> Sequence[LooseEnd]:
    """Those that a message tells of, oldest first, as they are now."""
    query = select(LooseEnd).join(AlertMessage, col(AlertMessage.loose_end_id) == LooseEnd.id)
    query = query.where(AlertMessage.message_id == message_id).order_by(col(LooseEnd.id))
    return session.exec(query.execution_options(populate_existing=True)).all()


def is_snoozed(end: LooseEnd, now: datetime) -> bool:
    return end.snoozed_until is not None and end.snoozed_until > now


def why_unwanted(session: Session, now: datetime, message: Message) -> str | None:
    """Plain words, if it is not to be sent after all."""
    ends = alerts_of(session, message.id)
    if message.kind == RECOVERY:
        return None if _was_told(session, message) else "they were never told of the alert"
    waiting = [end for end in ends if end.status == LooseEndStatus.OPEN]
    if not waiting:
        taken = any(end.closed_by for end in ends)
        return "the alert was acknowledged first" if taken else "the alert was over first"
    if all(is_snoozed(end, now) for end in waiting):
        return "the alert was snoozed first"
    trigger = session.get(Trigger, waiting[0].trigger_id)
    if trigger is None or trigger.removed_at or trigger.paused_by or not trigger.enabled:
        return "its trigger was switched off first"
    return "its trigger was snoozed first" if trigger.snoozed_until and trigger.snoozed_until > now else None


def _was_told(session: Session, recovery: Message) -> bool:
    """Its line has kept it behind their escalations, so the fate of those is known."""
    its_alerts = select(AlertMessage.loose_end_id).where(AlertMessage.message_id == recovery.id)
    of_those = select(AlertMessage.message_id).where(col(AlertMessage.loose_end_id).in_(its_alerts))
    sent = Message.kind == ESCALATION, Message.to == recovery.to, Message.status == "sent"
    return session.exec(select(Message.id).where(col(Message.id).in_(of_those), *sent)).first() is not None


def must_wait(session: Session, now: datetime, escalation: Message) -> bool:
    """Whether somebody may have taken its alert, or it may have recovered, and Ambient is about to find out."""
    since = values.get(session, _CATCHING_UP)
    if since and abs(now - datetime.fromisoformat(since)) < CATCH_UP_WAIT:
        return True
    look_at = session.exec(select(Trigger.next_fire_at).where(Trigger.name == escalation.trigger)).first()
    return bool(look_at and look_at < escalation.created_at - OVERDUE and abs(now - escalation.created_at) < LOOK_WAIT)


def await_catch_up(session: Session, now: datetime) -> None:
    """Keep escalations back for a moment, in every process. One that crashes again and again cannot prolong that."""
    since = values.get(session, _CATCHING_UP)
    if not since or abs(now - datetime.fromisoformat(since)) > 3 * CATCH_UP_WAIT:
        values.put(session, _CATCHING_UP, now.isoformat())


def caught_up(session: Session) -> None:
    values.drop(session, _CATCHING_UP)
