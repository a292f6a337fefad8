"""Asking for the run that looks at a question or a promise again, when its reminder or its snooze falls due."""

from datetime import datetime

from pydantic import BaseModel
from sqlmodel import Session, col, select

from bot.runs.ending import cancel_runs
from bot.runs.services import Services
from bot.store.runs import add_run
from bot.store.tables import LooseEnd, Run, RunKind

REMINDER, SNOOZE = "reminder", "snooze"  # what woke it


class Check(BaseModel):
    """The input of such a run."""

    loose_end: int
    since: str  # a ts; what was written before it was known to the person, and is no answer
    asked_in: int | None = None  # the thread in which a chat asked for the reminder
    asked_by: int | None = None  # the run of that chat

    @classmethod
    def of(cls, run: Run) -> "Check":
        return cls.model_validate(run.input)


def schedule(session: Session, now: datetime, end: LooseEnd, at: datetime, woke_by: str, check: Check) -> Run:
    """The row's `due_at` is the truth: a run for any other time, or for a row that is closed, says nothing."""
    end.due_at = at
    columns = {"input": check.model_dump(), "private_to": end.private_to}
    return add_run(session, now, RunKind.LOOSE_END, _lane(end.id), woke_by, at=at, **columns)


def cancel(session: Session, services: Services, end_id: int, reason: str) -> None:
    """Call it before the row is locked, since a worker locks its run first."""
    cancel_runs(session, services, reason, Run.lane == _lane(end_id))


def is_for(run: Run, end: LooseEnd) -> bool:
    """Whether the row still waits for this run."""
    return end.due_at == run.scheduled_for


def pending_of(session: Session, person: str) -> list[LooseEnd]:
    """Their reminders that are still to come."""
    pending = select(LooseEnd).where(col(LooseEnd.due_at).is_not(None), LooseEnd.reminds == person)
    return list(session.exec(pending.order_by(col(LooseEnd.id))))


def _lane(end_id: int) -> str:
    return f"loose-end:{end_id}"
