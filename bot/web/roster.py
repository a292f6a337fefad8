"""The agents, each with its routines and what it has spent."""

from collections import defaultdict
from datetime import timedelta

from sqlalchemy import func
from sqlmodel import Session, col, select

from bot.agent.memory import DEFAULT_AGENT
from bot.agent.persona import Persona
from bot.config.agents import AgentSpec
from bot.config.secrets import scrub
from bot.operations import listing
from bot.operations.access import OPERATOR, NotFound, offer, spec_of
from bot.operations.ambient import Ambient
from bot.operations.listing import TriggerView
from bot.operations.memory import keeper_of
from bot.operations.views import Money, View, named
from bot.store.tables import Charge, Fact, Trigger

_ABOUT_DEFAULT = "Answers people, and runs every trigger that names no other agent."


class AgentView(View):
    slug: str
    about: str
    problem: str | None  # why its entry cannot be used
    model: str
    system_prompt: str
    tools: list[str]
    auto_pilot: list[str]
    team: list[str]
    vision: str | None
    triggers: list[TriggerView]
    failing: int
    disabled: int
    cost_today: Money = named("cost_today_usd")
    cost: Money = named("cost_usd")  # of the last 30 UTC days, as far as records are kept


def agents(ambient: Ambient) -> list[AgentView]:
    """Those in trouble come first."""
    with ambient.db.read() as session:
        shared = ambient.services.catalog.shared(session)
        rows = session.exec(select(Trigger).where(col(Trigger.removed_at).is_(None)))
        agent_of = {row.id: spec.agent for row in rows if (spec := spec_of(ambient, row))}
        today, month = (_spent(ambient, session, days) for days in (1, listing.TOTALS_DAYS))
    routines = defaultdict(list)
    for trigger in listing.triggers(ambient):
        routines[agent_of.get(trigger.id) or DEFAULT_AGENT].append(trigger)
    problems = {slug: why for (section, slug), why in shared.problems.items() if section == "agents" and slug}

    def view(slug: str) -> AgentView:
        spec = shared.agents.get(slug) or AgentSpec()
        prompt = scrub(spec.system_prompt, shared.secrets)
        about = spec.description or (_ABOUT_DEFAULT if slug == DEFAULT_AGENT else prompt.partition("\n")[0])
        return AgentView(
            slug=slug,
            about=scrub(about, shared.secrets),
            problem=problems.get(slug),
            model="its own program" if spec.executor else spec.model or ambient.settings.model,
            system_prompt=prompt,
            tools=Persona(slug, spec).allowed,
            auto_pilot=spec.auto_pilot,
            team=spec.team,
            vision=scrub(spec.vision.title, shared.secrets) if spec.vision else None,
            triggers=routines[slug],
            failing=sum(trigger.health in ("amber", "red") for trigger in routines[slug]),
            disabled=sum(trigger.disabled for trigger in routines[slug]),
            cost_today=today.get(slug, 0),
            cost=month.get(slug, 0),
        )

    views = map(view, dict.fromkeys([*shared.agents, *problems, DEFAULT_AGENT]))
    return sorted(views, key=lambda agent: not (agent.problem or agent.failing or agent.disabled))


def agent(ambient: Ambient, slug: str) -> AgentView:
    known = {each.slug: each for each in agents(ambient)}
    if slug not in known:
        raise NotFound(f"There is no agent named '{slug}'{offer(slug, known)}")
    return known[slug]


def facts(ambient: Ambient, slug: str) -> list[Fact]:
    """Newest first, and none from somebody else's DM, or from a private channel that the owner is not in."""
    with ambient.db.read() as session:
        its = session.exec(select(Fact).where(Fact.agent == slug).order_by(col(Fact.id).desc())).all()
    return list(filter(keeper_of(ambient, OPERATOR.person).reads, its))


def _spent(ambient: Ambient, session: Session, days: int) -> dict[str, int]:
    since = ambient.now.date() - timedelta(days=days)
    spent: dict[str, int] = defaultdict(int)
    sums = select(Charge.agent, func.sum(Charge.cost)).where(Charge.day > since).group_by(col(Charge.agent))
    for slug, cost in session.exec(sums):
        spent[slug or DEFAULT_AGENT] += int(cost)
    return spent
