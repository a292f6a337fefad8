"""What a trigger has handled of each source: a mark for each item.

A look plans moves, and they are made in the transaction that stores the run's result. They are differences, not whole
states, because a run that waited for a card may finish after later ones.
"""

from collections.abc import Iterable
from datetime import datetime

from pydantic import BaseModel
from sqlmodel import Session, select

from bot.agent.ask import Finding
from bot.store.tables import Cursor, Json, Outcome, Phase, Run, Trigger

MAX_MARKS = 20_000  # of a source that shows only its latest items; the oldest are forgotten


class Move(BaseModel):
    """What changes in one cursor whatever is said."""

    source: str
    fingerprint: str
    read_at: datetime
    put: dict[str, Json] = {}
    drop: list[str] = []


class News(BaseModel):
    """A finding, and the mark that its item gets once somebody has been told of it."""

    finding: Finding
    key: str
    mark: Json


class Seen(BaseModel):
    """What a look leaves for `finish`."""

    moves: list[Move] = []
    news: list[News] = []

    @property
    def findings(self) -> list[Finding]:
        return [each.finding for each in self.news]


def load(session: Session, trigger: Trigger, run_id: int | None) -> dict[str, Cursor]:
    """Copies, by source. News that another run holds while it waits for a card counts as handled."""
    rows = session.exec(select(Cursor).where(Cursor.trigger_id == trigger.id))
    cursors = {row.source: Cursor(**{**row.model_dump(), "state": dict(row.state)}) for row in rows}
    waiting = select(Run.state).where(
        Run.lane == trigger.lane, Run.phase == Phase.WAITING, Run.outcome == Outcome.WAITING, Run.id != run_id
    )
    for state in session.exec(waiting):
        if held := state.get("brief", {}).get("data", {}).get("seen"):
            seen = Seen.model_validate(held)
            for move in seen.moves:
                blank = Cursor(trigger_id=trigger.id, source=move.source, fingerprint=move.fingerprint, state={})
                cursors.setdefault(move.source, blank).state.update(_marks(seen.news, move.source))
    return cursors


def advance(session: Session, trigger_id: int, moves: list[Move], told: list[News], untold: list[News]) -> None:
    """Make the moves, and go past the news that was told. What is untold stays news."""
    behind = {each.finding.source for each in untold}
    for move in moves:
        cursor = session.get(Cursor, (trigger_id, move.source))
        if cursor is None:
            cursor = Cursor(trigger_id=trigger_id, source=move.source, fingerprint=move.fingerprint, state={})
            session.add(cursor)
        elif cursor.fingerprint != move.fingerprint:
            cursor.fingerprint, cursor.state, cursor.read_at = move.fingerprint, {}, None
        put = move.put | _marks(told, move.source)
        if put or move.drop:
            replaced = {*put, *move.drop}
            kept = [(key, mark) for key, mark in cursor.state.items() if key not in replaced]
            cursor.state = dict(kept[-MAX_MARKS:]) | put
        if move.source not in behind:
            cursor.read_at = move.read_at


def _marks(news: Iterable[News], source: str) -> dict[str, Json]:
    return {each.key: each.mark for each in news if each.finding.source == source}
