"""What an unfinished run needs in order to carry on, as its `state` column holds it."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any, Self

from pydantic import BaseModel

from bot.agent.forgotten import Forgotten
from bot.agent.progress import Progress
from bot.store.tables import Json, Run

SHORT_WAITS = 1, 2, 4, 8, 15  # seconds
LEAP = timedelta(hours=1)  # a try that is this far from its time was not held up by the model


class PlainPost(BaseModel):
    """A run's news in plain words, and where they go."""

    text: str
    to: str
    thread_ts: str | None = None


class State(BaseModel):
    plan: Json | None = None  # its Work knows of which type
    progress: Progress | None = None  # once something was paid for, or a card was posted
    consumed_at: datetime | None = None  # when it first posted a card or began an action; its news is handled since
    owed: PlainPost | None = None  # for that news, should the run end without telling it
    short_waits: int = 0
    retries: int = 0  # of the model, since `failing_since`
    failing_since: datetime | None = None
    next_try: datetime | None = None  # as it was planned after the last failure
    told_of_delay: bool = False
    deferred_until: datetime | None = None  # the end of its last deferral
    looked_again: bool = False
    forgotten: list[Forgotten] = []  # since it began. Anybody may add to these, also while a worker has the run

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls.model_validate(run.state)

    def store(self, run: Run) -> None:
        known = {fact.id for fact in self.forgotten}
        self.forgotten += [fact for fact in self.forgotten_in(run.state) if fact.id not in known]
        run.state = self.model_dump(exclude_defaults=True)

    @staticmethod
    def forgotten_in(stored: Mapping[str, Any]) -> list[Forgotten]:
        return [Forgotten.model_validate(fact) for fact in stored.get("forgotten", ())]

    @staticmethod
    def add_forgotten(run: Run, fact: Forgotten) -> None:
        """The run is locked."""
        run.state = {**run.state, "forgotten": [*run.state.get("forgotten", ()), fact.model_dump()]}

    def forget_failures(self) -> None:
        self.retries, self.failing_since, self.next_try = 0, None, None

    def count_failure(self, now: datetime) -> datetime:
        """Returns `failing_since`, which moves along with downtime and with leaps of the clock."""
        since, gap = self.failing_since or now, now - (self.next_try or now)
        self.retries, self.failing_since = self.retries + 1, min(since + gap if abs(gap) > LEAP else since, now)
        return self.failing_since

    def next_short_wait(self) -> timedelta:
        """For a run that waits for others to get out of its way. Each is longer than the last."""
        self.short_waits += 1
        return timedelta(seconds=SHORT_WAITS[min(self.short_waits, len(SHORT_WAITS)) - 1])
