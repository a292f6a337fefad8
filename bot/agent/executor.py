"""Command-line agents. We can neither gate nor meter what one does, so each run of one is itself a write."""

import json
import math
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from sqlmodel import Session

from bot.actions.proposals import MAX_SHOWN_CHARS, Prepared, Result, visible
from bot.agent import attachments, memory, meter
from bot.agent.ask import Answer, Ask, Cause, NoAnswer
from bot.agent.data import as_json, clip, size
from bot.agent.funds import Funds
from bot.agent.persona import Persona, Unusable
from bot.agent.progress import Call, Frame
from bot.agent.prompt import MAX_FACTS_BYTES, Knowledge, Task, system_text, within
from bot.agent.thought import Thought
from bot.agent.tool import ToolError
from bot.agent.tools import consent, use
from bot.agent.tools.runner import NOT_STARTED, SESSION, argv_of
from bot.approvals import cards
from bot.budget import ledger
from bot.clock import next_utc_day
from bot.config.agents import Executor
from bot.config.fields import camel, parse_spec
from bot.config.secrets import scrub
from bot.config.shared import Shared
from bot.money import MICROS_PER_DOLLAR, dollars, micros
from bot.store import tallies, values
from bot.store.catalog import digest
from bot.store.runs import Fenced
from bot.store.tables import Approval, Charge, Json, Run

NAME = cards.EXECUTOR
SESSION_KEY = "executor.session:"
RESERVED_PAUSE = timedelta(seconds=5)
MAX_PROMPT_BYTES = MAX_SHOWN_CHARS - 2_000  # its card shows the whole prompt, and the command
MAX_REPORTED_USD = 1_000_000
_SESSION_ID = re.compile(r"\w[\w.:-]{0,199}", re.ASCII)  # it becomes an argument, so it must not look like an option


@dataclass(frozen=True)
class Report:
    text: str
    failed: bool = False
    cost: int | None = None
    session: str | None = None


def frame_for(shared: Shared, persona: Persona, ask: Ask, known: Knowledge) -> Frame:
    """Raises Unusable."""
    files = attachments.without(ask.files, [file.id for file in ask.files], attachments.NO_EXECUTOR)
    ask = ask.model_copy(update={"files": files})
    head = system_text(shared, persona, ask, known)
    tail = f"\n\nAnswer only with JSON of this schema: {as_json(ask.answer_schema)}" if ask.answer_schema else ""

    def prompt(task: Task, findings: int) -> str:
        *earlier, last = task.messages(findings)
        return "\n\n".join([head, *(f"{each['role']}: {each['content']}" for each in earlier), last["content"]]) + tail

    for task in (Task(ask, shared.secrets, known.zone, lean) for lean in (False, True)):
        count = min(1, len(ask.findings))
        if size(prompt(task, count)) <= MAX_PROMPT_BYTES:
            while count < len(ask.findings) and size(prompt(task, count + 1)) <= MAX_PROMPT_BYTES:
                count += 1
            messages, calls = (
                [{"role": "user", "content": prompt(task, count)}],
                [Call(id=NAME, name=NAME, arguments={})],
            )
            told = list(known.fact_ids[: len(within(known.facts, MAX_FACTS_BYTES))])
            return Frame(agent=persona.slug, messages=messages, findings_sent=count, calls=calls, facts=told)
    raise Unusable(f"its prompt is longer than the {MAX_PROMPT_BYTES:,} bytes that an executor's card can show")


def run(thought: Thought, persona: Persona, ask: Ask, frame: Frame, funds: Funds) -> Answer | NoAnswer:
    """Raises Unusable."""
    call = frame.calls[0]
    try:
        if call.result is None and (waiting := _attempt(thought, persona, ask, frame, funds)):
            return waiting
    except ToolError as error:
        # A no is an answer: the news is handled, and the next run does not ask about it again.
        frame.stop_reason = "declined" if call.approval and not ask.answer_schema else ""
        use.finish(thought, frame, call, str(error), ok=False)
    if frame.stop_reason == "declined":
        text = f"The agent {persona.slug} was not run: its card was not approved."
        return Answer(text, frame.findings_sent, NAME, unfinished=True)
    if not call.ok:
        raise Unusable(f"the executor of agent '{persona.slug}' gave no answer: {clip(call.result or '', 500)}")
    return Answer(call.result or "", frame.findings_sent, NAME)


def _attempt(thought: Thought, persona: Persona, ask: Ask, frame: Frame, funds: Funds) -> NoAnswer | None:
    job, call = thought.job, frame.calls[0]
    if call.approval is None:  # nobody is asked to approve what could not be paid for
        cost = micros(_spec_of(persona).cost_usd)
        if cost > funds.ever:
            raise funds.too_small(cost)
        if cost > funds.today:
            return meter.short_of(thought, cost, funds)
        auto_pilot = not {NAME, persona.slug}.isdisjoint(persona.spec.auto_pilot)
        consent.seek(thought, frame, call, _prepare(thought, persona, ask, frame), auto_pilot=auto_pilot)
    approval = consent.decision(thought, call)
    if isinstance(approval, NoAnswer):
        return approval
    if approval.started_at:
        _conclude(thought, frame, approval, cards.INTERRUPTED, None)
        return None
    spec = parse_spec(Executor, approval.proposal["executor"], job.services.settings.environ)
    with thought.step() as (session, run):
        terms: Json = {"model": NAME, "timeout": spec.timeout, "agent": persona.slug}
        charge = ledger.reserve(session, job.now, run, micros(spec.cost_usd), funds.allowance, **terms)
        if isinstance(charge, ledger.Refusal):
            again = job.now + RESERVED_PAUSE if charge.passing else next_utc_day(job.now)
            return NoAnswer(Cause.APPROVAL, f"it is approved, and waits for money: {charge.reason}", again)
        may = cards.begin(session, job.now, approval.id)
        tallies.add(session, charge.day, tallies.name_of(run), model_looks=int(not thought.progress.requests))
        thought.progress.requests += 1
    result = job.services.actions.perform(approval.proposal) if may else cards.INTERRUPTED
    _conclude(thought, frame, approval, result, charge)
    return None


def _prepare(thought: Thought, persona: Persona, ask: Ask, frame: Frame) -> Prepared:
    shared, spec = thought.job.shared, _spec_of(persona)
    entry = {camel(key): value for key, value in shared.raw["agents"][persona.slug].items()}
    raw, workdir = json.loads(as_json(entry[NAME])), persona.workdir(shared)
    # One person's session holds what they said, so no other run resumes it.
    key = f"{SESSION_KEY}{digest([persona.slug, ask.session, ask.reader])}" if ask.session and spec.resume else None
    fingerprint = digest([spec.command, spec.resume, spec.env, str(workdir)])
    with thought.job.services.db.read() as session:
        kept = values.get(session, key, {}) if key else {}
        if not memory.all_kept(session, kept.get("facts", ())):  # nothing can be taken out of a program's session
            kept = {}
    resumed = kept["id"] if kept.get("fingerprint") == fingerprint else None
    command = shlex.join(scrub(argument, shared.secrets) for argument in argv_of(spec, resumed))
    prompt = frame.messages[0]["content"]
    proposal = {
        "type": NAME,
        "action": persona.slug,
        NAME: raw,
        "command": command,
        "directory": str(shared.directory.absolute()),
        "workdir": str(workdir),
        "session": resumed,
        "session_key": key,
        "needs_id": any(SESSION.search(argument) for argument in spec.resume or ()),
        "fingerprint": fingerprint,
        "facts": sorted({*frame.facts, *(kept.get("facts", ()) if resumed is not None else ())}),
        "params": {"prompt": prompt},
    }
    title = f"Run the agent {persona.slug}, at about {dollars(micros(spec.cost_usd))}"
    return Prepared(title, visible(f"cd {shlex.quote(str(workdir))}\n{command}\n\n{prompt}"), proposal, editable=False)


def _conclude(thought: Thought, frame: Frame, approval: Approval, result: Result, charge: Charge | None) -> None:
    """Keep the answer, settle the charge and tell how it went, in one step; also if the run was cancelled meanwhile."""
    report = read_report(result.text)
    ok = result.ok and not report.failed and bool(report.text)
    said = report.text if ok or result.ok else result.text
    said = said or "It printed no answer."

    cost = "" if report.cost is None else f"It reported a cost of {dollars(report.cost)}."
    job, summary = thought.job, Result(ok, cost if ok else said, result.unknown)

    def store(session: Session, run: Run | None) -> None:
        cards.report(session, job.now, approval.id, summary, run, job.shared.secrets)
        if charge is not None:
            _settle(session, charge, result, report)
            _keep_session(session, approval.proposal, report, ok)

    try:
        with thought.step() as (session, run):
            use.keep_result(thought, frame, frame.calls[0], said, ok=ok)
            store(session, run)
    except Fenced:
        with job.services.db.write() as session:
            store(session, None)
        raise


def _settle(session: Session, charge: Charge, result: Result, report: Report) -> None:
    if report.cost is not None:
        ledger.settle(session, charge, report.cost)
    elif not result.ok and result.text.startswith(NOT_STARTED):
        ledger.release(session, charge)
    elif result.unknown:
        ledger.forfeit(session, charge)
    else:
        ledger.settle(session, charge, charge.reserved)


def _keep_session(session: Session, proposal: Json, report: Report, ok: bool) -> None:
    """After a failure it starts afresh, since the session may be what is broken."""
    if key := proposal["session_key"]:
        session_id = report.session or proposal["session"] or ""
        if ok and (session_id or not proposal["needs_id"]):
            kept = {"id": session_id, "fingerprint": proposal["fingerprint"], "facts": proposal.get("facts", [])}
            values.put(session, key, kept)
        else:
            values.drop(session, key)


def read_report(output: str) -> Report:
    """Plain text; or a JSON object with a `result`, as the whole output or its last line."""
    output = output.strip()
    for candidate in (output, output.rpartition("\n")[2]):
        with suppress(ValueError, RecursionError):
            data = json.loads(candidate)
            if isinstance(data, dict) and not {"result", "total_cost_usd", "cost_usd", "session_id"}.isdisjoint(data):
                return _report_of(data)
    return Report(output)


def _report_of(data: Json) -> Report:
    text, session = data.get("result") or "", data.get("session_id")
    usd = data.get("total_cost_usd", data.get("cost_usd"))
    is_cost = isinstance(usd, int | float) and not isinstance(usd, bool) and 0 <= usd <= MAX_REPORTED_USD
    return Report(
        text=text.strip() if isinstance(text, str) else as_json(text),
        failed=data.get("is_error") is True,
        cost=math.ceil(Decimal(str(usd)) * MICROS_PER_DOLLAR) if is_cost else None,
        session=session if isinstance(session, str) and _SESSION_ID.fullmatch(session) else None,
    )


def _spec_of(persona: Persona) -> Executor:
    if persona.spec.executor is None:
        raise Unusable(f"the agent '{persona.slug}' no longer has an executor")
    return persona.spec.executor
