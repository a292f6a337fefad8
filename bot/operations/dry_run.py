"""What a trigger would do if it were woken now. It reads the real sources, and stores, posts and spends nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from sqlmodel import Session, col, select

from bot.agent import availability, executor
from bot.agent.ask import Ask, Cause, Finding, NoAnswer
from bot.agent.preview import Preview, preview
from bot.agent.tool import Tool
from bot.config.secrets import scrub_data
from bot.config.shared import Shared
from bot.engine.runner import Runner
from bot.operations.access import OPERATOR, NotAllowed, Sight, destination, visible_trigger
from bot.operations.ambient import Ambient
from bot.operations.record import prompt_text, saw_lines
from bot.operations.views import Money, View, named
from bot.operations.wake import short_text
from bot.people.audience import Audience
from bot.runs.job import Job
from bot.runs.record import PASSED
from bot.runs.stop import Stop, Stopped
from bot.store.database import Database
from bot.store.tables import Json, Message, Outcome, Run, Trigger
from bot.triggers.copies import is_copy
from bot.triggers.listen_plan import ListenPlan
from bot.triggers.news_work import NewsPlan
from bot.triggers.scheduling import run_columns

FITS = "it fits today's budget"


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
    """For the operator. It is the real runner, with a claim that keeps nothing and a model that is never asked."""
    trigger, shared, private = _trigger(ambient, name)
    times: Json = dict.fromkeys(("scheduled_for", "last_for", "updated_at"), ambient.now)
    text = short_text(ambient, text)
    run = Run(woke_by="wake", input={"text": text} if text else {}, **times, **run_columns(trigger))
    claim, model = _KeepsNothing(ambient.db, run), _NeverAsked()
    job = Job(replace(ambient.services, recorder=None), shared, run, claim)
    job.dry = True
    Runner(job, model.think).past_the_gates()
    plan, record = job.plan, job.record
    if isinstance(plan, ListenPlan) and not all(map(Audience(ambient.people).sees, plan.channels)):
        private = "the members of its channels"
    news = [each.finding for each in plan.news] if isinstance(plan, NewsPlan) else []
    outcome, reason = claim.outcome, claim.reason
    if model.would_ask:
        outcome, reason = "ask", f"the fast one, as with {model.dear} {record.cheaper}" if record.cheaper else FITS
    elif claim.messages:
        outcome, reason = (
            "post",
            reason + (f"; with no model, as {record.without_model}" if record.without_model else ""),
        )
    result: Json = {
        "trigger": trigger.name,
        "to": destination(ambient, trigger),
        "outcome": outcome,
        "reason": reason,
        "blocked": next((verdict for verdict in record.gates.values() if verdict != PASSED), None),
        "saw": saw_lines(record),
        "findings": [each.model_dump(mode="json") for each in (plan.ask.findings if plan and plan.ask else news)],
        "request": _shown(model.seen) if model.seen else None,
        "messages": claim.messages,
    }
    if private:
        result |= {"findings": [], "messages": [], "reason": f"{reason}; what it would say is for {private} alone"}
        result["request"] = result["request"] and result["request"] | {"prompt": "", "request": {}}
    return DryRun.model_validate(scrub_data(result, shared.secrets))


def _trigger(ambient: Ambient, name: str) -> tuple[Trigger, Shared, str | None]:
    """With the name of the person, if it is another's copy."""
    with ambient.db.read() as session:
        trigger = visible_trigger(ambient, session, name, OPERATOR)
        is_own = trigger.person in (None, *Sight(ambient, session, OPERATOR).ids)
        private = None if is_own else ambient.people.name(trigger.person)
        if private and not is_copy(trigger):
            raise NotAllowed(f"{trigger.name} is private to {private}.")
        return trigger, ambient.services.catalog.shared(session), private


class _KeepsNothing:
    """A claim whose transactions are rolled back, once it has noted how they left the run."""

    def __init__(self, db: Database, run: Run) -> None:
        self._db, self._run = db, run
        self.outcome, self.reason, self.messages = "", "", list[str]()

    @contextmanager
    def transaction(self) -> Iterator[tuple[Session, Run]]:
        with self._db.write() as session:
            run = Run(**self._run.model_dump(exclude={"id"}))
            session.add(run)
            session.flush()
            yield session, run
            texts = select(Message.text).where(Message.run_id == run.id).order_by(col(Message.id))
            self.outcome, self.reason, self.messages = run.outcome, run.reason, list(session.exec(texts))
            session.rollback()


class _NeverAsked:
    """In the agent's place: it builds the first request, and stops the run where that would be sent."""

    def __init__(self) -> None:
        self.seen: Preview | None = None
        self.would_ask = False
        self.dear = ""  # the model that today's money was too little for

    def think(self, job: Job, ask: Ask, tools: Sequence[Tool], halt: str | None) -> NoAnswer:
        seen = self.seen = preview(job, ask, tools)
        if seen.model != executor.NAME and (no_model := availability.refusal(job.services, seen.model)):
            return no_model
        if seen.problem:
            return seen.problem.refusal()
        if seen.short:
            self.dear = seen.model
            return NoAnswer(Cause.CAP, seen.short)
        self.would_ask = True
        raise Stopped(Stop(Outcome.SKIPPED, "it is a dry run"))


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
