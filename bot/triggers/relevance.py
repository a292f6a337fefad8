"""Choosing, from the items of other sources, those that bear on some meetings."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from unicodedata import normalize
from zoneinfo import ZoneInfo

from bot.agent.ask import Finding
from bot.agent.data import as_json, size
from bot.agent.prompt import MAX_FINDING_BYTES
from bot.config.templates import texts_in
from bot.sources.items import when
from bot.store.tables import Json

MAX_BYTES = 32_000  # of all sources together
MAX_ITEMS = 20  # of one source
MAX_UNRELATED = 5  # of one source: its newest, since matching words can miss what matters
SEARCHED_CHARS = 20_000  # of one item

PERSON, TITLE, DAY, WORDS = 4, 4, 3, 2  # what each counts for

_WORD = re.compile(r"[^\W_]+")
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S{0,16}")
_COMMON = frozenset(["and", "the", "for", "with", "call", "meeting", "sync", "weekly", "daily", "monthly", "title"])


@dataclass(frozen=True)
class _Meeting:
    """Its texts are as `_words` gives them."""

    people: list[list[str]]  # for each, their name and their address
    title: str
    words: set[str]
    day: date

    def score(self, text: str, days: Collection[date]) -> float:
        people = sum(any(name in text for name in person) for person in self.people)
        words = sum(word in text for word in self.words) / len(self.words) if self.words else 0
        that_day = self.day in days or f" {self.day:%Y %m %d} " in text
        return PERSON * min(people, 2) + TITLE * (self.title in text) + WORDS * words + DAY * that_day


def bearing_on(
    meetings: Sequence[Json], items: Mapping[str, Sequence[Json]], own: Collection[str], zone: ZoneInfo
) -> list[Finding]:
    """What bears on a meeting comes first, and the sources share the room. `own` are the reader's addresses."""
    about = [_meeting(each, own, zone) for each in meetings]
    related: dict[str, list[Json]] = {}
    others: dict[str, list[Json]] = {}
    for source, listed in items.items():
        ranked = sorted(((_rank(item, about, zone), item) for item in listed), key=lambda pair: pair[0], reverse=True)
        related[source] = [item for (score, _), item in ranked[:MAX_ITEMS] if score]
        others[source] = [item for (score, _), item in ranked[:MAX_ITEMS] if not score][:MAX_UNRELATED]
    chosen, room = [], MAX_BYTES
    for finding in (*_in_turn(related), *_in_turn(others)):
        if (needs := _bytes(finding.item)) <= room:
            chosen.append(finding)
            room -= needs
    return chosen


def _meeting(meeting: Json, own: Collection[str], zone: ZoneInfo) -> _Meeting:
    mine = {_words(address) for address in own}
    everybody = dict.fromkeys(texts_in([meeting.get("organizer"), meeting.get("attendees")]))
    people = [[_words(part) for part in person.split("<") if _WORD.search(part)] for person in everybody]
    title = _words(str(meeting.get("summary") or meeting["id"]))
    words = {f" {word} " for word in title.split() if len(word) > 2 and word not in _COMMON}
    day = datetime.fromisoformat(meeting["start"]).astimezone(zone).date()
    return _Meeting([names for names in people if mine.isdisjoint(names)], title, words, day)


def _rank(item: Json, meetings: Sequence[_Meeting], zone: ZoneInfo) -> tuple[float, str]:
    """How much it bears on any of them, and its latest time."""
    text = _words(" ".join(sorted(texts_in(item), key=len))[:SEARCHED_CHARS])
    written = (value for value in item.values() if isinstance(value, str) and _TIME.fullmatch(value))
    times = [time for time in map(when, written) if time and "1970" < time < "9999"]
    days = {datetime.fromisoformat(time).astimezone(zone).date() for time in times}
    return max(meeting.score(text, days) for meeting in meetings), max(times, default="")


def _words(text: str) -> str:
    """Between blanks, so that "Board call" is found in board-call.md, and "Ana" not in "manager"."""
    return f" {' '.join(_WORD.findall(normalize('NFKC', text).casefold()))} "


def _in_turn(items: Mapping[str, list[Json]]) -> Iterator[Finding]:
    """Each time from the source that has had the least room."""
    waiting = {source: list(listed) for source, listed in items.items()}
    used = dict.fromkeys(items, 0)
    while sources := [source for source in waiting if waiting[source]]:
        source = min(sources, key=used.__getitem__)
        item = waiting[source].pop(0)
        used[source] += _bytes(item)
        yield Finding(source=source, item=item)


def _bytes(item: Json) -> int:
    return min(size(as_json(item)), MAX_FINDING_BYTES)
