"""A stand-in for Slack: it takes every message, and keeps what a scenario's people write."""

import html
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import count
from typing import Any

from sqlmodel import select

from bot.clock import Clock
from bot.delivery.channel import Parcel, Receipt
from bot.delivery.text import plain
from bot.people.channels import one_spelling
from bot.people.directory import INBOX, OWNER
from bot.simulation.cast import Cast
from bot.store.database import Database
from bot.store.tables import Json, Message

ME = {"user_id": "U0AMBIENT", "bot_id": "B0AMBIENT", "url": "https://slack.invalid/"}  # as auth.test says it


@dataclass(frozen=True)
class Said:
    channel: str
    ts: str
    thread_ts: str | None
    person: str | None  # None for the bot
    text: str  # plain


@dataclass(frozen=True)
class Whisper:
    """What Slack shows to one person alone, for a reaction or a press."""

    at: datetime
    person: str
    text: str


class Workspace:
    """Here a channel's id is its name, and a DM's is its person's id."""

    def __init__(self, db: Database, clock: Clock, cast: Cast) -> None:
        self._db, self._clock, self.cast = db, clock, cast
        self._by_people: list[Said] = []
        self.whispers: list[Whisper] = []
        self._serial = count(1)

    def send(self, parcel: Parcel) -> Receipt:
        return Receipt(self.place_of(parcel.to), self._next_ts())

    def place_of(self, to: str) -> str:
        """The owner's DM is the inbox."""
        return INBOX if to in (OWNER, *self.cast.owner_ids) else one_spelling(to)

    def write(self, person: str, channel: str, thread_ts: str | None, text: str) -> Said:
        self._by_people.append(Said(channel, self._next_ts(), thread_ts, person, text))
        return self._by_people[-1]

    def said_in(self, channel: str | None = None) -> list[Said]:
        """By the bot and by people, oldest first; with no channel, anywhere."""
        sent = select(Message).where(Message.status == "sent", *([Message.channel == channel] if channel else []))
        with self._db.read() as session:
            rows = session.exec(sent).all()
        ours = [Said(row.channel or "", row.ts or "0", row.thread_ts, None, plain(row.text)) for row in rows]
        theirs = [each for each in self._by_people if channel in (None, each.channel)]
        return sorted([*ours, *theirs], key=lambda each: Decimal(each.ts))

    def call(self, method: str, *, channel: str, oldest: str = "0", **arguments: Any) -> Json:
        """conversations.history and conversations.replies, each on one page."""
        said = self.said_in(channel)
        if method == "conversations.replies":
            found = [each for each in said if arguments["ts"] in (each.ts, each.thread_ts)]
        else:
            found = [each for each in reversed(said) if not each.thread_ts and Decimal(each.ts) > Decimal(oldest)]
        return {"ok": True, "messages": [self._as_slack_gives(each, said) for each in found]}

    def _as_slack_gives(self, said: Said, channel: list[Said]) -> Json:
        message: Json = {"ts": said.ts, "thread_ts": said.thread_ts, "text": html.escape(said.text, quote=False)}
        if said.person:
            message |= {"user": said.person, "user_profile": {"real_name": self.cast.name(said.person)}}
        else:
            message |= {"user": ME["user_id"], "bot_id": ME["bot_id"], "bot_profile": {"name": "Ambient"}}
        if replies := [each for each in channel if each.thread_ts == said.ts]:
            users = list(dict.fromkeys(each.person or ME["user_id"] for each in replies))
            message |= {"reply_count": len(replies), "reply_users": users, "latest_reply": replies[-1].ts}
        return message

    def _next_ts(self) -> str:
        return f"{int(self._clock.now().timestamp())}.{next(self._serial):06}"
