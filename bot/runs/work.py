"""What a kind of run supplies to the one path: its gates, its look, and what it does with the answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, Protocol, TypeVar

from sqlmodel import Session

from bot.agent.ask import Answer, Ask, NoAnswer
from bot.agent.check.answer import checked
from bot.agent.tool import Tool
from bot.runs.job import Job
from bot.runs.plan import Plan
from bot.runs.services import Services
from bot.runs.state import PlainPost, State
from bot.runs.stop import Stop
from bot.schedule import Hours
from bot.store.tables import Run

P = TypeVar("P", bound=Plan)
Gate = Callable[[], Stop | None]
Reply = Answer | NoAnswer | None  # None if no model was asked; a NoAnswer if the run goes on without one


@dataclass(frozen=True)
class Ending:
    """A run in the transaction that ends it."""

    session: Session
    services: Services
    now: datetime
    run: Run
    state: State  # as it last was
    stop: Stop


class Work(ABC, Generic[P]):
    """One run of some kind. A new instance is made for each turn, and it must be able to finish from a stored plan."""

    plan_type: type[P]

    def __init__(self, job: Job) -> None:
        self.job = job

    @classmethod
    def of(cls, job: Job) -> "Work[Any]":
        return cls(job)

    def gates(self) -> Sequence[Gate]:
        """Checks to pass before looking. Each one's name goes into the decision record, with its verdict."""
        return ()

    @abstractmethod
    def look(self) -> P | Stop:
        """Gather what is needed, for free and outside any transaction. Store nothing: a poll may be repeated."""

    def tools(self) -> Sequence[Tool]:
        """Tools of this kind of run, beyond its agent's."""
        return ()

    def check(self, plan: P, ask: Ask, answer: Answer) -> Answer | NoAnswer:
        """The answer as it may go out. It is called outside any transaction."""
        return checked(self.job, ask, answer)

    def consume(self, session: Session, run: Run, plan: P) -> PlainPost | None:
        """Mark the news as handled, as the agent is about to post a card or act. Returns what is owed for it."""
        return None

    @abstractmethod
    def finish(self, session: Session, run: Run, plan: P, answer: Reply) -> Stop:
        """Post and move cursors, in the transaction that ends the run. A `waiting` Stop goes round again instead."""

    def waking_hours(self) -> Hours | None:
        """When a deferred run may speak; None for the default."""
        return None

    def waits(self, session: Session, run: Run, stop: Stop) -> None:
        """Called in the transaction that makes the run wait."""

    @classmethod
    def ended(cls, ending: Ending) -> None:
        """Called however the run ends. It is the class that is asked, since the run may never have been built."""


class RunType(Protocol):
    """A subclass of `Work`, as the engine and `end_run` use it."""

    def of(self, job: Job) -> Work[Any]: ...

    def ended(self, ending: Ending) -> None: ...
