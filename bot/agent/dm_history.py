"""What was last said in a person's DM."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session, col, select

from bot.agent.ask import Said
from bot.agent.data import clip, size
from bot.agent.timeline import STAMP_BYTES, written_at
from bot.store.tables import Turn

LAST_TURNS = 8


def owner_exchanges(session: Session, person: str, max_bytes: int) -> list[Said]:
    """The last exchanges in a person's DM, whatever their threads, oldest first."""
    return newest_that_fit([said(turn) for turn in last_turns(session, person)], max_bytes)


def last_turns(session: Session, person: str, *, before: datetime | None = None, but: str = "") -> list[Turn]:
    """Oldest first, and none of the conversation `but`. A refused one takes up its place, but is left out."""
    in_a_thread = col(Turn.conversation).startswith("thread:")
    query = select(Turn).where(Turn.private_to == person, in_a_thread, Turn.conversation != but)
    if before:
        query = query.where(Turn.created_at <= before)
    latest = session.exec(query.order_by(col(Turn.id).desc()).limit(LAST_TURNS)).all()
    return [turn for turn in reversed(latest) if not turn.refused]


def said(turn: Turn) -> Said:
    at = written_at(turn.ts, turn.created_at)
    return Said(role="assistant" if turn.role == "assistant" else "user", text=turn.text, at=at)


def newest_that_fit(lines: Sequence[Said], max_bytes: int) -> list[Said]:
    """No line gets more than half the room, so that one pasted log does not push out all the rest."""
    kept: list[Said] = []
    room = max_bytes
    for line in reversed(lines):
        text = clip(line.text, max_bytes // 2)
        room -= size(text) + STAMP_BYTES
        if room < 0:
            break
        if text:
            kept.append(line.model_copy(update={"text": text}))
    return kept[::-1]
