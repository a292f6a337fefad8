"""Messages gathered into their threads, with what people wrote there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from heapq import merge
from itertools import islice

from sqlalchemy import String, cast
from sqlmodel import Session, col, select

from bot.conversations.threads import thread_at
from bot.delivery.outbox import INBOX
from bot.operations import inbox
from bot.operations.access import MAX_ID, OPERATOR, NotFound, Sight
from bot.operations.ambient import Ambient
from bot.operations.inbox import MessageView, message_view
from bot.store.catalog import digest
from bot.store.tables import Message, Thread, Turn
from bot.web.messages import ShownMessage, shown
from bot.web.questions import Unanswered, unanswered

PAGE = 30  # messages and questions
MAX_LINES = 200  # of each kind, in one thread that is not asked for whole


@dataclass(frozen=True)
class Written:
    id: int  # of its turn
    person: str
    text: str
    unanswered: Unanswered | None


@dataclass(frozen=True)
class Line:
    at: datetime
    message: ShownMessage | None = None
    written: Written | None = None  # by a person


@dataclass(frozen=True)
class Place:
    channel: str | None
    ts: str | None
    root_id: int | None = None  # for a message that has not landed anywhere


@dataclass(frozen=True)
class Conversation:
    place: Place
    lines: list[Line]  # oldest first
    thread_id: int | None  # None until a person has written in it
    cut: bool  # it has older lines than these

    @property
    def message(self) -> ShownMessage | None:
        """The first of Ambient's own."""
        return next((line.message for line in self.lines if line.message), None)

    @property
    def address(self) -> int | None:
        """The message that links and replies name. None if a person began it, so that an answer changes neither."""
        return None if self.message is None or self.lines[0].written else self.message.id

    @property
    def path(self) -> str:
        return f"/inbox/{self.address}" if self.address else f"/inbox/threads/{self.thread_id}"

    @property
    def key(self) -> str:
        """The same at each of its addresses, before and after it is answered."""
        return digest([self.place.channel, self.place.ts, self.place.root_id])[:12]

    @property
    def takes_replies(self) -> bool:
        return self.place.channel == INBOX


@dataclass(frozen=True)
class Older:
    """Where a page begins: before this message, and before this turn."""

    before: int | None = None
    asked_before: int | None = None


def recent(
    ambient: Ambient, start: Older, *, everywhere: bool, status: str | None
) -> tuple[list[Conversation], Older | None]:
    """The threads of a page of messages and questions, latest first, and where the next page begins."""
    said = inbox.inbox(ambient, limit=PAGE + 1, before=start.before, everywhere=everywhere, status=status)
    with ambient.db.read() as session:
        asked = [] if status else _questions(ambient, session, start.asked_before)
        both: list[Sequence[MessageView | Turn]] = [said, asked]
        page = islice(merge(*both, key=lambda each: each.created_at, reverse=True), PAGE)
        places, following = [], start
        for each in page:
            if isinstance(each, Turn):
                places.append(_place_of_thread(session, session.get_one(Thread, int(each.conversation.split(":")[1]))))
                following = replace(following, asked_before=each.id)
            elif message := session.get(Message, each.id):
                places.append(_place_of(session, message))
                following = replace(following, before=each.id)
    found = _each_message_once([_gather(ambient, place) for place in dict.fromkeys(places)])
    found.sort(key=lambda each: each.lines[-1].at, reverse=True)
    return found, following if len(said) + len(asked) > PAGE else None


def around(ambient: Ambient, message_id: int, *, whole: bool = False) -> Conversation:
    with ambient.db.read() as session:
        message = session.get(Message, message_id)
        if message is None or not Sight(ambient, session, OPERATOR).reads(message):
            raise NotFound(f"There is no message {message_id} that you can read. Old ones are pruned.")
        place = _place_of(session, message)
    return _gather(ambient, place, whole=whole)


def of_thread(ambient: Ambient, thread_id: int, *, whole: bool = False) -> Conversation:
    """Also one that has no message yet, or none any more."""
    with ambient.db.read() as session:
        thread = session.get(Thread, thread_id)
        if thread is None or thread.private_to not in (None, *Sight(ambient, session, OPERATOR).ids):
            raise NotFound(f"There is no thread {thread_id} that you can read.")
        place = _place_of_thread(session, thread)
    return _gather(ambient, place, whole=whole)


def _questions(ambient: Ambient, session: Session, before: int | None) -> list[Turn]:
    """What was written in the inbox, newest first. Until it is answered, no message leads to it."""
    readable = Sight(ambient, session, OPERATOR).own_or_shared(Thread.private_to)
    lanes = select("thread:" + cast(col(Thread.id), String)).where(Thread.channel == INBOX, readable)
    turns = select(Turn).where(col(Turn.conversation).in_(lanes), Turn.role == "user", Turn.id < (before or MAX_ID))
    return list(session.exec(turns.order_by(col(Turn.id).desc()).limit(PAGE + 1)))


def _each_message_once(conversations: list[Conversation]) -> list[Conversation]:
    """A reply that landed away from its parent belongs to two threads."""
    seen: set[int] = set()
    found = []
    for each in conversations:
        if lines := [line for line in each.lines if not (line.message and line.message.id in seen)]:
            seen |= {line.message.id for line in lines if line.message}
            found.append(replace(each, lines=lines))
    return found


def _place_of(session: Session, message: Message) -> Place:
    while message.parent_id and (parent := session.get(Message, message.parent_id)):
        message = parent
    ts = message.thread_ts or message.ts
    return Place(message.channel or message.to, ts) if ts else Place(None, None, message.id)


def _place_of_thread(session: Session, thread: Thread) -> Place:
    opener = session.get(Message, thread.opener_id) if thread.opener_id else None
    return _place_of(session, opener) if opener else Place(thread.channel, thread.thread_ts)


def _gather(ambient: Ambient, place: Place, *, whole: bool = False) -> Conversation:
    limit = None if whole else MAX_LINES
    with ambient.db.read() as session:
        sight = Sight(ambient, session, OPERATOR)
        messages = _messages_at(session, sight, place, limit)
        thread = thread_at(session, place.channel, place.ts) if place.channel and place.ts else None
        if thread and thread.private_to not in (None, *sight.ids):
            thread = None
        written = _written_in(ambient, session, sight, thread, limit) if thread else []

    def order(line: Line) -> tuple[datetime, bool, bool]:
        """Within one instant: the post, what was asked about it, the answer."""
        return line.at, line.message is None or line.message.ts != place.ts, line.message is not None

    lines = [Line(message.created_at, message) for message in shown(ambient, messages)] + written
    cut = not whole and max(len(messages), len(written)) >= MAX_LINES
    return Conversation(place, sorted(lines, key=order), thread.id if thread else None, cut)


def _messages_at(session: Session, sight: Sight, place: Place, limit: int | None) -> list[MessageView]:
    """With those that are on their way there, or could not be delivered."""
    visible = select(Message).where(sight.own_or_shared(Message.private_to)).order_by(col(Message.id).desc())
    here = col(Message.id) == place.root_id
    if place.ts:
        unsent = col(Message.channel).is_(None) & (col(Message.to) == place.channel)
        in_thread = (col(Message.ts) == place.ts) | (col(Message.thread_ts) == place.ts)
        here = ((col(Message.channel) == place.channel) | unsent) & in_thread
    messages: dict[int, Message] = {}
    while level := [each for each in session.exec(visible.where(here).limit(limit)) if each.id not in messages]:
        messages |= {message.id: message for message in level}
        here = col(Message.parent_id).in_([message.id for message in level])
    return [message_view(message) for _, message in sorted(messages.items())]


def _written_in(ambient: Ambient, session: Session, sight: Sight, thread: Thread, limit: int | None) -> list[Line]:
    fates = unanswered(ambient, session, sight, thread)
    turns = select(Turn).where(Turn.conversation == thread.lane, Turn.role == "user").order_by(col(Turn.id).desc())
    lines = []
    for turn in reversed(session.exec(turns.limit(limit)).all()):
        person = "You" if turn.person in sight.ids else ambient.people.name(turn.person) if turn.person else "Someone"
        lines.append(Line(turn.created_at, written=Written(turn.id, person, turn.text, fates.get(turn.id))))
    return lines
