"""Edits and deletions of Slack's messages: keeping them in order, and applying them to a transcript."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal

from sqlalchemy import String, cast
from sqlmodel import Session, col, select

from bot.conversations import threads
from bot.conversations.transcript import ANSWER, FOLLOW_UP
from bot.delivery import outbox
from bot.runs.ending import cancel_runs
from bot.runs.services import Services
from bot.runs.state import State
from bot.store.runs import UNFINISHED
from bot.store.tables import Event, Json, Run, RunKind, Thread, Turn

DELETED = "(a message that was deleted)"
NOTED = "(slack, changed)"  # the source of the events that note a message's last change
NOTED_FOR = timedelta(days=1)  # the longest that Slack goes on trying to deliver an event


@dataclass(frozen=True)
class Change:
    """What a message has become. `text` and `files` are as a turn would hold them."""

    channel: str
    ts: str
    version: str  # Slack's time of the change
    deleted: bool = False
    text: str = ""
    files: list[Json] = field(default_factory=list)


def note(session: Session, now: datetime, change: Change, *, hold: bool) -> bool:
    """False if a later change has come before it. With `hold` its words are kept, for a message that it overtook."""
    row = _noted(session, change.channel, change.ts)
    if row and (row.payload["deleted"] or (not change.deleted and _is_before(change.version, row.payload["version"]))):
        return False
    row = row or Event(key=_key(change.channel, change.ts), source=NOTED, received_at=now)
    held = {"text": change.text, "files": change.files} if hold and not change.deleted else {}
    row.payload, row.received_at = {"version": change.version, "deleted": change.deleted, **held}, now
    session.add(row)
    return True


def overtaking(session: Session, channel: str, ts: str) -> Change | None:
    """The change that arrived before its message. Its words are given once, and not kept."""
    row = _noted(session, channel, ts)
    if row is None or not (row.payload["deleted"] or "text" in row.payload):
        return None
    change = Change(channel, ts, **row.payload)
    row.payload = {"version": change.version, "deleted": change.deleted}
    return change


def is_noted(session: Session, channel: str, ts: str) -> bool:
    return _noted(session, channel, ts) is not None


def turns_at(session: Session, channel: str, ts: str) -> list[tuple[int, Turn]]:
    """Where a message is stored, with each thread's id. An answer's turn has no `ts`, but its post's time and text."""
    is_it = col(Turn.ts) == ts
    if (post := outbox.message_at(session, channel, ts)) and post.kind in (ANSWER, FOLLOW_UP):
        is_it |= (col(Turn.role) == "assistant") & (col(Turn.created_at) == post.created_at) & (Turn.text == post.text)
    in_thread = col(Turn.conversation) == "thread:" + cast(col(Thread.id), String)
    return list(session.exec(select(Thread.id, Turn).where(Thread.channel == channel, in_thread, is_it)))


def apply(session: Session, services: Services, thread_id: int, turn: Turn, change: Change) -> None:
    """A deleted turn keeps its row, as runs refer to it, and is left out of prompts as a declined one is."""
    thread = threads.lock(session, thread_id)
    text = DELETED if change.deleted else change.text
    if turn.text == DELETED or (turn.text, turn.files) == (text, change.files):
        return
    began_it = turn.ts == thread.thread_ts or thread.title == threads.title_of(turn.text, turn.files)
    if began_it and (change.deleted or not turn.refused):
        thread.title = threads.title_of(text, change.files)
    turn.text, turn.files, turn.refused = text, change.files, turn.refused or change.deleted
    if change.deleted:
        asked = [run.id for run in threads.unfinished(session, thread, RunKind.CHAT) if run.input["turn"] == turn.id]
        cancel_runs(session, services, "its message was deleted", col(Run.id).in_(asked))
        threads.forget_prompts(session, [thread.lane])
    _start_afresh(session, thread)


def _start_afresh(session: Session, thread: Thread) -> None:
    """A run that waits with the old words reads the thread again, unless it has acted or proposed to."""
    waiting = select(Run).where(Run.lane == thread.lane, UNFINISHED, col(Run.executor).is_(None))
    for run in session.exec(waiting.order_by(col(Run.id)).with_for_update()).all():
        state = State.of(run)
        if state.plan and not (state.consumed_at or (state.progress and state.progress.acted)):
            state.plan = state.progress = None
            state.store(run)


def _noted(session: Session, channel: str, ts: str) -> Event | None:
    return session.exec(select(Event).where(Event.key == _key(channel, ts)).with_for_update()).first()


def _key(channel: str, ts: str) -> str:
    return f"changed:{channel}:{ts}"


def _is_before(version: str, other: str) -> bool:
    return Decimal(version) < Decimal(other)
