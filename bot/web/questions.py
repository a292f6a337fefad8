"""What has become of the questions in a thread that have no answer."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy.orm import defer
from sqlmodel import Session, col, select

from bot.engine.rescue import anyone_serves
from bot.operations.access import Sight
from bot.operations.ambient import Ambient
from bot.store.runs import UNFINISHED
from bot.store.tables import Message, Outcome, Phase, Run, RunKind, Thread

NOT_TAKEN_UP = timedelta(seconds=20)  # until then, a worker may be starting


@dataclass(frozen=True)
class Unanswered:
    state: str  # working, waiting, failed or cancelled
    reason: str = ""


def unanswered(ambient: Ambient, session: Session, sight: Sight, thread: Thread) -> dict[int, Unanswered]:
    """By the id of each question's turn. A failure that was told in the thread counts as an answer."""
    spoke = select(Message.id).where(Message.run_id == Run.id, Message.kind != "card").exists()
    ended_in_silence = col(Run.outcome).in_([Outcome.FAILED, Outcome.CANCELLED]) & ~spoke
    runs = select(Run).where(Run.lane == thread.lane, Run.kind == RunKind.CHAT, UNFINISHED | ended_in_silence)
    runs = runs.options(defer(Run.record), defer(Run.state))  # type: ignore[arg-type]
    found, lane_is_taken = {}, False
    for run in session.exec(runs.order_by(col(Run.id))).all():
        reason = run.reason if run.private_to in (None, *sight.ids) else "it has moved to a DM"
        if run.phase == Phase.DONE:
            fate = Unanswered(run.outcome, reason)
        elif ambient.now - (run.due_at or run.updated_at) > NOT_TAKEN_UP and not anyone_serves(session, ambient.now):
            fate = Unanswered("waiting", "no worker is running")
        elif run.reason:
            fate = Unanswered("waiting", reason)
        elif lane_is_taken and run.phase != Phase.ACTIVE:
            fate = Unanswered("waiting", "the message before it is answered first")
        else:
            fate = Unanswered("working")
        found[run.input["turn"]] = fate
        lane_is_taken |= run.phase in (Phase.DUE, Phase.ACTIVE)
    return found
