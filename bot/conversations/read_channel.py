"""Reading Slack for an answer: the tool `read_channel`, and the permalinks in a question.

Both read only what the bot and everyone who will see the answer can read.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property

from bot.agent.audience import admit
from bot.agent.data import as_json, clip
from bot.agent.prompt import within
from bot.agent.tool import MAX_LIST_BYTES, Tool, ToolError, text_in, texts
from bot.delivery.channel import Later
from bot.delivery.slack import SlackApi, SlackRefusal, request_timeout
from bot.delivery.slack_messages import AHEAD, MessageReader, SlackMessage
from bot.people.channels import MISSING_SCOPE, NO_ANSWER, is_channel
from bot.people.directory import is_dm_id
from bot.people.names import Names
from bot.runs.job import Job
from bot.store.tables import Json
from bot.units import in_utc, parse_moment

NAME = "read_channel"
USUAL_SPAN = timedelta(days=7)
MAX_MESSAGES = 200
MAX_THREADS = 20  # each costs a call, and Slack allows about 50 a minute
MAX_TEXT_BYTES = 2_000
MAX_THREAD_BYTES = 6_000
MAX_LINKS = 3

# The same whether it is private or does not exist.
CLOSED = (
    "it cannot be read for this answer. Either there is no such channel, or the bot is not in it (type /invite there), "
    "or not everyone who would see the answer can read it"
)

PERMALINK = re.compile(
    r"https?://[^\s/]+/archives/(?P<channel>[CDG][A-Z0-9_]+)/p(?P<seconds>\d+)(?P<micros>\d{6})"
    r"(?:\?[\w=&.%-]*?thread_ts=(?P<root>\d+\.\d+))?"
)
_LOCAL_TIME = {"type": "string", "description": "Local time: YYYY-MM-DDTHH:MM"}


class ChannelReading:
    """`here` is the channel of the question."""

    def __init__(self, job: Job, here: str) -> None:
        self._job, self._here, self._people = job, here, job.services.people
        self._zone = self._people.zone(job.audience.asker)

    def tools(self) -> list[Tool]:
        """None without Slack."""
        if not self._people.channels.connected:
            return []
        channel = {"type": "string", "description": "#name, or a message's permalink. By default, this one"}
        about = "A Slack channel's messages, with threads and permalinks. By default, of the last 7 days."
        schema = texts(channel=channel, since=_LOCAL_TIME, until=_LOCAL_TIME)
        return [Tool(NAME, about, schema, self._call, reads_slack=True)]

    def linked(self, text: str) -> Json:
        """The messages that a question links to, as the context of its ask. It may move the run to the asker's DM."""
        links = list({link[0]: link for link in PERMALINK.finditer(text)}.values())
        if not links or not self._people.channels.connected:
            return {}
        opened: list[Json] = []
        for index, link in enumerate(links):
            try:
                if index >= MAX_LINKS:
                    raise ToolError(f"only {MAX_LINKS} links are opened at once; {NAME} opens others")
                opened.append({"link": link[0], **self._open(link)})
            except ToolError as error:
                opened.append({"link": link[0], "not_opened": str(error)})
        return {"linked_messages": opened}

    def _call(self, arguments: Json) -> str:
        written = text_in(arguments, "channel", "").strip()
        if link := PERMALINK.search(written):
            return as_json(self._open(link))
        now, until = self._job.now, self._time(arguments, "until")
        since = self._time(arguments, "since") or (until or now) - USUAL_SPAN
        channel = self._admitted(self._find(written) if written else self._here)
        with _asking_slack():
            reading = self._reader.newest(channel, since, until or now + AHEAD, MAX_MESSAGES)
            lines = within(self._with_threads(reading.messages), MAX_LIST_BYTES, as_json)
        label = self._people.channels.get(channel).label if is_channel(channel) else "this DM"
        head = f"{label} since {self._local(since)}, oldest first. Messages: {len(lines)}"
        if lines and (reading.cut or len(lines) < len(reading.messages)):
            oldest = reading.messages[len(lines) - 1].posted_at.astimezone(self._zone).replace(tzinfo=None)
            head += f". Older ones are left out: read them with until={oldest.isoformat()}, or say so"
        return "\n".join([head, *map(as_json, reversed(lines))])

    def _open(self, link: re.Match[str]) -> Json:
        """The message, with its thread. Raises ToolError."""
        channel, ts = self._admitted(link["channel"]), f"{link['seconds']}.{link['micros']}"
        with _asking_slack():
            thread = self._reader.thread(channel, link["root"] or ts).messages
            if thread and thread[0].thread_ts:  # a link to a reply need not name its root
                thread = self._reader.thread(channel, thread[0].thread_ts).messages
        message = next((each for each in thread if each.ts == ts and not each.deleted), None)
        if message is None:
            raise ToolError("that message has been deleted")
        root = {"under": self._shown(thread[0])} if message is not thread[0] else {}
        return {**self._shown(message), **root, **self._replies(thread[1:], len(thread) - 1)}

    def _find(self, written: str) -> str:
        """The id of a channel, as a model may write it."""
        bare = written.strip("<>").removeprefix("#").partition("|")[0]
        if is_dm_id(bare) and self._people.reader(bare):
            return bare
        by_id = self._job.audience.described(bare) if is_channel(bare) else None
        return by_id.id if by_id and not by_id.trouble else self._job.audience.described(f"#{bare}").id

    def _admitted(self, channel: str) -> str:
        """Raises ToolError."""
        job = self._job
        if not (is_channel(channel) or is_dm_id(channel)):
            raise ToolError("Name the channel: this conversation is not in Slack.")
        if not channel.startswith("#") and admit(job, job.audience, lambda audience: audience.sees(channel)):
            return channel
        trouble = job.audience.described(channel).trouble if is_channel(channel) else None
        if NO_ANSWER in (trouble, *job.audience.troubles):
            raise ToolError("Slack did not answer, so nothing was read. They can ask again in a moment.")
        scopes = ". A private channel also needs the scope groups:read" if trouble == MISSING_SCOPE else ""
        raise ToolError(f"Not read: {CLOSED}{scopes}.")

    def _with_threads(self, messages: Iterable[SlackMessage]) -> Iterator[Json]:
        """A thread is asked for only once its message is wanted."""
        calls = 0
        for message in messages:
            calls += bool(message.reply_count)
            replies = self._reader.under(message).messages if message.reply_count and calls <= MAX_THREADS else []
            yield self._shown(message) | self._replies(replies, message.reply_count)

    def _replies(self, replies: list[SlackMessage], count: int) -> Json:
        shown = within(map(self._shown, reversed(replies)), MAX_THREAD_BYTES, as_json)[::-1]
        parts = {"thread": shown, "replies_left_out": max(count - len(shown), 0)}
        return {key: value for key, value in parts.items() if value}

    def _shown(self, message: SlackMessage) -> Json:
        names = self._names
        author = names.person(message.user) if message.user and not message.bot else message.signed or "an app"
        text = "(deleted)" if message.deleted else clip(names.in_text(message.text), MAX_TEXT_BYTES)
        shown: Json = {"at": self._local(message.posted_at), "from": "you" if message.ours else author, "text": text}
        files = [str(file.get("name", "a file")) for file in message.files]
        return shown | ({"files": files} if files else {}) | {"url": message.url}

    def _time(self, arguments: Json, key: str) -> datetime | None:
        try:
            return in_utc(parse_moment(arguments[key]), self._zone) if arguments.get(key) else None
        except ValueError as error:
            raise ToolError(f"{key}: {error}") from None

    def _local(self, time: datetime) -> str:
        return f"{time.astimezone(self._zone):%a %Y-%m-%d %H:%M}"

    @cached_property
    def _names(self) -> Names:
        return Names(self._people, self._job.audience)

    @cached_property
    def _reader(self) -> MessageReader:
        services, client = self._job.services, self._people.channels.slack
        assert client is not None
        api = SlackApi(client, services.clock, request_timeout(services.settings))
        return MessageReader(lambda method, **given: api.call(method, "it", **given), api.call("auth.test", "it"))


@contextmanager
def _asking_slack() -> Iterator[None]:
    try:
        yield
    except Later as trouble:
        raise ToolError(f"Not read: {trouble}. They can ask again in a moment.") from None
    except SlackRefusal as refusal:
        if refusal.code in ("thread_not_found", "message_not_found"):
            raise ToolError("that message has been deleted") from None
        mend = refusal.fix if refusal.code == MISSING_SCOPE or refusal.everywhere else f"{CLOSED}."
        raise ToolError(f"Not read: {mend}") from None
