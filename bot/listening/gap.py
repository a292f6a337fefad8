"""Reading in Slack's history what no event told of: the gap after downtime, and an event that was lost."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col, update

from bot.delivery.slack_messages import MessageReader
from bot.listening import heard
from bot.listening.reading import Reading
from bot.runs.services import Services
from bot.sources.errors import SourceError
from bot.sources.slack_workspace import Refusal, Slack
from bot.store.tables import HeardChannel, Json

MAX_CALLS = 40  # of each method in one look; Slack allows about 50 a minute, and `look_again` needs some
MAX_FAILURES = 2  # in one look, as each may take until its timeout
PACE = timedelta(seconds=2)  # for each channel, between two readings of all: 30 calls a minute
OVERLAP = timedelta(minutes=1)  # Slack's clock is not ours
ROOTS_BACK = timedelta(days=14)  # how old a root may be for its new replies to be found
SWEEP_EVERY = timedelta(hours=6)

RATIONED = "the rest waits for the next look, as Slack limits calls"


def read(services: Services, channels: Sequence[HeardChannel]) -> dict[str, str]:
    """Read those that have waited longest first. Gives the reason for each, by id, that was not read to its end.

    The newest page of a channel is one call, and shows every change to its messages and their threads. A sweep goes on
    to `ROOTS_BACK`.
    """
    slack, now = services.sources.slack, services.clock.now()
    if not slack.loses_events:
        return {}
    due = [each for each in channels if _is_due(each, now, PACE * len(channels))]
    due.sort(key=lambda each: (each.read_to is not None, each.read_to or now))
    reader, behind = MessageReader(_Ration(slack).call, {}), {}
    failures = 0
    for index, channel in enumerate(due):
        try:
            _read(services, reader, channel)
        except SourceError as trouble:
            behind[channel.id] = str(trouble)
            failures += not isinstance(trouble, Refusal | _Spent)
            if failures >= MAX_FAILURES:
                return behind | {each.id: str(trouble) for each in due[index:]}
    return behind


def note_downtime(services: Services) -> None:
    """Events may have been lost, so that the next reading of each channel is a sweep."""
    with services.db.write() as session:
        heard.lock(session)
        session.exec(update(HeardChannel).values(swept_at=None))


class _Spent(SourceError):
    pass


class _Ration:
    def __init__(self, slack: Slack) -> None:
        self._slack = slack
        self._calls: Counter[str] = Counter()

    def call(self, method: str, **arguments: Any) -> Json:
        if self._calls[method] >= MAX_CALLS:
            raise _Spent(RATIONED)
        self._calls[method] += 1
        return self._slack.call(method, **arguments)


def _is_due(channel: HeardChannel, now: datetime, pause: timedelta) -> bool:
    if channel.read_to is None or channel.swept_at is None or channel.reading_from:
        return True
    return abs(now - channel.read_to) >= pause


def _read(services: Services, reader: MessageReader, channel: HeardChannel) -> None:
    """Carry on an unfinished reading, and then read what has come since it began."""
    if channel.reading_from:
        _read_back(services, reader, channel)
    _read_back(services, reader, channel)


def _read_back(services: Services, reader: MessageReader, channel: HeardChannel) -> None:
    """`read_to` moves only once all before it has been stored."""
    if (since := channel.since) is None:
        return
    began, mark = channel.reading_from or services.clock.now(), max(channel.read_to or since, since)
    sweeps = channel.swept_at is None or abs(began - channel.swept_at) >= SWEEP_EVERY
    oldest = min(mark - ROOTS_BACK, since - OVERLAP)
    for page in Reading(services, reader, channel.id, since).pages(oldest, channel.reading_at):
        if page.is_last or (not sweeps and page.oldest < mark - OVERLAP):
            swept = {"swept_at": began} if page.is_last else {}
            _note(services, channel, read_to=began, reading_from=None, reading_at=None, **swept)
            return
        _note(services, channel, reading_from=began, reading_at=page.oldest)


def _note(services: Services, channel: HeardChannel, **marks: datetime | None) -> None:
    channel.sqlmodel_update(marks)
    with services.db.write() as session:
        heard.lock(session)
        still_heard = col(HeardChannel.id) == channel.id, col(HeardChannel.since).is_not(None)
        session.exec(update(HeardChannel).where(*still_heard).values(marks))
