"""The goals board, a page for each goal, and the form that sets one."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from bot.agent.memory import DEFAULT_AGENT
from bot.goals.rounds import GoalPhase
from bot.operations import goals, inbox
from bot.web import charts
from bot.web.api.goals import NewGoal
from bot.web.render import ThisVisit
from bot.web.site import RowId

router = APIRouter(prefix="/goals")

COLUMNS = {"Active": ("active",), "Paused": ("paused",), "Ended": ("achieved", "missed", "dropped")}


class _Typed(NewGoal, extra="ignore"):
    """A form also carries its CSRF token."""

    title: str = ""


@router.get("")
def board(visit: ThisVisit) -> Response:
    found = sorted(goals.goals(visit.ambient), key=lambda goal: (not goal.trouble, -goal.id))
    columns = {name: [goal for goal in found if goal.status in statuses] for name, statuses in COLUMNS.items()}
    return visit.page("goals.html", columns=columns, has_goals=bool(found))


@router.get("/new")
def form(visit: ThisVisit, agent: str = DEFAULT_AGENT) -> Response:
    with visit.ambient.db.read() as session:
        shared = visit.ambient.services.catalog.shared(session)
    agents = dict.fromkeys([DEFAULT_AGENT, *shared.agents])
    return visit.page("goal_new.html", agents=agents, chosen=agent, sources=list(shared.sources))


@router.post("")
def set_goal(visit: ThisVisit, new: Annotated[_Typed, Form()]) -> Response:
    made = goals.create(visit.ambient, visit.site.actor, **new.model_dump())
    return visit.done("The goal is set.", go=f"/goals/{made.id}")


@router.get("/{goal_id}")
def goal(visit: ThisVisit, goal_id: RowId) -> Response:
    found = goals.goal(visit.ambient, goal_id)
    readings = [(event.at, event.value) for event in found.history if event.value is not None]
    return visit.page(
        "goal.html",
        goal=found,
        phases=list(GoalPhase),
        trend=charts.trend(readings, visit.ambient.now),
        posts=inbox.inbox(visit.ambient, trigger=found.trigger, everywhere=True, limit=1) if found.trigger else [],
    )


@router.post("/{goal_id}/status")
def set_status(
    visit: ThisVisit, goal_id: RowId, status: Annotated[str, Form()], deadline: Annotated[str, Form()] = ""
) -> Response:
    return visit.done(goals.set_status(visit.ambient, visit.site.actor, goal_id, status, deadline or None))
