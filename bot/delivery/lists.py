"""What the courier asks before it sends a list of questions and promises that has waited: is any still open?"""

from sqlmodel import Session, col, or_, select

from bot.store.tables import LooseEnd, Message

KIND, ROLL_UP = KINDS = "loose-ends", "roll-up"  # the second carries what the attention budget has held
ALL_CLOSED = "all that it listed was closed before it could be sent"


def is_spent(session: Session, message: Message) -> bool:
    """Whether it holds nothing but loose ends that have closed, itself or in the messages that it carries."""
    if message.kind not in KINDS:
        return False
    its = or_(Message.id == message.id, Message.folded_into == message.id)
    query = select(Message.kind, LooseEnd.ended_at).outerjoin(LooseEnd, col(LooseEnd.message_id) == Message.id)
    found = session.exec(query.where(its, Message.kind != ROLL_UP)).all()
    return bool(found) and all(kind == KIND and ended_at for kind, ended_at in found)
