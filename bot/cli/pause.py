from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import local_actor, steering
from bot.operations.pause import pause


def command(name: Annotated[str | None, typer.Argument(help="With none, everything.")] = None) -> None:
    """Pause a trigger, or everything that wakes by itself. A pause outlasts edits and restarts."""
    with steering() as ambient:
        terminal.say(pause(ambient, local_actor(), name))
