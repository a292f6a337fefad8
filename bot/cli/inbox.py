from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.messages import show_message
from bot.cli.opening import reading
from bot.cli.terminal import AsJson
from bot.operations.inbox import approvals, inbox, message

MAX_LIMIT = 1_000_000


def command(
    limit: Annotated[int, typer.Option(min=1, max=MAX_LIMIT, help="How many of the newest messages.")] = 50,
    everywhere: Annotated[bool, typer.Option("--all", help="Also those sent to Slack and other channels.")] = False,
    only_cards: Annotated[bool, typer.Option("--cards", help="Only the cards that wait for a decision.")] = False,
    as_json: AsJson = False,
) -> None:
    """Messages in the inbox, those that could not be delivered, and at the end the cards that wait for you."""
    with reading() as ambient:
        messages = [] if only_cards else inbox(ambient, limit=limit, everywhere=everywhere)
        waiting = approvals(ambient)
        if as_json:
            terminal.print_json(waiting if only_cards else messages)
            return
        cards = {card.message_id: message(ambient, card.message_id) for card in waiting if card.message_id}
        now, zone = ambient.now, ambient.people.zone()
    for each in [*(each for each in reversed(messages) if each.id not in cards), *cards.values()]:
        show_message(each, now, zone)
    if not messages and not cards:
        terminal.say("No card waits for a decision." if only_cards else "The inbox is empty.")
