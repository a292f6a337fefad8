"""Seeing and dismissing the approved actions that did not end well."""

from sqlmodel import col, select

from bot.approvals import cards, failures
from bot.operations.access import OPERATOR, NotFound, Sight, require_approver
from bot.operations.ambient import Actor, Ambient
from bot.operations.views import Time, View
from bot.store.tables import Approval


class FailedAction(View):
    id: int  # of its approval
    outcome: str  # failed or unknown
    title: str | None  # None, like the next two, where it is private to somebody else
    trigger: str | None
    result: str | None
    finished_at: Time


def failed_actions(ambient: Ambient) -> list[FailedAction]:
    """Those that nobody has dismissed, newest first."""
    with ambient.db.read() as session:
        readers = (None, *Sight(ambient, session, OPERATOR).ids)
        found = select(Approval).where(col(Approval.id).in_(failures.undismissed(session)))
        return [_view(each, each.private_to in readers) for each in session.exec(found.order_by(-col(Approval.id)))]


def dismiss(ambient: Ambient, actor: Actor, approval_id: int) -> str:
    require_approver(ambient, actor, "dismiss a failed action")
    with ambient.db.write() as session:
        approval = cards.lock(session, approval_id)
        if approval is None or cards.outcome(approval) not in ("failed", "unknown"):
            raise NotFound(f"There is no failed action with the approval {approval_id}.")
        failures.dismiss(session, approval_id)
    return "Dismissed. It is not tried again."


def _view(approval: Approval, readable: bool) -> FailedAction:
    words = {name: getattr(approval, name) if readable else None for name in ("title", "trigger", "result")}
    return FailedAction.model_validate(
        {"id": approval.id, "outcome": cards.outcome(approval), "finished_at": approval.finished_at, **words}
    )
