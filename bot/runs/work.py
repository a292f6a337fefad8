"""What a kind of run supplies to the one path: its gates, its look, and what it does with the answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel
from sqlmodel import Session

from bot.agent.ask import Answer, Ask, NoAnswer
from bot.agent.tool import Tool
from bot.runs.job import Job
from bot.schedule import Hours
from bot.store.tables import Json, Outcome, Run


class Fault(StrEnum):
    """Why a run failed, which decides how its trigger comes back."""

    SOURCE = "source"  # can be checked for free
    MODEL = "model"  # passes by itself, so it never disables
    ACCOUNT = "account"  # not the trigger's fault at all
    OTHER = "other"


@dataclass(frozen=True)
class Stop:
    """A named reason to go no further."""

    outcome: Outcome
    reason: str
    until: datetime | None = None  # for `waiting` and `deferred`: when to carry on; None waits to be woken
    keeps_lane: bool = False  # later runs of the lane wait behind it
    fault: Fault = Fault.OTHER


def posted(reason: str) -> Stop:
    """Messages are in the outbox. The run shows as `posted` once a channel has taken them."""
    return Stop(Outcome.POSTED, reason)


class Failure(Exception):
    """Raised anywhere in a run to fail it, with words for people. Nothing of its transaction is kept."""

    def __init__(self, reason: str, fault: Fault = Fault.OTHER) -> None:
        super().__init__(reason)
        self.fault = fault


class Brief(BaseModel):
    """What a look found. It is stored with the first model request, so that a paid answer is never bought again."""

    ask: Ask | None = None  # None when no model is needed
    data: Json = {}  # whatever `finish` needs, as JSON
    high_priority: bool = False  # may spend what is held back
    on_budget: Literal["defer", "cheaper", "plain"] = "defer"
    impatient: bool = False  # goes on without a model at the first setback, whatever it is
    retry_until: datetime | None = None  # how long to wait for a model that is down; None tries only once


Gate = Callable[[], Stop | None]


class Work(ABC):
    """One run of some kind. A new instance is made for each turn, and it must be able to finish from a stored brief."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def gates(self) -> Sequence[Gate]:
        """Checks to pass before looking. Each one's name goes into the decision record, with its verdict."""
        return ()

    @abstractmethod
    def look(self) -> Brief | Stop:
        """Gather what is needed, for free and outside any transaction. Store nothing: a dry run calls this too."""

    def tools(self) -> Sequence[Tool]:
        """Tools of this kind of run, beyond its agent's."""
        return ()

    @abstractmethod
    def finish(self, session: Session, run: Run, brief: Brief, answer: Answer | NoAnswer | None) -> Stop:
        """Post and move cursors, in the transaction that stores the result.

        `answer` is None if the brief asked nothing, and a NoAnswer if the run is to go on without a model. To go
        round again from `look`, as a goal does for each phase, return a `waiting` Stop.
        """

    def waking_hours(self) -> Hours | None:
        """When a deferred run may speak; None for the default."""
        return None

    def stopped(self, session: Session, run: Run, stop: Stop) -> None:  # noqa: B027
        """Called in the transaction that stores any stop, whichever stage gave it."""
