"""The `context` that a source's `read` is given."""

import os
import stat
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from bot.config.secrets import scrub
from bot.config.shared import Shared
from bot.config.sources import PERSON, Source
from bot.config.templates import PersonValue
from bot.deadline import Deadline, DeadlinePassed
from bot.people import template_values
from bot.people.audience import Audience
from bot.settings import Settings
from bot.sources.errors import SourceError
from bot.sources.items import stored_id, when
from bot.sources.kept import Kept
from bot.store.database import Database
from bot.store.tables import Json

if TYPE_CHECKING:
    import httpx2

MAX_BYTES = 20_000_000  # of all the replies of one look together
TOO_BIG = f"it is larger than the limit of {MAX_BYTES // 1_000_000} MB"


@dataclass
class Context:
    """What one look at one source is given, and where it notes what it could not see.

    `now`, `last_run`, `http` and `leave_out` are public, for plug-ins.
    """

    name: str
    source: Source
    shared: Shared
    settings: Settings
    db: Database
    now: datetime
    since: datetime  # `last_run`, for code that has already allowed for it
    audience: Audience | None  # None where nobody is shown the items
    zone: ZoneInfo | None
    window: tuple[datetime, datetime] | None
    kept: Kept
    to_keep: dict[Hashable, tuple[Any, int]] = field(default_factory=dict)  # with sizes; kept if the look succeeds
    noun: str | None = None  # for a kind that learns from the reply what its items are
    tracked: list[str] | None = None  # for one that learns from it which fields' change is news
    problems: list[str] = field(default_factory=list)
    cut: bool = False
    more: str | None = None  # see note_more
    newly_listed: dict[str, Json] = field(default_factory=dict)  # by id
    unread: dict[str, dict[str, str | None]] = field(default_factory=dict)  # by id and field
    as_of: str | None = None  # when the service last changed what it answered, if it says
    asked_last_run: bool = False
    began: float = field(default_factory=time.monotonic)
    bytes_read: int = 0

    @property
    def last_run(self) -> datetime:
        """A look that asks for it sees only a stretch of time: it is not complete, and suits no other trigger."""
        self.asked_last_run = True
        return self.since

    @property
    def reader(self) -> str | None:
        """The person whose private rows may be shown."""
        return self.audience.reader if self.audience else None

    @cached_property
    def http(self) -> "httpx2.Client":
        from bot.sources.web import client_for  # which imports this module

        return client_for(self)

    def leave_out(self, why: str | None = None) -> None:
        """Say that the list lacks some items, so that an absent one is not taken as gone. The run shows `why`."""
        self.cut = True
        self.problems += [str(why)] if why else []

    def note_more(self, why: str) -> None:
        """As `leave_out`, where the list goes on and the user has not chosen to stop: it cannot be counted either."""
        self.leave_out(why)
        self.more = why

    def note_newly_listed(self, item_id: object, since: str | None = None, formerly: object = None) -> None:
        """Say that releases before the source's `list_edition` left this item out, or gave it the id `formerly`.

        It is no news at the first look after the upgrade, unless it has been there only `since` a later ISO time than
        the look before, or that look did not find `formerly`.
        """
        former = None if formerly is None else stored_id(formerly, self.shared.secrets)
        self.newly_listed[stored_id(item_id, self.shared.secrets)] = {"since": when(since), "formerly": former}

    def note_unread(self, item_id: object, name: str, read_at: datetime | None) -> None:
        """Say that an item's field holds what an earlier look read, or with no `read_at` only a placeholder."""
        times = self.unread.setdefault(stored_id(item_id, self.shared.secrets), {})
        times[name] = read_at.isoformat() if read_at else None

    def spend(self, size: int) -> None:
        """Count bytes that were read. Raises SourceError past the limit."""
        self.bytes_read += size
        if self.bytes_left < 0:
            raise SourceError(TOO_BIG)

    @property
    def bytes_left(self) -> int:
        return MAX_BYTES - self.bytes_read

    @property
    def times(self) -> dict[str, datetime]:
        return {"now": self.now, "last_run": self.since}

    @cached_property
    def person(self) -> PersonValue | None:
        """Whom the look is for, if the source's templates use that."""
        if not self.source.accounts_used:
            return None
        if self.audience is None:
            raise SourceError("it reads one person's items, and this look is for nobody")
        return template_values.for_source(self.audience.people, self.shared, self.audience.person)

    @property
    def values(self) -> dict[str, Any]:
        """Of a source's templates."""
        return {**self.times, PERSON: self.person}

    @property
    def too_slow(self) -> SourceError:
        return SourceError(f"it did not answer within {self.source.timeout.total_seconds():g}s")

    def seconds_left(self) -> float:
        """Raises SourceError when there are none."""
        left = self.began + self.source.timeout.total_seconds() - time.monotonic()
        if left <= 0:
            raise self.too_slow
        return left

    @contextmanager
    def deadline(self) -> Iterator[Deadline]:
        """When the look's time is up, closes each connection that this thread opened inside, and raises `too_slow`."""
        try:
            with Deadline(self.seconds_left()) as deadline:
                yield deadline
        except DeadlinePassed:
            raise self.too_slow from None

    def excerpt(self, text: object, chars: int = 500) -> str:
        """The start of a text, on one line. Secrets go first, as half of one would not be recognised later."""
        line = " ".join(scrub(str(text or ""), self.shared.secrets).split())
        return line if len(line) <= chars else line[: chars - 1] + "…"

    def path(self, written: str) -> Path:
        return self.shared.directory / os.path.expanduser(written)

    def file(self, written: str) -> bytes:
        try:
            path = self.path(written)
            if not stat.S_ISREG(path.stat().st_mode):  # opening a pipe would wait for ever
                raise SourceError(f"{written} is not a file")
            with path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise SourceError(f"{written} cannot be read: {error.strerror}") from None
        if len(content) > MAX_BYTES:
            raise SourceError(TOO_BIG)
        return content
