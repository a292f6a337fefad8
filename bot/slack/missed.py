"""Finding in Slack's history what people wrote to the bot while it was not listening."""

from datetime import datetime, timedelta
from decimal import Decimal

from sqlmodel import col, select

from bot.conversations.threads import thread_at
from bot.delivery.slack_directory import is_channel_id
from bot.delivery.slack_messages import AHEAD, ts_of
from bot.slack import events
from bot.slack.arrivals import Arrivals
from bot.slack.workspace import Workspace
from bot.store.tables import Json, Message, Thread, Turn

# Together they stay within the 50 calls a minute that Slack allows for history.
MAX_CHANNELS, MAX_THREADS = 15, 25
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
            *session.exec(posts.order_by(col(Message.id).desc()).limit(MAX_THREADS)),
        ]
    threads = list(dict.fromkeys((channel, ts) for channel, ts in found if channel and is_channel_id(channel)))
    channels = list(dict.fromkeys([ambient.people.owner, *(channel for channel, _ in threads)]))
    return [*threads[:MAX_THREADS], *((channel, None) for channel in channels[:MAX_CHANNELS])]


def collect(workspace: Workspace, arrivals: Arrivals, place: Place, since: datetime) -> None:
    """Keep each message there as if its event had arrived. Raises Later or SlackRefusal."""
    channel, thread_ts = place
    if not is_channel_id(channel):
        channel = workspace.call("conversations.open", users=channel)["channel"]["id"]
    oldest, bot_user = ts_of(since), workspace.bot_user or workspace.identify()
    if thread_ts:
        written, _ = workspace.messages.replies(channel, thread_ts, since)
    else:
        written, _ = workspace.messages.history(channel, since, workspace.ambient.now + AHEAD, MAX_MESSAGES)
    for message in sorted(written, key=lambda each: Decimal(each["ts"])):
        gist = events.gist(message | {"type": "message", "channel": channel}, bot_user)
        if gist and Decimal(message["ts"]) > Decimal(oldest) and not _is_known(workspace, gist):
            arrivals.keep(f"{channel}:{message['ts']}", gist)


def _is_known(workspace: Workspace, message: Json) -> bool:
    """One that was read as a thread's context must not be answered now."""
    with workspace.ambient.db.read() as session:
        thread = thread_at(session, message["channel"], message.get("thread_ts") or message["ts"])
        turn = select(Turn.id).where(Turn.conversation == thread.lane, Turn.ts == message["ts"]) if thread else None
        return turn is not None and session.exec(turn).first() is not None
