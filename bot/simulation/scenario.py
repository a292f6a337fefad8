"""A scenario: what the world does, and when, and what is expected of the bot."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from bot.config.document import Document, FileError, read_text
from bot.config.fields import ConfigError, Interval, KeyPath, Moment, Names, Spec, Text, Usd, ZoneName, parse_spec
from bot.config.yaml_reader import read_yaml
from bot.operations.ambient import Refused
from bot.operations.reactions import NO, YES
from bot.people.channels import is_channel
from bot.store.tables import LooseEndKind, LooseEndStatus, Outcome
from bot.units import in_utc, parse_clock_time, parse_duration, parse_moment

MAX_DAYS = 366
_REACTIONS = {  # Slack's name of each, and what else a scenario may call it
    YES: ("✅", "approve"),
    NO: ("❌", "reject"),
    "eyes": ("👀",),
    "+1": ("👍",),
    "-1": ("👎",),
    "heavy_check_mark": ("✔",),
}
VERDICTS = ("open", "answered", "kept", "none", "cancelled")
_GOES_WITH = {  # a key of an event, and those of which it needs one
    "for_": ("sources", "fail"),
    "as_": ("say", "react", "press", "delete"),
    "card": ("react", "press"),
    "on": ("react",),
    "edit": ("say",),
    "bot": ("say", "react"),
    "text": ("wake",),
    "in_": ("say",),
    "thread": ("say",),
    "mention": ("say",),
}
_NOT_WITH = {"on": ("card",), "edit": ("thread", "mention", "bot"), "bot": ("as_", "mention", "press")}


def _when(value: object) -> timedelta | datetime | time:
    text = str(value).strip()
    if text.startswith("+"):
        return parse_duration(text[1:])
    return parse_moment(text) if re.match(r"\d{4}-", text) else parse_clock_time(text)


def reaction_name(value: object) -> str:
    written = str(value).strip(": \ufe0f").lower()
    if name := next((name for name, others in _REACTIONS.items() if written in (name, *others)), None):
        return name
    if not re.fullmatch(r":[a-z0-9_+'-]+(::skin-tone-\d)?:", str(value).strip()):
        raise ValueError('must be ✅ or ❌, 👀, 👍, 👎, or the name of another in colons and quotes, as ":tada:"')
    return written


def _verdict(value: object) -> str:
    word = str(value).strip().lower()
    if word not in VERDICTS and not re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?", word):
        raise ValueError(f"must be {', '.join(VERDICTS)}, or the time to which it was moved, as 2027-01-08 15:00")
    return word


def _channel(name: str) -> str:
    if not is_channel(name.strip()):
        raise ValueError('must be a channel, as "#ops" in quotes; for their DM, leave it out')
    return name.strip()


When = Annotated[timedelta | datetime | time, BeforeValidator(_when)]


class ScriptedAnswer(Spec):
    """One reply of the stand-in model."""

    text: Text | None = None
    json_: Any = None
    tool: str | None = None
    with_: dict[str, Any] = Field(default_factory=dict)
    error: Literal["overloaded", "credit", "timeout"] | None = None
    # What it makes of the messages that have these words, whenever a `listen` trigger asks from now on.
    verdicts: dict[Text, Annotated[str, BeforeValidator(_verdict)]] | None = None

    @classmethod
    def from_shorthand(cls, value: Any) -> Any:
        return {"text": value}

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        replies = any(each is not None for each in (self.text, self.json_, self.tool, self.error))
        if not replies and self.verdicts is None:
            raise ConfigError("an answer needs 'text', 'json', 'tool' or 'error', or else 'verdicts'")
        if replies and self.verdicts is not None:
            raise ConfigError("'verdicts' is an answer of its own", ("verdicts",))
        return self


class Event(Spec):
    """Its parts happen in the order of these fields."""

    at: When
    for_: str | None = None  # the one person for whom `sources` and `fail` hold
    as_: str | None = None  # who reacts, presses and says; else the owner
    sources: dict[str, Any] = Field(default_factory=dict)
    fail: Names = Field(default_factory=list)  # sources that cannot be read until they are next given items
    answers: list[ScriptedAnswer] = Field(default_factory=list)
    down: Interval | None = None
    react: Annotated[str, BeforeValidator(reaction_name)] | None = None  # Slack's name of it
    on: Text | None = None  # some of the text of any message that is reacted to; the latest that has it
    press: Text | None = None  # some of a button's label
    card: Text | None = None  # some of the text of the message that is reacted to or pressed on
    wake: str | None = None
    text: Text | None = None
    say: Text | None = None
    in_: Annotated[str, AfterValidator(_channel)] | None = None
    thread: Text | None = None  # some of the text of a message; the latest that has it
    mention: bool = False
    bot: bool = False  # an app says it, or reacts
    edit: Text | None = None  # some of the text of a person's message, which `say` replaces
    delete: Text | None = None  # the same, of one that is deleted

    @model_validator(mode="after")
    def _keys_go_together(self) -> Self:
        for field, needs in _GOES_WITH.items():
            if field in self.model_fields_set and self.model_fields_set.isdisjoint(needs):
                key = field.rstrip("_")
                raise ConfigError(f"'{key}' goes with {' or '.join(map(repr, needs))}", (key,))
        for key, others in _NOT_WITH.items():
            if key in self.model_fields_set and (other := next(filter(self.model_fields_set.__contains__, others), "")):
                raise ConfigError(f"'{key}' does not go with '{other.rstrip('_')}'", (key,))
        if self.bot and self.say and not (self.in_ or self.thread):
            raise ConfigError("an app needs 'in' or 'thread'", ("bot",))
        return self

    @property
    def decides(self) -> bool:
        """Whether it is a ✅ or ❌ for a waiting card."""
        return self.react in (YES, NO) and not self.on

    @property
    def is_in_slack(self) -> bool:
        """Else it is the owner, at the terminal."""
        keys = {"as_", "in_", "thread", "press", "bot", "edit", "delete"}
        return not self.model_fields_set.isdisjoint(keys) or (self.react is not None and not self.decides)


class ScriptedPerson(Spec):
    name: Text | None = None
    timezone: ZoneName | None = None
    sources: dict[str, Any] = Field(default_factory=dict)


def _texts(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


class ExpectedPost(Spec):
    at: When | None = None
    trigger: str | None = None
    to: str | None = None
    contains: Annotated[list[Text], BeforeValidator(_texts)] = Field(default_factory=list)
    lacks: Annotated[list[Text], BeforeValidator(_texts)] = Field(default_factory=list)
    in_thread: bool | None = None
    card: bool | None = None
    kind: str | None = None
    edited: bool | None = None
    footer: Text | None = None  # some of it
    buttons: Annotated[list[Text], BeforeValidator(_texts)] | None = None  # some of their labels; [] for none

    @classmethod
    def from_shorthand(cls, value: Any) -> Any:
        return {"contains": value}


class ExpectedLooseEnd(Spec):
    kind: LooseEndKind | None = None
    status: LooseEndStatus | None = None
    contains: Annotated[list[Text], BeforeValidator(_texts)] = Field(default_factory=list)
    closed_by: str | None = None

    @classmethod
    def from_shorthand(cls, value: Any) -> Any:
        return {"contains": value}


class Expected(Spec):
    posts: list[ExpectedPost] | None = None  # all of them, in order
    posts_to: dict[str, list[ExpectedPost]] = Field(default_factory=dict)  # all that reached each of these places
    absent: list[ExpectedPost] = Field(default_factory=list)  # no post or whisper is like any of these
    whispers: list[ExpectedPost] | None = None
    loose_ends: list[ExpectedLooseEnd] | None = None  # all of them, as they stand at the end
    actions: list[str] | None = None
    outcomes: dict[str, list[Outcome]] = Field(default_factory=dict)
    model_calls: int | None = Field(default=None, ge=0)
    max_cost_usd: Usd | None = None

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not self.model_fields_set:
            raise ConfigError("it expects nothing; for silence, write posts: []")
        return self


class Scenario(Spec):
    name: Text | None = None
    config: str | dict[str, Any] | list[Any] | None = None  # a path, or the triggers themselves
    start: Moment | None = None
    for_: Interval = timedelta(days=1)
    timezone: ZoneName | None = None
    env: dict[str, Text] = Field(default_factory=dict)
    people: dict[str, ScriptedPerson] = Field(default_factory=dict)
    sources: dict[str, Any] = Field(default_factory=dict)
    answers: list[ScriptedAnswer] = Field(default_factory=list)
    events: list[Event] = Field(default_factory=list)
    expect: Expected | None = None

    @model_validator(mode="after")
    def _is_not_endless(self) -> Self:
        if self.for_ > timedelta(days=MAX_DAYS):
            raise ConfigError(f"'for' is longer than the limit of {MAX_DAYS} days", ("for",))
        return self


class ScenarioError(Refused):
    """The scenario cannot be played as it is written."""


@dataclass(frozen=True)
class Script:
    """A scenario, and where it was written."""

    scenario: Scenario
    path: Path
    document: Document

    def error(self, message: str, *keys: str | int) -> ScenarioError:
        return error_at(self.path, self.document, message, keys)

    def timeline(self, start: datetime, zone: ZoneInfo) -> list[datetime]:
        """The time of each event. A time of day is the first such from the event before."""
        times: list[datetime] = []
        for index, event in enumerate(self.scenario.events):
            earliest = times[-1] if times else start
            times.append(moment_of(event.at, start, earliest, zone))
            if times[-1] < earliest:
                raise self.error("it comes before the start, or before the event above it", "events", index, "at")
        return times


def moment_of(when: timedelta | datetime | time, start: datetime, earliest: datetime, zone: ZoneInfo) -> datetime:
    if isinstance(when, timedelta):
        return start + when
    if isinstance(when, datetime):
        return in_utc(when, zone)
    day = earliest.astimezone(zone).date()
    moments = (in_utc(datetime.combine(day + timedelta(days=ahead), when), zone) for ahead in (0, 1))
    return next(moment for moment in moments if moment >= earliest)


def read_document(path: Path) -> Document:
    """Raises ScenarioError."""
    try:
        text = read_text(path)
        if text is None:
            raise ScenarioError(f"{path}: there is no such file")
        document = read_yaml(text)
    except FileError as error:
        raise ScenarioError(f"{path}, line {error.line}: {error}") from None
    for fault in document.faults:
        raise ScenarioError(f"{path}, line {fault.line}: {fault.message}")
    return document


def read_script(path: Path) -> Script:
    """Raises ScenarioError."""
    document = read_document(path)
    if not isinstance(document.data, dict) or "triggers" in document.data:
        raise error_at(path, document, "it is not a scenario, which has keys such as start, events and expect", ())
    try:
        return Script(parse_spec(Scenario, document.data), path, document)
    except ConfigError as error:
        raise error_at(path, document, str(error), error.path) from None


def error_at(path: Path, document: Document, message: str, keys: KeyPath) -> ScenarioError:
    return ScenarioError(f"{path}, line {document.line_of(keys)}: {message}")
