"""What became of a step, by its cards and its tools and not by what its agent says."""

from collections.abc import Iterable, Sequence

from sqlmodel import Session, col, select

from bot.agent.data import clip
from bot.agent.progress import Progress
from bot.agent.tools.builtin import BUILT_IN, CHANGING
from bot.approvals import cards
from bot.approvals.card_text import SHARE
from bot.goals.rounds import Deed, Step, StepOutcome
from bot.store.tables import Approval, Goal, Run

MAX_TITLE_BYTES = 200
PRIVATE = "A card in somebody's DM"

# Of several deeds, the first of these speaks for the step.
_PRECEDENCE: Sequence[StepOutcome] = ("waiting", "running", "unknown", "failed", "rejected", "expired", "withdrawn")
_OF_CARD: dict[str | None, StepOutcome] = {
    "pending": "waiting",
    "rejected": "rejected",
    "expired": "expired",
    "withdrawn": "withdrawn",
    "running": "running",
    "done": "done",
    "failed": "failed",
}


def deeds_of(session: Session, goal: Goal, run: Run, progress: Progress) -> list[Deed]:
    """All that a run proposed or changed, and each tool that never worked for it."""
    proposed = session.exec(select(Approval).where(Approval.run_id == run.id).order_by(col(Approval.id)))
    deeds = [
        Deed(title=title_of(card, goal), outcome=_of_card(card), approval=card.id)
        for card in proposed
        if not (card.kind == SHARE and card.status == "approved")  # the approver's card follows it
    ]
    harmless = BUILT_IN.keys() - CHANGING if progress.acted else ()  # it got by without what it could not read
    last_uses = {use.tool: use for use in progress.uses if use.tool not in harmless}.values()
    return deeds + [Deed(title=use.tool, outcome="failed") for use in last_uses if not (use.ok or use.approval)]


def record(step: Step, deeds: list[Deed], otherwise: StepOutcome | None) -> None:
    """`otherwise` is its outcome if nothing that it did went wrong or is still open."""
    outcomes = {deed.outcome for deed in deeds}
    step.deeds, step.outcome = deeds, next((each for each in _PRECEDENCE if each in outcomes), otherwise)


def catch_up(session: Session, steps: Iterable[Step]) -> None:
    """An action may end after its step has, or report after all when it was thought lost."""
    for step in steps:
        if step.outcome not in ("running", "unknown"):
            continue
        for deed in step.deeds:
            if deed.approval and deed.outcome in ("running", "unknown"):
                card = session.get(Approval, deed.approval)
                deed.outcome = _of_card(card) if card else "unknown"
        record(step, step.deeds, "interrupted" if step.status == "interrupted" else "done")


def title_of(card: Approval, goal: Goal) -> str:
    """As all who see the goal may know it."""
    return clip(card.title, MAX_TITLE_BYTES) if card.private_to in (None, goal.private_to) else PRIVATE


def _of_card(card: Approval) -> StepOutcome:
    return _OF_CARD.get(cards.outcome(card) if card.status == "approved" else card.status, "unknown")
