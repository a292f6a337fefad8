"""What every operation is given: the installation, and the person who asks."""

from dataclasses import dataclass
from datetime import datetime

from bot.clock import Clock
from bot.delivery.courier import Courier
from bot.people.directory import People
from bot.runs.services import Services
from bot.settings import Settings
from bot.store.database import Database


class Refused(Exception):
    """The request cannot be met. The message is plain text, for the person who asked."""


@dataclass(frozen=True)
class Actor:
    id: str  # a Slack user id, or people.LOCAL
    name: str


@dataclass(frozen=True)
class Ambient:
    """One installation, as one process sees it."""

    services: Services
    courier: Courier

    @property
    def db(self) -> Database:
        return self.services.db

    @property
    def settings(self) -> Settings:
        return self.services.settings

    @property
    def people(self) -> People:
        return self.services.people

    @property
    def clock(self) -> Clock:
        return self.services.clock

    @property
    def now(self) -> datetime:
        return self.services.clock.now()
