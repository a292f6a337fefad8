"""Slack's messages as the items of a source."""

from collections.abc import Callable
from typing import Any

from bot.clock import iso
from bot.delivery.slack_messages import SlackMessage
from bot.people.names import MAX_STRANGERS, Names
from bot.sources.context import Context
from bot.sources.revisions import revision
from bot.store.tables import Json

MAX_TEXT_CHARS = 2_000
MAX_REPLIES = 200  # the newest of one thread


class Items:
    """`names` knows our own workspace. In another, `name_of` asks for an author's name, and mentions stay ids."""

    def __init__(self, context: Context, names: Names | None, name_of: Callable[[str], str | None]) -> None:
        self._context, self._names, self._name_of = context, names, name_of
        self._authors: dict[str, str | None] = {}

    def alone(self, message: SlackMessage) -> Json:
        about = {"channel": message.channel, "replies": message.reply_count, "reactions": message.reactions}
        return self._written(message) | about | {"revision": revision(_last_written(message), _text(message))}

    def with_thread(self, message: SlackMessage, *, bots: bool) -> Json:
        """Its revision leaves out all that the bot wrote, and is unknown until its thread has been read."""
        replies = message.thread.messages if message.thread else []
        replies = [reply for reply in replies if bots or reply.ours or not reply.bot]
        last = next((reply for reply in reversed(replies) if not reply.ours), None)
        theirs = [*([] if message.ours else [_last_written(message)]), *([float(last.ts)] if last else [])]
        said = None if message.ours else _text(message), last and last.ts
        return self.alone(message) | {
            "ours": message.ours,
            "thread": [self._written(reply) | {"ours": reply.ours} for reply in replies[-MAX_REPLIES:]],
            "last_reply": last and last.ts,
            "revision": revision(max(theirs, default=0), said) if message.thread or not message.reply_count else None,
        }

    def _written(self, message: SlackMessage) -> Json:
        author, text = self._author(message), _text(message)
        return {
            "id": message.ts,
            "text": self._context.excerpt(self._names.in_text(text) if self._names else text, MAX_TEXT_CHARS),
            "user": message.user,
            "author": author,
            "bot": message.bot,
            "posted_at": iso(message.posted_at),
            "url": message.url,
        }

    def _author(self, message: SlackMessage) -> str | None:
        if message.signed or not (user := message.user):
            return message.signed
        if self._names:
            return self._names.person(user)
        if user not in self._authors and len(self._authors) < MAX_STRANGERS:
            self._authors[user] = self._name_of(user)
        return self._authors.get(user) or user


def filled_in(item: Any, channel: str, *, replies: bool) -> Json:
    """A scenario's message, with the fields that a real one would have. Raises ValueError."""
    if not isinstance(item, dict):
        raise ValueError("each item must be a mapping")
    usual = _usual(item) | {"channel": channel, "replies": 0, "reactions": []}
    if not replies:
        return usual | {"revision": revision(0, usual["text"])} | item
    written = item.get("thread") or []
    if not isinstance(written, list) or not all(isinstance(reply, dict) for reply in written):
        raise ValueError("'thread' must be a list of mappings, with author and text")
    thread = [{"id": str(number), "ours": False, **_usual(reply), **reply} for number, reply in enumerate(written, 1)]
    last = next((reply["id"] for reply in reversed(thread) if not reply["ours"]), None)
    usual |= {"ours": False, "replies": len(thread), "last_reply": last}
    usual["revision"] = revision(0, (None if item.get("ours") else usual["text"], last))
    return usual | item | {"thread": thread}


def _usual(written: Json) -> Json:
    who = {"user": None, "author": written.get("user"), "bot": bool(written.get("ours"))}
    return {"text": written.get("text", ""), **who, "posted_at": None, "url": None}


def _text(message: SlackMessage) -> str:
    return " ".join([message.text, *(str(file["name"]) for file in message.files if file.get("name"))])


def _last_written(message: SlackMessage) -> float:
    return (message.edited_at or message.posted_at).timestamp()
