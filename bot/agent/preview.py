"""What a run would send and what that could cost, with no request to the model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from bot.agent import briefing, executor, fit
from bot.agent.ask import Ask
from bot.agent.audience import outset_of
from bot.agent.caller import Caller
from bot.agent.data import size
from bot.agent.fit import MIN_TOKENS, Request, body_of, bytes_of, needs
from bot.agent.funds import Funds, first_request
from bot.agent.persona import Persona, Unusable
from bot.agent.prompt import Knowledge
from bot.agent.tool import Tool
from bot.budget import ledger
from bot.config.shared import Shared
from bot.config.sources import BUILT_IN_SOURCES
from bot.money import micros
from bot.settings import Settings
from bot.store.tables import Json


@dataclass(frozen=True)
class Preview:
    """The first request. Turns with tools may follow, up to the run's budget."""

    model: str
    request: Json
    request_bytes: int
    worst_case: int  # micro-dollars
    expected: int
    findings_sent: int
    problem: Unusable | None = None  # why it can never be sent
    lacks: int = 0  # the money that it needs and today does not have; the request is then that of a fresh day
    short: str | None = None  # that, in words


def preview(job: Caller, ask: Ask, tools: Sequence[Tool] = ()) -> Preview:
    """As it would be sent now, with what is left of today's money."""
    try:
        persona = Persona.named(job.shared, ask.agent)
        outset = outset_of(job, ask)
        named, known = briefing.brief(job, persona, outset.ask, outset.audience)
        with job.services.db.read() as session:
            funds = Funds.of(session, job, ask)
        seen = _preview(job.services.settings, job.shared, persona, named, known, tools, funds)
    except Unusable as error:
        return _impossible(job.services.settings, job.shared, ask, error)
    if not seen.lacks:
        return seen
    with job.services.db.read() as session:
        refusal = ledger.refusal_of(session, job.now, job.run, seen.lacks, funds.allowance)
    return replace(seen, short=refusal.reason if refusal else None)


def estimate(settings: Settings, shared: Shared, ask: Ask) -> Preview:
    """On a day with nothing spent. With no database, so with no remembered facts or skills."""
    zone = settings.timezone or settings.machine_zone
    known = Knowledge(datetime.now(UTC), zone, [*shared.sources, *BUILT_IN_SOURCES])
    try:
        return _preview(settings, shared, Persona.named(shared, ask.agent), ask, known, (), Funds.fresh(settings, ask))
    except Unusable as error:
        return _impossible(settings, shared, ask, error)


def _preview(
    settings: Settings,
    shared: Shared,
    persona: Persona,
    ask: Ask,
    known: Knowledge,
    tools: Sequence[Tool],
    funds: Funds,
) -> Preview:
    if ask.budget == 0:
        return Preview(persona.model(settings, ask), {}, 0, 0, 0, 0)
    if persona.spec.executor:
        frame, cost = executor.frame_for(shared, persona, ask, known), micros(persona.spec.executor.cost_usd)
        request, problem = {"messages": frame.messages}, funds.too_small(cost) if cost > funds.ever else None
        sent, lacks = size(frame.messages[0]["content"]), cost if cost > funds.today else 0
        return Preview(executor.NAME, request, sent, cost, cost, frame.findings_sent, problem, lacks)
    opening = briefing.opening(settings, shared, persona, ask, known, tools)
    try:
        fitted = first_request(opening, funds)
    except Unusable as error:
        frame = opening.smallest()
        least = needs(frame, opening.price)
        return Preview(frame.model, body_of(frame, MIN_TOKENS), bytes_of(frame), least, 0, 0, error)
    if not isinstance(fitted, Request):  # a fresh day has room for all that ever fits
        return replace(_preview(settings, shared, persona, ask, known, tools, Funds.fresh(settings, ask)), lacks=fitted)
    expected = min(fit.expected(fitted.frame, opening.price), fitted.worst_case)
    return Preview(
        fitted.frame.model, fitted.body, fitted.request_bytes, fitted.worst_case, expected, fitted.frame.findings_sent
    )


def _impossible(settings: Settings, shared: Shared, ask: Ask, error: Unusable) -> Preview:
    agent = shared.agents.get(ask.agent or "default")
    model = ask.model or (agent and agent.model) or (settings.fast_model if ask.fast else settings.model)
    return Preview(model, {}, 0, 0, 0, 0, error)
