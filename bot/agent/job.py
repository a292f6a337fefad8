"""What a run has at hand while it is worked on."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from bot.clock import Clock
from bot.config.shared import Shared
from bot.delivery.people import People
from bot.settings import Settings
from bot.sources.looker import Looker
from bot.store.catalog import Catalog
from bot.store.database import Database
from bot.store.runs import Claim
from bot.store.tables import Json, Run

if TYPE_CHECKING:
    from bot.agent.model import Model
    from bot.approvals.actions import Performer


@dataclass(frozen=True)
class Services:
    """The process's connections to the world. Simulation swaps the last four for stand-ins."""

    settings: Settings
    db: Database
    catalog: Catalog
    clock: Clock
    people: People
    looker: Looker
    model: "Model | None"  # None without a key
    performer: "Performer"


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
