"""ambient goals"""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import local_actor, opened, reading
from bot.delivery.text import plain
from bot.engine.command import deliver
from bot.goals.rounds import Step
from bot.operations import goal_edits, goals
from bot.operations.ambient import Ambient, Refused
from bot.operations.goals import GoalView
from bot.operations.listing import status as installation
from bot.operations.words import when

MAX_EVENTS_SHOWN = 20

app = typer.Typer(add_completion=False, rich_markup_mode=None)
Id = Annotated[int, typer.Argument(metavar="ID")]
Deadline = Annotated[str | None, typer.Option(metavar="DATE", help="Such as 2027-03-31, or 2027-03-31T17:00.")]


@app.callback(invoke_without_command=True)
def listing(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    """List the goals, or set, show, correct or steer one."""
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
def edit(
    goal_id: Id,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The goal, in a line.")] = None,
    measure: Annotated[str | None, typer.Option(metavar="EXPRESSION", help="Its readings start afresh.")] = None,
    deadline: Deadline = None,
    every: Annotated[str | None, typer.Option(metavar="DURATION", help="How often it is looked at.")] = None,
    schedule: Annotated[str | None, typer.Option(metavar="CRON", help="In place of --every.")] = None,
) -> None:
    """Correct a goal. An empty text, as in --deadline '', removes the key."""
    typed = {"title": title, "measure": measure, "deadline": deadline, "every": every, "schedule": schedule}
    with opened() as ambient:
        if all(text is None for text in typed.values()):
            raise Refused("Say what to change, with --title, --measure, --deadline, --every or --schedule.")
        _tell(ambient, goal_id, goal_edits.edit(ambient, local_actor(), goal_id, typed))


@app.command()
def pause(goal_id: Id) -> None:
    """Stop its work, and withdraw its cards."""
    _set(goal_id, "paused")


@app.command()
def resume(goal_id: Id, deadline: Deadline = None) -> None:
    """Carry on now with a paused goal, or reopen one that has ended."""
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
        _tell(ambient, goal_id, goals.set_status(ambient, local_actor(), goal_id, status, deadline))


def _tell(ambient: Ambient, goal_id: int, words: str) -> None:
    terminal.say(words)
    if goals.goal(ambient, goal_id).status == "active" and not installation(ambient).serving:
        terminal.say("No process is running the triggers, so it carries on when you start `ambient run`.")
    deliver(ambient.services, ambient.courier)


def _status(goal: GoalView) -> str:
    return f"{goal.status} ({goal.phase})" if goal.phase else goal.status


def _fate(step: Step) -> str:
    if step.status == "pending" and step.outcome not in (None, "waiting", "running"):
        return f"pending (last try: {step.outcome})"
    return step.outcome or step.status


def _deadline(ambient: Ambient, goal: GoalView) -> str:
    return when(goal.deadline, ambient.now, ambient.people.zone()) if goal.deadline else ""


def _describe(ambient: Ambient, goal: GoalView) -> None:
    now, zone = ambient.now, ambient.people.zone()
    facts = [
        ("Status", _status(goal)),
        ("Trouble", goal.trouble),
        *(("Waits", wait.text) for wait in goal.waits),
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
        steps = ((str(step.due), _fate(step), step.agent, terminal.one_line(step.task)) for step in goal.steps)
        terminal.table(["Due", "Status", "Agent", "Step"], steps)
    terminal.say()
    events = (
        (when(each.at, now, zone), each.event, each.by or "", terminal.one_line(plain(each.text)))
        for each in goal.history[-MAX_EVENTS_SHOWN:]
    )
    terminal.table(["When", "What", "By", ""], events)
