"""Deciding the card of a rule."""

from datetime import datetime

from sqlmodel import Session

from bot.actions.proposals import Result
from bot.approvals import cards
from bot.conversations.feedback.proposal import Proposal
from bot.operations.access import NotAllowed, ids_of
from bot.operations.ambient import Actor, Ambient
from bot.store.tables import Approval, Trigger
from bot.triggers import access, rules, scheduling


def require_right(ambient: Ambient, actor: Actor, approval: Approval, approve: bool) -> None:
    """It is for those who may pause its trigger now. Whoever asked may always take it back.

    Raises NotAllowed. It may ask Slack, so call it outside a write transaction.
    """
    ids = ids_of(ambient, actor.id)
    if approval.private_to not in (None, *ids):
        raise NotAllowed(f"Only {ambient.people.name(approval.private_to)} can decide this.")
    if not approve and approval.person in ids:
        return
    with ambient.db.read() as session:
        trigger = session.get(Trigger, approval.proposal["trigger_id"])
    if trigger is None:
        raise NotAllowed("Its trigger no longer exists.")
    if not access.may_pause(ambient.services, trigger, actor.id):
        raise NotAllowed(f"Only {access.who_may_pause(trigger)} can decide this.")


def apply_decision(session: Session, now: datetime, ambient: Ambient, approval: Approval) -> None:
    """Store what the card showed, for its trigger under whatever name that has by now."""
    if approval.status == "approved":
        cards.report(session, now, approval.id, _store(session, now, ambient, approval))


def _store(session: Session, now: datetime, ambient: Ambient, approval: Approval) -> Result:
    proposal = Proposal.model_validate(approval.proposal)
    trigger = scheduling.lock(session, proposal.trigger_id)
    if trigger is None or trigger.removed_at:
        return Result(False, "Its trigger no longer exists, so no rule was made.")
    spec = access.spec_of(ambient.services, trigger)
    if spec and rules.is_alerting(spec) and not proposal.hides_alerts:
        return Result(False, f"{trigger.name} raises alerts by now, so no rule was made. Ask again under one of them.")
    if spec and proposal.instruction and not spec.needs_model:
        return Result(False, f"{trigger.name} uses no model by now, so nothing would follow the instruction.")
    rule = rules.add(
        session,
        now,
        trigger,
        expression=proposal.when,
        instruction=proposal.instruction,
        maker=ambient.people.canonical(approval.decided_by),
        hides_alerts=proposal.hides_alerts,
    )
    return Result(True, f"It is rule {rule.id} of {trigger.name}. /ambient rules lists it, with Remove.")
