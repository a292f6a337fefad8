"""A suspect and its surroundings, as the model is shown them."""

import re
from datetime import datetime
from string import ascii_uppercase
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from bot.agent.data import size
from bot.listening.changes import changes_in
from bot.listening.promised_time import due_time
from bot.listening.questions import asks
from bot.listening.surroundings import surroundings
from bot.listening.suspects import Suspect, suspect
from bot.listening.talk import Talk, is_reply, order, root_of
from bot.listening.words import MENTION, ends_of
from bot.store.tables import HeardMessage, Json, LooseEndKind

MAX_SUSPECT_BYTES = 400
MAX_OTHER_BYTES = 200
MAX_TIMES = 3

_LINK = re.compile(r"\bhttps?://([^\s/?#]{1,100})\S*")
_SENTENCE_ENDS = re.compile(r"(?<=[.!?]) ")


class Case(BaseModel):
    channel: str
    ts: str
    kind: LooseEndKind
    item: Json  # all that the model sees
    zone: str
    written_at: datetime
    due_at: datetime | None = None
    times: list[datetime] = []  # those that later messages name, to which a promise may have been moved
    promised: list[datetime] = []  # when its maker's later promises fall due, each of which is a suspect itself

    @property
    def has_sequel(self) -> bool:
        return "after" in self.item


def case(suspected: Suspect, talk: Talk) -> Case:
    message = suspected.message
    around = surroundings(suspected, talk)
    before = [each for each in around if order(each) < order(message)]
    after = [each for each in around if order(each) > order(message)]
    script = _Script(suspected)
    item = {
        "before": [script.line(each, MAX_OTHER_BYTES) for each in before],
        suspected.kind.value: script.line(message, MAX_SUSPECT_BYTES),
        "after": [script.line(each, MAX_OTHER_BYTES) for each in after],
    }
    again = (suspect(each, suspected.zone) for each in after if each.person == message.person)
    return Case(
        channel=message.channel,
        ts=message.ts,
        kind=suspected.kind,
        item={key: lines for key, lines in item.items() if lines},
        zone=suspected.zone.key,
        written_at=message.written_at,
        due_at=suspected.due_at,
        times=_times(after, suspected.due_at, suspected.zone) if suspected.due_at else [],
        promised=[each.due_at for each in again if each and each.due_at],
    )


def _times(later: list[HeardMessage], due_at: datetime, zone: ZoneInfo) -> list[datetime]:
    day = due_at.astimezone(zone).date()
    named = (due_time(part.time, each.written_at, zone, day) for each in later for part in changes_in(each.text))
    return list(dict.fromkeys(each for each in named if each and each != due_at))[-MAX_TIMES:]


class _Script:
    """Lines such as "B Tue Jan 5 09:20 in thread: text". The suspect's writer is A, and a day is given once."""

    def __init__(self, suspected: Suspect) -> None:
        self._message, self._zone = suspected.message, suspected.zone
        self._letters = {suspected.message.person: "A"}
        self._day = ""

    def line(self, message: HeardMessage, max_bytes: int) -> str:
        local = message.written_at.astimezone(self._zone)
        day = f"{local:%a %b} {local.day}"
        writer = "bot" if message.by_bot else self._letter(message.person)
        head = [writer, day if day != self._day else "", f"{local:%H:%M}", self._place(message)]
        self._day = day
        text = MENTION.sub(lambda mention: f"@{self._letter(mention[1])}", ends_of(message.text))
        text = " ".join(_LINK.sub(r"[link to \1]", text).replace('"', "'").replace("\\", "/").split())
        return f"{' '.join(filter(None, head))}: {_excerpt(text, max_bytes)}{' [file]' * message.has_files}"

    def _letter(self, person: str | None) -> str:
        return self._letters.setdefault(person, ascii_uppercase[min(len(self._letters), 25)])

    def _place(self, message: HeardMessage) -> str:
        if not is_reply(message):
            return ""
        return "in thread" if root_of(message) == root_of(self._message) else "in another thread"


def _excerpt(text: str, max_bytes: int) -> str:
    """Of a long text, the sentences that ask, promise or change something, with both ends of what is still too long."""
    if not text.isprintable():
        text = "".join(filter(str.isprintable, text))
    if size(text) <= max_bytes:
        return text
    parts = list(dict.fromkeys(_SENTENCE_ENDS.split(text)))
    if telling := [each for each in parts if asks(each) or changes_in(each)]:
        text = " … ".join(dict.fromkeys([parts[0], *telling] if size(" ".join(telling)) < max_bytes // 2 else telling))
    if size(text) <= max_bytes:
        return text
    encoded, half = text.encode(), max_bytes // 2 - 3
    return f"{encoded[:half].decode(errors='ignore')} … {encoded[-half:].decode(errors='ignore')}"
