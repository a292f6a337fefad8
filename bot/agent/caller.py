"""What an agent needs of the run that asks it. `runs.job.Job` supplies it."""

from collections.abc import Callable
from datetime import datetime
from typing import Protocol

from sqlmodel import Session

from bot.actions.proposals import ActionRunner
from bot.agent.forgotten import Forgotten
from bot.agent.progress import ModelUse, Progress
from bot.agent.providers.base import Model
from bot.clock import Clock
from bot.config.shared import Shared
from bot.people.audience import Audience
from bot.people.directory import People
from bot.settings import Settings
from bot.sources.reader import Look, SourceReader
from bot.store.catalog import Catalog
from bot.store.database import Database
from bot.store.runs import Claim
from bot.store.tables import Fact, Run


class Connections(Protocol):
    settings: Settings
    db: Database
    catalog: Catalog
    clock: Clock
    people: People
    sources: SourceReader
    model: Model | None
    actions: ActionRunner


class Caller(Protocol):
    shared: Shared
    run: Run
    claim: Claim
    progress: Progress
    audience: Audience
    shown: Callable[[str, Look], Look]  # a look at a source, without what the rules of its trigger hide

    @property
    def services(self) -> Connections: ...

    @property
    def now(self) -> datetime: ...

    @property
    def retries(self) -> int:
        """How often it has come back to a model that was down."""

    @property
    def consumed(self) -> bool: ...

    def consume(self, session: Session, run: Run) -> None:
        """Call it in the transaction that posts a card or begins an action, before doing so."""

    def save_progress(self, run: Run) -> None: ...

    def forget(self, session: Session, fact: Fact) -> None:
        """Also for other runs, and in heartbeats' history."""

    def forgotten(self) -> list[Forgotten]:
        """The facts that were forgotten since the run began, as its row has them now."""

    def note(self, use: ModelUse) -> None:
        """For the decision record."""
