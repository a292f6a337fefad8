from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import local_actor, steering
from bot.operations.pause import resume


def command(
    name: Annotated[str | None, typer.Argument(help="With none, ends the pause of everything.")] = None,
) -> None:
    """Bring back a trigger that is paused, snoozed or disabled by its failures. Slots that passed are not made up."""
    with steering() as ambient:
        terminal.say(resume(ambient, local_actor(), name))
