"""Sending an undelivered message again."""

from bot.delivery import outbox
from bot.operations.access import MAX_ID, NotFound, Reader, Sight, require_approver
from bot.operations.ambient import Actor, Ambient, Refused
from bot.store.tables import Message


def resend(ambient: Ambient, actor: Actor, message_id: int) -> Message:
    require_approver(ambient, actor, "send a message again")
    with ambient.db.write() as session:
        message = session.get(Message, message_id) if 0 < message_id <= MAX_ID else None
        if message is None or not Sight(ambient, session, Reader(actor.id)).reads(message):
            raise NotFound(f"There is no message {message_id}.")
        if message.status != "undelivered":
            raise Refused(f"Message {message_id} is {message.status}; only an undelivered one can be sent again.")
        outbox.resend(session, ambient.now, message_id)
    return message
