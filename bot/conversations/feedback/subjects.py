"""Which triggers a post speaks for. That is one, unless it carries messages that were held back."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, or_, select

from bot.store.tables import Message, Run, RunKind, Thread, Trigger

MAX_SUBJECTS = 5
MAX_POSTS = 5  # of one thread


@dataclass(frozen=True)
class Subject:
    trigger: Trigger
    posts: Sequence[Message] = ()  # those of its posts that somebody is speaking of
    among_others: bool = False  # they only stand in a roll-up or a digest, beside what other triggers said

    @property
    def is_asked_at(self) -> bool:
        """Whether what is said under its posts can mean no other trigger."""
        return bool(self.posts) and not self.among_others


def of_posts(session: Session, posts: Sequence[Message]) -> list[Subject]:
    """The posts' own triggers come first. Those that have been deleted are left out."""
    carried = select(Message).where(col(Message.folded_into).in_([post.id for post in posts if post.carries]))
    messages = [*posts, *session.exec(carried.order_by(col(Message.id)))]
    by_name: dict[str, list[Message]] = {}
    for message in messages:
        if message.trigger:
            by_name.setdefault(message.trigger, []).append(message)
    return [
        Subject(trigger, its, among_others=len(by_name) > 1 and all(each.folded_into for each in its))
        for its in by_name.values()
        if (trigger := _trigger_of(session, its[0]))
    ][:MAX_SUBJECTS]


def of_thread(session: Session, thread: Thread) -> list[Subject]:
    """Of the post under which it began, and of those that triggers have put into it."""
    later = (col(Message.thread_ts) == thread.thread_ts) & (col(Message.kind) == "post")
    here = select(Message).where(Message.channel == thread.channel, or_(Message.ts == thread.thread_ts, later))
    of_triggers = here.where(or_(col(Message.trigger).is_not(None), col(Message.carries)))
    return of_posts(session, session.exec(of_triggers.order_by(col(Message.id).desc()).limit(MAX_POSTS)).all())


def _trigger_of(session: Session, message: Message) -> Trigger | None:
    """By its run, since another trigger may have taken the name."""
    run = session.get(Run, message.run_id) if message.run_id else None
    if run is None:
        older = select(Trigger).where(Trigger.name == message.trigger, Trigger.created_at <= message.created_at)
        trigger = session.exec(older).first()
    else:
        trigger = session.get(Trigger, run.trigger_id) if run.kind == RunKind.TRIGGER and run.trigger_id else None
    return trigger if trigger and not trigger.removed_at else None
