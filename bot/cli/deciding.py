"""What `approve` and `reject` share."""

from typing import Annotated

import typer

from bot.approvals.cards import read_button
from bot.cli import terminal
from bot.cli.errors import fail
from bot.cli.messages import show_message
from bot.cli.opening import local_actor, steering
from bot.cli.outcome import follow
from bot.engine.command import deliver, see_through
from bot.operations.decide import card_to_decide, decide, runs_after
from bot.operations.why import why_run

Card = Annotated[str, typer.Argument(metavar="ID", help="As `ambient inbox` shows it: 7, or 7:1 once it is edited.")]


def decide_card(card: str, *, approve: bool) -> None:
    try:
        approval_id, revision = read_button(card.strip())
    except ValueError:
        fail(f"'{card}' is not the number of a card. `ambient inbox --cards` shows those that wait.")
    with steering() as ambient:
        actor = local_actor()
        proposed_by = card_to_decide(ambient, actor, approval_id)
        waits = proposed_by.run_id if proposed_by.kind == "tool" and proposed_by.status == "pending" else None
        seen = [message.id for message in why_run(ambient, waits).messages] if waits else []
        decision = decide(ambient, actor, approval_id, approve, revision)
        if not decision.taken or decision.approval is None:
            deliver(ambient.services, ambient.courier)  # it may have expired just now
            edited = (
                decision.approval is not None and decision.approval.status == "pending" and decision.approval.revision
            )
            fail(decision.text + (f" `ambient inbox --cards` shows it, as {approval_id}:{edited}." if edited else ""))
        terminal.say(decision.text + "\n")
        if run_ids := runs_after(ambient, decision.approval):
            *actions, last = run_ids
            for run_id in actions:  # how it ends is then for the agent to say
                see_through(ambient.services, ambient.courier, run_id)
                for message in why_run(ambient, run_id).messages:
                    show_message(message, ambient.now, ambient.people.zone())
            follow(ambient, last, seen=seen)
        else:
            deliver(ambient.services, ambient.courier)
