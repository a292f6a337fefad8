"""How long heard messages are kept."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, func, select

from bot.listening import heard
from bot.listening.listeners import Listener, listeners
from bot.listening.promised_time import MAX_AHEAD
from bot.listening.talk import CONTEXT_BEFORE
from bot.runs.services import Services
from bot.store.tables import HeardChange, HeardChannel, HeardMessage, LooseEnd, Sifting

USUAL = timedelta(days=2)
SPARE = timedelta(days=1)  # beyond a trigger's `after`
LONGEST = MAX_AHEAD + timedelta(days=5)
CHANGES_KEPT = timedelta(days=2)  # Slack gives an event up after one


def usual_for(listener: Listener) -> timedelta:
    """For a message that bears on no loose end."""
    return min(max(USUAL, listener.keys.after + SPARE), LONGEST) if listener.keys else LONGEST


def trim(services: Services) -> None:
    """Delete what nobody needs.

    A question or promise that is still to be taken up needs all that has followed it in its channel, as anything there
    may settle it. An open loose end needs its thread, and a reply needs its root.
    """
    now = services.clock.now()
    with services.db.read() as session:
        if not _listened(session):
            return
    with services.db.write() as session:
        heard.lock(session)
        everyone = listeners(session, services)
        awaited = _oldest_awaited(session, everyone)
        for channel, since in _listened(session):
            # Downtime does not count: what has not been read and looked at yet is still needed.
            read_to = (channel.read_to or since) if services.sources.slack.loses_events else now
            needed = [
                min(read_to, each.looked_at or since) - usual_for(each) for each in everyone if each.wants(channel)
            ]
            needed += [awaited[channel.id] - CONTEXT_BEFORE] if channel.id in awaited else []
            channel.since = min(now, max(since, min(needed, default=now), now - LONGEST))  # the clock may be set back
            _delete_before(session, channel.id, channel.since)
        session.exec(delete(HeardMessage).where(col(HeardMessage.written_at) < now - LONGEST))
        session.exec(delete(HeardChange).where(col(HeardChange.noted_at) < now - CHANGES_KEPT))


def erase(session: Session, channel: str) -> None:
    session.exec(delete(HeardMessage).where(col(HeardMessage.channel) == channel))
    session.exec(delete(HeardChange).where(col(HeardChange.channel) == channel))


def _listened(session: Session) -> list[tuple[HeardChannel, datetime]]:
    return [(channel, channel.since) for channel in session.exec(select(HeardChannel)) if channel.since]


def _oldest_awaited(session: Session, everyone: list[Listener]) -> dict[str, datetime]:
    """By channel, when the oldest message was written that a look is still to take up."""
    waits = col(Sifting.trigger_id).in_([each.id for each in everyone]), col(Sifting.due_at).is_not(None)
    oldest = select(Sifting.channel, func.min(Sifting.written_at)).where(*waits).group_by(col(Sifting.channel))
    return dict(session.exec(oldest).all())


def _delete_before(session: Session, channel: str, since: datetime) -> None:
    here, is_old = col(HeardMessage.channel) == channel, col(HeardMessage.written_at) < since
    roots = select(HeardMessage.thread_ts).where(here, ~is_old, col(HeardMessage.thread_ts).is_not(None))
    open_threads = select(func.coalesce(LooseEnd.thread_ts, LooseEnd.ts)).where(
        LooseEnd.channel == channel, col(LooseEnd.ts).is_not(None), col(LooseEnd.ended_at).is_(None)
    )
    unneeded = delete(HeardMessage).where(
        here,
        is_old,
        col(HeardMessage.ts).not_in(roots.correlate(None)),
        func.coalesce(HeardMessage.thread_ts, HeardMessage.ts).not_in(open_threads),
    )
    session.exec(unneeded.execution_options(synchronize_session=False))
