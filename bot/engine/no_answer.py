"""What becomes of a run that asked a model and got no answer."""

from datetime import datetime, time, timedelta
from typing import Any

from sqlmodel import Session

from bot.agent.ask import Cause, NoAnswer
from bot.clock import next_utc_day
from bot.delivery import notices
from bot.delivery.text import literal
from bot.runs.job import Job
from bot.runs.plan import Plan
from bot.runs.stop import WILL_RETRY, Stop, failed
from bot.runs.work import Work
from bot.schedule import Hours
from bot.store import values
from bot.store.tables import Outcome

WAKING_HOURS = time(8), time(22)
FIRST_RETRY = timedelta(seconds=5)
LAST_PATIENCE = timedelta(minutes=5)  # of a run that has acted, however long ago its slot was
SPENT_NOTICE = "budget-spent"


def stop_for(job: Job, work: Work[Any], plan: Plan, refusal: NoAnswer) -> Stop | None:
    """None means that the run finishes without a model, as one that has consumed its news always does in the end."""
    cause = refusal.cause
    if cause is Cause.APPROVAL:
        job.state.forget_failures()
        return Stop(Outcome.WAITING, refusal.reason, refusal.retry_at)
    if cause in (Cause.NO_MODEL, Cause.HALTED, Cause.REFUSED, Cause.UNFIT) or plan.impatient:
        return None
    if cause is Cause.RESERVED:  # a dead process's reservation stays open for minutes
        return Stop(Outcome.WAITING, refusal.reason, job.now + job.state.next_short_wait(), keeps_lane=True)
    if cause in (Cause.UNAVAILABLE, Cause.ACCOUNT) and (again := _next_try(job, plan, refusal)):
        return Stop(Outcome.WAITING, refusal.reason + WILL_RETRY, again, keeps_lane=True)
    wants_plain = plan.on_budget == "plain" and (cause is Cause.CAP or refusal.too_dear)
    tells_what_it_did = refusal.empty and job.progress.done
    if job.consumed or wants_plain or tells_what_it_did or (refusal.by_model and plan.last_try):
        return None
    if cause is Cause.CAP:
        return _defer(job, work, refusal)
    return None if plan.keeps_failures else failed(refusal)


def _defer(job: Job, work: Work[Any], refusal: NoAnswer) -> Stop:
    hours = work.waking_hours() or Hours(*WAKING_HOURS, job.services.people.zone(job.run.private_to))
    return Stop(Outcome.DEFERRED, refusal.reason, hours.next_open(next_utc_day(job.now)))


def _next_try(job: Job, plan: Plan, refusal: NoAnswer) -> datetime | None:
    """Patience counts from the first failure, so that time spent down, deferred or on a card does not use it up."""
    state, now = job.state, job.now
    failing_since = state.count_failure(now)
    again = now + min(FIRST_RETRY * 2 ** min(state.retries - 1, 10), plan.longest_pause)
    if refusal.retry_at and not job.clock_was_set_back(now):
        again = max(again, refusal.retry_at)
    state.next_try = again
    patience = (plan.account_patience if refusal.cause is Cause.ACCOUNT else None) or plan.patience
    patience = patience or (LAST_PATIENCE if job.consumed and plan.retry_until else None)
    limits = plan.retry_until, failing_since + patience if patience else None
    return again if any(limit and again <= limit for limit in limits) else None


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
