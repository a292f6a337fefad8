"""A process's connections to the world."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bot.actions.proposals import ActionRunner
from bot.agent.providers.base import Model
from bot.clock import Clock
from bot.people.directory import People
from bot.runs.look_limit import LookLimit
from bot.runs.replay import Replay
from bot.settings import Settings
from bot.sources.history import Recorder
from bot.sources.reader import SourceReader
from bot.store.catalog import Catalog
from bot.store.database import Database

if TYPE_CHECKING:
    from bot.runs.work import RunType


@dataclass
class Services:
    """Simulation puts stand-ins in the place of the people, the sources, the model and the actions."""

    settings: Settings
    db: Database
    catalog: Catalog
    clock: Clock
    people: People
    sources: SourceReader
    model: Model | None  # None without a key
    actions: ActionRunner
    works: Mapping[str, "RunType"]  # for each kind of run
    look_limit: LookLimit = field(default_factory=LookLimit)
    scripted: bool = False  # the model's answers are a scenario's, which holds no verdict on silence
    recorder: Recorder | None = None  # None where looks are not kept, as in a dry run
    replay: Replay = field(default_factory=Replay)
