"""The messages of one channel, arranged so that what surrounds any of them is found quickly."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from operator import attrgetter

from bot.listening.words import mentioned
from bot.store.tables import HeardMessage

CONTEXT_BEFORE = timedelta(days=1)  # nothing earlier bears on a message, except its own thread and its writer's words
OWN_WORDS_BEFORE = timedelta(days=7)  # for a question that they ask after, or a promise that they make anew
JUST_BEFORE = timedelta(minutes=30)

Place = tuple[datetime, str]
order: Callable[[HeardMessage], Place] = attrgetter("written_at", "ts")


def root_of(message: HeardMessage) -> str:
    """The `ts` of its thread, or of the thread that it would begin."""
    return message.thread_ts or message.ts


def is_reply(message: HeardMessage) -> bool:
    return root_of(message) != message.ts


def is_human(message: HeardMessage) -> bool:
    """A person wrote it, and not to Ambient."""
    return bool(message.person) and not message.by_bot and not message.to_bot


class Strand:
    """Messages in the order of writing. Every list that it gives is oldest first."""

    def __init__(self) -> None:
        self._messages: list[HeardMessage] = []
        self._places: list[Place] = []
        self._parts: dict[Callable[[str], object], Strand] = {}

    def add(self, place: Place, message: HeardMessage) -> None:
        self._places.append(place)
        self._messages.append(message)

    def after(self, message: HeardMessage, most: int) -> list[HeardMessage]:
        start = bisect_right(self._places, order(message))
        return self._messages[start : start + most]

    def before(self, message: HeardMessage, most: int, within: timedelta = timedelta.max) -> list[HeardMessage]:
        end = bisect_left(self._places, order(message))
        nearest = self._messages[max(0, end - most) : end]
        return [each for each in nearest if message.written_at - each.written_at <= within]

    def saying(self, test: Callable[[str], object]) -> "Strand":
        """Those whose text passes. Each is tested once, however many suspects ask."""
        if test not in self._parts:
            part = self._parts[test] = Strand()
            for place, each in zip(self._places, self._messages, strict=True):
                if test(each.text):
                    part.add(place, each)
        return self._parts[test]


class Talk:
    """Its strands hold only what people wrote to each other."""

    def __init__(self, messages: Iterable[HeardMessage]) -> None:
        self._by_ts = {each.ts: each for each in messages}
        self.outside = Strand()  # of threads
        self._threads: dict[str, Strand] = defaultdict(Strand)
        self._writers: dict[str | None, Strand] = defaultdict(Strand)
        self._named: dict[str | None, Strand] = defaultdict(Strand)
        for place, each in sorted((order(each), each) for each in self._by_ts.values() if is_human(each)):
            root = root_of(each)
            strands = [self._threads[root], self._writers[each.person], *map(self.naming, mentioned(each.text))]
            for strand in [*strands, self.outside] if root == place[1] else strands:
                strand.add(place, each)

    def get(self, ts: str) -> HeardMessage | None:
        return self._by_ts.get(ts)

    def thread(self, message: HeardMessage) -> Strand:
        """That which it is in, or begins."""
        return self._threads[root_of(message)]

    def by(self, person: str | None) -> Strand:
        """In any thread, or in none."""
        return self._writers[person]

    def naming(self, person: str | None) -> Strand:
        return self._named[person]

    def leading_to(self, message: HeardMessage) -> list[HeardMessage]:
        """What it may be a reply to: its thread's root, even a bot's, and the message before it."""
        if not is_reply(message):
            return self.outside.before(message, 1, JUST_BEFORE)
        root = self.get(root_of(message))
        return in_order([*([root] if root else []), *self.thread(message).before(message, 1)])


def in_order(messages: Iterable[HeardMessage]) -> list[HeardMessage]:
    """Oldest first, and each once."""
    return sorted({each.ts: each for each in messages}.values(), key=order)
