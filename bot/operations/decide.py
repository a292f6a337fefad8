"""Approving, rejecting and editing cards."""

from collections.abc import Callable
from datetime import datetime

from sqlmodel import Session, select

from bot.approvals import cards, sharing
from bot.approvals.card_text import SHARE
from bot.conversations.feedback.proposal import RULE
from bot.conversations.managing import file_changes, watch_changes
from bot.conversations.watches.proposal import KIND as WATCH
from bot.loose_ends import alerts
from bot.operations import new_rules, new_watches, schedules, skills
from bot.operations.access import MAX_ID, NotAllowed, NotFound, may_decide
from bot.operations.ambient import Actor, Ambient
from bot.operations.editing import by_card
from bot.operations.typed_text import clean_text
from bot.store.tables import Approval, Run

# What a decision does, for the kinds of card that start no action.
_APPLY: dict[str, Callable[[Session, datetime, Ambient, Approval], None]] = {
    "skill": lambda session, now, _, approval: skills.apply_decision(session, now, approval),
    SHARE: lambda session, now, _, approval: sharing.apply_decision(session, now, approval),
    "schedule": schedules.apply_decision,
    WATCH: new_watches.apply_decision,
    watch_changes.KIND: lambda session, now, ambient, card: watch_changes.apply_decision(
        session, now, ambient.services, card
    ),
    file_changes.KIND: by_card.apply_decision,
    RULE: new_rules.apply_decision,
}


def decide(
    ambient: Ambient, actor: Actor, approval_id: int, approve: bool, revision: int | None = None
) -> cards.Decision:
    """`revision` is the one that the person saw. For a card that is already settled, the decision is not `taken`."""
    with ambient.db.read() as session:
        approval = _card(session, approval_id)
    if approval.kind == RULE:  # this may ask Slack, so it is outside the transaction
        new_rules.require_right(ambient, actor, approval, approve)
    else:
        _require_right(ambient, actor, approval)
    now = ambient.now
    with ambient.db.write() as session:
        decision = cards.decide(
            session, now, approval_id, approve=approve, by=actor.id, by_name=actor.name, revision=revision
        )
        if decision.taken and decision.approval and (apply := _APPLY.get(approval.kind)):
            apply(session, now, ambient, decision.approval)
        if decision.taken and decision.approval:
            alerts.card_decided(session, ambient.services, decision.approval, actor.id)
    return decision


def edit(ambient: Ambient, actor: Actor, approval_id: int, changes: dict[str, str], revision: int) -> cards.Decision:
    changes = {name: clean_text(ambient, text) for name, text in changes.items()}
    with ambient.db.write() as session:
        _theirs_to_decide(ambient, session, actor, approval_id)
        edited = cards.edit_proposal(session, ambient.now, approval_id, changes, revision=revision, by_name=actor.name)
        if edited.taken and edited.approval:
            alerts.card_edited(session, ambient.services, edited.approval)
    return edited


def runs_after(ambient: Ambient, approval: Approval) -> list[int]:
    """The runs that a decision on this card has set going, in order: its action, and the agent that asked for it."""
    with ambient.db.read() as session:
        acting = session.exec(select(Run.id).where(Run.lane == cards.action_lane(approval))).all()
    return [*acting, *([approval.run_id] if approval.kind == "tool" and approval.run_id else [])]


def card_to_decide(ambient: Ambient, actor: Actor, approval_id: int) -> Approval:
    """For a form that edits it (see `cards.editable_params`), or a prompt that confirms it."""
    with ambient.db.read() as session:
        return _theirs_to_decide(ambient, session, actor, approval_id)


def _theirs_to_decide(ambient: Ambient, session: Session, actor: Actor, approval_id: int) -> Approval:
    approval = _card(session, approval_id)
    _require_right(ambient, actor, approval)
    return approval


def _card(session: Session, approval_id: int) -> Approval:
    approval = session.get(Approval, approval_id) if 0 < approval_id <= MAX_ID else None
    if approval is None:
        raise NotFound(f"There is no approval {approval_id}.")
    return approval


def _require_right(ambient: Ambient, actor: Actor, approval: Approval) -> None:
    if not may_decide(ambient, actor.id, approval):
        if approval.person == actor.id:
            raise NotAllowed("You are no longer among the people whom I answer, so you cannot decide this.")
        who = ambient.people.name(approval.person) if approval.person else "an approver"
        raise NotAllowed(f"Only {who} can decide this.")
