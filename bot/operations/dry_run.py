"""What a trigger would do if it were woken now. It reads the real sources, and stores, posts and spends nothing."""

from bot.agent.ask import Ask, Finding
from bot.agent.job import Job
from bot.agent.preview import preview
from bot.budget import ledger
from bot.config.secrets import scrub_data
from bot.engine.holdback import held_back
from bot.engine.kinds import work_for
from bot.money import dollars
from bot.operations.access import OPERATOR, NotAllowed, Sight, destination, visible_trigger
from bot.operations.ambient import Ambient
from bot.operations.record import prompt_text, saw_lines
from bot.operations.views import Money, View, named
from bot.operations.wake import clean_text
from bot.store.runs import Claim
from bot.store.tables import Json, Outcome, Phase, Run, Trigger
from bot.triggers.plan import run_columns
from bot.triggers.work import Brief, Failure, Stop, Work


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


def dry_run(ambient: Ambient, name: str, text: str | None = None) -> DryRun:
    """For the operator."""
    job, trigger = _job(ambient, name, clean_text(text))
    result: Json = {"trigger": trigger.name, "to": destination(ambient, trigger), "findings": [], "request": None}
    try:
        work = work_for(job, trigger)
        result["blocked"] = next((stop.reason for gate in work.gates() if (stop := gate())), None)
        result |= _foresee(job, work, work.look())
    except Failure as failure:
        result |= {"outcome": Outcome.FAILED, "reason": str(failure), "blocked": result.get("blocked")}
    return DryRun.model_validate(scrub_data({**result, "saw": saw_lines(job.record)}, job.shared.secrets))


def _job(ambient: Ambient, name: str, text: str | None) -> tuple[Job, Trigger]:
    now = ambient.now
    with ambient.db.read() as session:
        trigger = visible_trigger(ambient, session, name, OPERATOR)
        if trigger.person and trigger.person not in Sight(ambient, session, OPERATOR).ids:
            raise NotAllowed(f"{trigger.name} is private to {ambient.people.name(trigger.person)}.")
        shared = ambient.services.catalog.shared(session)
    times = {"scheduled_for": now, "last_for": now, "updated_at": now}
    run = Run(
        id=0, woke_by="wake", phase=Phase.ACTIVE, input={"text": text} if text else {}, **times, **run_columns(trigger)
    )
    # No row has this id, so anything that tried to store through the claim would be fenced out.
    return Job(ambient.services, shared, run, Claim(ambient.db, run.id, 0)), trigger


def _foresee(job: Job, work: Work, found: Brief | Stop) -> Json:
    if isinstance(found, Stop):
        return {"outcome": found.outcome, "reason": found.reason}
    if found.ask is None:
        return {"outcome": "post", "reason": "it needs no model"}
    ask, seen = found.ask, preview(job, found.ask, work.tools())
    findings = {"findings": [finding.model_dump(mode="json") for finding in ask.findings]}
    if seen.problem and job.services.model:
        return findings | {"outcome": Outcome.FAILED, "reason": seen.problem}
    request = {
        "model": seen.model,
        "prompt": prompt_text(seen.request),
        "request": seen.request,
        "request_bytes": seen.request_bytes,
        "items_sent": seen.findings_sent,
        "worst_case": seen.worst_case,
        "expected": seen.expected,
    }
    outcome, reason = _affordable(job, found, ask, seen.worst_case)
    return findings | {"outcome": outcome, "reason": reason, "request": None if seen.problem else request}


def _affordable(job: Job, brief: Brief, ask: Ask, worst_case: int) -> tuple[str, str]:
    if job.services.model is None:
        return "post", "ANTHROPIC_API_KEY is not set, so the facts would go out with no model"
    with job.services.db.read() as session:
        left = ledger.balance(session, job.services.settings, job.now, ask.cap).remaining
        if not brief.high_priority:
            left -= held_back(session, job.services, job.now)
    if worst_case <= left:
        return "ask", "it fits today's budget"
    short = f"it could cost {dollars(worst_case)}, and {dollars(max(left, 0))} is left for it today"
    if brief.impatient or brief.on_budget == "plain":
        return "post", f"{short}, so the facts would go out with no model"
    if brief.on_budget == "cheaper":
        return "ask", f"{short}, so it would try {job.services.settings.fast_model}"
    return Outcome.DEFERRED, short
