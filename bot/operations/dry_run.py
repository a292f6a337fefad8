"""What a trigger would do if it were woken now. It reads the real sources, and stores, posts and spends nothing."""

from sqlmodel import col, select

from bot.agent import executor, meter
from bot.agent.ask import Ask, Cause, Finding, NoAnswer
from bot.agent.preview import Preview, preview
from bot.config.secrets import scrub_data
from bot.engine import no_answer
from bot.engine.holdback import held_back
from bot.engine.kinds import work_for
from bot.operations.access import OPERATOR, NotAllowed, Sight, destination, visible_trigger
from bot.operations.ambient import Ambient
from bot.operations.record import prompt_text, saw_lines
from bot.operations.views import Money, View, named
from bot.operations.wake import short_text
from bot.runs.job import Job
from bot.runs.work import Brief, Failure, Stop, Work
from bot.store.runs import Claim
from bot.store.tables import Json, Message, Outcome, Phase, Run, Trigger
from bot.triggers.scheduling import run_columns


class ModelRequest(View):
    model: str
    prompt: str  # the request as people can read it
    request: Json  # exactly as it would be sent
    request_bytes: int
    items_sent: int
    worst_case: Money = named("worst_case_usd")
    expected: Money = named("expected_usd")


class DryRun(View):
    trigger: str
    to: str
    outcome: str  # ask, post, or the outcome with which it would stop
    reason: str  # in plain words
    blocked: str | None  # what would stop a real wake before it looked
    saw: list[str]  # a line for each source
    findings: list[Finding]
    request: ModelRequest | None
    messages: list[str]  # the Markdown that it would post, where no model has a say in that


def dry_run(ambient: Ambient, name: str, text: str | None = None) -> DryRun:
    """For the operator."""
    job, trigger = _job(ambient, name, short_text(ambient, text))
    result: Json = {"trigger": trigger.name, "to": destination(ambient, trigger), "blocked": None}
    result |= {"findings": [], "request": None, "messages": []}
    try:
        work = work_for(job, trigger)
        result["blocked"] = next((stop.reason for gate in work.gates() if (stop := gate())), None)
        result |= _foresee(job, work, work.look())
    except Failure as failure:
        result |= {"outcome": Outcome.FAILED, "reason": str(failure)}
    return DryRun.model_validate(scrub_data({**result, "saw": saw_lines(job.record)}, job.shared.secrets))


def _job(ambient: Ambient, name: str, text: str | None) -> tuple[Job, Trigger]:
    now = ambient.now
    with ambient.db.read() as session:
        trigger = visible_trigger(ambient, session, name, OPERATOR)
        if trigger.person and trigger.person not in Sight(ambient, session, OPERATOR).ids:
            raise NotAllowed(f"{trigger.name} is private to {ambient.people.name(trigger.person)}.")
        shared = ambient.services.catalog.shared(session)
    times: Json = {"scheduled_for": now, "last_for": now, "updated_at": now}
    run = Run(
        id=0, woke_by="wake", phase=Phase.ACTIVE, input={"text": text} if text else {}, **times, **run_columns(trigger)
    )
    # No row has this id, so anything that tried to store through the claim would be fenced out.
    return Job(ambient.services, shared, run, Claim(ambient.db, run.id, 0)), trigger


def _foresee(job: Job, work: Work, brief: Brief | Stop) -> Json:
    if isinstance(brief, Stop):
        return {"outcome": brief.outcome, "reason": brief.reason}
    if brief.ask is None:
        news = brief.data.get("seen", {}).get("news", [])
        return {"findings": [each["finding"] for each in news], **_rehearse(job, work, brief, None)}
    seen, fits = _request(job, work, brief, brief.ask)
    result: Json = {"findings": [each.model_dump(mode="json") for each in brief.ask.findings], "request": _shown(seen)}
    refusal = _refusal(job, seen)
    if refusal is None:
        return result | {"outcome": "ask", "reason": fits}
    if stop := no_answer.stop_for(job, work, brief, refusal):
        return result | {"outcome": stop.outcome, "reason": stop.reason}
    result |= _rehearse(job, work, brief, refusal)
    if result["outcome"] == "post":
        result["reason"] += f"; with no model, as {refusal.reason}"
    return result


def _request(job: Job, work: Work, brief: Brief, ask: Ask) -> tuple[Preview, str]:
    """The request that it would try last, and what to say of it if it fits."""
    if not brief.high_priority:
        with job.services.db.read() as session:
            ask = ask.model_copy(update={"held_back": held_back(session, job.services, job.now)})
    seen = preview(job, ask, work.tools())
    if seen.short and brief.on_budget == "cheaper":
        cheaper = ask.model_copy(update={"model": job.services.settings.fast_model})
        return preview(job, cheaper, work.tools()), f"the fast one, as with {seen.model} {seen.short}"
    return seen, "it fits today's budget"


def _refusal(job: Job, seen: Preview) -> NoAnswer | None:
    if job.services.model is None and seen.model != executor.NAME:
        return meter.NO_KEY
    if seen.problem:
        return seen.problem.refusal()
    return NoAnswer(Cause.CAP, seen.short) if seen.short else None


def _shown(seen: Preview) -> Json | None:
    if seen.problem:
        return None
    return {
        "model": seen.model,
        "prompt": prompt_text(seen.request),
        "request": seen.request,
        "request_bytes": seen.request_bytes,
        "items_sent": seen.findings_sent,
        "worst_case": seen.worst_case,
        "expected": seen.expected,
    }


def _rehearse(job: Job, work: Work, brief: Brief, answer: NoAnswer | None) -> Json:
    """With no model to ask, the rest is known. The run is finished for real, in a transaction that is rolled back."""
    with job.services.db.write() as session:
        run = Run(**job.run.model_dump(exclude={"id"}))
        session.add(run)
        session.flush()
        stop = work.finish(session, run, brief, answer)
        texts = session.exec(select(Message.text).where(Message.run_id == run.id).order_by(col(Message.id))).all()
        session.rollback()
    outcome = "post" if stop.outcome == Outcome.POSTED else stop.outcome
    return {"outcome": outcome, "reason": stop.reason, "messages": list(texts)}
