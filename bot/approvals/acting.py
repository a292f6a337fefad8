"""The one way to act, for a trigger's card, an agent's tool and Auto Pilot: begin once, perform, report."""

from collections.abc import Iterable
from datetime import datetime

from sqlmodel import Session

from bot.actions.proposals import ActionRunner, Result
from bot.approvals import cards
from bot.clock import Clock
from bot.config.secrets import scrub
from bot.delivery import outbox
from bot.store.database import Database
from bot.store.runs import Claim, Fenced
from bot.store.tables import Approval

NOTIFY = "notify"  # the type of a proposal that only posts, and so needs no second transaction


def act(
    db: Database, clock: Clock, actions: ActionRunner, claim: Claim, approval: Approval, secrets: Iterable[str]
) -> Result:
    """Do what was approved, unless it was begun before, and tell how it went. Raises Fenced."""
    with claim.transaction() as (session, run):
        if earlier := cards.result_of(cards.lock(session, approval.id) or approval):
            return earlier
        if not cards.begin(session, clock.now(), approval.id):
            cards.report(session, clock.now(), approval.id, cards.INTERRUPTED, run)
            return cards.INTERRUPTED
        if approval.proposal.get("type") == NOTIFY:
            text = scrub(approval.proposal["params"]["text"], secrets)
            result = notify(session, clock.now(), approval.proposal["channel"], text, approval.trigger)
            cards.report(session, clock.now(), approval.id, result, run)
            return result
    result = actions.perform(approval.proposal)
    try:
        with claim.transaction() as (session, run):
            cards.report(session, clock.now(), approval.id, result, run, secrets)
    except Fenced:  # the run is no longer ours, but only we know how the action ended
        with db.write() as session:
            cards.report(session, clock.now(), approval.id, result, secrets=secrets)
        raise
    return result.presentable(secrets)


def notify(session: Session, now: datetime, channel: str, text: str, trigger: str | None) -> Result:
    """The message is of no run: the outbox would turn that of a private run back into its DM."""
    outbox.post(session, now, text, to=channel).trigger = trigger
    return Result(True, f"Queued for {channel}.")
