"""Making a suspect a loose end, once, and closing it again. All of it is for the caller's transaction."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session, col, select

from bot.delivery.slack_text import own_words
from bot.listening.suspects import Suspect
from bot.listening.verdict import Verdict
from bot.loose_ends import rows, telling
from bot.runs.services import Services
from bot.store.tables import HeardMessage, LooseEnd, LooseEndStatus, Trigger

MAX_TITLE_CHARS = 300


def title_of(message: HeardMessage) -> str:
    return " ".join((own_words(message.text) or message.text).split())[:MAX_TITLE_CHARS] or "(no text)"


def raise_once(
    session: Session, services: Services, trigger: Trigger, found: Suspect, promised_for: datetime | None
) -> LooseEnd | None:
    """None if any trigger has raised it before. Hold `heard.lock`, so that two processes take turns."""
    message, now = found.message, services.clock.now()
    if any(not _was_moved(end, promised_for) for end in of_message(session, message.channel, message.ts)):
        return None
    end = LooseEnd(
        kind=found.kind,
        subject=f"{message.channel}:{message.ts}",
        title=title_of(message),
        trigger_id=trigger.id,
        trigger=trigger.name,
        channel=message.channel,
        ts=message.ts,
        thread_ts=message.thread_ts,
        author=message.person,
        waits_on=found.waits_on,
        opened_at=message.written_at,
        raised_at=now,
    )
    session.add(end)
    session.flush()
    return end


def of_message(session: Session, channel: str, ts: str) -> Sequence[LooseEnd]:
    """Those that triggers have raised, locked."""
    query = select(LooseEnd).where(
        LooseEnd.channel == channel, LooseEnd.ts == ts, col(LooseEnd.trigger_id).is_not(None)
    )
    return session.exec(query.order_by(col(LooseEnd.id)).with_for_update()).all()


def close(session: Session, services: Services, end: LooseEnd, verdict: Verdict) -> None:
    """It is locked. A promise that was moved is withdrawn."""
    by = verdict.by if verdict.status else None
    if rows.close(end, services.clock.now(), verdict.status or LooseEndStatus.WITHDRAWN, by):
        telling.show(session, services, end)


def _was_moved(end: LooseEnd, promised_for: datetime | None) -> bool:
    """Whether it was withdrawn for the later time that has now come."""
    withdrawn_at = end.ended_at if end.status == LooseEndStatus.WITHDRAWN and not end.closed_by else None
    return bool(withdrawn_at and promised_for and promised_for > withdrawn_at)
