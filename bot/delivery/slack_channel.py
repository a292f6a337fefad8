"""Bringing Slack in line with a message: posting each part once, editing it, and deleting second copies."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from bot.clock import Clock
from bot.delivery import blocks, slack_history
from bot.delivery.channel import Later, Parcel, Receipt, Undeliverable
from bot.delivery.outbox import OWNER
from bot.delivery.slack import SlackApi, SlackRefusal
from bot.delivery.slack_directory import Directory
from bot.people.directory import People, is_user_id
from bot.store.tables import Json

_BAD_BLOCKS = ("invalid_blocks", "invalid_blocks_format", "msg_blocks_too_long")
_GROUP = re.compile(r"(?:subteam\^)?(S[A-Z0-9]{2,})")
_CROWDS = "here", "channel", "everyone"


def can_ping(name: str) -> bool:
    """Slack looks nobody up by their display name."""
    return name in (*_CROWDS, OWNER) or bool(_GROUP.fullmatch(name)) or is_user_id(name) or "@" in name


@dataclass(frozen=True)
class SlackChannel:
    api: SlackApi
    directory: Directory
    people: People
    clock: Clock

    def send(self, parcel: Parcel) -> Receipt:
        message = parcel.message
        mentions = " ".join(map(self._mention, message.mention))
        posts = blocks.posts(message.text, footer=parcel.footer, buttons=message.buttons, mentions=mentions)
        if message.approval_id or any(button["action"] == "approve" for button in message.buttons):
            posts = [replace(post, blocks=blocks.unfolded(post.blocks)) for post in posts]
        for part, post in enumerate(posts):
            post.blocks[0]["block_id"] = slack_history.block_id(message.key, part)
        try:
            return _Sending(self, parcel, self.directory.resolve(parcel.to), list(message.parts)).show(posts)
        except SlackRefusal:
            self.directory.forget(parcel.to)
            raise

    def _mention(self, name: str) -> str:
        if name in _CROWDS:
            return f"<!{name}>"
        if group := _GROUP.fullmatch(name):
            return f"<!subteam^{group[1]}>"
        person = self.people.owner if name == OWNER else self.people.find(name)
        return f"<@{person}>" if person and is_user_id(person) else blocks.escape(name if "@" in name else f"@{name}")


@dataclass
class _Sending:
    slack: SlackChannel
    parcel: Parcel
    channel: str
    parts: list[str]
    doubled: bool = field(default=False, init=False)

    def show(self, posts: list[blocks.Post]) -> Receipt:
        message = self.parcel.message
        if message.shown_revision != message.revision:
            for ts, post in zip(self.parts, posts, strict=False):
                self._update(ts, post)
        while len(self.parts) > len(posts):
            self._delete(self.parts.pop())
        for part in range(len(self.parts), len(posts)):
            self.parts.append(self._post_once(part, posts[part]))
            if part + 1 < len(posts):
                self.parcel.save_progress(self._receipt())
        if message.sweeps:
            self._sweep()
        return self._receipt()

    def _receipt(self) -> Receipt:
        return Receipt(self.channel, self.parts[0], tuple(self.parts), self.doubled)

    def _thread(self, part: int) -> str | None:
        """A long message goes on in its own thread, so that people answer all of it in one place."""
        return self.parcel.thread_ts or (self.parts[0] if part else None)

    def _post_once(self, part: int, post: blocks.Post) -> str:
        message = self.parcel.message
        if not message.in_doubt:
            return self._post(part, post)
        posted = None
        found = self._copies(self._thread(part)).get(part, [])
        if not found:
            self.parcel.refuse_if_expired()
            posted = self._post(part, post)
            # The doubtful request may have got through just before ours, and then its copy is the one to keep.
            with suppress(Later, Undeliverable):
                found = self._copies(self._thread(part)).get(part, [])
            found = sorted({*found, posted}, key=Decimal)
        self.doubled |= len(found) > 1
        if found[0] != posted and message.revision:
            self._update(found[0], post)
        return found[0]

    def _post(self, part: int, post: blocks.Post) -> str:
        mark = slack_history.metadata(self.parcel.message.key, part)
        options = {"thread_ts": self._thread(part), "metadata": mark, "unfurl_links": False, "unfurl_media": False}
        if part == 0:
            self.parcel.keep_claim()  # which may wait for the database, so it comes before the last word
            self.parcel.refuse_if_unwanted()
        try:
            reply = self._call("chat.postMessage", text=post.fallback, blocks=post.blocks, **options)
        except SlackRefusal as refusal:
            if refusal.code not in _BAD_BLOCKS:
                raise
            reply = self._call("chat.postMessage", text=post.as_text(), **options)  # the words matter most
        self.channel = reply["channel"]
        return str(reply["ts"])

    def _update(self, ts: str, post: blocks.Post) -> None:
        self._unless_gone("chat.update", ts=ts, text=post.fallback, blocks=post.blocks)

    def _delete(self, ts: str) -> None:
        self._unless_gone("chat.delete", ts=ts)

    def _sweep(self) -> None:
        """Delete second copies, but only where the copy that we keep is seen to stand."""
        for thread_ts in dict.fromkeys(map(self._thread, range(len(self.parts)))):
            for part, found in self._copies(thread_ts).items():
                if part < len(self.parts) and self.parts[part] in found:
                    for ts in found:
                        if ts != self.parts[part]:
                            self._delete_copy(ts)

    def _delete_copy(self, ts: str) -> None:
        try:
            self._delete(ts)
        except SlackRefusal as refusal:
            if refusal.code != "cant_delete_message":  # another app has repeated our post, marks and all
                raise

    def _copies(self, thread_ts: str | None) -> dict[int, list[str]]:
        return slack_history.copies(self.slack.api, self.parcel, self.channel, thread_ts, self.slack.clock.now())

    def _unless_gone(self, method: str, **arguments: Any) -> None:
        try:
            self._call(method, **arguments)
        except SlackRefusal as refusal:
            if refusal.code != "message_not_found":
                raise

    def _call(self, method: str, **arguments: Any) -> Json:
        self.parcel.keep_claim()
        return self.slack.api.call(method, self.parcel.to, channel=self.channel, **arguments)
