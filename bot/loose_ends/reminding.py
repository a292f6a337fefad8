"""The run that looks at a question or a promise again, when its reminder or its snooze falls due."""

from datetime import datetime

from sqlmodel import Session

from bot.runs.ending import cancel_runs
from bot.runs.services import Services
from bot.store.runs import add_run
from bot.store.tables import LooseEnd, Run, RunKind

REMINDER, SNOOZE = "reminder", "snooze"  # what woke it


def schedule(session: Session, now: datetime, end: LooseEnd, at: datetime, woke_by: str) -> Run:
    """The row's `due_at` is the truth: a run for any other time, or for a row that is closed, says nothing."""
    end.due_at = at
    given = {"loose_end": end.id}
    return add_run(
        session, now, RunKind.LOOSE_END, _lane(end.id), woke_by, at=at, input=given, private_to=end.private_to
    )


def cancel(session: Session, services: Services, end_id: int, reason: str) -> None:
    """Call it before the row is locked, since a worker locks its run first."""
    cancel_runs(session, services, reason, Run.lane == _lane(end_id))


def end_id_of(run: Run) -> int:
    return int(run.input["loose_end"])


def _lane(end_id: int) -> str:
    return f"loose-end:{end_id}"
