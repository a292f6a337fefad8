"""Forgetting a fact, and the copies of it that Ambient keeps only in order to send them to a model."""

from contextlib import suppress
from datetime import datetime
from itertools import pairwise

from pydantic import ValidationError
from sqlmodel import Session, col, delete, select

from bot.agent import memory
from bot.agent.executor import SESSION_KEY
from bot.agent.forgotten import Forgotten
from bot.runs.state import State
from bot.store.runs import UNFINISHED, wake_run
from bot.store.tables import Fact, Phase, Run, Turn, Value


def forget(session: Session, now: datetime, fact: Fact, by: Run | None = None) -> None:
    """Who may is for the caller to check, with a `Keeper`. `by` is the run whose agent forgets it."""
    gone = Forgotten.of(fact)
    _tell_unfinished_runs(session, now, gone, by)
    _cut_heartbeats_history(session, fact, gone)
    _end_unmarked_sessions(session)
    memory.forget(session, fact.id)


def _tell_unfinished_runs(session: Session, now: datetime, gone: Forgotten, by: Run | None) -> None:
    """Each takes it out before its next request, since only its worker may change how far it has come."""
    for run in session.exec(select(Run).where(UNFINISHED).order_by(col(Run.id)).with_for_update()).all():
        if run.phase != Phase.ACTIVE and not (run.state.get("plan") or run.state.get("progress")):
            continue  # it will look afresh
        State.add_forgotten(run, gone.model_copy(update={"spared": by is not None and by.id == run.id}))
        if _waits_for_executor(run):
            wake_run(session, run.id, now)  # its card shows its prompt, and may have to be replaced


def _waits_for_executor(run: Run) -> bool:
    with suppress(ValidationError):  # its worker ends a run that cannot be read
        progress = State.of(run).progress
        return bool(run.phase == Phase.WAITING and progress and progress.frame and progress.frame.has_executor)
    return False


def _end_unmarked_sessions(session: Session) -> None:
    """A program's session is resumed only while its facts are kept. An earlier release did not note which they are."""
    for kept in session.exec(select(Value).where(col(Value.key).startswith(SESSION_KEY))).all():
        if "facts" not in kept.value:
            session.delete(kept)


def _cut_heartbeats_history(session: Session, fact: Fact, gone: Forgotten) -> None:
    """A model puts a fact in its own words, so all goes that was written where the fact was known."""
    query = select(Turn).where(~col(Turn.conversation).startswith("thread:"))
    if fact.private_to:
        query = query.where(Turn.private_to == fact.private_to)
    turns = session.exec(query.order_by(col(Turn.conversation), col(Turn.id))).all()
    cut = [
        turn.id
        for cue, said in pairwise(turns)
        if said.role == "assistant" and cue.conversation == said.conversation
        if gone.is_in(said.text) or _could_know(said, fact)
        for turn in (cue, said)
    ]
    session.exec(delete(Turn).where(col(Turn.id).in_(cut)))


def _could_know(turn: Turn, fact: Fact) -> bool:
    """A conversation is `agent:SLUG`, or one that any agent may use; then perhaps a colon and its place."""
    kind, _, rest = turn.conversation.partition(":")
    agent = rest.partition(":")[0] or memory.DEFAULT_AGENT
    is_its_agent = kind != "agent" or agent == fact.agent or fact.person is not None
    is_its_place = fact.channel is None or turn.conversation.endswith(f":{fact.channel}")
    return is_its_agent and is_its_place and turn.created_at >= fact.created_at
