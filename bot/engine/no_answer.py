"""What becomes of a run that asked a model and got no answer."""

from datetime import time, timedelta

from sqlmodel import Session

from bot.agent.ask import Cause, NoAnswer
from bot.clock import next_utc_day
from bot.delivery import notices
from bot.delivery.text import literal
from bot.runs.job import Job
from bot.runs.work import Brief, Fault, Stop, Work
from bot.schedule import Hours
from bot.store import values
from bot.store.tables import Outcome

WAKING_HOURS = time(8), time(22)
RESERVATION_WAITS = 1, 2, 4, 8, 15  # seconds; a dead process's reservation stays open for minutes
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=10)
SPENT_NOTICE = "budget-spent"


def stop_for(job: Job, work: Work, brief: Brief, refusal: NoAnswer) -> Stop | None:
    """None means that the run goes on without a model."""
    cause = refusal.cause
    if cause is Cause.APPROVAL:
        return Stop(Outcome.WAITING, refusal.reason)
    if cause is Cause.NO_MODEL or brief.impatient:
        return None
    if cause is Cause.RESERVED:
        return _wait_for_reservations(job, refusal)
    if brief.on_budget == "plain" and (cause is Cause.CAP or refusal.too_dear):
        return None
    if cause is Cause.CAP:
        return _defer(job, work, refusal)
    if cause is Cause.UNUSABLE:
        return Stop(Outcome.FAILED, refusal.reason)
    return _retry(job, brief, refusal)


def _wait_for_reservations(job: Job, refusal: NoAnswer) -> Stop:
    seconds = RESERVATION_WAITS[min(len(job.record.get("waits", ())), len(RESERVATION_WAITS) - 1)]
    return Stop(Outcome.WAITING, refusal.reason, job.now + timedelta(seconds=seconds), keeps_lane=True)


def _defer(job: Job, work: Work, refusal: NoAnswer) -> Stop:
    hours = work.waking_hours() or Hours(*WAKING_HOURS, job.services.people.zone(job.run.private_to))
    return Stop(Outcome.DEFERRED, refusal.reason, hours.next_open(next_utc_day(job.now)))


def _retry(job: Job, brief: Brief, refusal: NoAnswer) -> Stop:
    tries = job.record["retries"] = job.record.get("retries", 0) + 1
    again = job.now + min(FIRST_RETRY * 2 ** min(tries - 1, 10), LONGEST_RETRY)
    again = max(again, refusal.retry_at or again)
    if brief.retry_until and again <= brief.retry_until:
        return Stop(Outcome.WAITING, f"{refusal.reason}; it will try again", again, keeps_lane=True)
    return Stop(Outcome.FAILED, refusal.reason, fault=Fault.ACCOUNT if refusal.cause is Cause.ACCOUNT else Fault.MODEL)


def tell_budget_spent(session: Session, job: Job, refusal: NoAnswer) -> None:
    """Once a UTC day. A trigger that only reached its own daily budget is doing as it was told."""
    today = job.now.date().isoformat()
    if not refusal.whole_cap or not values.change(session, SPENT_NOTICE, today):
        return
    text = (
        f"Today's budget is spent, as far as **{literal(job.run.trigger or job.run.kind)}** goes: {refusal.reason}. "
        "Runs that do not fit are deferred until after 00:00 UTC. Alerts, and all that needs no model, carry on. "
        "`AMBIENT_DAILY_CAP_USD` sets the cap."
    )
    notices.tell(session, job.now, f"{SPENT_NOTICE}:{today}", text)
    notices.clear(session, f"{SPENT_NOTICE}:{today}")  # it is news for today, not a fault to be mended
