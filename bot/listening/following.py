"""Loose ends follow what becomes of their messages: edits, deletions, replies and ticks. It asks no model."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, or_, select

from bot.listening import heard
from bot.listening.raising import close, of_message, title_of
from bot.listening.settling import settled
from bot.listening.suspects import Suspect, suspect
from bot.listening.talk import CONTEXT_BEFORE, Talk, root_of
from bot.listening.verdict import Outcome, Verdict
from bot.listening.words import mentioned
from bot.loose_ends import erasing, rows, telling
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
            erasing.erase(session, end)
            rows.close(end, services.clock.now(), LooseEndStatus.WITHDRAWN)
            telling.show(session, services, end)
        elif end.ts in by_ts and (title := title_of(by_ts[end.ts])) != end.title:
            end.title = title
            telling.show(session, services, end)
    told = [end for end in ends if end.raised_at and not end.ended_at]  # a reminder that is to come looks for itself
    if raised := [end for end in told if end.trigger_id]:
        _close_settled(session, services, channel, raised)
    for end in told:
        if end.reminds and (verdict := _answer_to_reminder(end, changed)) and verdict.status:
            close(session, services, end, verdict)


def said_to_ambient(session: Session, services: Services, channel: str, ts: str) -> None:
    """Ambient answers this message after all, as one that it finds in the history after downtime."""
    for end in of_message(session, channel, ts):
        close(session, services, end, Verdict(Outcome.CANCELLED, "it was said to Ambient"))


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


def _answer_to_reminder(end: LooseEnd, changed: Sequence[HeardMessage]) -> Verdict | None:
    """Its message may be older than all that is kept. What is added by whoever asked to be reminded is no answer."""
    place = end.model_dump(include={"channel", "ts", "thread_ts"})
    as_told = HeardMessage(person=end.author, text=end.title, written_at=end.opened_at, **place)
    message = next((each for each in changed if each.ts == end.ts), as_told)
    later = (each for each in changed if end.raised_at and each.written_at >= end.raised_at)
    others = (each for each in later if not each.person == end.reminds != end.author)
    return settled(Suspect(message, LooseEndKind.QUESTION, ZoneInfo("UTC"), None), Talk([*others, message]))
