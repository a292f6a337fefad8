"""Loose ends follow what becomes of their messages: edits, deletions, replies and ticks. It asks no model."""

from collections.abc import Sequence

from sqlmodel import Session, col, or_, select

from bot.listening import heard
from bot.listening.raising import close, title_of
from bot.listening.settling import settled
from bot.listening.suspects import suspect
from bot.listening.talk import CONTEXT_BEFORE, Talk, root_of
from bot.listening.words import mentioned
from bot.loose_ends import rows, telling
from bot.runs.services import Services
from bot.store.tables import HeardMessage, LooseEnd, LooseEndKind, LooseEndStatus


def follow(
    session: Session, services: Services, channel: str, changed: Sequence[HeardMessage], deleted: Sequence[str]
) -> None:
    """`changed` are new, edited or reacted to, and `deleted` holds the `ts` of each that has gone."""
    ends = _touched(session, channel, changed, deleted)
    by_ts = {message.ts: message for message in changed}
    for end in ends:
        if end.ts in deleted:
            end.title = ""
            rows.close(end, services.clock.now(), LooseEndStatus.WITHDRAWN)
            telling.show(session, services, end)
        elif end.ts in by_ts and (title := title_of(by_ts[end.ts])) != end.title:
            end.title = title
            telling.show(session, services, end)
    raised = [end for end in ends if end.trigger_id and not end.ended_at]  # a reminder is looked at when it is due
    if raised:
        _close_settled(session, services, channel, raised)


def _touched(session: Session, channel: str, changed: Sequence[HeardMessage], deleted: Sequence[str]) -> list[LooseEnd]:
    """Locked: those of these very messages, and the open ones that share a thread or a person with them."""
    roots = {root_of(each) for each in changed}
    people = {person for each in changed for person in (each.person, *mentioned(each.text)) if person}
    near = or_(col(LooseEnd.ts).in_(roots), col(LooseEnd.thread_ts).in_(roots), col(LooseEnd.author).in_(people))
    itself = col(LooseEnd.ts).in_([*deleted, *(each.ts for each in changed)])
    query = select(LooseEnd).where(
        LooseEnd.channel == channel,
        LooseEnd.kind != LooseEndKind.ALERT,
        or_(itself, col(LooseEnd.ended_at).is_(None) & near),
    )
    query = query.order_by(col(LooseEnd.id)).with_for_update().execution_options(populate_existing=True)
    return list(session.exec(query))


def _close_settled(session: Session, services: Services, channel: str, ends: Sequence[LooseEnd]) -> None:
    """A promise that was moved is left to its trigger, which will wait for the new time."""
    kept = [message for end in ends if (message := session.get(HeardMessage, (channel, end.ts)))]
    if not kept:
        return
    talk = Talk(heard.in_channel(session, channel, min(each.written_at for each in kept) - CONTEXT_BEFORE))
    for end in ends:
        message = talk.get(end.ts or "")
        found = message and suspect(message, services.people.zone(message.person))
        if found and (verdict := settled(found, talk)) and verdict.status:
            close(session, services, end, verdict)
