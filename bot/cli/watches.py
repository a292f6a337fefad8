"""ambient watches"""

from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.errors import fail
from bot.cli.opening import local_actor, opened, reading
from bot.engine.command import deliver
from bot.operations import listing, watches
from bot.operations.words import when


def command(
    yaml: Annotated[str | None, typer.Option(metavar="NAME", help="Print this one for triggers.yaml.")] = None,
    delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete this one.")] = None,
    as_json: terminal.AsJson = False,
) -> None:
    """List the watches that people have asked for, or print or delete one."""
    if (yaml is not None) + (delete is not None) + as_json > 1:
        fail("give only one of --yaml, --delete and --json")
    if yaml is not None:
        with reading() as ambient:
            print(terminal.clean(watches.as_yaml(ambient, yaml)), end="")
    elif delete is not None:
        with opened() as ambient:
            terminal.say(watches.delete(ambient, local_actor(), delete))
            deliver(ambient.services, ambient.courier)
    else:
        _list(as_json)


def _list(as_json: bool) -> None:
    with reading() as ambient:
        found, people = [each for each in listing.triggers(ambient) if each.watch], ambient.people
        if as_json:
            terminal.print_json(found)
        elif not found:
            terminal.say("There are no watches. Ask for one in Slack, or with `ambient chat`.")
        else:
            rows = (
                (
                    each.name,
                    "paused" if each.paused else each.standing,
                    watch.maker_name,
                    watch.place,
                    each.cadence,
                    when(watch.until, ambient.now, people.zone()) if watch.until else "",
                    watch.what or "(private)",
                )
                for each in found
                if (watch := each.watch)
            )
            terminal.table(["Name", "State", "Made by", "Posts to", "Pace", "Ends", "Watches"], rows)
