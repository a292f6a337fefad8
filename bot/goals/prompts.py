"""What each phase asks, and reading the plan that comes back."""

from collections.abc import Sequence
from datetime import date, timedelta

from pydantic import BaseModel, ValidationError

from bot.goals.rounds import MAX_STEPS, GoalPhase, Step
from bot.runs.stop import Failure, Fault
from bot.store.tables import Json

CRITIC = "critic"  # the goal's own agent, where it has no team to ask
MAX_DAYS_AHEAD = 90

PROMPTS = {
    GoalPhase.ASSESS: (
        "Assess the goal in the context: where it stands against its measure and deadline, what the steps so far "
        "achieved, and what you would do next. At most 150 words."
    ),
    GoalPhase.DEBATE: (
        "Object to the assessment in the context: what it overlooks, what could go wrong, and what would work "
        "better. At most three objections in 100 words. If you have none, say so."
    ),
    GoalPhase.PLAN: (
        f"Plan the next steps towards the goal in the context, at most {MAX_STEPS}, weighing the objections. Your "
        "plan replaces the pending steps, so repeat those that you want to keep. Give each a task that stands on its "
        "own, the agent who does it, and `in_days`, which is 0 for today. You are woken again only when the measure "
        "moves or a step falls due, and each waking costs money. If nothing is worth doing, give no steps."
    ),
    GoalPhase.EXECUTE: (
        "Do this step towards the goal in the context. Then report in a few lines what was done, what was refused "
        "and what is left.\n\nThe step: {task}"
    ),
    GoalPhase.REVIEW: (
        "Write a progress note on the goal in the context, for the people who follow it: where it stands, what came "
        "of this round's steps, and what is next. Lead with the news. Claim only what a step's result shows. At most "
        "80 words."
    ),
}


class _Planned(BaseModel):
    task: str
    agent: str
    in_days: int


class _Plan(BaseModel):
    steps: list[_Planned]


def plan_schema(agents: Sequence[str]) -> Json:
    def whole(**properties: Json) -> Json:
        return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}

    step = whole(task={"type": "string"}, agent={"type": "string", "enum": [*agents]}, in_days={"type": "integer"})
    return whole(steps={"type": "array", "items": step})


def read_plan(text: str, agents: Sequence[str], today: date) -> list[Step]:
    """A step for anyone outside `agents` falls to the first of them. Raises Failure."""
    try:
        plan = _Plan.model_validate_json(text)
    except ValidationError:
        raise Failure("the model's plan did not have the form that was asked for", Fault.MODEL) from None
    return [
        Step(
            task=each.task.strip(),
            agent=each.agent if each.agent in agents else agents[0],
            due=today + timedelta(days=min(max(each.in_days, 0), MAX_DAYS_AHEAD)),
        )
        for each in plan.steps
        if each.task.strip()
    ]
