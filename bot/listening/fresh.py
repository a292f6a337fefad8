"""Reading Slack afresh, just before speaking of a message. Each function raises SourceError if Slack will not say."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from bot.delivery.slack_messages import AHEAD, MessageReader
from bot.listening import channels, heard
from bot.listening.reading import Reading, as_heard, page_before, whole_thread
from bot.runs.services import Services
from bot.store.tables import HeardMessage, Json

JUST_BEFORE = timedelta(milliseconds=1)  # Slack leaves out a message of exactly the `oldest` time


def look_again(services: Services, messages: Sequence[HeardMessage]) -> list[HeardMessage]:
    """Those that still stand, as they are now. Their threads, and all that has followed them, are stored afresh."""
    if services.sources.slack.loses_events:
        with services.db.read() as session:
            listened = channels.listened_to(session, services)
        messages = [each for each in messages if each.channel in listened]
        for id, channel in listened.items():
            if channel.since and (here := [each for each in messages if each.channel == id]):
                _read_around(services, id, channel.since, here)
    with services.db.read() as session:
        standing = heard.stored(session, messages)
    return [standing[each.channel, each.ts] for each in messages if (each.channel, each.ts) in standing]


def thread_now(services: Services, channel: str, root_ts: str) -> list[HeardMessage]:
    """A thread in any place that the bot is in, oldest first, without what was deleted. Nothing is stored."""
    return as_heard(services, channel, whole_thread(MessageReader(services.sources.slack.call, {}), channel, root_ts))


def channel_now(services: Services, channel: str, since: datetime) -> list[HeardMessage]:
    """The top-level messages from `since` on, oldest first. Nothing is stored."""
    reader, latest = MessageReader(services.sources.slack.call, {}), services.clock.now() + AHEAD
    found: list[Json] = []
    while True:
        page = page_before(reader, channel, since - JUST_BEFORE, latest)
        found, latest = [*found, *page.messages], page.oldest
        if page.is_last:
            return as_heard(services, channel, reversed(found))


def _read_around(services: Services, channel: str, since: datetime, messages: Sequence[HeardMessage]) -> None:
    reading = Reading(services, MessageReader(services.sources.slack.call, {}), channel, since)
    pages = reading.pages(min(each.written_at for each in messages) - JUST_BEFORE)
    with_replies = {root["ts"] for page in pages for root in page.messages if root.get("reply_count")}
    roots = {each.thread_ts or each.ts for each in messages if each.thread_ts or each.ts in with_replies}
    for root_ts in sorted(roots - reading.threads_read):  # only its own list shows that a reply was edited
        reading.thread(root_ts)
