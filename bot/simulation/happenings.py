"""What people and apps do in Slack's channels, each with its time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from bot.delivery.slack_messages import ts_of
from bot.simulation.workspace import Workspace, as_slack_gives
from bot.store.tables import Json


@dataclass(frozen=True)
class Written:
    at: datetime
    channel: str
    message: Json  # as Slack gives it

    @property
    def ts(self) -> str:
        return str(self.message["ts"])


@dataclass(frozen=True)
class Edited:
    at: datetime
    channel: str
    ts: str
    text: str  # in Slack's markup


@dataclass(frozen=True)
class Deleted:
    at: datetime
    channel: str
    ts: str


@dataclass(frozen=True)
class Reacted:
    at: datetime
    channel: str
    ts: str
    person: str
    name: str  # Slack's, such as white_check_mark


Happening = Written | Edited | Deleted | Reacted


def in_order(happenings: Iterable[Happening]) -> list[Happening]:
    """At one moment, a message is written before anything happens to it."""
    return sorted(happenings, key=lambda each: (each.at, not isinstance(each, Written)))


def happen(workspace: Workspace, happening: Happening) -> list[Json]:
    """Make it so in the workspace, and give Slack's event of it. There is none for a message that is not there."""
    channel, ts = workspace.place_of(happening.channel), happening.ts
    event = {"type": "message", "channel": channel}
    if isinstance(happening, Written):
        workspace.add(channel, happening.message)
        return [happening.message | event]
    if workspace.message(channel, ts) is None:
        return []
    if isinstance(happening, Edited):
        edited = workspace.edit(channel, ts, happening.text, ts_of(happening.at))
        return [event | {"subtype": "message_changed", "message": edited}]
    if isinstance(happening, Deleted):
        workspace.delete(channel, ts)
        return [event | {"subtype": "message_deleted", "deleted_ts": ts}]
    workspace.react(channel, ts, happening.person, happening.name)
    said = {"user": happening.person, "reaction": happening.name, "event_ts": ts_of(happening.at)}
    return [{"type": "reaction_added", "item": event | {"ts": ts}, **said}]


def written(
    at: datetime,
    channel: str,
    person: str,
    text: str,
    thread_ts: str | None = None,
    *,
    bot: bool = False,
    files: bool = False,
) -> Written:
    """`text` is plain. Its time is its ts, so no two in a channel may have the same."""
    message = as_slack_gives(ts_of(at), person, text, thread_ts, by_bot=bot)
    return Written(at, channel, message | {"files": [{"id": "F0FILE", "name": "file"}]} if files else message)
