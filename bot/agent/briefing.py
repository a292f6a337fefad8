"""Gathering what a first request holds. Runs and previews share it, so that a dry run shows the real prompt."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.agent import memory
from bot.agent.ask import Ask
from bot.agent.caller import Caller
from bot.agent.data import clip
from bot.agent.fit import Opening
from bot.agent.persona import Persona, Unusable
from bot.agent.progress import Frame
from bot.agent.prompt import Knowledge, Task, system_text
from bot.agent.tool import Tool
from bot.agent.tools.consent import waiting_cards
from bot.agent.tools.mcp import ListTools
from bot.agent.tools.offer import offer
from bot.budget.prices import Price, Unpriced, price_of
from bot.config.shared import Shared
from bot.people.audience import Audience
from bot.settings import Settings
from bot.store.privacy import readable
from bot.store.tables import Skill

MAX_DESCRIPTION_BYTES = 150
MAX_CARD_BYTES = 300

_SKILLS = (
    select(Skill)
    .where(Skill.status == "active", readable(Skill.private_to, bindparam("reader")))
    .order_by(col(Skill.id).desc())
)


def knowledge(session: Session, job: Caller, persona: Persona, ask: Ask, audience: Audience) -> Knowledge:
    reader = audience.reader
    about = [*ask.about, *([reader] if reader else [])]
    facts = memory.recall(session, audience, job.shared, agent=persona.slug, about=about)
    skills: Sequence[Skill] = ()
    if ask.tools and "load_skill" in persona.allowed:
        skills = session.exec(_SKILLS, params={"reader": reader}).all()
    cards = [card for card in waiting_cards(session, job.run) if card.private_to in (None, reader)] if ask.tools else []
    return Knowledge(
        now=job.now,
        zone=job.services.people.zone(ask.reader or next(iter(ask.about), None)),
        sources=job.services.sources.names(job.shared),
        facts=[memory.line_of(fact) for fact in facts],
        skills=[f"- {skill.name}: {clip(skill.description, MAX_DESCRIPTION_BYTES)}" for skill in skills],
        proposed=[clip(" ".join(f"{card.title}: {card.shown}".split()), MAX_CARD_BYTES) for card in cards],
        private=any(row.private_to for rows in (facts, skills, cards) for row in rows),
        drawn_from=[source for fact in facts for source in fact.sources],
    )


def opening(
    settings: Settings,
    shared: Shared,
    persona: Persona,
    ask: Ask,
    known: Knowledge,
    extra_tools: Sequence[Tool] = (),
    list_tools: ListTools | None = None,
) -> Opening:
    """Without `list_tools`, no MCP server is asked. Raises Unusable."""
    model = persona.model(settings, ask)
    price = priced(shared, model, known.now)
    offered = offer(shared, persona, ask, extra_tools, list_tools, has_skills=bool(known.skills))
    blank = Frame(
        agent=persona.slug,
        model=model,
        system="\n\n".join([system_text(shared, persona, ask, known), *offered.problems]),
        tools=offered.definitions,
        routes=offered.routes,
        answer_schema=ask.answer_schema,
    )
    return Opening(blank, Task(ask, shared.secrets), price)


def priced(shared: Shared, model: str, now: datetime) -> Price:
    if problem := shared.problems.get(("prices", model)):
        raise Unusable(f"the price given for '{model}' cannot be used, so it is not called: {problem}")
    try:
        return price_of(model, shared.prices, now)
    except Unpriced as error:
        raise Unusable(str(error)) from None
