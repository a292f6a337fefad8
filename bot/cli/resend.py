from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.errors import fail
from bot.cli.opening import local_actor, steering
from bot.engine.command import deliver
from bot.operations.resend import resend
from bot.store.tables import Message


def command(message_id: Annotated[int, typer.Argument(metavar="ID", help="As `ambient inbox` shows it.")]) -> None:
    """Send an undelivered message again."""
    with steering() as ambient:
        deliver(ambient.services, ambient.courier, resend(ambient, local_actor(), message_id).run_id)
        with ambient.db.read() as session:
            message = session.get_one(Message, message_id)
    if message.status == "undelivered":
        fail(f"It is still not delivered: {message.error}")
    terminal.say(f"Sent to {message.to}." if message.status == "sent" else f"It is on its way to {message.to}.")
