"""A stand-in for Slack: it takes every message, and keeps what people have written so far."""

import html
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from itertools import count
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import select

from bot.clock import Clock
from bot.delivery.channel import Parcel, Receipt
from bot.delivery.slack_messages import TOMBSTONE
from bot.delivery.slack_text import text_of
from bot.delivery.text import plain
from bot.loose_ends import telling
from bot.people.channels import Channel, one_spelling
from bot.people.directory import INBOX, OWNER
from bot.simulation.cast import Cast
from bot.store import prepared
from bot.store.database import Database
from bot.store.tables import Json, Message

ME = {"user_id": "U0AMBIENT", "bot_id": "B0AMBIENT", "url": "https://slack.invalid/"}  # as auth.test says it
OTHER_APP = "U0OTHERAPP"  # the user of any app but Ambient

_SENT = select(Message).where(Message.status == "sent")
_SENT_IN = _SENT.where(Message.channel == bindparam("channel"))


@dataclass(frozen=True)
class Said:
    channel: str
    ts: str
    thread_ts: str | None
    person: str | None  # None for the bot
    text: str  # plain
    quotes: bool = False  # it lists loose ends, in the words of their messages


@dataclass(frozen=True)
class Whisper:
    """What Slack shows to one person alone, for a reaction or a press."""

    at: datetime
    person: str
    text: str


@dataclass
class _History:
    """What people and other apps have written in one channel."""

    messages: dict[str, Json] = field(default_factory=dict)  # by ts, as Slack gives them
    under: dict[str | None, list[str]] = field(default_factory=dict)  # in order, by root; None: outside threads


class Workspace:
    """Here a DM's id is its person's id, and a channel's is its name unless the cast knows another."""

    loses_events = False
    bot_user = ME["user_id"]

    def __init__(self, db: Database, clock: Clock, cast: Cast) -> None:
        self._db, self._clock, self.cast = db, clock, cast
        self._histories: defaultdict[str, _History] = defaultdict(_History)
        self.whispers: list[Whisper] = []
        self._serial = count(1)
        cast.describe(OTHER_APP, name="an app", zone=None, bot=True)

    def send(self, parcel: Parcel) -> Receipt:
        return Receipt(self.place_of(parcel.to), self.next_ts())

    def place_of(self, to: str) -> str:
        """The owner's DM is the inbox."""
        return INBOX if to in (OWNER, *self.cast.owner_ids) else self.cast.channels.get(one_spelling(to)).id

    def composed(self, person: str, thread_ts: str | None, text: str) -> Json:
        """A message of this moment, as Slack gives it."""
        message = as_slack_gives(self.next_ts(), person, text, thread_ts, by_bot=person == OTHER_APP)
        return message | {"user_profile": {"real_name": self.cast.name(person)}}

    def add(self, channel: str, message: Json) -> None:
        """One that has just been written, as Slack gives it."""
        history = self._histories[channel]
        history.messages[message["ts"]] = message
        insort(history.under.setdefault(_root_of(message), []), message["ts"], key=Decimal)

    def message(self, channel: str, ts: str) -> Json | None:
        """One of a person or another app, as it stands."""
        message = self._histories[channel].messages.get(ts)
        return None if message is None or message.get("subtype") == TOMBSTONE else message

    def edit(self, channel: str, ts: str, markup: str, edit_ts: str) -> Json:
        messages = self._histories[channel].messages
        messages[ts] = messages[ts] | {"text": markup, "blocks": [], "edited": {"ts": max(edit_ts, ts, key=Decimal)}}
        return messages[ts]

    def react(self, channel: str, ts: str, person: str, name: str) -> None:
        messages = self._histories[channel].messages
        people = {each["name"]: each["users"] for each in messages[ts].get("reactions", ())}
        people[name] = list(dict.fromkeys([*people.get(name, ()), person]))
        reactions = [{"name": name, "users": users, "count": len(users)} for name, users in people.items()]
        messages[ts] = messages[ts] | {"reactions": reactions}

    def delete(self, channel: str, ts: str) -> None:
        """One that has replies leaves a tombstone."""
        history = self._histories[channel]
        if history.under.get(ts):
            history.messages[ts] = {"ts": ts, "subtype": TOMBSTONE, "text": "This message was deleted."}
        else:
            history.under[_root_of(history.messages.pop(ts))].remove(ts)

    def said_in(self, channel: str | None = None) -> list[Said]:
        """By the bot and by others, oldest first; with no channel, anywhere."""
        theirs = [
            Said(place, ts, _root_of(message), message.get("user") or OTHER_APP, text_of(message))
            for place, history in self._histories.items()
            if channel in (None, place)
            for ts, message in history.messages.items()
            if message.get("subtype") != TOMBSTONE
        ]
        return sorted([*self._ours(channel), *theirs], key=lambda each: Decimal(each.ts))

    def joined(self, named: Collection[str]) -> list[Channel]:
        return [channel for each in named if (channel := self.cast.channels.get(one_spelling(each))).joined]

    def call(self, method: str, **arguments: Any) -> Json:
        """conversations.history and conversations.replies, each on one page."""
        channel, oldest = arguments["channel"], arguments.get("oldest") or "0"
        history, ours = self._histories[channel], defaultdict(list)
        for said in self._ours(channel):
            ours[said.thread_ts].append(_our_message(said))

        def under(root: str | None, oldest: str = "0") -> list[Json]:
            all_ts = history.under.get(root, [])
            theirs = [history.messages[ts] for ts in all_ts[bisect_right(all_ts, Decimal(oldest), key=Decimal) :]]
            found = [*theirs, *(each for each in ours.get(root, ()) if Decimal(each["ts"]) > Decimal(oldest))]
            return sorted(found, key=lambda each: Decimal(each["ts"]))

        if method == "conversations.replies":
            ts = arguments["ts"]
            root = [history.messages[ts]] if ts in history.messages else [m for m in ours[None] if m["ts"] == ts]
            found = [*root, *under(ts)]
        else:
            found = [each for each in reversed(under(None, oldest)) if self._is_by(each, arguments.get("latest"))]
        return {"ok": True, "messages": [_with_replies(each, under(each["ts"])) for each in found]}

    def _is_by(self, message: Json, latest: str | None) -> bool:
        """To the second, as the fraction of a ts is only a serial number."""
        return latest is None or int(Decimal(message["ts"])) <= Decimal(latest)

    def _ours(self, channel: str | None) -> list[Said]:
        with self._db.read() as session:
            rows = prepared.execute(session, _SENT_IN, channel=channel) if channel else prepared.execute(session, _SENT)
            return [
                Said(row.channel or "", row.ts or "0", row.thread_ts, None, plain(row.text), row.kind == telling.KIND)
                for row in rows
            ]

    def next_ts(self) -> str:
        return f"{int(self._clock.now().timestamp())}.{next(self._serial):06}"


def as_slack_gives(ts: str, person: str, text: str, thread_ts: str | None, *, by_bot: bool = False) -> Json:
    """`text` is plain. Of an app, `person` is its name."""
    writer = {"subtype": "bot_message", "bot_id": "B0OTHERAPP", "username": person} if by_bot else {"user": person}
    return {"type": "message", "ts": ts, "thread_ts": thread_ts, "text": as_markup(text), **writer}


def as_markup(text: str) -> str:
    return html.escape(text, quote=False)


def _our_message(said: Said) -> Json:
    signed = {"user": ME["user_id"], "bot_id": ME["bot_id"], "bot_profile": {"name": "Ambient"}}
    return {"ts": said.ts, "thread_ts": said.thread_ts, "text": as_markup(said.text), **signed}


def _root_of(message: Json) -> str | None:
    return None if message.get("thread_ts") == message["ts"] else message.get("thread_ts")


def _with_replies(message: Json, replies: list[Json]) -> Json:
    if not replies:
        return message
    users = list(dict.fromkeys(each.get("user") or each.get("bot_id") for each in replies))
    return message | {"reply_count": len(replies), "reply_users": users, "latest_reply": replies[-1]["ts"]}
