"""Which models an installation is set up to ask. Nothing here makes a request."""

from datetime import datetime

from bot.agent.ask import Cause, NoAnswer
from bot.agent.briefing import priced
from bot.agent.caller import Connections
from bot.agent.persona import Persona, Unusable
from bot.agent.providers import models
from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec
from bot.settings import Settings

_NOT_SET = " is not set"


def missing(services: Connections, model: str) -> str | None:
    """Why it cannot be asked, beginning with the variable at fault. A model that stands in answers to every id."""
    if services.model is None:
        return models.missing(services.settings, model) or "there is no model"
    return services.model.missing(model) if isinstance(services.model, models.Models) else None


def refusal(services: Connections, model: str) -> NoAnswer | None:
    reason = missing(services, model)
    return NoAnswer(Cause.NO_MODEL, reason) if reason else None


def variable_in(reason: str) -> str:
    """Of a reason that `missing` gave."""
    return reason.partition(" ")[0]


def remedy(reason: str, quote: str = "") -> str:
    """For a reason that `missing` gave: "Set OPENAI_API_KEY"."""
    return f"{'Set' if reason.endswith(_NOT_SET) else 'Correct'} {quote}{variable_in(reason)}{quote}"


def can_be_asked(services: Connections, shared: Shared, model: str, now: datetime) -> bool:
    """It is set up, and has a price."""
    try:
        return missing(services, model) is None and bool(priced(shared, model, now))
    except Unusable:
        return False


def model_of(settings: Settings, shared: Shared, spec: TriggerSpec) -> str:
    """The one that a trigger's runs begin with."""
    usual = settings.fast_model if spec.fast_model else settings.model
    return spec.model or Persona.of_trigger(shared, spec).spec.model or usual


def may_spend(services: Connections, shared: Shared, spec: TriggerSpec, now: datetime) -> bool:
    """False where a trigger asks one model only, which is free or not set up."""
    agent = Persona.of_trigger(shared, spec).spec
    if agent.executor or agent.team:
        return True
    model = model_of(services.settings, shared, spec)
    try:
        return missing(services, model) is None and not priced(shared, model, now).is_free
    except Unusable:  # a price may be given before its slot
        return True
