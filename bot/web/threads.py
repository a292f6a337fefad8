"""Messages gathered into their threads, with what people wrote there."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from bot.conversations.threads import thread_at
from bot.delivery.outbox import INBOX
from bot.operations import inbox
from bot.operations.access import OPERATOR, NotFound, Sight
from bot.operations.ambient import Ambient
from bot.operations.inbox import MessageView, message_view
from bot.store.runs import UNFINISHED
from bot.store.tables import Message, Run, RunKind, Thread, Turn

PAGE = 30  # messages
MAX_LINES = 200  # of each kind, in one thread


@dataclass(frozen=True)
class Line:
    at: datetime
    message: MessageView | None = None  # None for what a person wrote
    person: str = ""
    text: str = ""


@dataclass(frozen=True)
class Conversation:
    lines: list[Line]  # oldest first
    answering: bool  # an answer is on its way

    @property
    def message(self) -> MessageView | None:
        """The first of Ambient's own, which gives the thread its address."""
        return next((line.message for line in self.lines if line.message), None)


@dataclass(frozen=True)
class _Place:
    channel: str | None
    ts: str | None
    root_id: int | None = None  # for a message that has not landed anywhere


def recent(
    ambient: Ambient, *, everywhere: bool, status: str | None, before: int | None
) -> tuple[list[Conversation], int | None]:
    """The threads of a page of messages, latest first, and the `before` of the next page."""
    page = inbox.inbox(ambient, limit=PAGE, before=before, everywhere=everywhere, status=status)
    with ambient.db.read() as session:
        places = [_place_of(session, session.get_one(Message, message.id)) for message in page]
        if not before and not status:  # a question that has no answer yet is in no message
            asked = select(Thread).where(Thread.channel == INBOX).order_by(col(Thread.last_message_at).desc()).limit(3)
            since = page[-1].created_at if len(page) == PAGE else None
            fresh = [each for each in session.exec(asked) if since is None or each.last_message_at >= since]
            places += [_Place(INBOX, thread.thread_ts) for thread in fresh]
        found = [each for place in dict.fromkeys(places) if (each := _gather(ambient, session, place)).lines]
    return sorted(found, key=lambda each: each.lines[-1].at, reverse=True), page[-1].id if len(page) == PAGE else None


def around(ambient: Ambient, message_id: int) -> Conversation:
    with ambient.db.read() as session:
        message = session.get(Message, message_id)
        if message is None or not Sight(ambient, session, OPERATOR).reads(message):
            raise NotFound(f"There is no message {message_id} that you can read. Old ones are pruned.")
        return _gather(ambient, session, _place_of(session, message))


def _place_of(session: Session, message: Message) -> _Place:
    while message.parent_id and (parent := session.get(Message, message.parent_id)):
        message = parent
    ts = message.thread_ts or message.ts
    return _Place(message.channel or message.to, ts) if ts else _Place(None, None, message.id)


def _gather(ambient: Ambient, session: Session, place: _Place) -> Conversation:
    sight = Sight(ambient, session, OPERATOR)
    visible = select(Message).where(sight.own_or_shared(Message.private_to)).order_by(col(Message.id).desc())
    here = col(Message.id) == place.root_id
    if place.ts:
        in_thread = (col(Message.ts) == place.ts) | (col(Message.thread_ts) == place.ts)
        here = (col(Message.channel) == place.channel) & in_thread
    messages: dict[int, Message] = {}
    while level := [each for each in session.exec(visible.where(here).limit(MAX_LINES)) if each.id not in messages]:
        messages |= {message.id: message for message in level}
        here = col(Message.parent_id).in_([message.id for message in level])
    lines = [Line(message.created_at, message_view(message)) for _, message in sorted(messages.items())]

    thread = thread_at(session, place.channel, place.ts) if place.channel and place.ts else None
    if thread is None or (thread.private_to and thread.private_to not in sight.ids):
        return Conversation(lines, answering=False)
    turns = select(Turn).where(Turn.conversation == thread.lane, Turn.role == "user").order_by(col(Turn.id).desc())
    for turn in reversed(session.exec(turns.limit(MAX_LINES)).all()):
        person = "You" if turn.person in sight.ids else ambient.people.name(turn.person) if turn.person else "Someone"
        lines.append(Line(turn.created_at, None, person, turn.text))
    chat = select(Run.id).where(Run.lane == thread.lane, Run.kind == RunKind.CHAT, UNFINISHED)

    def order(line: Line) -> tuple[datetime, bool, bool]:
        """Within one instant: the post, what was asked about it, the answer."""
        return line.at, line.message is None or line.message.ts != place.ts, line.message is not None

    return Conversation(sorted(lines, key=order), answering=session.exec(chat).first() is not None)
