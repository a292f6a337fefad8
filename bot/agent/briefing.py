"""Gathering what a first request holds. Runs and previews share it, so that a dry run shows the real prompt."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import bindparam
from sqlmodel import col, select

from bot.agent import memory, naming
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
from bot.people.names import Names
from bot.settings import Settings
from bot.sources import readers
from bot.store.privacy import readable
from bot.store.tables import Skill

MAX_DESCRIPTION_BYTES = 150
MAX_CARD_BYTES = 300
MAX_ACCOUNTS_BYTES = 400

_SKILLS = (
    select(Skill)
    .where(Skill.status == "active", readable(Skill.private_to, bindparam("reader")))
    .order_by(col(Skill.id).desc())
)


def brief(job: Caller, persona: Persona, ask: Ask, audience: Audience) -> tuple[Ask, Knowledge]:
    """The ask with names in it, and what the model is told besides. It asks Slack for those that it lacks."""
    names = Names(job.services.people, audience)
    return naming.in_ask(ask, names), _knowledge(job, persona, ask, audience, names)


def _knowledge(job: Caller, persona: Persona, ask: Ask, audience: Audience, names: Names) -> Knowledge:
    reader, shared = audience.reader, job.shared
    about = [*ask.about, *([reader] if reader else [])]
    skills: Sequence[Skill] = ()
    with job.services.db.read() as session:
        facts = memory.recall(session, audience, shared, agent=persona.slug, about=about)
        if ask.tools and "load_skill" in persona.allowed:
            skills = session.exec(_SKILLS, params={"reader": reader}).all()
        waiting = waiting_cards(session, job.run) if ask.tools else []
    cards = [card for card in waiting if card.private_to in (None, reader)]
    sources = job.services.sources.names(shared)
    closed = [name for name in sources if not readers.may_read(audience, shared, name)]
    in_dm = [name for name in closed if audience.may_move and readers.may_read(audience.in_dm(), shared, name)]
    return Knowledge(
        now=job.now,
        zone=job.services.people.zone(ask.reader or next(iter(ask.about), None)),
        sources=[name for name in sources if name not in closed],
        sources_in_dm=in_dm,
        closed_sources=[name for name in closed if name not in in_dm],
        readers="" if ask.answer_schema else _readers(audience, names),
        facts=[names.in_text(line) for line in memory.lines(facts, audience)],
        fact_ids=[fact.id for fact in facts],
        skills=[f"- {skill.name}: {clip(skill.description, MAX_DESCRIPTION_BYTES)}" for skill in skills],
        proposed=[clip(" ".join(f"{card.title}: {card.shown}".split()), MAX_CARD_BYTES) for card in cards],
        private=any(row.private_to for rows in (facts, skills, cards) for row in rows),
        drawn_from=[source for fact in facts for source in fact.sources],
    )


def _readers(audience: Audience, names: Names) -> str:
    def described(person: str) -> str:
        accounts = ", ".join(f"{service}: {account}" for service, account in audience.people.accounts(person).items())
        return f"{names.person(person)} ({clip(accounts, MAX_ACCOUNTS_BYTES) or 'no known accounts'})"

    if audience.alone:
        return f"The only reader is {described(audience.alone)}."
    others = "people of another organisation" if audience.has_outsiders else "others"
    place = f"You write in {audience.channel.label if audience.channel else audience.place}, which {others} can read"
    return f"{place}, for {described(audience.person)}." if audience.asker else f"{place}."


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
        renamed=offered.renamed,
        answer_schema=ask.answer_schema,
    )
    return Opening(blank, Task(ask, shared.secrets, known.zone), price)


def priced(shared: Shared, model: str, now: datetime) -> Price:
    if problem := shared.problems.get(("prices", model)):
        raise Unusable(f"the price given for '{model}' cannot be used, so it is not called: {problem}")
    try:
        return price_of(model, shared.prices, now, shared.hosts)
    except Unpriced as error:
        raise Unusable(str(error)) from None
