"""How long heard messages are kept."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, select

from bot.listening import heard
from bot.listening.listeners import Listener, listeners
from bot.runs.services import Services
from bot.store import values
from bot.store.tables import HeardChange, HeardChannel, HeardMessage

USUAL = timedelta(days=2)
LONGEST = timedelta(days=35)
SURROUNDINGS = timedelta(days=1)  # kept before a message that is needed
CHANGES_KEPT = timedelta(days=2)  # Slack gives an event up after one


def usual_for(listener: Listener) -> timedelta:
    """For a message that bears on no loose end."""
    return min(max(USUAL, listener.keys.after + SURROUNDINGS), LONGEST) if listener.keys else LONGEST


def need(session: Session, trigger_id: int, oldest: Mapping[str, datetime | None]) -> None:
    """Note when the oldest message was written that a trigger still needs of each channel, by id."""
    needs = {channel: time.isoformat() for channel, time in oldest.items() if time}
    if not needs and values.get(session, _key(trigger_id)):
        values.drop(session, _key(trigger_id))
    elif needs:
        values.change(session, _key(trigger_id), needs)


def trim(services: Services) -> None:
    """Delete what nobody needs. A root stays while one of its replies does."""
    now = services.clock.now()
    with services.db.read() as session:
        if session.exec(select(HeardChannel.id).where(col(HeardChannel.since).is_not(None))).first() is None:
            return
    with services.db.write() as session:
        heard.lock(session)
        everyone = listeners(session, services)
        needs = {each.id: values.get(session, _key(each.id), {}) for each in everyone}
        for channel in session.exec(select(HeardChannel)).all():
            if channel.since is None:
                continue
            # Downtime does not count: what has not been read and looked at yet is still needed.
            read_to = (channel.read_to or channel.since) if services.sources.slack.loses_events else now
            wanted = [
                _needed_from(each, min(read_to, each.looked_at or channel.since), needs[each.id].get(channel.id))
                for each in everyone
                if each.wants(channel)
            ]
            channel.since = max(channel.since, min([now, *wanted]), now - LONGEST)
            _delete_before(session, channel.id, channel.since)
        session.exec(delete(HeardMessage).where(col(HeardMessage.written_at) < now - LONGEST))
        session.exec(delete(HeardChange).where(col(HeardChange.noted_at) < now - CHANGES_KEPT))


def erase(session: Session, channel: str) -> None:
    session.exec(delete(HeardMessage).where(col(HeardMessage.channel) == channel))
    session.exec(delete(HeardChange).where(col(HeardChange.channel) == channel))


def _needed_from(listener: Listener, looked_at: datetime, oldest: str | None) -> datetime:
    usual = looked_at - usual_for(listener)
    return min(usual, datetime.fromisoformat(oldest) - SURROUNDINGS) if oldest else usual


def _delete_before(session: Session, channel: str, since: datetime) -> None:
    here, is_old = col(HeardMessage.channel) == channel, col(HeardMessage.written_at) < since
    roots = select(HeardMessage.thread_ts).where(here, ~is_old, col(HeardMessage.thread_ts).is_not(None))
    unneeded = delete(HeardMessage).where(here, is_old, col(HeardMessage.ts).not_in(roots.correlate(None)))
    session.exec(unneeded.execution_options(synchronize_session=False))


def _key(trigger_id: int) -> str:
    return f"listening.needs:{trigger_id}"
