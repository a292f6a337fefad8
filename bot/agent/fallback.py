"""AMBIENT_FALLBACK_MODEL: who may turn to it, and when. Only a first request does, never a turn of a tool loop."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from bot.agent import availability, outage
from bot.agent.ask import Ask, Cause, NoAnswer
from bot.agent.caller import Caller
from bot.agent.memory import DEFAULT_AGENT
from bot.agent.persona import Persona
from bot.agent.progress import Frame, ModelUse
from bot.agent.thought import Thought
from bot.config.fields import ConfigError
from bot.store.tables import Trigger

DOWN = (Cause.UNAVAILABLE, Cause.ACCOUNT)
_SHORT = (Cause.CAP, Cause.RESERVED)

Send = Callable[[str, timedelta | None], Frame | NoAnswer]  # is given the model, and any time limit of its own


def first_reply(thought: Thought, persona: Persona, ask: Ask, send: Send) -> Frame | NoAnswer:
    """From the ask's own model, or from the fallback if that fails or is paused."""
    job = thought.job
    model = persona.model(job.services.settings, ask)
    spare = _spare(job, persona, ask, model)
    if spare is None:
        return send(model, None)
    paused = outage.pause_of(job, model)
    if paused and not paused.is_due(job):
        reply = send(spare, None)
        if isinstance(reply, Frame):
            return _noted(job, reply, model, paused.refusal())
        own = send(model, None)  # somebody who waits may be let through
        return _neither(own, spare, reply) if isinstance(own, NoAnswer) and own.cause in DOWN else own
    # A trial must not use up all the time that an alert has.
    own = send(model, thought.time_left / 2 if paused and thought.time_left else None)
    if isinstance(own, Frame) or not (own.cause in DOWN or (paused and own.cause in _SHORT)):
        return own
    reply = send(spare, None)
    return _noted(job, reply, model, own) if isinstance(reply, Frame) else _neither(own, spare, reply)


def fast_model(job: Caller, ask: Ask) -> str | None:
    """The model for a small question beside `ask`: the fast one, or the fallback while that is paused.

    None if the fast one is not set up.
    """
    model = job.services.settings.fast_model
    if availability.missing(job.services, model):
        return None
    spare = _spare(job, Persona.as_written(job.shared, ask.agent or DEFAULT_AGENT), ask, model)
    return spare if spare and outage.pause_of(job, model) and not outage.pause_of(job, spare) else model


def _spare(job: Caller, persona: Persona, ask: Ask, model: str) -> str | None:
    """The fallback, if it may take the place of `model` in this ask."""
    spare = outage.spare_for(job, model)
    if spare is None or persona.spec.model or (ask.model and not _is_economy(job, ask)):
        return None
    return spare


def _is_economy(job: Caller, ask: Ask) -> bool:
    """Whether the ask's model is only what `onBudget: cheaper` gave it."""
    if ask.model != job.services.settings.fast_model or job.run.trigger_id is None:
        return False
    with job.services.db.read() as session:
        trigger = session.get(Trigger, job.run.trigger_id)
    try:
        spec = job.services.catalog.spec(trigger) if trigger else None
    except ConfigError:
        return False
    return spec is not None and spec.on_budget == "cheaper" and not spec.model


def _noted(job: Caller, reply: Frame, model: str, refusal: NoAnswer) -> Frame:
    job.note(ModelUse(fell_back=f"{model} gave no answer: {refusal.reason}"))
    return reply


def _neither(own: NoAnswer, spare: str, other: NoAnswer) -> NoAnswer:
    """The run fares as it would with no fallback, but comes back as soon as either may answer."""
    if other.cause is Cause.RESERVED:
        return other
    if other.reason == own.reason:
        return own
    both = replace(own, reason=f"{own.reason}; nor did the fallback {spare} answer: {other.reason}")
    if own.cause not in DOWN or other.cause not in DOWN:
        return both
    sooner = min(own.retry_at, other.retry_at) if own.retry_at and other.retry_at else None
    return replace(both, cause=own.cause if own.cause is other.cause else Cause.UNAVAILABLE, retry_at=sooner)
