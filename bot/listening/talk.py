"""The messages of one channel, arranged so that what surrounds any of them is found quickly."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from operator import attrgetter

from bot.listening.words import mentioned
from bot.store.tables import HeardMessage

CONTEXT_BEFORE = timedelta(minutes=30)  # nothing earlier bears on a message, except in its own thread

order = attrgetter("written_at", "ts")


def root_of(message: HeardMessage) -> str:
    """The `ts` of its thread, or of the thread that it would begin."""
    return message.thread_ts or message.ts


def is_reply(message: HeardMessage) -> bool:
    return root_of(message) != message.ts


def is_human(message: HeardMessage) -> bool:
    return bool(message.person) and not message.by_bot


class Talk:
    """Every list that it gives is oldest first. `me` is Ambient's own user id."""

    def __init__(self, messages: Iterable[HeardMessage], me: str | None = None) -> None:
        self.me = me
        self._by_ts = {each.ts: each for each in messages}
        self._outside: list[HeardMessage] = []
        self._threads: dict[str, list[HeardMessage]] = defaultdict(list)
        self._by_person: dict[str | None, list[HeardMessage]] = defaultdict(list)
        self._naming: dict[str, list[HeardMessage]] = defaultdict(list)
        for each in sorted(self._by_ts.values(), key=order):
            self._threads[root_of(each)].append(each)
            if is_human(each):
                self._by_person[each.person].append(each)
                for person in mentioned(each.text):
                    self._naming[person].append(each)
                if not is_reply(each):
                    self._outside.append(each)

    def get(self, ts: str) -> HeardMessage | None:
        return self._by_ts.get(ts)

    def thread_before(self, message: HeardMessage) -> list[HeardMessage]:
        """With its root, and what bots wrote."""
        thread = self._threads.get(root_of(message), [])
        return thread[: bisect_left(thread, order(message), key=order)]

    def thread_after(self, message: HeardMessage) -> list[HeardMessage]:
        """With what bots wrote."""
        return _after(self._threads.get(root_of(message), []), message)

    def channel_before(self, message: HeardMessage, most: int) -> list[HeardMessage]:
        """What people wrote outside threads, just before it."""
        end = bisect_left(self._outside, order(message), key=order)
        since: datetime = message.written_at - CONTEXT_BEFORE
        return [each for each in self._outside[max(0, end - most) : end] if each.written_at >= since]

    def channel_after(self, message: HeardMessage, most: int) -> list[HeardMessage]:
        """What people wrote next outside threads."""
        return _after(self._outside, message, most)

    def later_by(self, person: str | None, message: HeardMessage, most: int | None = None) -> list[HeardMessage]:
        """In any thread, or in none."""
        return _after(self._by_person.get(person, []), message, most)

    def later_naming(self, person: str | None, message: HeardMessage, most: int | None = None) -> list[HeardMessage]:
        """What people wrote that mentions that person."""
        return _after(self._naming.get(person or "", []), message, most)


def _after(messages: list[HeardMessage], message: HeardMessage, most: int | None = None) -> list[HeardMessage]:
    start = bisect_right(messages, order(message), key=order)
    return messages[start : None if most is None else start + most]
