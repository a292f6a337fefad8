"""Finding a thread, holding it, and posting into it."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from bot.agent import history
from bot.delivery import outbox
from bot.store.database import insert
from bot.store.runs import UNFINISHED, add_run
from bot.store.tables import Event, Json, Message, Phase, Run, RunKind, Thread, Turn

MAX_TITLE_CHARS = 120
FORGOTTEN = "(It is no longer kept, as a message of its thread was erased.)"
ONLY_FILES = "(They sent this with no words.)"  # the text of such a turn


def thread_at(session: Session, channel: str, thread_ts: str) -> Thread | None:
    here = (col(Thread.channel) == channel) & (col(Thread.thread_ts) == thread_ts)
    opened_here = select(Message.id).where(Message.channel == channel, Message.ts == thread_ts)
    return session.exec(select(Thread).where(here | col(Thread.opener_id).in_(opened_here))).first()


def open_thread(session: Session, now: datetime, channel: str, thread_ts: str, text: str, **columns: Any) -> Thread:
    """The thread at that place, made if it is new, and locked. `text` is how it began."""
    if (known := thread_at(session, channel, thread_ts)) is None:
        title = title_of(text)
        row = Thread(channel=channel, thread_ts=thread_ts, title=title, last_message_at=now, created_at=now, **columns)
        session.exec(insert(session, Thread).values(row.model_dump(exclude={"id"})).on_conflict_do_nothing())
        known = session.exec(select(Thread).where(Thread.channel == channel, Thread.thread_ts == thread_ts)).one()
    return lock(session, known.id)


def title_of(text: str, files: Sequence[Json] = ()) -> str:
    """For a thread that begins with this message."""
    names = ", ".join(str(file.get("name", "a file")) for file in files)
    return " ".join((names if text == ONLY_FILES else text).split())[:MAX_TITLE_CHARS]


def lock(session: Session, thread_id: int) -> Thread:
    """The row as it is now. Whatever adds to a thread or changes its runs holds this to the end of its transaction."""
    thread = session.get_one(Thread, thread_id)
    # A worker locks its run and then the thread, so we must too, or the two could deadlock.
    session.exec(select(Run.id).where(Run.lane == thread.lane, Run.phase == Phase.ACTIVE).with_for_update())
    session.flush()
    session.refresh(thread, with_for_update=True)
    opener = session.get(Message, thread.opener_id) if thread.opener_id else None
    if opener and opener.channel and opener.ts:
        thread.channel, thread.thread_ts, thread.opener_id = opener.channel, opener.ts, None
    return thread


def thread_id_of(run: Run) -> int:
    return int(run.input["thread"])


def unfinished(session: Session, thread: Thread, kind: RunKind) -> list[Run]:
    return list(
        session.exec(select(Run).where(Run.lane == thread.lane, Run.kind == kind, UNFINISHED).order_by(col(Run.id)))
    )


def add_thread_run(
    session: Session,
    now: datetime,
    thread: Thread,
    kind: RunKind,
    woke_by: str,
    at: datetime | None = None,
    **given: Any,
) -> Run:
    columns = {"input": {"thread": thread.id, **given}, "private_to": thread.private_to}
    return add_run(session, now, kind, thread.lane, woke_by, at=at, **columns)


def add_turn(
    session: Session,
    now: datetime,
    thread: Thread,
    role: str,
    text: str,
    person: str | None = None,
    ts: str | None = None,
    refused: bool = False,
    files: Sequence[Json] = (),
) -> Turn:
    turn = history.append(
        session, now, thread.lane, role, text, person=person, ts=ts, private_to=thread.private_to, refused=refused
    )
    if files:
        turn.files = list(files)
    return turn


def speakers(session: Session, thread: Thread) -> list[str]:
    """The people who have written in it."""
    people = select(Turn.person).where(Turn.conversation == thread.lane, Turn.role == "user").distinct()
    return sorted(person for person in session.exec(people) if person)


def said_to_us(session: Session, channel: str, stamps: Collection[str]) -> set[str]:
    """Those of these messages that `reply` took to be for the bot, with a mention or without."""
    keys = {f"acted:{channel}:{ts}": ts for ts in stamps}
    return {keys[key] for key in session.exec(select(Event.key).where(col(Event.key).in_(keys)))}


def place_of(thread: Thread) -> dict[str, Any]:
    """As `outbox.post` and `cards.propose` take it."""
    under = {"parent_id": thread.opener_id} if thread.opener_id else {"thread_ts": thread.thread_ts}
    return {"to": thread.channel, **under}


def post(session: Session, now: datetime, thread: Thread, text: str, kind: str, **options: Any) -> Message:
    return outbox.post(session, now, text, kind=kind, private_to=thread.private_to, **place_of(thread), **options)


def written_since(session: Session, thread: Thread, turn_id: int, *, any_role: bool = False) -> bool:
    later = select(Turn.id).where(Turn.conversation == thread.lane, Turn.id > turn_id)
    return session.exec(later if any_role else later.where(Turn.role == "user")).first() is not None


def forget_prompts(session: Session, lanes: Collection[str]) -> None:
    """Take the prompts out of the records of these threads' finished runs, as they quote the transcript."""
    for run in session.exec(select(Run).where(col(Run.lane).in_(lanes), Run.phase == Phase.DONE)).all():
        if run.record.get("prompt"):
            run.record = run.record | {"prompt": FORGOTTEN}


def set_aside(session: Session, run: Run) -> None:
    """Keep the message that a model declined out of later prompts, which the thread's title reaches too."""
    thread, turn = lock(session, thread_id_of(run)), session.get_one(Turn, run.input["turn"])
    turn.refused = True
    if turn.ts == thread.thread_ts:
        thread.title = "(a message that the model declined)"
