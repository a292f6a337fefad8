"""Starting the runs whose turn has come: one at a time in each lane, in order."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from sqlalchemy import exists, func
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import aliased
from sqlmodel import Session, and_, col, or_, select

from bot.store.database import Database
from bot.store.tables import Phase, Run, RunKind

# A person waits for these, so they have a queue of their own.
ASKED_FOR = (RunKind.CHAT, RunKind.ACTION, RunKind.DRAFT)
# The backlog stays in our table, where it is cheap, and not in the queue, which is read again at every poll.
MAX_QUEUED = 200
BATCH = 50

Enqueue = Callable[[Session, Run], None]

_other = aliased(Run)
_LANE_IS_FREE = ~exists().where(
    col(_other.lane) == Run.lane,
    col(_other.phase).in_([Phase.ACTIVE, Phase.DUE]),
    or_(col(_other.phase) == Phase.ACTIVE, and_(col(_other.phase) == Phase.DUE, col(_other.id) < Run.id)),
)


def start_due(db: Database, now: datetime, enqueue: Enqueue | None, lane: str | None = None) -> list[Run]:
    """Make ready runs active. With no `enqueue`, the caller is to advance them itself."""
    with db.read() as session:
        ready = _ready(session, now, lane)
    if not ready:
        return []
    try:
        with db.write() as session:
            return _start(session, now, ready, enqueue)
    except IntegrityError:  # another process has just started a run in one of these lanes
        return []


def _ready(session: Session, now: datetime, lane: str | None) -> list[int]:
    def first(limit: int, where: Any) -> list[int]:
        ready = select(Run.id).where(where, col(Run.due_at) <= now, Run.phase != Phase.ACTIVE, _LANE_IS_FREE)
        return list(session.exec(ready.order_by(col(Run.due_at)).limit(limit)))

    if lane:
        return first(BATCH, Run.lane == lane)
    room = MAX_QUEUED - session.exec(select(func.count()).where(Run.phase == Phase.ACTIVE)).one()
    others = first(BATCH, col(Run.kind).not_in(ASKED_FOR)) if room >= BATCH else []
    return first(BATCH, col(Run.kind).in_(ASKED_FOR)) + others


def _start(session: Session, now: datetime, ids: list[int], enqueue: Enqueue | None) -> list[Run]:
    still_ready = select(Run).where(col(Run.id).in_(ids), col(Run.due_at) <= now, Run.phase != Phase.ACTIVE)
    started: dict[str, Run] = {}
    for run in session.exec(still_ready.order_by(col(Run.id)).with_for_update(skip_locked=True)).all():
        if started.setdefault(run.lane, run) is run:
            run.phase, run.due_at, run.turn, run.updated_at = Phase.ACTIVE, None, run.turn + 1, now
    session.flush()
    if enqueue:
        for run in started.values():
            enqueue(session, run)
    return list(started.values())
