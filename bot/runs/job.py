"""What a run has at hand while it is worked on."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from bot.clock import Clock
from bot.config.shared import Shared
from bot.people.directory import People
from bot.settings import Settings
from bot.sources.reader import SourceReader
from bot.store.catalog import Catalog
from bot.store.database import Database
from bot.store.runs import Claim
from bot.store.tables import Json, Run

if TYPE_CHECKING:
    from bot.actions.proposals import ActionRunner
    from bot.agent.providers.base import Model


@dataclass(frozen=True)
class Services:
    """The process's connections to the world. Simulation swaps the last four for stand-ins."""

    settings: Settings
    db: Database
    catalog: Catalog
    clock: Clock
    people: People
    sources: SourceReader
    model: "Model | None"  # None without a key
    actions: "ActionRunner"


@dataclass
class Job:
    """One turn of one run."""

    services: Services
    shared: Shared
    run: Run  # as it was when claimed; change it only through claim.transaction()
    claim: Claim
    record: Json = field(default_factory=dict)  # the decision record so far; the runner stores it, scrubbed

    @property
    def now(self) -> datetime:
        return self.services.clock.now()
