"""What a Slack export holds: its channels, its people, and what they did, as it was known at each moment."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError, model_validator

from bot.delivery.slack_messages import TOMBSTONE, WRITTEN, time_of
from bot.people.channels import Channel
from bot.simulation.export_files import LISTS_OF_CHANNELS, SHORTER, ExportError, ExportFiles, File, one_form
from bot.simulation.happenings import Deleted, Edited, Happening, Written
from bot.store.tables import Json

MAX_MESSAGES = 200_000
CHANGED, DELETED = "message_changed", "message_deleted"

_LISTS_OF_PEOPLE = ("org_users.json", "users.json")
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_TS = re.compile(r"([1-3]\d{9}|9\d{8})(?:\.(\d{1,6}))?", re.A)  # from 1998 to 2096
_NO_TS = re.compile(r"0+(\.0+)?")


def _ts(value: object) -> str | None:
    """Slack writes a row of zeros where it has none."""
    if value in (None, "") or _NO_TS.fullmatch(str(value)):
        return None
    if not (match := _TS.fullmatch(str(value))):
        raise ValueError('must be a time of Slack\'s, such as "1712345678.000200"')
    return f"{match[1]}.{match[2] or '':0<6}"


Ts = Annotated[str | None, BeforeValidator(_ts)]


class _Record(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class _Channel(_Record):
    id: str
    name: str
    is_private: bool = False
    is_ext_shared: bool = False


class _Profile(_Record):
    display_name: str = ""
    real_name: str = ""
    email: str = ""


class Member(_Record):
    id: str
    name: str = ""
    real_name: str = ""
    tz: str = ""
    is_bot: bool = False
    profile: _Profile = _Profile()

    @property
    def called(self) -> str:
        return self.profile.display_name or self.real_name or self.profile.real_name or self.name


class _Reaction(_Record):
    name: str
    users: list[str] = []


class _Message(_Record):
    """What a message said when it was written. Its count of replies and its last edit would tell the future."""

    ts: Ts = None
    subtype: str | None = None
    thread_ts: Ts = None
    user: str | None = None
    bot_id: str | None = None
    username: str | None = None
    user_profile: _Profile | None = None
    text: str = ""
    blocks: list[Any] = []
    attachments: list[Any] = []
    files: list[Any] = []
    reactions: list[_Reaction] = []


class _Change(_Message):
    """An edit or a deletion, at the time of its own ts. Exports have had several forms of it."""

    original_ts: Ts = None
    deleted_ts: Ts = None
    message: _Message | None = None
    original: _Message | None = None
    previous: _Message | None = None
    previous_message: _Message | None = None

    @property
    def before(self) -> _Message | None:
        return self.previous_message or self.previous or self.original

    @property
    def after(self) -> _Message:
        return self.message or self

    @property
    def about(self) -> str | None:
        told = (each.ts for each in (self.message, self.before) if each)
        return self.original_ts or next(filter(None, told), None) or self.deleted_ts


R = TypeVar("R", bound=_Record)


class SlackExport:
    """Its methods raise ExportError."""

    def __init__(self, files: ExportFiles) -> None:
        self._files, self._room = files, MAX_MESSAGES
        self.channels = [
            Channel(each.id, each.name, each.is_private or file.name == "groups.json", external=each.is_ext_shared)
            for file in files.in_folder()
            if file.name in LISTS_OF_CHANNELS
            for each in self._read(file, _Channel, "channel")
        ]

    def people(self) -> list[Member]:
        lists = (file for file in self._files.in_folder() if file.name in _LISTS_OF_PEOPLE)
        return [each for file in lists for each in self._read(file, Member, "person")]

    def channel(self, place: str) -> Channel | None:
        """By its id, or by its name with or without the #."""
        name = one_form(place.strip().removeprefix("#"))
        return next((each for each in self.channels if each.id == place or one_form(each.name or "") == name), None)

    def happenings(self, channel: Channel) -> list[Happening]:
        """A reaction has no time, so it stands from when its message was written."""
        messages: dict[str, _Message] = {}
        changes: list[_Change] = []
        for each in self._messages(channel):
            if isinstance(each, _Change):
                changes.append(each)
            elif each.ts:
                messages[each.ts] = each
        changes.sort(key=lambda each: float(each.ts or 0))
        for change in reversed(changes):
            _undo(change, messages)
        found: list[Happening] = [
            Written(time_of(ts), channel.id, {"type": "message", **each.model_dump(exclude_defaults=True)})
            for ts, each in messages.items()
        ]
        return found + [later for change in changes if (later := _as_happening(change, channel, messages))]

    def _messages(self, channel: Channel) -> Iterator[_Message]:
        folder = self._files.in_folder(channel.name or "") or self._files.in_folder(channel.id)
        for file in (each for each in folder if _DAY.fullmatch(each.name)):
            for number, record in enumerate(self._files.records(file), 1):
                subtype = record.get("subtype") if isinstance(record, dict) else None
                message = _parsed(
                    file, _Change if subtype in (CHANGED, DELETED) else _Message, record, "message", number
                )
                if "ts" not in message.model_fields_set and subtype in WRITTEN:
                    raise ExportError(f"{file.shown}, message {number}: it has no 'ts'")
                self._room -= 1
                if self._room < 0:
                    raise ExportError(f"{file.shown}: it passes the limit of {MAX_MESSAGES:,} messages. {SHORTER}")
                yield message

    def _read(self, file: File, shape: type[R], noun: str) -> list[R]:
        return [_parsed(file, shape, each, noun, number) for number, each in enumerate(self._files.records(file), 1)]


def _parsed(file: File, shape: type[R], record: Json, noun: str, number: int) -> R:
    try:
        return shape.model_validate(record)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        wrong = fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
        problem = f"it has no '{key}'" if fault["type"] == "missing" else f"'{key}' {wrong}"
        raise ExportError(f"{file.shown}, {noun} {number}: {problem if key else 'it must be a JSON object'}") from None


def _undo(change: _Change, messages: dict[str, _Message]) -> None:
    """An export has the last words of a message, and none of one that was deleted."""
    ts, before = change.about, change.before
    if not (ts and change.ts and before and "text" in before.model_fields_set):
        return
    known = messages.get(ts)
    if known is None or known.subtype == TOMBSTONE:
        whose = {"user": before.user or change.user, "thread_ts": before.thread_ts or change.thread_ts}
        known = before.model_copy(update={"ts": ts, **whose})
    messages[ts] = known.model_copy(update={"text": before.text, "blocks": before.blocks})


def _as_happening(change: _Change, channel: Channel, messages: dict[str, _Message]) -> Happening | None:
    ts = change.about
    if ts is None or change.ts is None or ts not in messages:
        return None
    at = max(time_of(change.ts), time_of(ts))
    if change.subtype == DELETED or change.after.subtype == TOMBSTONE:
        return Deleted(at, channel.id, ts)
    if "text" not in change.after.model_fields_set or (change.before and change.before.text == change.after.text):
        return None  # a link got its preview, or a thread a reply
    return Edited(at, channel.id, ts, change.after.text)
