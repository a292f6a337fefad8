"""ambient goals"""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import local_actor, opened, reading
from bot.delivery.text import plain
from bot.engine.command import deliver
from bot.operations import goals
from bot.operations.ambient import Ambient
from bot.operations.goals import GoalView
from bot.operations.words import when

MAX_EVENTS_SHOWN = 20

app = typer.Typer(add_completion=False, rich_markup_mode=None)
Id = Annotated[int, typer.Argument(metavar="ID")]
Deadline = Annotated[str | None, typer.Option(metavar="DATE", help="Such as 2027-03-31, or 2027-03-31T17:00.")]


@app.callback(invoke_without_command=True)
def listing(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """List the goals, or set, show or steer one."""
    if context.invoked_subcommand:
        return
    with reading() as ambient:
        found = goals.goals(ambient)
        if as_json:
            terminal.print_json(found)
        elif not found:
            terminal.say("There are no goals yet. `ambient goals add TITLE` sets one, and so does an agent's vision.")
        else:
            rows = (
                (str(each.id), _status(each), each.agent, _deadline(ambient, each), each.title, each.reading)
                for each in found
            )
            terminal.table(["ID", "Status", "Agent", "Deadline", "Goal", "Now"], rows)


@app.command()
def show(goal_id: Id, as_json: terminal.AsJson = False) -> None:
    """Show a goal's measure, steps and history."""
    with reading() as ambient:
        goal = goals.goal(ambient, goal_id)
        if as_json:
            terminal.print_json(goal)
        else:
            _describe(ambient, goal)


@app.command()
def add(
    title: Annotated[str, typer.Argument(metavar="TITLE")],
    agent: Annotated[str | None, typer.Option(metavar="SLUG", help="Who pursues it.")] = None,
    measure: Annotated[str | None, typer.Option(metavar="EXPRESSION", help="Such as 'signups.total >= 500'.")] = None,
    deadline: Deadline = None,
    every: Annotated[str | None, typer.Option(metavar="DURATION", help="How often it is looked at; 1d.")] = None,
    schedule: Annotated[str | None, typer.Option(metavar="CRON", help="In place of --every.")] = None,
    channel: Annotated[str | None, typer.Option(metavar="NAME", help="Where it reports; the owner's DM.")] = None,
) -> None:
    """Set a goal. `ambient run` pursues it."""
    with opened() as ambient:
        cadence = {"every": every, "schedule": schedule}
        goal = goals.create(
            ambient, local_actor(), title, agent=agent, measure=measure, deadline=deadline, channel=channel, **cadence
        )
        terminal.say(f"Set goal {goal.id}. Its trigger is {goal.trigger}: {goal.cadence}.")


@app.command()
def pause(goal_id: Id) -> None:
    """Stop its work, and withdraw its cards."""
    _set(goal_id, "paused")


@app.command()
def resume(goal_id: Id, deadline: Deadline = None) -> None:
    """Carry on with a paused goal, or reopen one that has ended."""
    _set(goal_id, "active", deadline)


@app.command()
def achieve(goal_id: Id) -> None:
    """End it as achieved."""
    _set(goal_id, "achieved")


@app.command()
def drop(goal_id: Id) -> None:
    """Give it up."""
    _set(goal_id, "dropped")


def _set(goal_id: int, status: str, deadline: str | None = None) -> None:
    with opened() as ambient:
        terminal.say(goals.set_status(ambient, local_actor(), goal_id, status, deadline))
        deliver(ambient.services, ambient.courier)


def _status(goal: GoalView) -> str:
    return f"{goal.status} ({goal.phase})" if goal.phase else goal.status


def _deadline(ambient: Ambient, goal: GoalView) -> str:
    return when(goal.deadline, ambient.now, ambient.people.zone()) if goal.deadline else ""


def _describe(ambient: Ambient, goal: GoalView) -> None:
    now, zone = ambient.now, ambient.people.zone()
    facts = [
        ("Status", _status(goal)),
        ("Trouble", goal.trouble),
        ("Agent", goal.agent),
        ("Measure", goal.measure or ""),
        ("Now", goal.reading),
        ("Deadline", _deadline(ambient, goal)),
        ("Trigger", f"{goal.trigger}: {goal.cadence}" if goal.trigger else ""),
        ("Next look", when(goal.next_run, now, zone) if goal.next_run else ""),
        ("Progress", plain(goal.progress)),
    ]
    terminal.say(f"Goal {goal.id}: {goal.title}", "bold")
    terminal.table(None, [(terminal.styled(label, "dim"), text) for label, text in facts if text])
    if goal.steps:
        terminal.say()
        steps = ((str(step.due), step.status, step.agent, terminal.one_line(step.task)) for step in goal.steps)
        terminal.table(["Due", "Status", "Agent", "Step"], steps)
    terminal.say()
    events = (
        (when(each.at, now, zone), each.event, each.by or "", terminal.one_line(plain(each.text)))
        for each in goal.history[-MAX_EVENTS_SHOWN:]
    )
    terminal.table(["When", "What", "By", ""], events)
