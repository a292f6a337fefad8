"""Acknowledging and snoozing alerts. Each operation returns plain words for the person who asked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlmodel import Session, col, or_, select

from bot.delivery.escalations import ACKNOWLEDGE, ESCALATION, RECOVERY, alerts_of, is_snoozed
from bot.delivery.slack_messages import time_of
from bot.loose_ends import alert_posts, alerts
from bot.loose_ends.alert_posts import OF_POST, SNOOZE, UNSNOOZE
from bot.operations import pause
from bot.operations.access import NotAllowed, NotFound, is_id
from bot.operations.ambient import Actor, Ambient, Refused
from bot.operations.words import when
from bot.people.directory import LOCAL
from bot.store import tallies
from bot.store.tables import AlertMessage, LooseEnd, LooseEndKind, LooseEndStatus, Message, Trigger
from bot.triggers import access

BUTTONS = (ACKNOWLEDGE, SNOOZE, UNSNOOZE)
EYES = "eyes"
TAKEN = "You have it now."

_ACK = re.compile(r"[\s`*_,:]*(?:ack(?:ed|nowledged?)?|👀|:?eyes:)[\s`*_.!]*", re.I)
_GONE = "There is no record of that alert. Old ones are pruned."


class TheirsAlready(Refused):
    """So a reaction or a word to that effect needs no answer."""


@dataclass(frozen=True)
class Said:
    """A message in Slack or the inbox."""

    channel: str
    thread_ts: str | None  # None at the top of a DM
    ts: str


def is_ack(text: str) -> bool:
    return bool(_ACK.fullmatch(text))


def press(ambient: Ambient, actor: Actor, action: str, value: str) -> str:
    """`value` is a loose end's id, or names a post and so all its alerts. Raises Refused."""
    number = value.removeprefix(OF_POST)
    if not is_id(number):
        raise NotFound(_GONE)
    which = alerts.told_in(int(number)) if number != value else col(LooseEnd.id) == int(number)
    ends = _found(ambient, which)
    if action == ACKNOWLEDGE:
        return _acknowledge(ambient, actor, ends)
    return _snooze(ambient, actor, ends) if action == SNOOZE else _unsnooze(ambient, actor, ends)


def may_acknowledge(ambient: Ambient, person: str, end: LooseEnd) -> bool:
    """Users and those who were told, but no bot. It may ask Slack."""
    people = ambient.people
    if end.kind != LooseEndKind.ALERT or (person != LOCAL and people.is_bot(person)):
        return False
    ids = people.ids_of(person)
    if end.private_to in ids or (end.private_to is None and people.is_user(person)):
        return True
    with ambient.db.read() as session:
        messages = session.exec(
            select(Message).where(col(Message.id).in_(alert_posts.messages_of(session, [end])))
        ).all()
    # One that is in flight may be in Slack already.
    told = [each for each in messages if each.status in ("sent", "sending") or each.in_doubt]
    if any(people.reader(each.to) in ids or person in map(people.id_of, each.mention) for each in told):
        return True
    channels = {each.channel or each.to for each in told if each.kind == ESCALATION}
    return any(access.is_member(people, channel, person) for channel in sorted(channels))


def by_reaction(ambient: Ambient, actor: Actor, message: Message) -> str | None:
    """For 👀 on one of our messages. Returns words only if it did not do what they will have meant."""
    with ambient.db.read() as session:
        ends = alert_posts.latest(alerts_of(session, message.id)) if message.kind != RECOVERY else []
    return by_word(ambient, actor, ends, quiet=True) if ends else None


def meant_by(session: Session, said: Said) -> list[LooseEnd]:
    """The alerts that "ack" would mean there: those of its thread, or at the top of a DM those that wait in it."""
    if said.thread_ts:
        here = or_(col(Message.ts) == said.thread_ts, col(Message.thread_ts) == said.thread_ts)
    else:
        here = col(LooseEnd.status) == LooseEndStatus.OPEN
    query = select(LooseEnd, Message).join(AlertMessage, col(AlertMessage.loose_end_id) == LooseEnd.id)
    query = query.join(Message, col(Message.id) == AlertMessage.message_id)
    found = session.exec(query.where(Message.channel == said.channel, here).order_by(col(LooseEnd.id))).all()
    first = {(post.id, end.subject): end.id for end, post in reversed(found)}
    return alert_posts.latest(
        [end for end, post in found if _follows(said.ts, post, None if first[post.id, end.subject] == end.id else end)]
    )


def _follows(ts: str, post: Message, silent_crossing: LooseEnd | None) -> bool:
    """An "ack" that is heard late must not take a crossing that came after it."""
    if not (post.parts and post.ts):
        return True
    return Decimal(ts) > Decimal(post.ts) and (silent_crossing is None or time_of(ts) >= silent_crossing.opened_at)


def by_word(ambient: Ambient, actor: Actor, ends: Sequence[LooseEnd], *, quiet: bool = False) -> str | None:
    """For 👀 or "ack", with the alerts that it means. If `quiet`, words only where it did not do what was meant."""
    if actor.id != LOCAL and ambient.people.is_bot(actor.id):
        return None
    try:
        words = _acknowledge(ambient, actor, ends)
    except TheirsAlready as theirs:
        words = str(theirs)
    except Refused as refusal:
        return str(refusal)
    return None if quiet else words


def open_posts(ambient: Ambient) -> list[tuple[Message, bool]]:
    """The Slack posts of alerts that nobody has taken. Each comes with whether it escalates."""
    query = select(Message, LooseEnd).join(AlertMessage, col(AlertMessage.message_id) == Message.id)
    query = query.join(LooseEnd, col(LooseEnd.id) == AlertMessage.loose_end_id)
    with ambient.db.read() as session:
        found = session.exec(query.where(LooseEnd.status == LooseEndStatus.OPEN, Message.status == "sent")).all()
    posts, escalating = (
        {post.id: post for post, _ in found if post.parts},
        {post.id for post, end in found if end.steps},
    )
    return [(posts[id], id in escalating) for id in sorted(posts, reverse=True)]


def catch_up(ambient: Ambient, post: Message, eyes: Iterable[str], acks: Iterable[tuple[str, str]]) -> None:
    """Act on who has 👀 standing on a post, and on each person and `ts` of an "ack" in its thread."""
    with ambient.db.read() as session:
        ends = alerts_of(session, post.id)
        # A reaction has no time, so under an item that has flapped it may be meant for an earlier crossing.
        looked_at = ends if len(alert_posts.latest(ends)) == len(ends) else []
        place = post.channel or "", post.thread_ts or post.ts
        claims = [(person, meant_by(session, Said(*place, ts))) for person, ts in acks]
    for person, meant in [*claims, *((person, list(looked_at)) for person in eyes)]:
        with suppress(Refused):
            _acknowledge(ambient, Actor(person, ambient.people.name(person)), meant)


def _found(ambient: Ambient, which: Any) -> list[LooseEnd]:
    with ambient.db.read() as session:
        return alert_posts.latest(session.exec(select(LooseEnd).where(alerts.IS_ALERT, which)).all())


def _acknowledge(ambient: Ambient, actor: Actor, ends: Sequence[LooseEnd]) -> str:
    if not ends:
        raise NotFound(_GONE)
    # The alerts of one post were told to the same people.
    by_post = {end.message_id: end for end in ends}
    allowed = {post for post, end in by_post.items() if may_acknowledge(ambient, actor.id, end)}
    if not allowed:
        raise NotAllowed("Only the people on my list, and those whom I told of it, can acknowledge this alert.")
    ids = [end.id for end in ends if end.message_id in allowed]
    with ambient.db.write() as session:
        locked = alerts.lock(session, col(LooseEnd.id).in_(ids))
        taken = alerts.acknowledge(session, ambient.services, locked, actor.id)
        if taken and taken[0].trigger:
            tallies.add(session, ambient.now.date(), taken[0].trigger, reactions=1)
    if taken:
        return TAKEN
    raise _why_not(ambient, actor, locked)


def _why_not(ambient: Ambient, actor: Actor, ends: Sequence[LooseEnd]) -> Refused:
    people, held = ambient.people, [end for end in ends if end.status == LooseEndStatus.ACKNOWLEDGED]
    if other := next((end for end in held if end.closed_by not in people.ids_of(actor.id)), None):
        since = when(other.closed_at or ambient.now, ambient.now, people.zone(actor.id))
        return Refused(f"{people.name(other.closed_by)} has it already, since {since}.")
    if held:
        return TheirsAlready("You have it already.")
    why = next((end.ended_why for end in ends if end.ended_why), None)
    over = f"This alert is closed, as {why}." if why else "This alert has recovered."
    return Refused(f"{over} A later one needs its own acknowledgement.")


def _snooze(ambient: Ambient, actor: Actor, ends: Sequence[LooseEnd]) -> str:
    """Of a post with several items, those that have not ended, if any."""
    now, meant = ambient.now, [end for end in ends if not end.ended_at] or ends
    until = now + pause.SNOOZE
    with _same_items(ambient, actor, meant) as (session, locked):
        mine = {end.id for end in meant}
        alerts.snooze(session, ambient.services, [e for e in locked if e.id in mine or not e.ended_at], actor.id, until)
        tallies.add(session, now.date(), meant[0].trigger or "", reactions=1)
    items = "this item" if len(meant) == 1 else f"these {len(meant):,} items"
    return f"Snoozed {items} until {when(until, now, ambient.people.zone(actor.id))}. Other items still alert."


def _unsnooze(ambient: Ambient, actor: Actor, ends: Sequence[LooseEnd]) -> str:
    with _same_items(ambient, actor, ends) as (session, locked):
        snoozed = [end for end in locked if is_snoozed(end, ambient.now)]
        alerts.unsnooze(session, ambient.services, snoozed)
    return "It is no longer snoozed." if snoozed else "It is not snoozed."


@contextmanager
def _same_items(ambient: Ambient, actor: Actor, ends: Sequence[LooseEnd]) -> Iterator[tuple[Session, list[LooseEnd]]]:
    """A transaction with these alerts locked, and the others of their items that still count. Raises Refused."""
    if not ends:
        raise NotFound(_GONE)
    with ambient.db.read() as session:
        trigger = session.get(Trigger, ends[0].trigger_id)
    if trigger is None or trigger.removed_at:
        raise NotFound("That trigger no longer exists.")
    if not access.may_pause(ambient.services, trigger, actor.id):
        raise NotAllowed(f"Only {access.who_may_pause(trigger)} can snooze this alert, or undo that.")
    subjects = {end.subject for end in ends}
    counts = or_(
        col(LooseEnd.id).in_([end.id for end in ends]), alerts.NOT_ENDED, col(LooseEnd.snoozed_until) > ambient.now
    )
    with ambient.db.write() as session:
        locked = alerts.lock(session, LooseEnd.trigger_id == trigger.id, counts)
        yield session, [end for end in locked if end.subject in subjects]
