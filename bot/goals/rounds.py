"""How far a goal has come: its plan, and the round under way. Each phase is a run, and stores this as it ends."""

from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from bot.store.tables import Goal

MAX_STEPS = 6  # that a plan leaves to do
MAX_EXECUTED = 3  # steps in one round; the others stay due
MAX_DEBATERS = 4
MAX_RUNS = 3 + MAX_DEBATERS + MAX_EXECUTED  # in one round
MAX_PAST_STEPS = 12  # that are kept, and shown to the model


class GoalPhase(StrEnum):
    ASSESS = "assess"
    DEBATE = "debate"
    PLAN = "plan"
    EXECUTE = "execute"
    REVIEW = "review"


StepOutcome = Literal[
    "waiting",  # for a decision on a card
    "running",
    "done",
    "reported",  # its agent answered, and changed nothing
    "rejected",
    "expired",
    "withdrawn",
    "failed",
    "unknown",
    "unfinished",  # its agent reached a limit
    "interrupted",
]
SetbackCause = Literal["key", "model", "measure", "failure"]


class Deed(BaseModel):
    """One thing that a step proposed or tried."""

    title: str
    outcome: StepOutcome
    approval: int | None = None


class Step(BaseModel):
    task: str
    agent: str
    due: date  # in the zone of the goal's person
    status: Literal["pending", "reported", "interrupted"] = "pending"
    result: str = ""  # its agent's words
    outcome: StepOutcome | None = None  # of a pending step, that of its last try. Earlier releases kept none
    deeds: list[Deed] = []


class Setback(BaseModel):
    """Why the last look got no further."""

    cause: SetbackCause
    reason: str


class Round(BaseModel):
    why: str
    asked: list[str] = []  # what people added with `wake --text`
    phase: GoalPhase = GoalPhase.ASSESS
    assessment: str = ""
    objections: dict[str, str] = {}  # by who made them
    executed: int = 0


class Pursuit(BaseModel):
    background: str = ""  # what the thread that it came from had said
    planned: bool = False
    reviewed: str = ""  # the mark of the reading that the last round ended with
    steps: list[Step] = []  # those that are over, then those to do
    round: Round | None = None
    setback: Setback | None = None

    @classmethod
    def of(cls, goal: Goal) -> "Pursuit":
        return cls.model_validate(goal.pursuit)

    def store(self, goal: Goal) -> None:
        goal.pursuit = self.model_dump(mode="json")

    def due(self, today: date) -> Step | None:
        return next((step for step in self.steps if step.status == "pending" and step.due <= today), None)

    def under_way(self, today: date) -> Step | None:
        """The step that the round has come to."""
        return self.due(today) if self.round and self.round.phase is GoalPhase.EXECUTE else None

    def replan(self, steps: list[Step]) -> None:
        """A plan replaces all that was still to do."""
        past = [step for step in self.steps if step.status != "pending"][-MAX_PAST_STEPS:]
        self.steps, self.planned = [*past, *sorted(steps, key=lambda step: step.due)[:MAX_STEPS]], True

    def go_on(self, today: date) -> None:
        """After the plan or a step: to the next step that is due, else to the review."""
        assert self.round
        more = self.round.executed < MAX_EXECUTED and self.due(today)
        self.round.phase = GoalPhase.EXECUTE if more else GoalPhase.REVIEW

    def interrupt(self, today: date) -> None:
        """The step under way has acted and will not finish. Starting it afresh would act again."""
        if self.round and (step := self.under_way(today)):
            step.status, step.result = "interrupted", "It was stopped after part of it had been done."
            self.round.executed += 1
            self.go_on(today)
