"""When a trigger may next ask the model. A request should serve many messages, and one that failed is not rushed."""

from datetime import datetime, timedelta

from pydantic import BaseModel

MESSAGES_A_REQUEST = 50  # that many heard messages earn one
MOST_SAVED = 5
LONGEST_PAUSE = timedelta(hours=1)  # for a model that does not answer


class Pace(BaseModel):
    saved: float = MOST_SAVED  # requests that it has earned and not made
    asked_at: datetime | None = None
    failures: int = 0  # requests in a row that got no answer
    trouble: str | None = None  # of the last of them
    not_before: datetime | None = None

    @property
    def is_thrifty(self) -> bool:
        """Whether it has asked more often than its channels' traffic earns."""
        return self.saved < 1

    def earn(self, messages: int) -> None:
        self.saved = min(self.saved + messages / MESSAGES_A_REQUEST, MOST_SAVED)

    def waits_until(self, first_due: datetime, after: timedelta) -> datetime:
        """For a batch with room to spare: half of `after`, and the whole of it in the deepest debt.

        It waits less, or not at all, when the last request is long past.
        """
        if not self.is_thrifty or self.asked_at is None:
            return first_due
        patience = after * (1 + max(0, -self.saved) / MOST_SAVED) / 2
        return min(first_due + patience, self.asked_at + patience * 4)

    def answered(self, now: datetime) -> None:
        self.saved, self.asked_at = max(self.saved - 1, -MOST_SAVED), now
        self.failures, self.trouble, self.not_before = 0, None, None

    def failed(self, now: datetime, every: timedelta, reason: str, retry_at: datetime | None) -> None:
        """Each pause is twice the last."""
        pause = min(every * 2 ** min(self.failures, 12), LONGEST_PAUSE)
        self.failures, self.trouble, self.not_before = self.failures + 1, reason, max(now + pause, retry_at or now)
