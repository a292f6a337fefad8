"""Nothing acts without a ✅ or Auto Pilot, nothing acts twice, and a person always hears how it went."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from bot.actions.proposals import Prepared, Result
from bot.agent.ask import Cause, NoAnswer
from bot.agent.progress import Call, Frame, Thought
from bot.agent.tool import ToolError
from bot.approvals import cards
from bot.delivery import outbox
from bot.delivery.text import code_block, literal
from bot.store.runs import Fenced
from bot.store.tables import Approval, Json, Run

AUTO_PILOT = "Auto Pilot"
MAX_WRITES = 10  # cards, Auto Pilot uses and notifications, in one run


@dataclass(frozen=True)
class Granted:
    title: str
    shown: str
    proposal: Json
    edited: bool = False


def seek(
    thought: Thought,
    frame: Frame,
    call: Call,
    prepare: Callable[[], Prepared],
    *,
    auto_pilot: bool,
    person: str | None = None,
) -> Granted | NoAnswer:
    """Post the call's card if it has none, and say where it stands. Raises ToolError if the answer is no.

    `person` decides in place of the approvers.
    """
    if call.approval is None:
        prepared = prepare()
        if auto_pilot:
            call.approved_by = AUTO_PILOT
            return Granted(prepared.title, prepared.shown, prepared.proposal)
        _refuse_double(thought, prepared)
        count_write(thought)
        _propose(thought, frame, call, prepared, person)
    with thought.job.services.db.read() as session:
        approval = session.get(Approval, call.approval)
    if approval and approval.status == "pending":
        return NoAnswer(Cause.APPROVAL, f"it waits for a decision on approval {approval.id}: {approval.title}")
    if approval is None or approval.status != "approved":
        raise ToolError(f"It was not run. {approval.verdict if approval else 'Its card is gone'}. Do not ask again.")
    call.approved_by = approval.decided_by
    return Granted(approval.title, approval.shown, approval.proposal, edited=approval.revision > 0)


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


def begin(session: Session, thought: Thought, call: Call) -> bool:
    """Claim the call's one attempt, in a step that commits before it acts."""
    if call.approval is None:
        count_write(thought)
    call.started = thought.progress.acted = True
    return call.approval is None or cards.begin(session, thought.job.now, call.approval)


def conclude(
    thought: Thought, frame: Frame, call: Call, shown: str, result: Result, store: Callable[[Session], None]
) -> None:
    """Report the result, in one step with `store`; and also if the run was cancelled while it acted."""
    try:
        with thought.step() as (session, run):
            store(session)
            report(session, thought, run, frame, call, shown, result)
    except Fenced:
        with thought.job.services.db.write() as session:
            store(session)
            report(session, thought, thought.job.run, frame, call, shown, result)
        raise


def report(session: Session, thought: Thought, run: Run, frame: Frame, call: Call, shown: str, result: Result) -> None:
    now = thought.job.now
    if call.approval is not None:
        cards.report(session, now, call.approval, result, run)
        return
    fate = "outcome unknown, please check" if result.unknown else "done" if result.ok else "failed"
    head = f"**{AUTO_PILOT}:** {literal(f'{frame.agent} used {call.name} ({fate})')}"
    text = "\n\n".join([head, *(code_block(part) for part in (shown, result.text) if part)])
    outbox.post(session, now, text, kind="notice", run=run, **_place(thought))


def _propose(thought: Thought, frame: Frame, call: Call, prepared: Prepared, person: str | None) -> None:
    origin = f" in {thought.job.run.trigger}" if thought.job.run.trigger else ""
    with thought.step() as (session, run):
        call.approval = cards.propose(
            session,
            thought.job.now,
            kind="tool",
            title=prepared.title,
            shown=prepared.shown,
            proposal=prepared.proposal,
            editable=prepared.editable,
            intro=literal(f"The agent {frame.agent}{origin} asks to do this."),
            run=run,
            person=person,
            **_place(thought, stays=person is not None),
        ).id


def _place(thought: Thought, stays: bool = False) -> Json:
    """Where the run speaks; but the owner's DM in place of one that no approver reads."""
    ask, people = thought.ask, thought.job.services.people
    if ask.reader and not stays and not people.is_approver(ask.reader):
        return {"to": outbox.OWNER, "private_to": people.owner}
    return {"to": ask.to, "thread_ts": ask.thread_ts, "parent_id": ask.parent_id, "private_to": ask.reader}
