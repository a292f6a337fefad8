"""How far a run's thinking has come. It is stored after each step, so that nothing is bought or done twice."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel
from sqlmodel import Session

from bot.agent.ask import Ask
from bot.agent.tool import Tool
from bot.runs.job import Job
from bot.store.tables import Json, Run

STATE_KEY = "thinking"


class Call(BaseModel):
    """One use of a tool."""

    id: str
    name: str
    arguments: Json
    result: str | None = None  # None until it is over
    ok: bool = True
    approval: int | None = None  # its card
    approved_by: str | None = None
    started: bool = False  # set before it acts; found set with no result, its fate is unknown
    teammate: "Frame | None" = None


class Frame(BaseModel):
    """One agent's work on one task. What was sent once is sent again unchanged, as the API demands."""

    agent: str
    model: str = ""  # empty for a command-line agent, whose whole work is one call
    system: str = ""
    tools: list[Json] = []
    routes: dict[str, tuple[str, str]] = {}  # an MCP tool's name here -> its server, and its name there
    messages: list[Json] = []
    answer_schema: Json | None = None
    findings_sent: int = 0
    turns: int = 0
    stop_reason: str = ""
    calls: list[Call] = []  # of the last reply
    limit: str = ""  # the limit that made the last reply its last

    @property
    def begun(self) -> bool:
        return self.turns > 0 or any(call.approval or call.started for call in self.calls)


class Progress(BaseModel):
    frame: Frame | None = None
    private: bool = False  # it has seen something that is for the reader alone
    seconds: float = 0  # spent working, not waiting
    writes: int = 0  # cards, Auto Pilot uses and notifications
    acted: bool = False  # something was done that starting afresh would do again
    requests: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    uses: list[Json] = []  # for the decision record


@dataclass
class Thought:
    """One call of `think`: what all its parts share."""

    job: Job
    ask: Ask
    extra_tools: Sequence[Tool]
    checkpoint: Json
    progress: Progress
    reader: str | None  # whose private rows its prompt and tools may show
    since: datetime

    @property
    def seconds(self) -> float:
        return self.progress.seconds + max(0.0, (self.job.now - self.since).total_seconds())

    @contextmanager
    def step(self) -> Iterator[tuple[Session, Run]]:
        """A transaction that also stores the progress as the block leaves it."""
        with self.job.claim.transaction() as (session, run):
            yield session, run
            self.store(run)

    def store(self, run: Run) -> None:
        progress = self.progress.model_dump() | {"seconds": self.seconds}
        run.state = {**run.state, **self.checkpoint, STATE_KEY: progress}
