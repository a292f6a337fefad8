"""When a `listen` trigger will next judge or raise something, for a simulation that knows all that is to come.

It only chooses which looks to run. Those see no more than has been written by their time, and decide everything.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from bot.delivery.slack_text import typed
from bot.listening.pace import Pace
from bot.listening.settling import settled
from bot.listening.sifter import falls_due
from bot.listening.suspects import could_be_one, suspect
from bot.listening.talk import Talk, root_of
from bot.people.directory import People
from bot.simulation.happenings import Edited, Happening, Written
from bot.store.tables import HeardMessage, LooseEndKind
from bot.triggers.listen import ListenSpec

Place = tuple[str, str]  # a channel and a `ts`


class Heard(NamedTuple):
    happening: Happening
    channel: str  # its id
    message: HeardMessage | None  # if it is a new one, and worth keeping


class _Coming(NamedTuple):
    at: datetime
    is_message: bool
    due_at: datetime | None  # when it needs a look


class Foresight:
    def __init__(self, spec: ListenSpec, people: People, everything: Sequence[Heard]) -> None:
        """`everything` is in order of time."""
        self._spec, self._people = spec, people
        self._changed = {(each.channel, each.happening.ts) for each in everything if not _is_new(each)}
        self._written = {(each.channel, each.message.ts): each.message for each in everything if each.message}
        self._threads: defaultdict[Place, list[HeardMessage]] = defaultdict(list)
        for message in self._written.values():
            self._threads[message.channel, root_of(message)].append(message)
        self._answered: dict[Place, datetime] = {}  # when each falls due, if a rule has settled it by then
        self._coming = deque(map(self._as_coming, everything))
        # A last look takes in the last message, and settles the last of those.
        self._last = max([*self._answered.values(), *(each.at for each in self._coming)], default=None)

    def next_work(
        self, looked_at: datetime | None, pending: Iterable[tuple[str, str, datetime | None, str | None]], pace: Pace
    ) -> datetime | None:
        """By what it had `pending` at its last look: each one's channel, ts, due time and `judged_on`."""
        while self._coming and looked_at and self._coming[0].at <= looked_at:
            self._coming.popleft()
        # One that was judged is raised at its time. If that has passed, more was said, and it is to be judged again.
        rows = [
            (due_at, judged and looked_at and due_at > looked_at)
            for channel, ts, due_at, judged in pending
            if due_at and (channel, ts) not in self._answered
        ]
        last = None if looked_at and self._last and self._last <= looked_at else self._last
        certain = _first(last, *(due_at for due_at, judged in rows if judged))
        first_due, pace = _first(*(due_at for due_at, judged in rows if not judged)), pace.model_copy()
        work = _first(certain, self._asks_at(first_due, pace))
        for each in self._coming:
            if work and work < each.at:
                break
            pace.earn(each.is_message)
            first_due = _first(first_due, each.due_at)
            asks_at = self._asks_at(first_due, pace)
            work = _first(certain, asks_at and max(asks_at, each.at))
        return work

    def _asks_at(self, first_due: datetime | None, pace: Pace) -> datetime | None:
        if first_due and self._spec.needs_model:
            return max(first_due, pace.waits_until(first_due, self._spec.after), pace.not_before or first_due)
        return first_due

    def _as_coming(self, heard: Heard) -> _Coming:
        at, message = heard.happening.at, heard.message
        if isinstance(heard.happening, Edited) and (before := self._written.get((heard.channel, heard.happening.ts))):
            message = HeardMessage(**before.model_dump(exclude={"text"}), text=typed(heard.happening.text))
        found = message and could_be_one(message) and suspect(message, self._people.zone(message.person))
        if not (message and found and found.kind in self._spec.kinds):
            return _Coming(at, message is not None, None)
        due_at = falls_due(found, self._spec.after)
        thread = [each for each in self._threads[message.channel, root_of(message)] if each.written_at <= due_at]
        is_steady = self._changed.isdisjoint((each.channel, each.ts) for each in thread)
        if found.kind is LooseEndKind.QUESTION and is_steady and settled(found, Talk(thread)):
            self._answered[message.channel, message.ts] = due_at
            return _Coming(at, True, None)
        return _Coming(at, True, max(at, due_at))


def _is_new(heard: Heard) -> bool:
    return isinstance(heard.happening, Written)


def _first(*times: datetime | None) -> datetime | None:
    return min(filter(None, times), default=None)
