"""A written conversation as what happens in a channel, and the loose ends that its labels give."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.config.document import Document
from bot.evaluation.conversation_form import Entry, Soonest, WrittenConversation
from bot.simulation.scenario import MAX_DAYS, Scenario, ScenarioError, Script, error_at
from bot.simulation.talk import Deleted, Edited, Happening, Reacted, written
from bot.simulation.workspace import as_markup
from bot.store.tables import Json
from bot.units import in_utc

CHANNEL = "#team"
PAUSE = timedelta(minutes=2)  # before an entry that gives no time
AFTERWARDS = timedelta(days=7)  # how long it is played beyond the last time that it gives


@dataclass
class Line:
    """One message."""

    ts: str
    root: str  # of its thread, or its own
    text: str  # as it was last written
    is_deleted: bool = False


@dataclass
class Labelled:
    """A question or a promise. To raise any of its `lines` is to raise it."""

    label: str  # question, promise, cancelled or moved
    due: datetime | None
    lines: list[Line]


@dataclass
class Conversation:
    zone: ZoneInfo
    end: datetime
    names: dict[str, str] = field(default_factory=dict)  # of its people, by id
    happenings: list[Happening] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    labelled: list[Labelled] = field(default_factory=list)


def read_conversation(form: WrittenConversation, path: Path, document: Document) -> tuple[Conversation, Script]:
    """With the script that holds its trigger. All its people use Ambient. Raises ScenarioError."""
    conversation = _Reader(form, path, document).read()
    trigger: Json = {"name": "listen", "type": "listen", "channels": [CHANNEL]}
    if form.after:
        trigger["after"] = f"{form.after.total_seconds():.0f}s"
    config = {"people": {id.lower(): {"slack": id} for id in conversation.names}, "triggers": [trigger]}
    scenario = Scenario(config=config, start=form.start, timezone=form.timezone.key)
    return conversation, Script(scenario, path, document)


class _Reader:
    def __init__(self, form: WrittenConversation, path: Path, document: Document) -> None:
        self._form, self._path, self._document = form, path, document
        self._zone = form.timezone
        self._start = self._now = in_utc(form.start, self._zone)
        self._index = 0
        self._talk = Conversation(self._zone, self._start)
        self._ids: dict[str, str] = {}  # by name, in lower case
        for entry in form.conversation:
            if entry.as_ and _folded(entry.as_) not in self._ids:
                id = self._ids[_folded(entry.as_)] = f"U0EVAL{len(self._ids) + 1:03}"
                if not entry.bot:
                    self._talk.names[id] = entry.as_.strip().lstrip("@")

    def read(self) -> Conversation:
        for index, entry in enumerate(self._form.conversation):
            self._index, moment = index, self._moment(entry.at) if entry.at else self._now + PAUSE
            if moment < self._now:
                raise self._error("it comes before the start, or before the entry above it", "at")
            self._now = moment
            line = self._happen(entry)
            if entry.is_:
                self._label(entry, line)
        last = max([self._now, *(each.due for each in self._talk.labelled if each.due)])
        usual = last + (self._form.after or timedelta()) + AFTERWARDS
        self._talk.end = self._start + self._form.for_ if self._form.for_ else usual
        if self._talk.end <= last:
            raise error_at(self._path, self._document, "it ends before its last entry or 'due'", ("for",))
        if self._talk.end - self._start > timedelta(days=MAX_DAYS):
            message = f"from 'start' it would be played for more than the limit of {MAX_DAYS} days"
            raise error_at(self._path, self._document, message, ("for" if self._form.for_ else "start",))
        return self._talk

    def _happen(self, entry: Entry) -> Line:
        """Returns the message that it makes or bears on."""
        happenings = self._talk.happenings
        now = self._now + timedelta(microseconds=self._index)  # a message's time is its id
        person, text = self._ids.get(_folded(entry.as_ or ""), ""), entry.say or ""
        if entry.delete:
            line = self._earlier(entry.delete, "delete")
            line.is_deleted = True
            happenings.append(Deleted(now, CHANNEL, line.ts))
        elif entry.edit:
            line = self._earlier(entry.edit, "edit")
            line.text = text
            happenings.append(Edited(now, CHANNEL, line.ts, self._markup(text)))
        elif entry.react and entry.on:
            line = self._earlier(entry.on, "on")
            happenings.append(Reacted(now, CHANNEL, line.ts, person, entry.react))
        else:
            root = self._earlier(entry.thread, "thread", first=True).root if entry.thread else None
            writer = entry.as_ if entry.as_ and entry.bot else person
            message = written(now, CHANNEL, writer, text, root, bot=entry.bot, files=entry.file)
            line = Line(message.ts, root or message.ts, text)
            happenings.append(replace(message, message=message.message | {"text": self._markup(text)}))
            self._talk.lines.append(line)
        return line

    def _label(self, entry: Entry, line: Line) -> None:
        labelled = self._talk.labelled
        if any(line in each.lines for each in labelled):
            raise self._error("the message that it edits has a label already", "is")
        if entry.is_ == "same":
            if not labelled:
                raise self._error("is: same needs a labelled question or promise above it", "is")
            labelled[-1].lines.append(line)
            return
        due = self._moment(entry.due) if entry.due else None
        if due and due + timedelta(days=1) <= self._now:  # a date alone may be today's
            raise self._error("'due' comes before the message", "due")
        labelled.append(Labelled(str(entry.is_), due, [line]))

    def _earlier(self, words: str, key: str, *, first: bool = False) -> Line:
        """The one message that has them. With `first`, several of one thread will do."""
        found = [each for each in self._talk.lines if not each.is_deleted and _folded(words) in _folded(each.text)]
        if not found:
            raise self._error(f"no message above it has the words '{words}'", key)
        if len({each.root if first else each.ts for each in found}) > 1:
            raise self._error(f"{len(found)} messages above it have the words '{words}'; give more of one", key)
        return found[0]

    def _markup(self, text: str) -> str:
        """As Slack gives it. @ana is a mention if ana takes part."""
        text = as_markup(text)
        for name in sorted(self._ids, key=len, reverse=True):
            text = re.sub(rf"(?i)(?<![\w<])@{re.escape(name)}(?!\w)", f"<@{self._ids[name]}>", text)
        return text

    def _moment(self, when: Soonest | datetime) -> datetime:
        return when.after(self._now, self._zone) if isinstance(when, Soonest) else in_utc(when, self._zone)

    def _error(self, message: str, key: str) -> ScenarioError:
        return error_at(self._path, self._document, message, ("conversation", self._index, key))


def _folded(text: str) -> str:
    return " ".join(text.lower().split()).lstrip("@")
