"""What a reaction to one of the bot's messages does."""

from sqlmodel import Session

from bot.approvals import cards
from bot.delivery import outbox
from bot.operations import stop
from bot.operations.ambient import Actor, Ambient
from bot.operations.decide import decide
from bot.store import tallies

YES, NO = "white_check_mark", "x"
# Consent is not guessed at, so these only earn a hint.
LOOK_ALIKES = ("heavy_check_mark", "ballot_box_with_check", "negative_squared_cross_mark", "heavy_multiplication_x")


def react(ambient: Ambient, actor: Actor, channel: str, ts: str, name: str) -> str | None:
    """Returns plain words for the person if the reaction did not do what they will have meant. Raises Refused."""
    with ambient.db.write() as session:
        message = outbox.message_at(session, channel, ts)
        if message is None:
            return None
        count_reaction(ambient, session, message.trigger)
        approval = cards.approval_at(session, channel, ts)
    if approval and name in (YES, NO):
        decision = decide(ambient, actor, approval.id, name == YES, approval.revision)
        agrees = decision.approval and decision.approval.status == ("approved" if name == YES else "rejected")
        return None if decision.taken or agrees else decision.text
    if approval and approval.status == "pending" and name in LOOK_ALIKES:
        return "That decided nothing. Use the buttons, or ✅ (white_check_mark) or ❌ (x)."
    if message.approval_id and not approval and name in (YES, NO):
        return "This card has been edited. Decide on the new one."
    if name == NO:
        stop.cross_out(ambient, actor, message)
    return None


def count_reaction(ambient: Ambient, session: Session, trigger: str | None) -> None:
    """For the weekly note, which points out triggers that nobody answers."""
    if trigger:
        tallies.add(session, ambient.now.date(), trigger, reactions=1)
