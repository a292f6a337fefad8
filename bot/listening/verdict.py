"""What the rules or the model make of a suspect."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.store.tables import LooseEndStatus


class Outcome(StrEnum):
    OPEN = "open"
    ANSWERED = "answered"  # or kept
    NOT_ONE = "not one"
    CANCELLED = "cancelled"
    MOVED = "moved"


_STATUSES = {
    Outcome.ANSWERED: LooseEndStatus.ANSWERED,
    Outcome.NOT_ONE: LooseEndStatus.WITHDRAWN,
    Outcome.CANCELLED: LooseEndStatus.WITHDRAWN,
}


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    why: str  # in our own words, never a person's or the model's
    by: str | None = None  # who settled it, if that is known
    at: datetime | None = None  # and when
    due_at: datetime | None = None  # the new time of a promise that was moved, which may have passed too

    @property
    def status(self) -> LooseEndStatus | None:
        """With which a loose end is closed. None if it stays open."""
        return _STATUSES.get(self.outcome)
