"""Keeping a goal for each agent's vision, as the file changes."""

from sqlmodel import Session, col, select

from bot.config.agents import Vision
from bot.config.secrets import scrub
from bot.goals import lifecycle
from bot.goals.rounds import Pursuit
from bot.runs.services import Services
from bot.store.catalog import digest
from bot.store.tables import Goal

THE_FILE = "the configuration"


def follow_visions(session: Session, services: Services) -> None:
    """An agent whose entry has an error keeps its goal as it is."""
    now, shared, zone = services.clock.now(), services.catalog.shared(session), services.people.zone()
    from_visions = select(Goal).where(col(Goal.vision).is_not(None)).order_by(col(Goal.id))
    latest = {goal.agent or "": goal for goal in session.exec(from_visions)}
    visions = {slug: agent.vision for slug, agent in shared.agents.items() if agent.vision}
    for slug, goal in latest.items():
        if slug not in visions and ("agents", slug) not in shared.problems and goal.status in lifecycle.OPEN:
            lifecycle.set_status(session, services, goal, lifecycle.lock(session, goal), "dropped", THE_FILE)
    for slug, written in visions.items():
        vision = written.model_copy(update={"title": scrub(written.title, shared.secrets)})
        if slug not in latest or not _carries_on(session, services, latest[slug], vision):
            new = Goal(title="", agent=slug, vision=_aim(vision), created_at=now, updated_at=now)
            lifecycle.start(session, now, new, vision, zone, THE_FILE)


def _carries_on(session: Session, services: Services, goal: Goal, vision: Vision) -> bool:
    """Bring the goal into line. False if the vision needs a new one."""
    now, zone = services.clock.now(), services.people.zone()
    trigger, changed = lifecycle.lock(session, goal), goal.vision != _aim(vision)
    was_away = goal.status == "dropped" and goal.history[-1]["by"] == THE_FILE
    if trigger is None or not (was_away or goal.status in lifecycle.OPEN):
        return not (changed or was_away)
    if changed and _is_another(goal, vision):
        if not was_away:
            lifecycle.set_status(session, services, goal, trigger, "dropped", THE_FILE)
        return False
    new_measure = (vision.measure.text if vision.measure else None) != goal.measure
    stopped = new_measure and lifecycle.forget_measure(session, services, goal)
    lifecycle.revise(now, goal, trigger, vision, zone)
    if stopped:
        lifecycle.look_now(session, now, goal, trigger)
    if changed:
        goal.vision = _aim(vision)
        Pursuit.of(goal).model_copy(update={"planned": False}).store(goal)
        lifecycle.note(goal, now, "edited", by=THE_FILE, changed=["measure"] if new_measure else [])
    if was_away:  # a pause outlasts the absence
        status = "paused" if trigger.paused_by else "active"
        lifecycle.set_status(session, services, goal, trigger, status, trigger.paused_by or THE_FILE)
    return True


def _aim(vision: Vision) -> str:
    return digest([vision.title, vision.measure, vision.deadline])


def _is_another(goal: Goal, vision: Vision) -> bool:
    """A new title over the same measure is a rewording, and a new measure under the same title is a correction."""
    same_measure = vision.measure is not None and vision.measure.text == goal.measure
    return " ".join(vision.title.split()) != goal.title and not same_measure
