"""ambient follow-ups"""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.errors import fail
from bot.cli.opening import local_actor, opened, reading
from bot.engine.command import deliver
from bot.operations import stop
from bot.operations.words import when


def command(
    cancel: Annotated[int | None, typer.Option(metavar="ID", help="Cancel this one.")] = None,
    snooze: Annotated[int | None, typer.Option(metavar="ID", help="Move this one a day on.")] = None,
    stop_all: Annotated[
        bool, typer.Option("--stop", help="Cancel them all and pause your goals, as /loop-stop does.")
    ] = False,
    as_json: terminal.AsJson = False,
) -> None:
    """List the pending follow-ups, or cancel or snooze one."""
    changes = (cancel is not None) + (snooze is not None) + stop_all
    if changes + as_json > 1:
        fail("give only one of --cancel, --snooze, --stop and --json")
    if not changes:
        _list(as_json)
        return
    with opened() as ambient:
        if cancel is not None:
            terminal.say(stop.cancel_follow_up(ambient, local_actor(), cancel))
        elif snooze is not None:
            terminal.say(stop.snooze_follow_up(ambient, local_actor(), snooze))
        else:
            terminal.say(stop.stop_loops(ambient, local_actor()))
        deliver(ambient.services, ambient.courier)


def _list(as_json: bool) -> None:
    with reading() as ambient:
        pending, people = stop.follow_ups(ambient), ambient.people
        if as_json:
            terminal.print_json(pending)
        elif not pending:
            terminal.say("No follow-up is pending.")
        else:
            rows = (
                (
                    str(each.id),
                    when(each.due_at, ambient.now, people.zone()),
                    people.name(each.person),
                    each.channel,
                    each.reason,
                )
                for each in pending
            )
            terminal.table(["ID", "Due", "For", "Where", "To check"], rows)
