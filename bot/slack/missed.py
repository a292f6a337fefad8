"""Finding in Slack's history what people wrote to the bot, edited or deleted while it was not listening."""

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta

from sqlmodel import col, select

from bot.conversations.threads import thread_at
from bot.delivery.slack_directory import is_channel_id
from bot.delivery.slack_messages import AHEAD, TOMBSTONE, edit_ts, time_of
from bot.listening import notice
from bot.slack import edits, events
from bot.slack.arrivals import Arrivals
from bot.slack.workspace import Workspace
from bot.store.tables import Json, Message, Thread, Turn

# Together they stay within the 50 calls a minute that Slack allows for history.
MAX_CHANNELS, MAX_GROUP_DMS, MAX_THREADS = 15, 10, 25
MAX_MESSAGES = 2_000  # the newest of one channel
RECENT = timedelta(days=7)

Place = tuple[str, str | None]  # a channel, or a thread in it


def places(workspace: Workspace) -> list[Place]:
    """Where the bot was last active. Threads with a follow-up to come go first, as it may have been settled there."""
    ambient = workspace.ambient
    recently, promised = ambient.now - RECENT, col(Thread.line_id).is_not(None)
    talks = select(Thread.channel, Thread.thread_ts).where(promised | (col(Thread.last_message_at) > recently))
    talks = talks.order_by(promised.desc(), col(Thread.last_message_at).desc())
    posts = select(Message.channel, Message.ts).where(
        col(Message.created_at) > recently, col(Message.thread_ts).is_(None), col(Message.ts).is_not(None)
    )
    with ambient.db.read() as session:
        found = [
            *session.exec(talks.limit(MAX_THREADS)),
            *session.exec(posts.order_by(col(Message.kind) == notice.KIND, col(Message.id).desc()).limit(MAX_THREADS)),
        ]
    threads = list(dict.fromkeys((channel, ts) for channel, ts in found if channel and is_channel_id(channel)))
    channels = list(dict.fromkeys([ambient.people.owner, *(channel for channel, _ in threads)]))
    return [*threads[:MAX_THREADS], *((channel, None) for channel in channels[:MAX_CHANNELS])]


def group_dms(workspace: Workspace) -> list[Place]:
    """Those last active. Raises Later, or SlackRefusal for an app without mpim:read."""
    found = workspace.pages("users.conversations", "channels", types="mpim", exclude_archived=True)
    latest = sorted(found, key=lambda each: each.get("updated", 0), reverse=True)
    return [(each["id"], None) for each in latest[:MAX_GROUP_DMS]]


def collect(workspace: Workspace, arrivals: Arrivals, place: Place, since: datetime) -> None:
    """Keep each message and change there as if its event had arrived. Raises Later or SlackRefusal."""
    channel, thread_ts = place
    if not is_channel_id(channel):
        channel = workspace.call("conversations.open", users=channel)["channel"]["id"]
    bot_user, reader = workspace.bot_user or workspace.identify(), workspace.messages
    if thread_ts:
        stored = _stored(workspace, channel, thread_ts)  # first, so that Slack's list is the later of the two
        written, cut = reader.replies(channel, thread_ts)
        if cut:
            written, _ = reader.replies(channel, thread_ts, since)
        elif any(each["ts"] == thread_ts for each in written):  # or else what it lacks proves nothing
            for change in _changes(channel, thread_ts, stored, written, since, bot_user):
                arrivals.keep(f"{channel}:{change['ts']}:{change.get('version', 'deleted')}", change)
    else:
        written = reader.history(channel, since, workspace.ambient.now + AHEAD, MAX_MESSAGES)[0][::-1]
    for message in (each for each in written if time_of(each["ts"]) > since):
        gist = events.gist(message | {"type": "message", "channel": channel}, bot_user)
        # One that was read as a thread's context must not be answered now.
        if gist and message["ts"] not in _stored(workspace, channel, gist.get("thread_ts") or gist["ts"]):
            arrivals.keep(f"{channel}:{message['ts']}", gist)


def _changes(
    channel: str, thread_ts: str, stored: Collection[str], written: list[Json], since: datetime, bot_user: str
) -> Iterator[Json]:
    """`written` is a whole thread."""
    standing = {each["ts"]: each for each in written if each.get("subtype") != TOMBSTONE}
    for ts in stored:
        if (message := standing.get(ts)) is None:
            yield edits.deleted(channel, ts, thread_ts)
        elif message.get("user") != bot_user and (version := edit_ts(message)) and time_of(version) > since:
            yield edits.edited(channel, message, version, bot_user)


def _stored(workspace: Workspace, channel: str, thread_ts: str) -> list[str]:
    """The `ts` of each message in a thread's transcript."""
    with workspace.ambient.db.read() as session:
        thread = thread_at(session, channel, thread_ts)
        turns = session.exec(select(Turn.ts).where(Turn.conversation == thread.lane)).all() if thread else ()
    return [ts for ts in turns if ts]
