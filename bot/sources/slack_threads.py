"""The threads of a `slack` source. Each costs a call, so they are kept between looks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.delivery.slack_messages import MAX_PAGES, PAGE_SIZE, MessageReader, Reading, SlackMessage, by_activity
from bot.sources.context import Context
from bot.units import counted

MAX_CALLS = 40  # in one look; Slack allows about 50 a minute
MAX_REREADS = 10  # of those, for threads with no new reply, in which one may have been edited
REREAD_AFTER = timedelta(minutes=5)
SPARE_SECONDS = 6  # of the look's time, for looking up names


@dataclass(frozen=True)
class _Kept:
    state: tuple[int, str | None]
    at: datetime
    thread: Reading


def with_threads(
    messages: Sequence[SlackMessage], reader: MessageReader, context: Context, key: str
) -> list[SlackMessage]:
    """The last active are read first. One that must wait for a later look has no `thread`."""
    roots = by_activity(messages)
    known = ((root, context.kept.get((key, root.ts))) for root in roots)
    kept: dict[str, _Kept] = {root.ts: each for root, each in known if each and each.state == _state(root)}
    stale = [root for root in roots if root.ts in kept and abs(context.now - kept[root.ts].at) >= REREAD_AFTER]
    stale.sort(key=lambda root: kept[root.ts].at)
    calls, spare = MAX_CALLS, min(SPARE_SECONDS, context.seconds_left() / 2)
    for root in (*(root for root in roots if root.ts not in kept), *stale[:MAX_REREADS]):
        if calls <= 0 or context.seconds_left() < spare:
            break
        thread = reader.under(root, MAX_PAGES)
        calls -= 1 + len(thread.messages) // PAGE_SIZE
        kept[root.ts] = _Kept(_state(root), context.now, thread)
        size = sum(context.kept.OVERHEAD + len(reply.text) for reply in thread.messages)
        context.kept.put((key, root.ts), kept[root.ts], size)  # at once, so that a rate limit undoes nothing
    if unread := len(roots) - len(kept):
        context.leave_out(f"the replies of {counted(unread, 'thread')} wait for a later look, as Slack limits calls")
    if any(each.thread.cut for each in kept.values()):
        context.leave_out(f"only the first {MAX_PAGES * PAGE_SIZE:,} replies of a thread are read")
    return [replace(each, thread=kept[each.ts].thread) if each.ts in kept else each for each in messages]


def _state(root: SlackMessage) -> tuple[int, str | None]:
    return root.reply_count, root.latest_reply
