"""The agents, each with its routines and what it has spent."""

from collections import Counter, defaultdict

from sqlmodel import col, select

from bot.agent.memory import DEFAULT_AGENT
from bot.agent.persona import Persona
from bot.config.secrets import scrub
from bot.operations import listing
from bot.operations.access import OPERATOR, NotFound, offer, spec_of
from bot.operations.ambient import Ambient
from bot.operations.listing import TriggerView
from bot.operations.memory import keeper_of
from bot.operations.views import Money, View, named
from bot.store.tables import Fact, Trigger
from bot.triggers.copies import entry_name
from bot.web.agent_models import ModelUsed, model_of, models_used
from bot.web.agent_spend import Spend, agent_of, spent

_ABOUT_DEFAULT = "Answers people, and runs every trigger that names no other agent."


class AgentView(View):
    slug: str
    about: str
    problem: str | None  # why its entry cannot be used
    model: str  # the first of `models`; with none, the one that a cron trigger would get
    models: list[ModelUsed]
    system_prompt: str
    tools: list[str]
    auto_pilot: list[str]
    team: list[str]
    vision: str | None
    triggers: list[TriggerView]
    failing: int  # red
    stumbling: int  # amber
    disabled: int  # and so neither
    cost_today: Money = named("cost_today_usd")
    cost: Money = named("cost_usd")  # of the last 30 UTC days
    spend_today: Spend
    spend: Spend

    @property
    def in_trouble(self) -> bool:
        return bool(self.problem or self.failing or self.stumbling or self.disabled)


def agents(ambient: Ambient) -> list[AgentView]:
    """Those in trouble come first."""
    with ambient.db.read() as session:
        shared = ambient.services.catalog.shared(session)
        problems = {slug: why for (section, slug), why in shared.problems.items() if section == "agents" and slug}
        slugs = dict.fromkeys([*shared.agents, *problems, DEFAULT_AGENT])
        rows = session.exec(select(Trigger).where(col(Trigger.removed_at).is_(None)).order_by(col(Trigger.id))).all()
        today, month = (spent(ambient, session, slugs, days) for days in (1, listing.TOTALS_DAYS))
    whose = {row.id: agent_of(ambient, row, slugs) for row in rows}
    routines = defaultdict(list)
    for trigger in listing.triggers(ambient):
        routines[whose.get(trigger.id, DEFAULT_AGENT)].append(trigger)
    named_specs = [
        (entry_name(row) if row.file else "watches" if row.maker else "schedules from chat", spec)
        for row in rows
        if (spec := spec_of(ambient, row))
    ]
    used = models_used(ambient.settings, shared, named_specs)

    def view(slug: str) -> AgentView:
        persona, models = Persona.as_written(shared, slug), [] if slug in problems else used.get(slug, [])
        spec, standing = persona.spec, Counter(trigger.standing for trigger in routines[slug])
        prompt = scrub(spec.system_prompt, shared.secrets)
        about = spec.description or (_ABOUT_DEFAULT if slug == DEFAULT_AGENT else prompt.partition("\n")[0])
        return AgentView(
            slug=slug,
            about=scrub(about, shared.secrets),
            problem=problems.get(slug),
            model=models[0].model if models else model_of(ambient.settings, persona),
            models=models,
            system_prompt=prompt,
            tools=persona.allowed,
            auto_pilot=spec.auto_pilot,
            team=[mate for mate in spec.team if mate in slugs],
            vision=scrub(spec.vision.title, shared.secrets) if spec.vision else None,
            triggers=routines[slug],
            failing=standing["failing"],
            stumbling=standing["stumbling"],
            disabled=standing["disabled"],
            cost_today=today[slug].total,
            cost=month[slug].total,
            spend_today=today[slug],
            spend=month[slug],
        )

    return sorted(map(view, slugs), key=lambda agent: not agent.in_trouble)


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
