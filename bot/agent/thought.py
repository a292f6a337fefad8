"""What all the parts of one call of `think` share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session

from bot.agent.ask import Ask
from bot.agent.caller import Caller
from bot.agent.progress import Progress
from bot.agent.tool import Tool
from bot.store.tables import Run


@dataclass
class Thought:
    job: Caller
    ask: Ask
    extra_tools: Sequence[Tool]
    reader: str | None  # whose private rows its prompt and tools may show
    since: datetime  # when its seconds were last counted

    @property
    def progress(self) -> Progress:
        return self.job.progress

    @property
    def seconds(self) -> float:
        return self.progress.seconds + max(0.0, (self.job.now - self.since).total_seconds())

    @property
    def time_left(self) -> timedelta | None:
        """Of an ask with a timeout. Once its news has gone out, each request has the whole of it."""
        if self.ask.timeout is None or self.job.consumed:
            return self.ask.timeout
        return self.ask.timeout - timedelta(seconds=int(self.seconds))

    @contextmanager
    def step(self) -> Iterator[tuple[Session, Run]]:
        """A transaction that also stores the progress as the block leaves it."""
        with self.job.claim.transaction() as (session, run):
            yield session, run
            self.progress.seconds, self.since = self.seconds, self.job.now
            self.job.save_progress(run)
