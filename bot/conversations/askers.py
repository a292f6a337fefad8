"""Whose a follow-up is: the person who asked, whoever has written in the thread since."""

from collections.abc import Sequence

from sqlmodel import Session, col, select

from bot.conversations import threads
from bot.store.tables import Run, RunKind, Thread, Turn


def person_of(session: Session, thread: Thread, follow_up: Run) -> str | None:
    """An earlier release stored none, so there it is whoever had last written to the bot."""
    if person := follow_up.input.get("person"):
        return str(person)
    before = [run.input["person"] for run in chats(session, thread) if run.id < follow_up.id]
    return before[-1] if before else thread.person


def candidates(session: Session, thread: Thread) -> list[str]:
    """Those whom the thread's next follow-up could be for, the likeliest first. A pending one keeps its person.

    That is the one who has just had a follow-up, or else the first who has written to the bot since the last
    reflection, or else the latest before it. A message that was not for the bot makes nobody a candidate.
    """
    if pending := threads.unfinished(session, thread, RunKind.FOLLOW_UP):
        return list(filter(None, [person_of(session, thread, pending[0])]))
    asked = chats(session, thread)
    new = [run.input["person"] for run in asked if run.input["turn"] > thread.reflected_to]
    earlier = [run.input["person"] for run in reversed(asked)]
    last = next(iter(_runs(session, thread, RunKind.FOLLOW_UP)[::-1]), None)
    had = [person_of(session, thread, last)] if last else []
    found = [*had, *new, *earlier] if _has_just_fired(session, thread) else [*new, *had, *earlier]
    return list(dict.fromkeys(filter(None, found or [thread.person])))


def _has_just_fired(session: Session, thread: Thread) -> bool:
    """Whether a follow-up is among what reflection has yet to see."""
    seen = session.get(Turn, thread.reflected_to)
    return thread.last_follow_up_at is not None and (seen is None or seen.created_at < thread.last_follow_up_at)


def chats(session: Session, thread: Thread) -> list[Run]:
    """The runs that answer a message, which a `stop` is not."""
    return [run for run in _runs(session, thread, RunKind.CHAT) if "turn" in run.input]


def _runs(session: Session, thread: Thread, kind: RunKind) -> Sequence[Run]:
    return session.exec(select(Run).where(Run.lane == thread.lane, Run.kind == kind).order_by(col(Run.id))).all()
