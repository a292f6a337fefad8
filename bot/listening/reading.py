"""Reading a listened channel in Slack, and making the kept messages agree with it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from sqlalchemy import ColumnElement
from sqlmodel import col, or_, select

from bot.delivery.slack_messages import AHEAD, PAGE_SIZE, TOMBSTONE, MessageReader, time_of
from bot.listening import channels, conversing, following, heard
from bot.runs.services import Services
from bot.sources.errors import SourceError
from bot.sources.slack_workspace import Refusal
from bot.store.tables import HeardChange, HeardMessage, Json

GONE = ("thread_not_found", "message_not_found")
CUT = "Slack cut a list of messages short, and gave no way to read on"


@dataclass(frozen=True)
class Page:
    """All the top-level messages that Slack has of a span, newest first. Its ends are not part of it."""

    messages: list[Json]
    oldest: datetime
    is_last: bool


def page_before(reader: MessageReader, channel: str, oldest: datetime, latest: datetime) -> Page:
    found, cut = reader.history(channel, oldest, latest, PAGE_SIZE)
    if cut and not (found and time_of(found[-1]["ts"]) < latest):
        raise SourceError(CUT)
    return Page(found, time_of(found[-1]["ts"]) if cut else oldest, not cut)


def whole_thread(reader: MessageReader, channel: str, root_ts: str) -> list[Json]:
    """Oldest first, however long it is. Empty if all of it has been deleted."""
    found: dict[str, Json] = {}
    oldest = None
    while True:
        try:
            part, cut = reader.replies(channel, root_ts, oldest)
        except Refusal as refusal:
            if refusal.code in GONE:
                return []
            raise
        if cut and all(each["ts"] in found for each in part):
            raise SourceError(CUT)
        found |= {each["ts"]: each for each in part}
        if not cut:
            return sorted(found.values(), key=lambda each: Decimal(each["ts"]))
        oldest = time_of(part[-1]["ts"])


def as_heard(services: Services, channel: str, messages: Iterable[Json]) -> list[HeardMessage]:
    """Outside a transaction, as it may ask Slack who the bot is."""
    bot_user = services.sources.slack.bot_user
    with services.db.read() as session:
        secrets = services.catalog.shared(session).secrets
    return [each for message in messages if (each := heard.from_slack(channel, message, bot_user, secrets))]


class Reading:
    """Of one channel, from which nothing older than `since` is taken in. What asks Slack raises SourceError."""

    def __init__(self, services: Services, reader: MessageReader, channel: str, since: datetime) -> None:
        self._services, self._reader, self._channel, self._since = services, reader, channel, since
        self.threads_read: set[str] = set()

    def pages(self, oldest: datetime, latest: datetime | None = None) -> Iterator[Page]:
        """From `latest` back. Each is given once it is stored, with the threads that have changed under it."""
        latest = latest or self._services.clock.now() + AHEAD
        while True:
            written = col(HeardMessage.written_at)
            began, kept = self._services.clock.now(), self._kept(written > oldest, written < latest)
            page = page_before(self._reader, self._channel, oldest, latest)
            top_level = [ts for ts, root in kept.items() if root is None and time_of(ts) > page.oldest]
            self._store(page.messages, top_level, began)
            for root_ts in self._changed_threads(page.messages):
                self.thread(root_ts)
            yield page
            if page.is_last:
                return
            latest = page.oldest

    def thread(self, root_ts: str) -> None:
        began = self._services.clock.now()
        kept = self._kept(or_(HeardMessage.ts == root_ts, HeardMessage.thread_ts == root_ts))
        found = whole_thread(self._reader, self._channel, root_ts)
        self._store(found, kept, began, root=next((each for each in found if each["ts"] == root_ts), None))
        self.threads_read.add(root_ts)

    def _kept(self, *where: ColumnElement[bool]) -> dict[str, str | None]:
        """Each one's root. Ask before Slack is asked: what its list lacks of these has then been deleted."""
        query = select(HeardMessage.ts, HeardMessage.thread_ts).where(HeardMessage.channel == self._channel, *where)
        with self._services.db.read() as session:
            return dict(session.exec(query).all())

    def _changed_threads(self, roots: Sequence[Json]) -> list[str]:
        """Those whose replies are not the ones that are kept, unless they were read just as they are now."""
        stamps = [root["ts"] for root in roots]
        replies: dict[str | None, set[str]] = {}
        for ts, root_ts in self._kept(col(HeardMessage.thread_ts).in_(stamps)).items():
            replies.setdefault(root_ts, set()).add(ts)
        differing = [root for root in roots if self._differs(root, replies.get(root["ts"], set()))]
        marks = select(HeardChange.ts, HeardChange.version).where(
            HeardChange.channel == self._channel, HeardChange.what == heard.THREAD_READ, col(HeardChange.ts).in_(stamps)
        )
        with self._services.db.read() as session:
            read = dict(session.exec(marks).all()) if differing else {}
        return [root["ts"] for root in differing if read.get(root["ts"]) != _state(root, replies.get(root["ts"], ()))]

    def _differs(self, root: Json, kept: Collection[str]) -> bool:
        last = root.get("latest_reply")
        if not (last and time_of(last) >= self._since):
            return bool(kept)
        return last not in kept or root.get("reply_count") != len(kept)

    def _store(self, found: Sequence[Json], kept: Collection[str], began: datetime, root: Json | None = None) -> None:
        services, channel = self._services, self._channel
        standing = {each["ts"] for each in found if each.get("subtype") != TOMBSTONE}
        deleted, messages = [ts for ts in kept if ts not in standing], as_heard(services, channel, found)
        if root:
            conversing.mark(messages)
        with services.db.write() as session:
            heard.lock(session)
            row, now = channels.listened_to(session, services).get(channel), services.clock.now()
            if row is None or row.since is None:
                return
            messages = [each for each in messages if each.written_at >= row.since or each.ts in kept]
            changed = heard.keep(session, messages, began)
            for ts in deleted:
                heard.forget(session, now, channel, ts)
            if root:
                state = _state(root, [each for each in messages if each.thread_ts])
                heard.note(session, now, channel, root["ts"], heard.THREAD_READ, state)
            if changed or deleted:
                following.follow(session, services, channel, changed, deleted)


def _state(root: Json, kept_replies: Collection[object]) -> str:
    return f"{root.get('reply_count')} {root.get('latest_reply')} {len(kept_replies)}"
