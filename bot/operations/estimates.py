"""What a trigger's run would cost, from its entry alone."""

from bot.agent.ask import Ask
from bot.agent.preview import Preview, estimate
from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec
from bot.money import micros
from bot.settings import Settings


def bare_request(settings: Settings, shared: Shared, spec: TriggerSpec) -> Preview:
    """The least that it asks: its prompt and instructions, with no items and no history."""
    ask = Ask(
        prompt=spec.prompt or "Report.",
        instructions=spec.instructions or "",
        agent=spec.agent,
        model=spec.model,
        fast=spec.fast_model,
        budget=micros(spec.budget_usd),
        daily_budget=None if spec.daily_budget_usd is None else micros(spec.daily_budget_usd),
    )
    return estimate(settings, shared, ask)
