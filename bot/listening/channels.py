"""Which channels are listened to: those that a trigger names, that the bot is in, and that it may hear."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, select

from bot.listening import heard, notice, retention
from bot.listening.listeners import Listener, listener_of, listeners
from bot.people.channels import Channel
from bot.runs.services import Services
from bot.sources.errors import SourceError
from bot.store.tables import HeardChannel, Trigger

NOT_IN_IT = (
    "the bot is in no such channel. Check the name, and type /invite there; "
    "a private channel also needs the scopes groups:read and groups:history"
)
SHARED = "it is shared with another organisation, or one has been invited. To hear it, set sharedChannels: true"
SWITCHED_OFF = "a trigger hears nothing while it is paused or switched off"

Joined = Sequence[Channel] | None  # as Slack has just listed them; None to go by what is stored


@dataclass(frozen=True)
class Hearing:
    channels: list[HeardChannel]
    left_out: dict[str, str]  # the reason, in plain text, by the #name or id in the entry


def admit(services: Services, trigger: Trigger, *, dry: bool = False) -> Hearing:
    """Ask Slack which of its channels a trigger may hear, and begin or end listening accordingly, unless `dry`.

    If Slack does not answer, it goes on with the channels that it has. With none, it raises SourceError.
    """
    listener, now, trouble = listener_of(services, trigger), services.clock.now(), None
    with services.db.read() as session:
        everyone, rows = listeners(session, services), _rows(session)
    try:
        joined: Joined = services.sources.slack.joined(_named_by([listener, *everyone]))
    except SourceError as error:
        if not any(row.since and listener.wants(row) for row in rows):
            raise
        joined, trouble = None, str(error)
    if dry:
        wanted = (row for row, hearers in _wanted([listener], rows, joined) if hearers)
        channels = [HeardChannel.model_validate(row, update={"since": row.since or now}) for row in wanted]
    else:
        channels = [row for row in _settled(services, now, everyone, rows, joined) if trigger.id in row.listeners]
    is_heard = {place for row in channels for place in (row.id, f"#{row.name}")}
    missing = (place for place in listener.named if place not in is_heard)
    return Hearing(channels, {place: trouble or _why_not(place, listener, joined or ()) for place in missing})


def tend(services: Services) -> None:
    """As `admit` does, for every trigger. Listening ends where it should even if that raises SourceError."""
    now, joined = services.clock.now(), None
    with services.db.read() as session:
        everyone, rows = listeners(session, services), _rows(session)
    try:
        joined = services.sources.slack.joined(_named_by(everyone)) if everyone else None
    finally:
        _settled(services, now, everyone, rows, joined)


def listened_to(session: Session, services: Services) -> dict[str, HeardChannel]:
    """By id. It goes by the triggers as they are now, so a pause or an edit counts at once."""
    rows = [row for row in _rows(session) if row.since]
    everyone = listeners(session, services) if rows else []
    return {row.id: row for row in rows if any(each.wants(row) for each in everyone)}


def note_shared(session: Session, services: Services, channel: HeardChannel) -> None:
    """An event has shown that it is shared with another organisation now. Call it with the lock."""
    channel.shared = True
    hearers = [each for each in listeners(session, services) if each.wants(channel)]
    _set_listeners(session, services, services.clock.now(), channel, hearers)


def _why_not(place: str, listener: Listener, joined: Sequence[Channel]) -> str:
    channel = next((each for each in joined if place in (each.id, f"#{each.name}")), None)
    if channel is None:
        return NOT_IN_IT
    return SHARED if channel.external and not (listener.keys and listener.keys.shared_channels) else SWITCHED_OFF


def _settled(
    services: Services, now: datetime, everyone: list[Listener], rows: list[HeardChannel], joined: Joined
) -> list[HeardChannel]:
    """The rows, brought into line with the triggers. Nothing is written if they are."""
    stored = {row.id: (row.name, row.shared, row.listeners) for row in rows}
    wanted = _wanted(everyone, rows, joined)
    if stored == {row.id: (row.name, row.shared, [each.id for each in hearers]) for row, hearers in wanted}:
        return rows
    with services.db.write() as session:
        heard.lock(session)
        for row, hearers in list(_wanted(listeners(session, services), _rows(session), joined)):
            _set_listeners(session, services, now, session.merge(row), hearers)
        return _rows(session)


def _wanted(
    everyone: Sequence[Listener], rows: Sequence[HeardChannel], joined: Joined
) -> Iterator[tuple[HeardChannel, list[Listener]]]:
    """Each channel that has a row or needs one, as Slack describes it, and who should hear it. No row is changed."""
    known, listed = {row.id: row for row in rows}, {each.id: each for each in joined or ()}
    for row in (row for row in rows if row.id not in listed):
        yield row, [each for each in everyone if joined is None and row.since and each.wants(row)]
    named = _named_by(everyone)
    for id, channel in listed.items():
        if id in known or not named.isdisjoint((id, f"#{channel.name}")):
            row = _described(known.get(id), channel)
            hearers = [each for each in everyone if each.wants(row)]
            if hearers or id in known:
                yield row, hearers


def _described(row: HeardChannel | None, channel: Channel) -> HeardChannel:
    if row and (row.name, row.shared) == (channel.name, channel.external):
        return row
    described = {"id": channel.id, "name": channel.name, "shared": channel.external}
    return HeardChannel.model_validate(row or {}, update=described)


def _set_listeners(
    session: Session, services: Services, now: datetime, channel: HeardChannel, hearers: Sequence[Listener]
) -> None:
    channel.listeners = [each.id for each in hearers]
    if hearers and channel.since is None:
        channel.since = channel.swept_at = now
        notice.tell(session, services, channel, hearers)
    elif channel.since and not hearers:
        channel.since = channel.read_to = channel.swept_at = channel.reading_from = channel.reading_at = None
        retention.erase(session, channel.id)


def _rows(session: Session) -> list[HeardChannel]:
    return list(session.exec(select(HeardChannel).order_by(HeardChannel.name)))


def _named_by(everyone: Sequence[Listener]) -> set[str]:
    return {place for listener in everyone for place in listener.named}
