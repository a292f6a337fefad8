"""Marking a post as ours, and finding its copies in Slack's history."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from bot.delivery.channel import Parcel
from bot.delivery.slack import SlackApi, SlackRefusal
from bot.store.tables import Json

EVENT_TYPE = "ambient_post"
SKEW = timedelta(minutes=10)
PAGE_SIZE = 200
MAX_PAGES = 25

_BLOCK_ID = re.compile(r"ambient:(\w+):(\d+)")


def metadata(key: str, part: int) -> Json:
    return {"event_type": EVENT_TYPE, "event_payload": {"id": key, "part": part}}


def block_id(key: str, part: int) -> str:
    """Says the same as the metadata, which Slack may drop."""
    return f"ambient:{key}:{part}"


def copies(api: SlackApi, parcel: Parcel, channel: str, thread_ts: str | None, now: datetime) -> dict[int, list[str]]:
    """The ts of each copy of each part of the message, oldest first. Empty where history cannot be read."""
    found = defaultdict(set)
    try:
        for post in _posts(api, parcel, channel, thread_ts, now):
            for key, part in _marks(post):
                if key == parcel.message.key:
                    found[part].add(post["ts"])
    except SlackRefusal as refusal:
        if refusal.everywhere:
            raise
        if thread_ts and refusal.code == "thread_not_found":  # a reply to a deleted message stands in the channel
            return copies(api, parcel, channel, None, now)
    return {part: sorted(stamps, key=Decimal) for part, stamps in found.items()}


def _marks(post: Json) -> Iterator[tuple[str, int]]:
    mark = post.get("metadata") or {}
    if mark.get("event_type") == EVENT_TYPE and (payload := mark.get("event_payload")):
        yield payload.get("id"), payload.get("part", 0)
    for block in post.get("blocks") or ():
        if match := _BLOCK_ID.fullmatch(block.get("block_id", "")):
            yield match[1], int(match[2])


def _posts(api: SlackApi, parcel: Parcel, channel: str, thread_ts: str | None, now: datetime) -> Iterator[Json]:
    """A whole thread, or a channel from its newest post back to before the first attempt."""
    method = "conversations.replies" if thread_ts else "conversations.history"
    arguments: dict[str, Any] = {"channel": channel, "ts": thread_ts, "limit": PAGE_SIZE, "include_all_metadata": True}
    floor = None
    for _ in range(MAX_PAGES):
        parcel.keep_claim()
        page = api.call(method, parcel.to, **arguments)
        posts = page.get("messages", [])
        yield from posts
        arguments["cursor"] = page.get("response_metadata", {}).get("next_cursor")
        if not arguments["cursor"]:
            return
        if posts and not thread_ts:
            floor = floor or _floor(parcel.message.tried_at or now, now, float(posts[0]["ts"]))
            if float(posts[-1]["ts"]) < floor:
                return


def _floor(tried_at: datetime, now: datetime, newest: float) -> float:
    """Reckoned on Slack's clock as well as ours: were ours ahead, the post would lie before where we look."""
    since_then = max((now - tried_at).total_seconds(), 0)
    return min(tried_at.timestamp(), newest - since_then) - SKEW.total_seconds()
