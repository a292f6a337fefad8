"""Taking back the card of a command-line agent that would tell it a forgotten fact. A card runs as it is shown."""

from sqlmodel import Session

from bot.actions.proposals import Result
from bot.agent.progress import Frame
from bot.agent.thought import Thought
from bot.agent.tools.runner import NOT_STARTED
from bot.approvals import cards, sharing
from bot.approvals.card_text import SHARE
from bot.store.tables import Approval

WHY = "its prompt held something that has been forgotten since"


def take_back(thought: Thought, frame: Frame) -> bool:
    """Whether it did, so that the run must propose afresh."""
    job, call = thought.job, frame.calls[0]
    gone = [fact for fact in thought.forgotten() if fact.id not in frame.left_out]
    if not gone or call.approval is None or call.result is not None:
        return False
    with thought.step() as (session, run):
        approval = _current(session, call.approval)
        if approval is None or approval.status not in ("pending", "approved") or approval.started_at:
            return False
        proposal = approval.proposal["proposal"] if approval.kind == SHARE else approval.proposal
        if not any(fact.id in proposal.get("facts", ()) or fact.is_in(proposal["params"]) for fact in gone):
            return False
        if not cards.withdraw_one(session, job.now, approval.id, WHY):
            cards.report(session, job.now, approval.id, Result(False, f"{NOT_STARTED}: {WHY}."), run)
        call.approval = None
    return True


def _current(session: Session, approval_id: int) -> Approval | None:
    """Locked. The approver's card, once the asker has agreed to it."""
    approval = cards.lock(session, approval_id)
    if approval and approval.kind == SHARE and approval.status == "approved":
        passed_on = sharing.passed_on(session, approval)
        return cards.lock(session, passed_on.id) if passed_on else None
    return approval
