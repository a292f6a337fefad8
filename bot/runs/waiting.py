"""Storing a run that is not over. It is then a row with a due time, and holds no thread."""

from dataclasses import replace

from sqlmodel import Session

from bot.runs.ending import absorb_deferred
from bot.runs.job import Job
from bot.runs.plan import Plan
from bot.runs.record import Wait
from bot.runs.stop import Stop
from bot.store.database import signal
from bot.store.runs import DUE
from bot.store.tables import Outcome, Phase, Queue, Run

MAX_WAITS_KEPT = 20


def wait(session: Session, job: Job, run: Run, stop: Stop) -> None:
    now, state, record = job.now, job.state, job.record
    if stop.until and job.clock_was_set_back(now):  # it may be a time of the false future, so the run decides again
        stop = replace(stop, until=now)
    if stop.outcome == Outcome.DEFERRED:
        absorb_deferred(session, job.services, run)
        state.progress, state.deferred_until = None, stop.until  # by tomorrow the world has moved on
        state.forget_failures()
    if state.progress is None:  # nothing was paid for, so it will look afresh
        state.plan = None
    state.forgotten = [fact.model_copy(update={"spared": False}) for fact in state.forgotten]
    woken_meanwhile = run.due_at is not None
    run.phase, run.due_at = Phase.DUE if stop.keeps_lane else Phase.WAITING, now if woken_meanwhile else stop.until
    run.outcome, run.reason, run.executor, run.updated_at = stop.outcome, stop.reason, None, now
    record.waits = [*record.waits, Wait(at=now, outcome=stop.outcome, reason=stop.reason, until=stop.until)]
    del record.waits[:-MAX_WAITS_KEPT]
    state.store(run)
    _keep(session, job, run)


def hand_over(session: Session, job: Job, run: Run, plan: Plan) -> None:
    """A poll needs a model: it gets a row, which is due at once."""
    run.due_at, run.queue = job.now, Queue.URGENT if plan.impatient else run.queue
    job.save_plan(run)
    _keep(session, job, run)


def _keep(session: Session, job: Job, run: Run) -> None:
    job.record.store(run, job.shared.secrets)
    session.add(run)
    signal(session, DUE)
