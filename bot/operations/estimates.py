"""What a trigger's run would cost, from its entry alone."""

from bot.agent.ask import Ask
from bot.agent.persona import NO_AGENT
from bot.agent.preview import Preview, estimate
from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec
from bot.money import micros
from bot.settings import Settings


def bare_request(settings: Settings, shared: Shared, spec: TriggerSpec) -> Preview:
    return estimate(settings, shared, bare_ask(spec))


def bare_ask(spec: TriggerSpec) -> Ask:
    """The least that it asks: its prompt and instructions, with no items and no history."""
    return Ask(
        prompt=spec.prompt or "Report.",
        instructions=spec.instructions or "",
        agent=spec.agent if spec.has_agent else NO_AGENT,
        tools=spec.has_agent,
        model=spec.model,
        fast=spec.fast_model,
        budget=micros(spec.budget_usd),
        daily_budget=None if spec.daily_budget_usd is None else micros(spec.daily_budget_usd),
    )
