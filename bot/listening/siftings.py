"""Reading and storing what a trigger has made of the messages that it heard. Only its own runs write its rows."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam
from sqlmodel import Session, and_, col, delete, func, or_, select

from bot.listening import retention
from bot.store.database import insert
from bot.store.tables import Fate, HeardMessage, LooseEnd, LooseEndKind, Sifted, Sifting

KEPT = retention.LONGEST + timedelta(days=1)  # longer than its message, which is therefore never sifted anew

_ITS_OWN = col(Sifting.trigger_id) == bindparam("trigger")
_ITS_MESSAGE = and_(col(Sifting.channel) == HeardMessage.channel, col(Sifting.ts) == HeardMessage.ts)
_ITS_END = and_(
    col(Sifting.trigger_id) == LooseEnd.trigger_id,
    col(Sifting.channel) == LooseEnd.channel,
    col(Sifting.ts) == LooseEnd.ts,
    col(LooseEnd.ended_at).is_(None),
)
_CHANNELS: Any = bindparam("channels", expanding=True)
_UNSIFTED = (
    select(HeardMessage, Sifting)
    .outerjoin(Sifting, and_(_ITS_OWN, _ITS_MESSAGE))
    .where(col(HeardMessage.channel).in_(_CHANNELS))
    .where(or_(col(Sifting.ts).is_(None), col(Sifting.edited_at).is_distinct_from(HeardMessage.edited_at)))
)
_DUE = select(Sifting).where(_ITS_OWN, col(Sifting.due_at) <= bindparam("by"), col(Sifting.channel).in_(_CHANNELS))
_NEXT_DUE = select(func.min(Sifting.due_at)).where(_ITS_OWN, col(Sifting.due_at) > bindparam("now"))
_RAISED = select(Sifting, LooseEnd).join(LooseEnd, _ITS_END).where(col(LooseEnd.trigger_id) == bindparam("trigger"))


class Count(NamedTuple):
    kind: str | None  # None for messages that are neither a question nor a promise
    fate: str
    why: str | None
    messages: int


def unsifted(session: Session, trigger_id: int, channels: Collection[str]) -> list[tuple[HeardMessage, Sifted | None]]:
    """The messages that are new to it, or have been edited, each with what it had made of them."""
    found = session.exec(_UNSIFTED, params={"trigger": trigger_id, "channels": list(channels)})
    return [(message, row and _copy(row)) for message, row in found]


def due(session: Session, trigger_id: int, channels: Collection[str], by: datetime) -> list[Sifted]:
    return list(map(_copy, session.exec(_DUE, params={"trigger": trigger_id, "channels": list(channels), "by": by})))


def next_due(session: Session, trigger_id: int, now: datetime) -> datetime | None:
    """The first time after `now` at which one falls due."""
    return session.exec(_NEXT_DUE, params={"trigger": trigger_id, "now": now}).one()


def raised(session: Session, trigger_id: int, *where: Any) -> list[tuple[Sifted, LooseEnd]]:
    """Those whose loose end is still open."""
    return [(_copy(row), end) for row, end in session.exec(_RAISED.where(*where), params={"trigger": trigger_id})]


def pending_promises(session: Session, trigger_id: int, makers: Collection[str]) -> list[Sifted]:
    query = select(Sifting).where(_ITS_OWN, col(Sifting.due_at).is_not(None), Sifting.fate == Fate.PENDING)
    theirs = query.where(Sifting.kind == LooseEndKind.PROMISE, col(Sifting.author).in_(makers))
    return list(map(_copy, session.exec(theirs, params={"trigger": trigger_id})))


def store(session: Session, rows: Sequence[Sifted]) -> None:
    if rows:
        key, statement = ["trigger_id", "channel", "ts"], insert(session, Sifting)
        others = {name: statement.excluded[name] for name in Sifted.model_fields if name not in key}
        upsert = statement.on_conflict_do_update(index_elements=key, set_=others)
        session.connection().execute(upsert, [row.model_dump() for row in rows])


def account(session: Session, trigger_id: int, since: datetime) -> list[Count]:
    """What became of the messages that were written since then, the commonest first."""
    by = col(Sifting.kind), col(Sifting.fate), col(Sifting.why)
    query = select(*by, func.count()).where(Sifting.trigger_id == trigger_id, Sifting.written_at >= since)
    return [Count(*row) for row in session.exec(query.group_by(*by).order_by(func.count().desc(), *by))]


def last_settled(session: Session, trigger_id: int, most: int) -> list[Sifting]:
    """Those that a rule or the model kept back, newest first."""
    query = select(Sifting).where(Sifting.trigger_id == trigger_id, col(Sifting.fate).in_([Fate.RULE, Fate.MODEL]))
    return list(session.exec(query.order_by(col(Sifting.written_at).desc()).limit(most)))


def prune(session: Session, now: datetime) -> None:
    session.exec(delete(Sifting).where(col(Sifting.written_at) < now - KEPT))


def _copy(row: Sifting) -> Sifted:
    return Sifted(**row.model_dump())
