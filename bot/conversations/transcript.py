"""A thread as a model is shown it: what people wrote, and all that the bot posted there."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from bot.agent import dm_history
from bot.agent.ask import Said
from bot.agent.data import clip, size
from bot.agent.history import MAX_TURNS
from bot.people.directory import People
from bot.store.privacy import readable
from bot.store.tables import Message, Thread, Turn

# A token is at least a byte, so these bound the tokens too.
THREAD_BYTES = 32_000
OPENING_BYTES = 12_000  # of those, for the first message, which is never left out
EARLIER_BYTES = 6_000  # for what a DM held before this thread
EARLIER_POSTS = 3

APP = "an app"
ANSWER, FOLLOW_UP = "answer", "follow-up"  # the kinds of message that are also stored as turns


@dataclass(frozen=True)
class Line:
    text: str
    at: datetime
    person: str | None = None  # None for the bot's own, and APP for another app's
    turn: int = 0  # its id, where it is a stored turn


def lines_of(session: Session, thread: Thread, without: Collection[int] = ()) -> list[Line]:
    """Oldest first. `without` names turns to leave out, besides what a model has declined and would again."""
    turns = select(Turn).where(Turn.conversation == thread.lane, col(Turn.id).not_in(without), ~col(Turn.refused))
    first = session.exec(turns.order_by(col(Turn.id)).limit(1)).all()
    last = session.exec(turns.order_by(col(Turn.id).desc()).limit(MAX_TURNS)).all()
    posts = _posts_in(session, thread)
    # The copy of a post serves only once the post, which may have been edited since, is pruned.
    live = {post.ts for post in posts}
    kept = {turn.id: turn for turn in (*first, *last) if turn.role != "assistant" or not turn.ts or turn.ts not in live}
    return _in_order(list(kept.values()), posts)


def earlier_in_dm(session: Session, thread: Thread) -> list[Said]:
    """The last exchanges and posts before this thread began. Nothing, unless it is in a DM."""
    if thread.private_to is None:
        return []
    turns = dm_history.last_turns(session, thread.private_to, before=thread.created_at, but=thread.lane)
    copied = [thread.thread_ts, *(turn.ts for turn in turns if turn.ts)]
    posts = select(Message).where(
        Message.channel == thread.channel,
        Message.kind == "post",
        Message.created_at <= thread.created_at,
        col(Message.ts).not_in(copied),
        readable(Message.private_to, thread.private_to),
    )
    latest = session.exec(posts.order_by(col(Message.id).desc()).limit(EARLIER_POSTS)).all()
    return dm_history.newest_that_fit([_said(line, "") for line in _in_order(turns, latest)], EARLIER_BYTES)


def as_history(lines: Sequence[Line], thread: Thread, people: People) -> list[Said]:
    return _trimmed([_said(line, speaker(line.person, thread, people)) for line in lines], THREAD_BYTES)


def as_record(lines: Sequence[Line], zone: ZoneInfo, max_bytes: int) -> str:
    """With times and ids, for a reader who is not in the conversation."""
    dated = [_said(line, f"[{line.at.astimezone(zone):%a %Y-%m-%d %H:%M}] {line.person or 'bot'}: ") for line in lines]
    return "\n".join(line.text for line in _trimmed(dated, max_bytes))


def speaker(person: str | None, thread: Thread, people: People) -> str:
    """What stands before a person's words where there may be several."""
    return f"{people.name(person)}: " if person and thread.private_to is None else ""


def _posts_in(session: Session, thread: Thread) -> Sequence[Message]:
    here = col(Message.channel) == thread.channel
    root = select(Message).where((here & (col(Message.ts) == thread.thread_ts)) | (col(Message.id) == thread.opener_id))
    roots = session.exec(root).all()
    under = (col(Message.thread_ts) == thread.thread_ts) | col(Message.parent_id).in_([each.id for each in roots])
    replies = select(Message).where(here, under, col(Message.kind).not_in([ANSWER, FOLLOW_UP]))
    return [*roots, *session.exec(replies.order_by(col(Message.id).desc()).limit(MAX_TURNS))]


def _in_order(turns: Sequence[Turn], posts: Sequence[Message]) -> list[Line]:
    lines = [Line(post.text, post.created_at) for post in sorted(posts, key=lambda post: post.id) if not post.refused]
    lines += [Line(turn.text, turn.created_at, _author(turn), turn.id) for turn in sorted(turns, key=lambda t: t.id)]
    return sorted(lines, key=lambda line: line.at)


def _author(turn: Turn) -> str | None:
    return None if turn.role == "assistant" else turn.person or APP


def _said(line: Line, prefix: str) -> Said:
    return Said(role="user" if line.person else "assistant", text=prefix + line.text)


def _trimmed(lines: Sequence[Said], max_bytes: int) -> list[Said]:
    if sum(size(line.text) for line in lines) <= max_bytes:
        return list(lines)
    opening = Said(role=lines[0].role, text=clip(lines[0].text, min(OPENING_BYTES, max_bytes // 2)))
    latest = dm_history.newest_that_fit(lines[1:], max_bytes - size(opening.text))
    left_out = len(lines) - 1 - len(latest)
    gap = [Said(role="user", text="[Older messages are left out here.]")] if left_out else []
    return [opening, *gap, *latest]
