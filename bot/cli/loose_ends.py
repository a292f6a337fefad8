"""ambient loose-ends"""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import local_actor, reading, steering
from bot.engine.command import deliver
from bot.operations import loose_ends

app = typer.Typer(add_completion=False, rich_markup_mode=None)
EndId = Annotated[int, typer.Argument(metavar="ID")]


@app.callback(invoke_without_command=True)
def listing(
    context: typer.Context,
    closed: Annotated[bool, typer.Option("--all", help="Also those that were closed lately.")] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """List the alerts, questions and promises that are open, or close one."""
    if context.invoked_subcommand:
        return
    with reading() as ambient:
        found, now, zone = loose_ends.listed(ambient, closed=closed), ambient.now, ambient.people.zone()
    if as_json:
        terminal.print_json(found)
        return
    if not found:
        terminal.say("Nothing is open.")
    for end in found:
        terminal.say(f"{end.id:>4}  {terminal.one_line(end.title, 200)}")
        for line in filter(None, (end.details(now, zone), end.url)):
            terminal.say(f"      {line}", "dim")


@app.command()
def acknowledge(end_id: EndId) -> None:
    """Take an alert, which ends its escalation."""
    _press(end_id, "acknowledge")


@app.command()
def done(end_id: EndId) -> None:
    """Close a question or a promise."""
    _press(end_id, "done")


@app.command()
def snooze(end_id: EndId) -> None:
    """Silence an alert's item for a day, or have a question or a promise come back later."""
    _press(end_id, "snooze")


@app.command()
def dismiss(end_id: EndId) -> None:
    """Say that it was no question or promise, as "Not one" does."""
    _press(end_id, "dismiss")


def _press(end_id: int, choice: str) -> None:
    with steering() as ambient:
        terminal.say(loose_ends.act(ambient, local_actor(), end_id, choice))
        deliver(ambient.services, ambient.courier)
