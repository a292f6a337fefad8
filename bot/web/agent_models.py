"""Which models each agent is really asked with, and for what."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from bot.agent.ask import Ask
from bot.agent.loop import MAX_DEPTH
from bot.agent.memory import DEFAULT_AGENT
from bot.agent.persona import Persona
from bot.config.shared import Shared
from bot.config.triggers import TriggerSpec
from bot.goals.rounds import MAX_DEBATERS
from bot.goals.work import GoalSpec
from bot.operations.views import View
from bot.settings import Settings

PROGRAM = "its own program"


class ModelUsed(View):
    model: str
    used_for: list[str]


@dataclass(frozen=True)
class _Task:
    """What an `Ask` holds that bears on its model."""

    agent: str
    purpose: str
    model: str | None = None
    fast: bool = False
    tools: bool = True


def models_used(
    settings: Settings, shared: Shared, routines: Iterable[tuple[str, TriggerSpec]]
) -> dict[str, list[ModelUsed]]:
    """By agent, the model with the most uses first. `routines` are the triggers, each with what it is called."""
    tasks = [_Task(DEFAULT_AGENT, "chat"), _Task(DEFAULT_AGENT, "reflection", fast=True, tools=False)]
    for name, spec in routines:
        if spec.enabled and spec.needs_model:
            tasks += _of_goal(shared, spec) if isinstance(spec, GoalSpec) else _of_trigger(settings, name, spec)
    purposes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for task in (each for first in tasks for each in _with_delegated(shared, first)):
        model = model_of(settings, Persona.as_written(shared, task.agent), task.model, fast=task.fast)
        purposes[task.agent][model].append(task.purpose)
    return {
        slug: sorted(
            (ModelUsed(model=model, used_for=list(dict.fromkeys(uses))) for model, uses in by_model.items()),
            key=lambda each: -len(each.used_for),
        )
        for slug, by_model in purposes.items()
    }


def model_of(settings: Settings, persona: Persona, model: str | None = None, *, fast: bool = False) -> str:
    return PROGRAM if persona.spec.executor else persona.model(settings, Ask(prompt="", model=model, fast=fast))


def _of_trigger(settings: Settings, name: str, spec: TriggerSpec) -> Iterator[_Task]:
    task = _Task(spec.agent or DEFAULT_AGENT, name, spec.model, spec.fast_model)
    yield task
    if spec.on_budget == "cheaper":
        yield replace(task, purpose=f"{name} when money is short", model=settings.fast_model)


def _of_goal(shared: Shared, spec: GoalSpec) -> Iterator[_Task]:
    """A command-line agent is only given steps, and the default agent thinks in its place."""

    def is_program(slug: str) -> bool:
        return Persona.as_written(shared, slug).spec.executor is not None

    lead = spec.agent or DEFAULT_AGENT
    team = [slug for slug in Persona.as_written(shared, lead).spec.team if slug != lead]
    thinker = DEFAULT_AGENT if is_program(lead) else lead
    yield _Task(thinker, "goals", tools=False)
    for slug in (lead, *team):
        yield _Task(slug, "goals")
    for slug in [slug for slug in team if not is_program(slug)][:MAX_DEBATERS] or [thinker]:
        yield _Task(slug, "objections to goals' plans", fast=True, tools=False)


def _with_delegated(shared: Shared, task: _Task, depth: int = 0) -> Iterator[_Task]:
    """A teammate is asked as fast as its caller was, but never with the caller's model."""
    yield task
    spec = Persona.as_written(shared, task.agent).spec
    if task.tools and not spec.executor and depth < MAX_DEPTH:
        for slug in spec.team:
            yield from _with_delegated(shared, _Task(slug, f"tasks from {task.agent}", fast=task.fast), depth + 1)
