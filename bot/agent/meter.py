"""One model request: reserved, sent once, and settled in the transaction that stores its answer."""

from collections.abc import Callable
from datetime import timedelta

from sqlmodel import Session

from bot.agent import attachments, availability, outage
from bot.agent.ask import Cause, NoAnswer
from bot.agent.fit import Request
from bot.agent.funds import Funds
from bot.agent.progress import Call, Frame
from bot.agent.providers.base import Model, ModelError, Trouble, create_within
from bot.agent.thought import Thought
from bot.budget import ledger
from bot.budget.prices import Price, tokens_read, tokens_written
from bot.store import tallies
from bot.store.runs import Fenced
from bot.store.tables import Charge, Json


def send(
    thought: Thought,
    request: Request,
    price: Price,
    funds: Funds,
    keep: Callable[[Frame], None],
    within: timedelta | None = None,
) -> Frame | NoAnswer:
    """Returns the request's frame with the reply in it. `keep` puts that frame in its place in the run's progress.

    `within` is a time limit shorter than the thought's own.
    """
    job = thought.job
    if no_model := availability.refusal(job.services, request.frame.model):
        return no_model
    model = job.services.model
    assert model is not None
    if thought.time_left is not None and thought.time_left <= timedelta(0):
        return NoAnswer(Cause.UNAVAILABLE, "the model had no answer in the time that an alert can wait")
    if paused := outage.admit(job, model, request.frame.model, within or thought.time_left):
        return paused
    charge = _reserve(thought, request, funds)
    if isinstance(charge, NoAnswer):
        return charge
    reply = _ask(thought, model, request, charge, within or thought.time_left)
    if isinstance(reply, NoAnswer):
        return reply
    frame = with_reply(request.frame, reply)
    try:
        with thought.step() as (session, run):
            _settle(session, thought, charge, price, reply.get("usage"))
            if thought.progress.requests == 1:
                tallies.add(session, charge.day, tallies.name_of(run), model_looks=1)
            keep(frame)
    except Fenced:  # the run is no longer ours, but the bill is
        with job.services.db.write() as session:
            _settle(session, thought, charge, price, reply.get("usage"))
        raise
    return frame


def short_of(thought: Thought, amount: int, funds: Funds) -> NoAnswer:
    """Why today has no room for `amount`."""
    job = thought.job
    with job.services.db.read() as session:
        refusal = ledger.refusal_of(session, job.now, job.run, amount, funds.allowance)
    if refusal is None:  # a teammate, who must leave its caller something; or the day has just turned
        return NoAnswer(Cause.CAP, "too little is left of today's budget")
    return NoAnswer(Cause.CAP, refusal.reason, whole_cap=refusal.whole_cap)


def _reserve(thought: Thought, request: Request, funds: Funds) -> Charge | NoAnswer:
    job = thought.job
    with job.claim.transaction() as (session, run):
        charge = ledger.reserve(
            session,
            job.now,
            run,
            request.worst_case,
            funds.allowance,
            model=request.frame.model,
            timeout=job.services.settings.model_timeout,
            agent=request.frame.agent,
            request_bytes=request.request_bytes,
        )
        if isinstance(charge, Charge):
            return charge
        outage.give_up_trial(session, job, request.frame.model)
    # The request fitted a moment ago. If another run has been charged since, a new request may fit what is left.
    return NoAnswer(Cause.RESERVED, charge.reason, whole_cap=charge.whole_cap)


def _ask(
    thought: Thought, model: Model, request: Request, charge: Charge, timeout: timedelta | None
) -> Json | NoAnswer:
    db = thought.job.services.db
    try:
        body = attachments.with_images(request.body, thought.ask.files)
        return create_within(model, body, timeout) if timeout else model.create(body)
    except ModelError as error:
        with db.write() as session:
            (ledger.forfeit if error.trouble is Trouble.UNKNOWN else ledger.release)(session, charge)
            return outage.failed(session, thought.job, request.frame.model, error)
    except Exception:
        with db.write() as session:
            ledger.forfeit(session, charge)
        raise


def _settle(session: Session, thought: Thought, charge: Charge, price: Price, usage: Json | None) -> None:
    cost, progress = price.cost(usage), thought.progress
    progress.requests += 1
    if cost is None or usage is None:
        ledger.forfeit(session, charge)
    else:
        ledger.settle(session, charge, cost, usage)
        progress.tokens_in += tokens_read(usage)
        progress.tokens_out += tokens_written(usage)
    outage.answered(session, thought.job.services.settings, charge.model)


def with_reply(frame: Frame, reply: Json) -> Frame:
    stop_reason = str(reply.get("stop_reason") or "")
    wanted = [block for block in reply["content"] if block.get("type") == "tool_use"]
    calls = [Call(id=str(each.get("id")), name=str(each.get("name")), arguments=_arguments(each)) for each in wanted]
    return frame.model_copy(
        update={
            "messages": [*frame.messages, {"role": "assistant", "content": reply["content"]}],
            "turns": frame.turns + 1,
            "stop_reason": stop_reason,
            "calls": calls,
        }
    )


def _arguments(block: Json) -> Json:
    return dict(block["input"]) if isinstance(block.get("input"), dict) else {}
