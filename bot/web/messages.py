"""A stored message as a page shows it: its card, its trigger and its buttons as they stand now."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlmodel import Session, col, select

from bot.delivery import line_buttons
from bot.loose_ends.alert_posts import SNOOZE
from bot.operations.access import OPERATOR
from bot.operations.ambient import Ambient
from bot.operations.inbox import ApprovalView, MessageView, approval_view
from bot.operations.labels import labels
from bot.operations.views import Time
from bot.store.tables import Approval, Json, Message, Run, Trigger
from bot.triggers import health
from bot.triggers.posts import LESS

_DECIDING = ("approve", "reject", "edit")  # a card brings its own
_SILENCING = ("snooze", "mute")


class ShownMessage(MessageView):
    """Its `buttons` are those that still lead somewhere."""

    stretches: list[line_buttons.Stretch]  # its text, cut where a line has buttons of its own
    author: str | None  # its trigger, by a name that people can read
    card: ApprovalView | None  # if it is the current card of an approval
    result_id: int | None  # the reply that tells that card's result
    replaced_by: int | None  # the message of the card that an edit put in its place
    muted_by: str | None
    snoozed_until: Time | None


def shown(ambient: Ambient, messages: Sequence[MessageView]) -> list[ShownMessage]:
    """The caller has seen that the operator may read them."""
    with ambient.db.read() as session:
        authors = labels(ambient, session, (message.trigger for message in messages), OPERATOR)
        recorded = set(session.exec(select(Run.id).where(col(Run.id).in_(_values(messages, ["why"])))))
        return [_shown(ambient, session, each, authors.get(each.trigger), recorded) for each in messages]


def _shown(
    ambient: Ambient, session: Session, message: MessageView, author: str | None, recorded: Collection[int]
) -> ShownMessage:
    approval = session.get(Approval, message.approval_id) if message.approval_id else None
    current = approval if approval and approval.message_id == message.id else None
    trigger = _trigger_of(session, message, current)
    undo = _undo(ambient, trigger) if trigger else None

    def works(button: Json) -> bool:
        if button["action"] in (*_SILENCING, LESS, SNOOZE):
            return trigger is not None and undo is None
        return int(button["value"]) in recorded if button["action"] == "why" else button["action"] not in _DECIDING

    now: dict[str, Any] = {
        "author": author,
        "stretches": line_buttons.stretches(message.text, message.buttons),
        "footer": message.footer if author == message.trigger else message.footer.removeprefix(f"{message.trigger} · "),
        "buttons": [*filter(works, line_buttons.of_whole(message.buttons)), *([undo] if undo else [])],
        "card": _card(ambient, session, current) if current else None,
        "result_id": _result_id(session, current) if current else None,
        "replaced_by": approval.message_id if approval and not current else None,
        "muted_by": trigger.paused_by if trigger else None,
        "snoozed_until": trigger.snoozed_until if trigger and undo else None,
    }
    return ShownMessage(**dict(message) | now)


def _card(ambient: Ambient, session: Session, approval: Approval) -> ApprovalView:
    label = labels(ambient, session, [approval.trigger], OPERATOR).get(approval.trigger)
    return approval_view(approval).model_copy(update={"trigger": label})


def _values(messages: Sequence[MessageView], actions: Collection[str]) -> list[int]:
    return [int(button["value"]) for message in messages for button in message.buttons if button["action"] in actions]


def _trigger_of(session: Session, message: MessageView, card: Approval | None) -> Trigger | None:
    """The one that can be silenced from here. A settled card has lost its buttons, but Mute may have been pressed."""
    if ids := _values([message], _SILENCING):
        trigger = session.get(Trigger, ids[0])
    elif card and card.kind == "action":
        trigger = session.exec(select(Trigger).where(Trigger.name == card.trigger)).first()
    else:
        return None
    return trigger if trigger and not trigger.removed_at else None


def _undo(ambient: Ambient, trigger: Trigger) -> Json | None:
    if not (trigger.paused_by or health.snoozed(trigger, ambient.now)):
        return None
    action = "unmute" if trigger.paused_by else "unsnooze"
    return {"action": action, "label": "Unmute", "value": str(trigger.id), "style": None}


def _result_id(session: Session, approval: Approval) -> int | None:
    """It was posted as the result was stored. Its trigger may reply under the card as well, but with a Why?."""
    if approval.finished_at is None:
        return None
    replies = select(Message).where(
        Message.parent_id == approval.message_id, Message.created_at == approval.finished_at
    )
    return next((each.id for each in session.exec(replies) if not each.buttons and not each.approval_id), None)
