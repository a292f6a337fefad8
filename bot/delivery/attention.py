"""The attention budget: how many unasked messages reach one person, and when. What it holds is never dropped."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, func, select, update

from bot.config.shared import AttentionSpec
from bot.delivery import line_buttons, lists, outbox
from bot.delivery.claims import Claim, let_go
from bot.delivery.results import withdraw
from bot.delivery.text import closed, literal
from bot.people.directory import LOCAL, People
from bot.schedule import Hours
from bot.store.tables import Message

ROLL_UP_AT = time(10)  # after most morning digests, so that one of them can take the overflow first


def held_for(session: Session, to: str, people: People) -> list[Message]:
    """What is held for the one person who reads `to`, oldest first. Nothing, if others read it too."""
    person = None if to == outbox.INBOX else people.reader(to)
    return _held(session, person) if person else []


def fold(session: Session, now: datetime, message_ids: Sequence[int], into: Message) -> None:
    """Add the whole text of those that are still held to the end of `into`, which then carries them."""
    if into.approval_id:
        return  # a card is rewritten when it is decided; they stay for the roll-up
    query = select(Message).where(col(Message.id).in_(message_ids), Message.status == "held").order_by(col(Message.id))
    held = session.exec(query.with_for_update().execution_options(populate_existing=True)).all()
    held = _without_spent(session, held)
    if not held:
        return
    heading = f"**{len(held)} {'message' if len(held) == 1 else 'messages'} that I held back**"
    texts = [closed(into.text), "---"] if into.text else []
    outbox.edit(session, now, into.id, text="\n\n".join([*texts, heading, *(_entry(now, each) for each in held)]))
    into.buttons = [*into.buttons, *(button for each in held for button in line_buttons.of_lines(each.buttons))]
    into.carries = True
    for message in held:
        into.private_to = into.private_to or message.private_to
        message.status, message.folded_into, message.fence = "folded", into.id, message.fence + 1
        let_go(message, None)
    carried = col(Message.folded_into).in_([message.id for message in held])
    session.exec(update(Message).where(carried).values(folded_into=into.id))


def keeps_back(claim: Claim, parent: Message | None, spec: AttentionSpec, people: People) -> bool:
    """True if the message is not to be sent in this attempt; the claim has then ended."""
    message = claim.message
    if message.status == "held":
        _release(claim, spec, people)
        return True
    # A card is never held: it would lose its buttons in a roll-up, and might expire unseen.
    # Nor is a meeting's prep, which is of no use later.
    if message.counted_at or message.urgent or message.approval_id or message.expires_at:
        return False
    if parent and parent.status == "held":
        with claim.transaction() as (session, row):
            _hold(session, row, parent.person, parent.due_at or claim.clock.now(), parent.error)
        return True
    if not message.unasked or (spec.max_per_day is None and spec.quiet_hours is None) or message.to == outbox.INBOX:
        return False
    person = people.canonical(message.private_to) if message.private_to else people.reader(message.to)
    return person is not None and _weigh(claim, person, spec, people.zone(person))


def _weigh(claim: Claim, person: str, spec: AttentionSpec, zone: ZoneInfo) -> bool:
    with claim.transaction(f"attention:{person}") as (session, message):
        now = claim.clock.now()
        quiet = spec.quiet_hours.hours(zone) if spec.quiet_hours else None
        if spec.max_per_day is not None and _counted_today(session, person, now, zone) >= spec.max_per_day:
            until = _after_quiet(Hours(time(0), ROLL_UP_AT, zone).next_close(now), quiet)
            why = f"the day's limit of {spec.max_per_day} unasked messages was reached"
        elif quiet and quiet.contains(now):
            until, why = quiet.next_close(now), "these are quiet hours"
        else:
            message.person, message.counted_at = person, now
            return False
        _hold(session, message, person, until, f"held for the next digest or a roll-up: {why}")
        return True


def _counted_today(session: Session, person: str, now: datetime, zone: ZoneInfo) -> int:
    midnight = datetime.combine(now.astimezone(zone).date(), time(0), zone)
    today = col(Message.counted_at).between(midnight, now + timedelta(days=1))
    return session.exec(select(func.count()).where(Message.person == person, today)).one()


def _after_quiet(moment: datetime, quiet: Hours | None) -> datetime:
    return quiet.next_close(moment) if quiet and quiet.contains(moment) else moment


def _hold(session: Session, message: Message, person: str | None, until: datetime, why: str | None) -> None:
    message.status, message.person, message.error = "held", person, why
    let_go(message, until)
    outbox.settle_run_of(session, message)


def _release(claim: Claim, spec: AttentionSpec, people: People) -> None:
    """Send all that is held for a person as one message, which no limit holds again."""
    person = claim.message.person or LOCAL
    with claim.transaction(f"attention:{person}") as (session, message):
        now = claim.clock.now()
        quiet = spec.quiet_hours.hours(people.zone(person)) if spec.quiet_hours else None
        # After downtime it may be night again. Hours that are quiet all day must still let one message through.
        if quiet and quiet.start != quiet.end and quiet.contains(now):
            let_go(message, quiet.next_close(now))
            return
        held = _without_spent(session, _held(session, person))
        if not held:
            return
        if len(held) == 1:
            [message] = held
            message.status, message.error, message.fence = "pending", None, message.fence + 1
            let_go(message, now)
        else:
            to = outbox.OWNER if person in (LOCAL, people.owner) else person
            message = outbox.post(session, now, "", to=to, kind=lists.ROLL_UP, unasked=True)
            fold(session, now, [each.id for each in held], message)
        message.person, message.counted_at = person, now


def _held(session: Session, person: str) -> list[Message]:
    """Locked, as a digest may be about to take them."""
    query = select(Message).where(Message.status == "held", Message.person == person).order_by(col(Message.id))
    return list(session.exec(query.with_for_update().execution_options(populate_existing=True)))


def _without_spent(session: Session, held: Sequence[Message]) -> list[Message]:
    """A list whose loose ends have all closed meanwhile is withdrawn."""
    for message in held:
        if lists.is_spent(session, message):
            message.fence += 1
            withdraw(session, message, lists.ALL_CLOSED)
    return [message for message in held if message.status == "held"]


def _entry(now: datetime, message: Message) -> str:
    minutes = int((now - message.created_at).total_seconds() // 60)
    age = f"{max(minutes, 1)} min" if minutes < 90 else f"{round(minutes / 60)} h"
    return f"*{literal(message.trigger or message.kind)}, {age} ago*\n\n{closed(message.text)}"
