"""Getting consent for a tool that acts: a ✅ on its card, or Auto Pilot. Either is stored as an approval."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.actions.proposals import Prepared
from bot.agent.ask import Cause, NoAnswer
from bot.agent.progress import Call, Frame
from bot.agent.thought import Thought
from bot.agent.tool import ToolError
from bot.approvals import cards
from bot.delivery import outbox
from bot.delivery.text import literal
from bot.store.tables import Approval, Json, Run

MAX_WRITES = 10  # cards, Auto Pilot uses and notifications, in one run


def seek(
    thought: Thought, frame: Frame, call: Call, prepared: Prepared, *, auto_pilot: bool, person: str | None = None
) -> None:
    """Give the call its approval, in the transaction that consumes the run's news. Raises ToolError.

    `person` decides in place of the approvers.
    """
    job = thought.job
    if not auto_pilot:
        _refuse_double(thought, prepared)
    count_write(thought)
    terms: Json = {"shown": prepared.shown, "proposal": prepared.proposal}
    origin = f" in {job.run.trigger}" if job.run.trigger else ""
    with thought.step() as (session, run):
        job.consume(session, run)
        if auto_pilot:
            title = f"{frame.agent} used {call.name}"
            call.approval = cards.grant(session, job.now, run, title=title, place=_place(thought), **terms).id
            return
        call.approval = cards.propose(
            session,
            job.now,
            kind="tool",
            title=prepared.title,
            editable=prepared.editable,
            intro=literal(f"The agent {frame.agent}{origin} asks to do this."),
            run=run,
            person=person,
            **terms,
            **_place(thought, stays=person is not None),
        ).id


def decision(thought: Thought, call: Call) -> Approval | NoAnswer:
    """The call's approval, or what the run waits for. Raises ToolError if the answer is no."""
    with thought.job.services.db.read() as session:
        approval = session.get(Approval, call.approval)
    if approval and approval.status == "pending":
        return NoAnswer(Cause.APPROVAL, f"it waits for a decision on approval {approval.id}: {approval.title}")
    if approval is None or approval.status != "approved":
        raise ToolError(f"It was not run. {approval.verdict if approval else 'Its card is gone'}. Do not ask again.")
    call.approved_by, thought.progress.acted = approval.decided_by, True
    return approval


_WAITING_IN_LANE = (
    select(Approval)
    .join(Run, col(Run.id) == Approval.run_id)
    .where(Run.lane == bindparam("lane"), Approval.kind == "tool", Approval.status == "pending")
    .order_by(col(Approval.id))
)


def waiting_cards(session: Session, run: Run) -> Sequence[Approval]:
    """The tools' cards that wait in this run's lane. A run that waits frees its lane, so later runs meet them."""
    return session.exec(_WAITING_IN_LANE, params={"lane": run.lane}).all()


def _refuse_double(thought: Thought, prepared: Prepared) -> None:
    """Two ✅ would do it twice."""
    with thought.job.services.db.read() as session:
        for card in waiting_cards(session, thought.job.run):
            if (card.title, card.shown) == (prepared.title, prepared.shown):
                raise ToolError(f"The very same is already proposed, as approval {card.id}. Do not ask again.")


def count_write(thought: Thought) -> None:
    if thought.progress.writes >= MAX_WRITES:
        raise ToolError(f"Not run: a run may propose, do or send at most {MAX_WRITES} things.")
    thought.progress.writes += 1


def _place(thought: Thought, stays: bool = False) -> Json:
    """Where the run speaks; but the owner's DM in place of one that no approver reads."""
    ask, people = thought.ask, thought.job.services.people
    if ask.reader and not stays and not people.is_approver(ask.reader):
        return {"to": outbox.OWNER, "private_to": people.owner}
    return {"to": ask.to, "thread_ts": ask.thread_ts, "parent_id": ask.parent_id, "private_to": ask.reader}
