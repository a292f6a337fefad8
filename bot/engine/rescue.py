"""Taking over the work of processes that died, froze or broke off."""

import logging
import os
import socket
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, delete, select

from bot.budget import ledger
from bot.engine import results
from bot.runs.work import Stop
from bot.store import prepared
from bot.store.database import signal
from bot.store.runs import DUE
from bot.store.tables import Outcome, Phase, Run, Worker

log = logging.getLogger(__name__)

BEAT = timedelta(seconds=2)
SILENT_AFTER = timedelta(seconds=20)
MAX_ATTEMPTS = 10  # a run that takes its process down with it must not do so for ever
LONGEST_BACK_OFF = timedelta(minutes=2)

_BEAT = prepared.upsert(
    Worker,
    lambda insert: insert.on_conflict_do_update(index_elements=["executor"], set_={"seen_at": insert.excluded.seen_at}),
)


def beat(session: Session, executor: str, now: datetime, *, serves: bool) -> None:
    row = {"executor": executor, "host": socket.gethostname(), "pid": os.getpid(), "serves": serves, "seen_at": now}
    prepared.execute(session, _BEAT, **row)


def is_gone(worker: Worker) -> bool:
    """True only where that can be known at once: a process of this host that no longer exists."""
    if os.name != "posix" or worker.host != socket.gethostname():
        return False
    try:
        os.kill(worker.pid, 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        pass
    return False


def is_silent(worker: Worker, now: datetime) -> bool:
    return abs(now - worker.seen_at) > SILENT_AFTER or is_gone(worker)


def anyone_serves(session: Session, now: datetime) -> bool:
    return any(not is_silent(worker, now) for worker in session.exec(select(Worker).where(col(Worker.serves))))


def release(session: Session, now: datetime, executors: Iterable[str]) -> None:
    """Forget these workers, and queue the runs that no known worker holds again."""
    session.exec(delete(Worker).where(col(Worker.executor).in_(list(executors))))
    requeue(session, now, col(Run.executor).is_not(None), col(Run.executor).not_in(select(Worker.executor)))


def requeue(session: Session, now: datetime, *where: Any) -> None:
    """Fence out whoever holds these active runs. Each keeps its place in its lane, and all that it has stored."""
    active = select(Run).where(Run.phase == Phase.ACTIVE, *where)
    for run in session.exec(active.with_for_update(skip_locked=True)).all():
        log.warning("Queueing run %s again: its worker stopped", run.id)
        ledger.abandon(session, run.id, now)
        run.fence, run.attempts, run.executor = run.fence + 1, run.attempts + 1, None
        if run.attempts >= MAX_ATTEMPTS:
            results.store(session, run, Stop(Outcome.FAILED, f"its worker stopped {MAX_ATTEMPTS} times"), now)
            continue
        back_off = min(timedelta(seconds=2 ** (run.attempts - 1) - 1), LONGEST_BACK_OFF)
        run.phase, run.due_at, run.updated_at = Phase.DUE, now + back_off, now
        run.outcome, run.reason = Outcome.WAITING, "its worker stopped; it will carry on"
        signal(session, DUE)
