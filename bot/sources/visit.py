"""What each kind of source is given, and what it gives back."""

import os
import stat
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from bot.config.secrets import scrub
from bot.config.shared import Shared
from bot.config.sources import SourceSpec
from bot.settings import Settings
from bot.sources.errors import SourceError
from bot.sources.kept import Kept
from bot.store.database import Database
from bot.store.tables import Json

MAX_BYTES = 20_000_000  # of all the replies of one look together
TOO_BIG = f"it is larger than the limit of {MAX_BYTES // 1_000_000} MB"


@dataclass
class Found:
    items: list[Json]
    noun: str = "items"
    track: list[str] | None = None  # None: a change of any field is news
    complete: bool = True
    problems: list[str] = field(default_factory=list)


@dataclass
class Visit:
    """One look at one source. The spec of a built-in table holds only its name, as `type`."""

    name: str
    spec: SourceSpec
    shared: Shared
    settings: Settings
    db: Database
    now: datetime
    last_run: datetime
    reader: str | None
    zone: ZoneInfo | None
    window: tuple[datetime, datetime] | None
    kept: Kept
    to_keep: dict[Hashable, tuple[Any, int]] = field(default_factory=dict)  # with sizes; kept if the look succeeds
    began: float = field(default_factory=time.monotonic)

    @property
    def times(self) -> dict[str, datetime]:
        """The context of a source's templates."""
        return {"now": self.now, "last_run": self.last_run}

    @property
    def too_slow(self) -> SourceError:
        return SourceError(f"it did not answer within {self.spec.timeout.total_seconds():g}s")

    def seconds_left(self) -> float:
        """Raises SourceError when there are none."""
        left = self.began + self.spec.timeout.total_seconds() - time.monotonic()
        if left <= 0:
            raise self.too_slow
        return left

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
