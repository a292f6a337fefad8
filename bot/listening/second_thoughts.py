"""Promises whose maker has written again, before they are due or after they were raised."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import Session, col

from bot.listening import siftings
from bot.listening.changes import changes_in
from bot.listening.talk import root_of
from bot.store.tables import HeardMessage, LooseEnd, LooseEndKind, Message, Sifted

UNTIL_A_DIGEST = timedelta(days=1)


@dataclass(frozen=True)
class SecondThoughts:
    pending: list[Sifted] = field(default_factory=list)  # a time was named, which may be an earlier one
    for_rules: list[Sifted] = field(default_factory=list)  # raised, and a time was named
    for_model: list[Sifted] = field(default_factory=list)  # raised, and worth a request


def after(session: Session, trigger_id: int, new: Sequence[HeardMessage]) -> SecondThoughts:
    """A raised one is worth a request if people are still to hear of it, or its maker wrote in its thread."""
    found, writers = SecondThoughts(), {each.person for each in new if each.person}
    if not writers:
        return found
    theirs = col(LooseEnd.author).in_(writers), col(LooseEnd.channel).in_({each.channel for each in new})
    for row, end in siftings.raised(session, trigger_id, LooseEnd.kind == LooseEndKind.PROMISE, *theirs):
        said = _by_its_maker(row, new)
        if any(root_of(each) == (row.thread_ts or row.ts) for each in said) or _is_to_come(session, end, said):
            found.for_model.append(row)
        elif _name_a_time(said):
            found.for_rules.append(row)
    pending = siftings.pending_promises(session, trigger_id, writers)
    found.pending.extend(row for row in pending if _name_a_time(_by_its_maker(row, new)))
    return found


def _by_its_maker(row: Sifted, new: Sequence[HeardMessage]) -> list[HeardMessage]:
    return [each for each in new if each.person == row.author and each.channel == row.channel and each.ts != row.ts]


def _name_a_time(messages: Sequence[HeardMessage]) -> bool:
    return any(clause.time for each in messages for clause in changes_in(each.text))


def _is_to_come(session: Session, end: LooseEnd, said: Sequence[HeardMessage]) -> bool:
    """Whether it was snoozed when that was said, or waited for its post or a digest."""
    if not said or end.due_at:
        return bool(said)
    if end.message_id is None:
        return end.raised_at is not None and any(each.written_at < end.raised_at + UNTIL_A_DIGEST for each in said)
    post = session.get(Message, end.message_id)
    carrier = session.get(Message, post.folded_into) if post and post.folded_into else post
    return carrier is not None and carrier.status != "sent"
