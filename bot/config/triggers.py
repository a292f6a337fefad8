"""One spec for each type of trigger."""

import re
from collections.abc import Mapping
from datetime import time, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr, model_validator

from bot.config.expressions import Expression
from bot.config.fields import (
    USER_ZONE,
    ClockTime,
    ConfigError,
    Duration,
    Interval,
    Moment,
    Names,
    Spec,
    Text,
    Usd,
    ZoneName,
    parse_typed,
)
from bot.config.templates import Template, names_in
from bot.schedule import Cron, Every, Hours, Once, Schedule, describe_duration
from bot.units import parse_clock_time

_UTC = ZoneInfo("UTC")
_MINUTE = timedelta(minutes=1)
_WEEKDAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
_ROUTINE_TIMES = {"morning_brief": time(8), "follow_up": time(18)}


def _name(value: str) -> str:
    name = value.strip()
    if len(name) > 120 or not re.sub("[\xa0\u200c\u200d]", "", name).isprintable():  # emoji hold joiners
        raise ValueError("must be one line of at most 120 characters")
    return name


def _cron(expression: str) -> str:
    return Cron(expression.strip(), _UTC).expression


def _weekly(value: object) -> str:
    """The cron expression for "mon 09:00" or "mon, thu 9am"."""
    match = re.fullmatch(r"([a-z, ]+) ([0-9].*)", str(value).strip().lower())
    words = re.findall(r"[a-z]+", match[1].removesuffix(" at")) if match else []
    days = [day for word in words for day, name in enumerate(_WEEKDAYS) if len(word) > 2 and name.startswith(word)]
    if not match or not days or len(days) != len(words):
        raise ValueError(f"'{value}' is not a weekday and a time, such as 'mon 09:00'")
    return _cron_at(parse_clock_time(match[2]), ",".join(map(str, days)))


def _cron_at(clock: time, weekdays: str = "*") -> str:
    return f"{clock.minute} {clock.hour} * * {weekdays}"


def _mentions(names: list[str]) -> list[str]:
    bare = [name.strip("<>").lstrip("@!") for name in names]
    return [name.lower() if name.lower() in ("here", "channel", "everyone", "owner") else name for name in bare]


def _channel(name: str) -> str:
    return name.strip().lower() if name.strip().lower() in ("inbox", "owner") else name.strip()


def _zone(name: str | None, default: ZoneInfo, user_zone: ZoneInfo) -> ZoneInfo:
    if name is None:
        return default
    return user_zone if name == USER_ZONE else ZoneInfo(name)


CronText = Annotated[str, AfterValidator(_cron)]
Channel = Annotated[str, AfterValidator(_channel)]


class HoursSpec(Spec):
    start: ClockTime
    end: ClockTime
    timezone: ZoneName | None = None

    @classmethod
    def from_shorthand(cls, value: Any) -> Any:
        ends = re.split(r"[-–]| to ", str(value))
        if len(ends) != 2:
            raise ValueError('must look like {start: "08:00", end: "22:00"} or "08:00-22:00"')
        return {"start": ends[0], "end": ends[1]}

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if self.start == self.end != time(0):
            raise ValueError("start and end are the same; for the whole day, write 00:00 to 24:00")
        return self

    def hours(self, user_zone: ZoneInfo, default_zone: ZoneInfo | None = None) -> Hours:
        return Hours(self.start, self.end, _zone(self.timezone, default_zone or user_zone, user_zone))


class Proposal(Spec):
    action: str
    with_: dict[str, Any] = Field(default_factory=dict)

    @classmethod
    def from_shorthand(cls, value: Any) -> Any:
        return {"action": value}

    @model_validator(mode="after")
    def _valid_templates(self) -> Self:
        names_in(self.with_)
        return self


class PreFilter(Spec):
    sources: Names
    when: Expression | None = None
    track: Names | None = None

    @classmethod
    def from_shorthand(cls, value: Any) -> Any:
        return {"sources": value}

    @model_validator(mode="before")
    @classmethod
    def _singular(cls, data: Any) -> Any:
        if isinstance(data, Mapping) and "sources" not in data:
            return {"sources" if key == "source" else key: value for key, value in data.items()}
        return data

    @model_validator(mode="after")
    def _reads_its_own_sources(self) -> Self:
        if not self.sources:
            raise ConfigError("names no source", ("sources",))
        if self.when and (read := self.when.item_source) and read not in self.sources:
            raise ConfigError(
                f"'when' reads '{read}', which is not among its sources ({', '.join(self.sources)});"
                f" for a nested field, write item.{read}.…",
                ("when",),
            )
        return self


class TriggerSpec(Spec):
    name: Annotated[str, AfterValidator(_name)]
    type: str
    enabled: bool = True
    welcome: bool = False
    timezone: ZoneName | None = None
    channel: Channel | None = None
    mention: Annotated[Names, AfterValidator(_mentions)] = Field(default_factory=list)
    budget_usd: Usd = Decimal("0.25")
    daily_budget_usd: Usd | None = None
    priority: Literal["high", "low"] | None = None
    on_budget: Literal["defer", "cheaper", "plain"] | None = None
    urgent: bool = False
    active_hours: HoursSpec | None = None
    catch_up: Duration = timedelta(hours=2)
    prompt: str | None = None
    message: Template | None = None
    instructions: str | None = None
    model: str | None = None
    agent: str | None = None
    vars: dict[str, Text] = Field(default_factory=dict)
    propose: Proposal | None = None
    expires_after: Interval = timedelta(hours=24)

    _written: str | None = PrivateAttr(default=None)

    @model_validator(mode="wrap")
    @classmethod
    def _keep_written_schedule(cls, data: Any, handler: Any) -> Any:
        spec = handler(data)
        if isinstance(data, Mapping):
            keys = ("schedule", "at", "daily", "weekly", "every")
            spec._written = next((str(data[key]) for key in keys if key in data), None)  # noqa: SLF001
        return spec

    def zone(self, user_zone: ZoneInfo) -> ZoneInfo:
        return _zone(self.timezone, user_zone, user_zone)

    def cadence(self, user_zone: ZoneInfo) -> Schedule:
        raise NotImplementedError

    def hours(self, user_zone: ZoneInfo) -> Hours | None:
        return self.active_hours.hours(user_zone, self.zone(user_zone)) if self.active_hours else None

    @property
    def named_sources(self) -> dict[str, list[str]]:
        """The sources that it names, by the key that names them."""
        return {}

    @property
    def source_names(self) -> list[str]:
        return list(dict.fromkeys(name for names in self.named_sources.values() for name in names))

    @property
    def written_schedule(self) -> str:
        """As the user wrote it, or as they would write the default."""
        if self._written is not None:
            return self._written
        cadence = self.cadence(_UTC)
        if isinstance(cadence, Every):
            return describe_duration(cadence.interval)
        return cadence.expression if isinstance(cadence, Cron) else cadence.at.isoformat()

    @property
    def high_priority(self) -> bool:
        if self.priority:
            return self.priority == "high"
        cadence = self.cadence(_UTC)
        if isinstance(cadence, Every):
            return cadence.interval >= timedelta(days=1)
        return isinstance(cadence, Once) or cadence.at_most_daily

    def _at_most_one(self, *keys: str) -> None:
        given = [key for key in keys if key in self.model_fields_set]
        if len(given) > 1:
            first, second = (type(self).model_fields[key].alias or key for key in given[:2])
            raise ConfigError(f"'{first}' and '{second}' cannot both be given; keep one", (second,))


class CronSpec(TriggerSpec):
    type: Literal["cron"] = "cron"
    schedule: CronText | None = None
    at: Moment | None = None
    sources: Names | None = None  # None: the built-in ones
    track: Names | None = None

    @model_validator(mode="after")
    def _has_one_time(self) -> Self:
        self._at_most_one("schedule", "at")
        if self.schedule is None and self.at is None:
            raise ConfigError("'schedule' is missing: give one such as '0 9 * * *', or 'at' for a single time")
        return self

    def cadence(self, user_zone: ZoneInfo) -> Schedule:
        zone = self.zone(user_zone)
        if self.at:
            return Once(self.at if self.at.tzinfo else self.at.replace(tzinfo=zone))
        return Cron(self.schedule or "", zone)

    @property
    def named_sources(self) -> dict[str, list[str]]:
        return {"sources": self.sources or []}


class ThresholdSpec(TriggerSpec):
    type: Literal["threshold"] = "threshold"
    watch: Expression
    every: Interval = _MINUTE
    for_: Duration = timedelta(0)
    cooldown_duration: Duration | None = Field(default=None, alias="cooldown")
    cooldown_hours: float | None = Field(default=None, ge=0, le=87_600)

    @model_validator(mode="after")
    def _watches_a_source(self) -> Self:
        self._at_most_one("cooldown_hours", "cooldown_duration")
        if self.watch.source is None:
            raise ConfigError("'watch' must name its source, as in queue.depth >= 1000 or count(prs) > 5", ("watch",))
        return self

    @property
    def cooldown(self) -> timedelta | None:
        return self.cooldown_duration or timedelta(hours=self.cooldown_hours or 0) or None

    def cadence(self, user_zone: ZoneInfo) -> Schedule:
        return Every(self.every)

    @property
    def named_sources(self) -> dict[str, list[str]]:
        return {"watch": list(self.watch.sources)}


class StatusChangeSpec(TriggerSpec):
    type: Literal["status_change"] = "status_change"
    source: str
    every: Interval = _MINUTE
    field: str | None = None
    components: Names = Field(default_factory=list)
    min_impact: Literal["none", "minor", "major", "critical"] | None = None

    def cadence(self, user_zone: ZoneInfo) -> Schedule:
        return Every(self.every)

    @property
    def named_sources(self) -> dict[str, list[str]]:
        return {"source": [self.source]}


class HeartbeatSpec(TriggerSpec):
    type: Literal["heartbeat"] = "heartbeat"
    every: Interval = timedelta(minutes=30)
    schedule: CronText | None = None
    daily: ClockTime | None = None
    weekly: Annotated[str, BeforeValidator(_weekly)] | None = None  # as a cron expression
    pre_filter: PreFilter | None = None
    baseline: bool = True
    sources: Names = Field(default_factory=list)
    chosen_conversation: Literal["dedicated", "isolated", "main"] | None = Field(default=None, alias="conversation")
    resume_session: bool | None = None

    @model_validator(mode="after")
    def _no_contradiction(self) -> Self:
        self._at_most_one("every", "schedule", "daily", "weekly")
        if self.resume_session is not None and self.resume_session == (self.conversation == "isolated"):
            raise ConfigError("'resumeSession' contradicts 'conversation'; keep one", ("resumeSession",))
        return self

    @property
    def conversation(self) -> Literal["dedicated", "isolated", "main"]:
        return self.chosen_conversation or ("isolated" if self.resume_session is False else "dedicated")

    def cadence(self, user_zone: ZoneInfo) -> Schedule:
        expression = self.schedule or self.weekly or (_cron_at(self.daily) if self.daily else None)
        return Cron(expression, self.zone(user_zone)) if expression else Every(self.every)

    @property
    def named_sources(self) -> dict[str, list[str]]:
        if self.pre_filter is None:
            return {"sources": self.sources}
        counted = self.pre_filter.when.sources if self.pre_filter.when else ()
        return {"preFilter": [*self.pre_filter.sources, *counted], "sources": self.sources}


class CalendarSpec(TriggerSpec):
    type: Literal["calendar"] = "calendar"
    source: str
    routine: Literal["pre_meeting", "morning_brief", "follow_up"]
    before: Interval = timedelta(minutes=15)
    chosen_time: ClockTime | None = Field(default=None, alias="at")
    every: Interval = _MINUTE

    @model_validator(mode="after")
    def _keys_fit_the_routine(self) -> Self:
        if self.routine == "pre_meeting" and self.chosen_time:
            raise ConfigError("'at' does not apply to pre_meeting, which runs 'before' each meeting", ("at",))
        for key in ("before", "every"):
            if self.routine != "pre_meeting" and key in self.model_fields_set:
                raise ConfigError(
                    f"'{key}' does not apply to {self.routine}, which runs once a day 'at' a time", (key,)
                )
        return self

    @property
    def at(self) -> time:
        """When a daily routine runs."""
        return self.chosen_time or _ROUTINE_TIMES.get(self.routine, time(0))

    def cadence(self, user_zone: ZoneInfo) -> Schedule:
        return Every(self.every) if self.routine == "pre_meeting" else Cron(_cron_at(self.at), self.zone(user_zone))

    @property
    def named_sources(self) -> dict[str, list[str]]:
        return {"source": [self.source]}

    @property
    def high_priority(self) -> bool:
        return self.priority != "low"


class GoalSpec(TriggerSpec):
    """The cadence of a goal. The product stores these; files cannot hold them."""

    type: Literal["goal"] = "goal"
    goal: int
    every: Interval = timedelta(days=1)
    schedule: CronText | None = None

    @model_validator(mode="after")
    def _one_cadence(self) -> Self:
        self._at_most_one("every", "schedule")
        return self

    def cadence(self, user_zone: ZoneInfo) -> Schedule:
        return Cron(self.schedule, self.zone(user_zone)) if self.schedule else Every(self.every)


FILE_TRIGGER_SPECS: dict[str, type[TriggerSpec]] = {
    "cron": CronSpec,
    "threshold": ThresholdSpec,
    "status_change": StatusChangeSpec,
    "heartbeat": HeartbeatSpec,
    "calendar": CalendarSpec,
}
_STORED_SPECS: dict[str, type[TriggerSpec]] = {**FILE_TRIGGER_SPECS, "goal": GoalSpec}


def parse_trigger(raw: Any, environ: Mapping[str, str] | None = None) -> TriggerSpec:
    """With no environment, ${NAME} stays as typed. Raises ConfigError."""
    return parse_typed(_STORED_SPECS, "trigger", raw, environ)
