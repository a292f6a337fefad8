"""Done, Snooze and "Not one" on a question or a promise."""

from datetime import timedelta

from sqlmodel import Session

from bot.delivery.slack_messages import ts_of
from bot.loose_ends import reminding, rows, telling
from bot.loose_ends.buttons import DISMISS, DONE, SNOOZE
from bot.operations.access import NotAllowed, NotFound, is_id
from bot.operations.ambient import Actor, Ambient, Refused
from bot.people.audience import Audience
from bot.people.directory import LOCAL
from bot.store.tables import LooseEnd, LooseEndKind, LooseEndStatus
from bot.units import day_and_time

BUTTONS = (DONE, SNOOZE, DISMISS)
SNOOZE_FOR = timedelta(days=1)

_GONE = "That loose end no longer exists."


def press(ambient: Ambient, actor: Actor, action: str, value: str) -> str:
    """Returns plain words for the person, or raises Refused. Of two presses at once, the second is refused."""
    if action not in BUTTONS or not is_id(value):
        raise Refused("That button is not one that I know.")
    with ambient.db.read() as session:
        end = session.get(LooseEnd, int(value))
    if end is None or end.kind == LooseEndKind.ALERT:
        raise NotFound(_GONE)
    if not may_close(ambient, actor.id, end):
        raise NotAllowed(_who_may(end))
    with ambient.db.write() as session:
        reminding.cancel(session, ambient.services, end.id, "its loose end was closed")  # undone by a refusal
        end = _still_open(ambient, session, actor, end.id)
        words = _snooze(ambient, session, actor, end) if action == SNOOZE else _close(ambient, actor, end, action)
        telling.show(session, ambient.services, end)
    return words


def may_close(ambient: Ambient, person: str, end: LooseEnd) -> bool:
    """A private one is its person's alone. Any other is for its author, whoever it waits on, and users.

    All of them must be able to read its channel. It asks Slack, so call it outside a write transaction.
    """
    people = ambient.people
    ids = people.ids_of(person)
    if end.private_to:
        return end.private_to in ids
    if person == LOCAL:
        return True
    if people.is_bot(person) or not (people.is_user(person) or ids & {end.author, end.waits_on}):
        return False
    return Audience(people, person, reader=person, asker=person).sees(end.channel or "")


def _who_may(end: LooseEnd) -> str:
    if end.private_to:
        return "Only the person whom it is for can do that."
    return "Only its author, the person it waits on or a user of Ambient can do that, if they can read its channel."


def _still_open(ambient: Ambient, session: Session, actor: Actor, end_id: int) -> LooseEnd:
    end = rows.lock(session, end_id)
    if end is None:
        raise NotFound(_GONE)
    if end.ended_at:
        raise Refused(f"That is closed already. {telling.fate(ambient.services, end, ambient.people.zone(actor.id))}.")
    return end


def _close(ambient: Ambient, actor: Actor, end: LooseEnd, action: str) -> str:
    status = LooseEndStatus.DONE if action == DONE else LooseEndStatus.DISMISSED
    rows.close(end, ambient.now, status, actor.id)
    return "Marked as done." if action == DONE else "Dismissed. I will not bring it up again."


def _snooze(ambient: Ambient, session: Session, actor: Actor, end: LooseEnd) -> str:
    now, zone = ambient.now, ambient.people.zone(actor.id)
    if end.due_at:
        raise Refused(f"It waits already, until {day_and_time(end.due_at, zone)}.")
    end.snoozed_by, end.snoozed_until = actor.id, now + SNOOZE_FOR
    check = reminding.Check(loose_end=end.id, since=ts_of(end.raised_at or now))
    reminding.schedule(session, now, end, end.snoozed_until, reminding.SNOOZE, check)
    return f"Snoozed until {day_and_time(end.snoozed_until, zone)}. It comes back then, unless it has been settled."
