"""Storing why a run stopped."""

import sys
from datetime import datetime

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.approvals import cards
from bot.delivery import outbox
from bot.runs.work import Stop
from bot.store.database import signal
from bot.store.runs import DUE
from bot.store.tables import Approval, Outcome, Phase, Run

UNEVENTFUL = (Outcome.QUIET, Outcome.MISSED, Outcome.SKIPPED)
UNATTENDED = ("schedule", "probe")  # nobody waits to read the row of a run that these woke
MAX_WAITS_KEPT = 20

_IN_LANE = select(Run).where(Run.lane == bindparam("lane"))
_OTHERS_DEFERRED = _IN_LANE.where(
    Run.phase == Phase.WAITING, Run.outcome == Outcome.DEFERRED, Run.id != bindparam("id")
).with_for_update()
_PREVIOUS = (
    _IN_LANE.where(Run.trigger == bindparam("trigger"), col(Run.id) < bindparam("id"))
    .order_by(col(Run.id).desc())
    .limit(1)
)


def store(session: Session, run: Run, stop: Stop, now: datetime) -> None:
    if run.trigger_id and stop.outcome in (Outcome.POSTED, Outcome.DEFERRED):
        _absorb_deferred(session, run, now)
    run.outcome, run.reason, run.executor, run.updated_at = stop.outcome, stop.reason, None, now
    signal(session, DUE)
    if stop.outcome in (Outcome.WAITING, Outcome.DEFERRED):
        _park(run, stop, now)
        return
    had_tool_cards = "waits" in run.record
    run.phase, run.due_at, run.state = Phase.DONE, None, {}
    if had_tool_cards:
        _withdraw_tool_cards(session, run, now)
    if stop.outcome == Outcome.POSTED:
        run.outcome = Outcome.WAITING
        outbox.settle_run(session, run)
    elif merge_into_previous(session, run):
        session.delete(run)


def _park(run: Run, stop: Stop, now: datetime) -> None:
    woken_meanwhile = run.due_at is not None
    run.phase = Phase.DUE if stop.keeps_lane else Phase.WAITING
    run.due_at = now if woken_meanwhile else stop.until
    wait = {"at": now, "outcome": stop.outcome, "reason": stop.reason, "until": stop.until}
    run.record = {**run.record, "waits": [*run.record.get("waits", []), wait][-MAX_WAITS_KEPT:]}


def _absorb_deferred(session: Session, run: Run, now: datetime) -> None:
    """A lane defers once: a later run has looked afresh, and says all that the earlier one would have."""
    for other in session.exec(_OTHERS_DEFERRED, params={"lane": run.lane, "id": run.id}):
        if other.input.get("text"):
            continue  # somebody's words, which only that run carries
        other.phase, other.due_at, other.state, other.updated_at = Phase.DONE, None, {}, now
        other.outcome, other.reason = Outcome.SKIPPED, "deferred, then merged into a later run"


def _withdraw_tool_cards(session: Session, run: Run, now: datetime) -> None:
    """A ✅ on the card of a run that has ended would do nothing."""
    waiting = select(Approval.id).where(
        Approval.run_id == run.id, Approval.kind == "tool", Approval.status == "pending"
    )
    for approval_id in session.exec(waiting).all():
        cards.withdraw_one(session, now, approval_id, "its run has ended")


def merge_into_previous(session: Session, run: Run) -> bool:
    """Count a finished run on the row before it, if it is uneventful in just the same way."""
    uneventful = run.outcome in UNEVENTFUL or run.woke_by == "probe"
    if not uneventful or run.woke_by not in UNATTENDED or run.cost or run.trigger is None:
        return False
    before = {"lane": run.lane, "trigger": run.trigger, "id": run.id or sys.maxsize}  # a new run has no id yet
    previous = session.exec(_PREVIOUS, params=before).first()
    if previous is None or previous.phase != Phase.DONE or previous.cost:
        return False
    if (previous.outcome, previous.reason, previous.woke_by) != (run.outcome, run.reason, run.woke_by):
        return False
    previous.count += run.count
    previous.last_for, previous.updated_at, previous.record = run.last_for, run.updated_at, run.record
    return True
