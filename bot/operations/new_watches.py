"""A ✅ on a watch's card."""

from datetime import datetime

from sqlmodel import Session

from bot.actions.proposals import Result
from bot.approvals import cards
from bot.config.triggers import parse_trigger
from bot.conversations.watches import proposal
from bot.conversations.watches.proposal import Proposal
from bot.operations.ambient import Ambient
from bot.store.tables import Approval
from bot.triggers import cursors, watches
from bot.triggers.scheduling import add_trigger


def apply_decision(session: Session, now: datetime, ambient: Ambient, approval: Approval) -> None:
    """Store what the card showed. What the trial saw moves from the card into the watch's cursors."""
    proposed = Proposal.model_validate(approval.proposal)
    approval.proposal = {**approval.proposal, "baseline": []}
    if approval.status == "approved":
        cards.report(session, now, approval.id, _store(session, now, ambient, str(approval.person), proposed))


def _store(session: Session, now: datetime, ambient: Ambient, maker: str, proposed: Proposal) -> Result:
    spec, zone = parse_trigger(proposed.trigger), ambient.people.zone(proposed.person)
    if (end := spec.end(zone)) and end <= now:
        return Result(False, "It is not stored: its end came while the card waited.")
    known = {*proposed.links, *ambient.services.sources.names(ambient.services.catalog.shared(session))}
    if gone := [name for name in spec.source_names if name not in known]:
        return Result(False, f"It is not stored: the source {gone[0]} was removed, or broken, while the card waited.")
    if not proposal.has_room(session, maker):
        return Result(False, f"It is not stored. {proposal.NO_ROOM}")
    name = watches.free_name(session, spec.name)
    columns = {"maker": maker, "person": proposed.person, "origin": proposed.origin, "links": proposed.links}
    trigger = add_trigger(session, now, {**proposed.trigger, "name": name}, zone, **columns)
    cursors.advance(session, trigger.id, proposed.baseline, [], [])
    renamed = "" if name == spec.name else f" It is called “{name}”, as that name was taken."
    return Result(True, f"I am watching, and take the first look now.{renamed}")
